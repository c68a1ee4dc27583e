// In the render worker: drives the viewer's stage, camera and train. See native/stage/showing.c and parcels.c.
import type { Argument, Result } from "../../../../bindings/js/src/engine.js";
import { FarfellError } from "../../../../bindings/js/src/types.js";
import { type Camera, type Frame, type Look, MODES, type Mode, type Point, QUALITIES, type Quality, RIDE_VIEWS, USUAL_LOOK } from "./api.js";
import { Easel } from "./easel.js";
import type { Plan } from "./plan.js";
import { moving } from "./remote.js";
import { type Binding, bindWebGL } from "./webgl.js";
import { type InUse, Worlds } from "./worlds.js";

/** It makes no land. */
const CACHE_BYTES = 16e6;
/** New ground is not shown until it has its horizon and this many chunks, or has had this long to get them. */
const HOLD = { chunks: 160, seconds: 4 };
/** Coarse ground would bury the train. */
const HOLD_ABOARD = { chunks: Infinity, seconds: 10 };

/** A place on the main line. */
export interface Stop {
  readonly leg: number;
  readonly distance: number;
}

/** All there is to know of a camera. `mode` counts in MODES. */
export interface Placement extends Camera {
  readonly mode: number;
  readonly altitude: number;
  readonly radius: number;
  /** Where it boards the train. */
  readonly stop?: Stop;
}

/** A chunk to make, and the key of its world. */
export interface ChunkRequest {
  readonly key: number;
  readonly bytes: Uint8Array;
}

export interface Picture {
  readonly bitmap: ImageBitmap;
  readonly frame: Frame;
  readonly placement: Placement;
  readonly fieldOfView: number;
  /** Of the world that it shows. */
  readonly key: number;
  /** The number of the latest `place` or `set` before it. */
  readonly change: number;
}

export interface Report {
  readonly picture?: Picture;
  /** Chunks still to come. */
  readonly backlog: number;
  /** The train is here, and short of track. */
  readonly shortOfTrack?: Stop;
  /** Nothing will change until the page changes something. */
  readonly isIdle: boolean;
}

interface Ground {
  readonly key: number;
  /** The share of the view's distance that is loaded. */
  readonly reach: number;
  readonly drawn: number;
  readonly pending: number;
  readonly backlog: number;
}

export class Scene {
  readonly #worlds = new Worlds();
  #easel!: Easel;
  #binding!: Binding;
  #quality?: Quality;
  #look = USUAL_LOOK;
  #layers: string[] = [];
  #plan?: Plan;
  #key = 0;
  #drawnKey = 0;
  #change = 0;
  #isAboard = false;
  #isOnTrack = false;
  /** How long new ground has been there to hold back; undefined once it shows. */
  #held?: number;
  #lastView = "";
  #drying?: Omit<Picture, "bitmap">;

  /** Null if there is no WebGL 2 that can draw into floats. */
  async start(module: WebAssembly.Module): Promise<{ isSoftware: boolean } | null> {
    const options = { alpha: false, antialias: false, depth: false, powerPreference: "high-performance" } as const;
    const gl = typeof OffscreenCanvas === "undefined" ? null : new OffscreenCanvas(1, 1).getContext("webgl2", options);
    if (!gl?.getExtension("EXT_color_buffer_float")) return null;
    gl.canvas.addEventListener("webglcontextlost", () => reportError(new Error("the graphics context was lost")));
    this.#easel = new Easel(gl);
    await this.#worlds.start(module, CACHE_BYTES, (engine) => ({ env: (this.#binding = bindWebGL(gl, engine)).imports }));
    this.#layers = this.#call("tables").all<{ name: string }>("layers").map(({ name }) => name);
    return { isSoftware: this.#easel.isSoftware };
  }

  stock(key: string, bytes: Blob | null): void {
    this.#worlds.stock(key, bytes);
  }

  setLook(look: Look, quality: Quality): void {
    const isNew = quality !== this.#quality;
    const hasNewLayer = look.layer !== this.#look.layer;
    if (isNew) this.#create(quality);
    this.#quality = quality;
    const { hour, clouds, haze, fieldOfView, props, layer, rideView } = (this.#look = look);
    this.#call("stage_look", hour, clouds, haze, fieldOfView, props, this.#layers.indexOf(layer ?? ""), RIDE_VIEWS.indexOf(rideView));
    if (this.#plan && (isNew || hasNewLayer)) this.#show(this.#worlds.use(this.#plan), isNew);
    this.#easel.move();
  }

  /** A world that does not compile changes nothing. With a placement, the old ground is of no use. */
  set(change: number, plan: Plan, placement?: Placement): Pick<InUse, "key" | "info"> {
    const world = this.#worlds.use(plan);
    this.#show(world, placement !== undefined && world.key !== this.#key);
    if (this.#isAboard && !plan.lendsRailway) this.setMode("fly");
    if (this.#isAboard && !placement && plan.name !== this.#plan?.name) this.#call("stage_reboard", world.unedited);
    this.#plan = plan;
    this.#key = world.key;
    this.#change = change;
    if (placement) this.#place(placement, world);
    this.#easel.renew();
    return { key: world.key, info: world.info };
  }

  /** Back to no world at all. */
  clear(): void {
    this.#call("stage_clear");
    this.#plan = undefined;
    this.#key = 0;
  }

  setMode(mode: Exclude<Mode, "train">): void {
    this.#isAboard = false;
    this.#call("stage_set_mode", MODES.indexOf(mode));
  }

  changeCruise(steps: number): void {
    if (this.#isAboard) this.#call("stage_change_cruise", steps);
  }

  /** `controls` are as `stage_step` takes them. `failed` chunks will never come, and are not waited for. */
  tick(seconds: number, controls: Float64Array, width: number, height: number, failed: number): Report {
    if (!this.#plan || !this.#quality) return { backlog: 0, isIdle: true };
    if (this.#held !== undefined) controls.fill(0);
    // A train that has its track waits until it can be seen.
    const ride = this.#isAboard ? this.#runTrain(this.#held !== undefined && this.#isOnTrack ? 0 : seconds, controls) : undefined;
    const post = ride?.one<Stop & { isPlaced: number; needsTrack: number }>("posts");
    this.#isOnTrack = post?.isPlaced === 1;
    const step = this.#call("stage_step", seconds, controls, width, height);
    const { pending, backlog, ...rest } = step.one<Ground>("grounds");
    const ground = { ...rest, pending: Math.max(0, pending - failed), backlog: Math.max(0, backlog - failed) };
    const camera = step.one<Camera>("cameras");
    const stop = post && { leg: post.leg, distance: post.distance };
    const placement = { ...camera, ...step.one<Placement>("bearings"), stop };

    // To the millimetre, since a camera that eases to a halt never quite gets there.
    const view = [...camera.position, camera.heading, camera.pitch, placement.mode, width, height].map((each) => each.toFixed(3)).join();
    if (view !== this.#lastView) this.#easel.move();
    this.#lastView = view;
    const isLoading = ground.backlog > 0 || ground.key !== this.#key;
    const mayDraw = !this.#drying && post?.isPlaced !== 0 && this.#isFitToShow(ground, seconds);
    const news = !isLoading ? "none" : ground.key !== this.#drawnKey ? "world" : ground.key !== this.#key ? "awaited" : "detail";
    const sitting = mayDraw ? this.#easel.next(width, height, this.#quality, news) : undefined;
    if (sitting) {
      this.#call("stage_draw", sitting.width, sitting.height, sitting.afresh);
      this.#easel.finish();
      this.#drawnKey = ground.key;
      const mode = ride ? "train" : (MODES[placement.mode] ?? "fly");
      const frame = { camera, mode, altitude: placement.altitude, quality: this.#quality, settled: sitting.isLast, train: ride?.one<Frame["train"]>("trains") } as const;
      this.#drying = { frame, placement, fieldOfView: this.#look.fieldOfView, key: ground.key, change: this.#change };
    }
    const bitmap = this.#drying && this.#easel.take();
    const picture = bitmap && this.#drying && { ...this.#drying, bitmap: moving(bitmap) };
    if (picture) this.#drying = undefined;
    const isIdle = !ride && !isLoading && !this.#drying && this.#easel.isIdle(this.#quality);
    return { picture, backlog: ground.backlog, shortOfTrack: post?.needsTrack ? stop : undefined, isIdle };
  }

  takeRequests(most: number): ChunkRequest[] {
    return this.#call("stage_take_requests", most).all("requests");
  }

  /** For each batch of requests, joined end to end, whether any of it is still wanted. */
  wants(batches: readonly Uint8Array[]): boolean[] {
    return batches.map((bytes) => this.#call("stage_wants", bytes, bytes.length).one<{ isWanted: number }>("answers").isWanted !== 0);
  }

  /** Requests with no parcel are given back. */
  deliver(requests: readonly Uint8Array[], parcels: readonly Uint8Array[]): void {
    requests.forEach((request, i) => this.#call("stage_deliver", request, parcels[i] ?? 0, parcels[i]?.length ?? 0));
  }

  pick(origin: Point, direction: Point): Point | null {
    return this.#call("stage_pick", Float64Array.from(origin), Float64Array.from(direction)).one<Camera | undefined>("hits")?.position ?? null;
  }

  heights(places: Float64Array): Float32Array {
    return this.#call("stage_heights", places, places.length >> 1).one<{ heights: Float32Array }>("samples").heights;
  }

  #call(name: string, ...given: Argument[]): Result {
    try {
      return this.#worlds.engine.call(name, given);
    } catch (error) {
      throw this.#easel.gl.isContextLost() && error instanceof FarfellError ? new Error("the graphics context was lost") : error;
    }
  }

  #create(quality: Quality): void {
    const create = (): unknown => this.#call("stage_create", QUALITIES.indexOf(quality), this.#easel.isSoftware);
    const destroy = (): unknown => this.#call("stage_destroy");
    destroy();
    this.#binding.rehearse(() => (create(), destroy()));
    create();
  }

  #show(world: InUse, afresh: boolean): void {
    this.#call("stage_set_world", world.unedited, afresh);
    if (afresh) this.#held = 0;
  }

  #place({ position, heading, pitch, mode, altitude, radius, stop }: Placement, world: InUse): void {
    this.setMode("fly");
    this.#call("stage_place_camera", ...position, heading, pitch, mode, altitude, radius);
    if (stop) this.#call("stage_board", world.unedited, stop.leg, stop.distance);
    this.#isAboard = stop !== undefined;
    if (stop) this.#held = 0;
  }

  #runTrain(seconds: number, [lever = 0, , up = 0]: Float64Array): Result | undefined {
    let result: Result | undefined;
    this.#worlds.rationed({ granted: [], patienceMs: 0 }, () => (result = this.#call("stage_run_train", seconds, lever, up)));
    return result;
  }

  /** Meanwhile the page keeps the picture that it has. */
  #isFitToShow({ reach, drawn, pending, backlog }: Ground, seconds: number): boolean {
    if (reach === 0 && backlog > 0) this.#held = 0;
    else if (this.#held !== undefined) this.#held += seconds;
    const hold = this.#isAboard ? HOLD_ABOARD : HOLD;
    if (pending === 0 || (reach >= 1 && drawn >= hold.chunks) || (this.#held ?? 0) > hold.seconds) this.#held = undefined;
    return this.#held === undefined;
  }
}
