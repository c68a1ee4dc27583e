// Which world is on the screen, which is on its way, and where the camera goes when it comes.
import { FarfellError } from "../../../../bindings/js/src/types.js";
import type { Camera, Drags, Frame, Look, Mode, Pixel, Point, Problem, Source, Stage, StageEvents, Viewpoint, WorldInfo } from "./api.js";
import { LOOK_RANGES, USUAL_LOOK } from "./api.js";
import { Controls } from "./controls.js";
import { Crew, cancelled } from "./crew.js";
import { type Director, Graphics, type Session } from "./graphics.js";
import { Lens } from "./lens.js";
import { Meter } from "./meter.js";
import { type Plan, planOf } from "./plan.js";
import type { Picture, Placement, Report, Stop } from "./scene.js";
import { type Destination, type Place, scout } from "./scout.js";

const METER_MS = 100, REPEAT_MS = 5000;

interface Waiter {
  /** It asked for the world, and not only for a place or a ride in it. */
  readonly isForWorld: boolean;
  resolve(info: WorldInfo): void;
  reject(error: Error): void;
}

/** A world and, maybe, a place in it. It is scouted, then set in the renderer, and then it shows. */
interface Goal {
  readonly number: number;
  readonly source: Source;
  readonly plan: Plan;
  readonly destination?: Destination;
  readonly waiters: Waiter[];
  readonly stop: AbortController;
  isScouted: boolean;
  hasEroded?: boolean;
  placement?: Placement;
  /** Once it is set. */
  world?: { readonly key: number; readonly info: WorldInfo };
}

const isCancelled = (error: Error): boolean => error instanceof FarfellError && error.code === "cancelled";

export class LiveStage implements Stage, Director {
  readonly land = new Crew();
  look = USUAL_LOOK;
  readonly #closing = new AbortController();
  readonly #events = new EventTarget();
  readonly #meter = new Meter((progress) => this.#emit("progress", progress));
  readonly #controls: Controls;
  readonly #graphics: Graphics;
  readonly #screen: ImageBitmapRenderingContext | null;
  #picture?: Omit<Picture, "bitmap">;
  /** The last that showed, those that the renderer has had since, and the one that is wanted. */
  #good?: Goal;
  #given: Goal[] = [];
  #goal?: Goal;
  #lastNumber = 0;
  /** A mode that the renderer has yet to be told. */
  #nextMode?: Exclude<Mode, "train">;
  #laying?: AbortController;
  #loading = { backlog: 0, delivered: 0 };
  #problem: Problem | null = null;
  #reported = 0;
  #isBlind = false;

  constructor(readonly canvas: HTMLCanvasElement) {
    const { signal } = this.#closing;
    this.#screen = canvas.getContext("bitmaprenderer");
    this.#controls = new Controls(canvas, { onInput: () => this.#graphics.wake(), onSideways: (steps) => this.changeCruise(steps) }, signal);
    this.#graphics = new Graphics(canvas, this.#controls, this.land, this);
    const sizes = new ResizeObserver(() => this.#graphics.wake());
    const timer = setInterval(() => this.#measure(), METER_MS);
    sizes.observe(canvas);
    signal.addEventListener("abort", () => (sizes.disconnect(), clearInterval(timer)));
    void this.#graphics.run();
  }

  get frame(): Frame | null {
    return this.#picture?.frame ?? null;
  }

  get drags(): Drags {
    return this.#controls.drags;
  }

  set drags(drags: Drags) {
    this.#controls.drags = drags;
  }

  show(source: Source, from?: Camera | Viewpoint | "usual"): Promise<WorldInfo> {
    const earlier = this.#goal;
    const destination = from ?? (earlier?.world ? undefined : earlier?.destination) ?? (this.#good ?? this.#given[0] ? undefined : "usual");
    return this.#aim(source, destination, from === undefined && this.#latest?.plan.lendsRailway === true, true);
  }

  cancel(): void {
    if (this.#goal) this.#abandon(this.#goal, cancelled());
  }

  setCamera({ position, heading, pitch }: Camera): void {
    this.#travel({ position, heading, pitch }).catch((error: Error) => this.#report("world", error));
  }

  async goTo(place: Viewpoint | Place): Promise<void> {
    await this.#travel(place);
  }

  setMode(mode: Mode): void {
    const latest = this.#latest;
    const isRiding = latest?.plan.lendsRailway === true;
    this.#nextMode = mode === "train" ? undefined : mode;
    this.#graphics.wake();
    if (!latest || isRiding === (mode === "train")) return;
    const aimed = mode === "train" ? this.#aim(latest.source, "station", true) : this.#aim(latest.source, undefined, false);
    aimed.catch((error: Error) => this.#report("railway", error));
  }

  steer(forward: number, right: number, up: number): void {
    this.#controls.stick = [forward, right, up].map((each) => Math.max(-1, Math.min(1, each || 0)));
    this.#graphics.wake();
  }

  changeCruise(steps: number): void {
    this.#graphics.session?.renderer.call("changeCruise", steps).catch(() => undefined);
  }

  setLook(changes: Partial<Look>): void {
    const look = { ...this.look, ...changes };
    for (const name of ["hour", "clouds", "haze", "fieldOfView"] as const) {
      const [least, most] = LOOK_RANGES[name];
      look[name] = Number.isFinite(look[name]) ? Math.max(least, Math.min(most, look[name])) : this.look[name];
    }
    this.look = look;
    this.#graphics.wake();
  }

  async pick(pixel: Pixel): Promise<Point | null> {
    const lens = this.#lens;
    return (lens && (await this.#graphics.session?.renderer.call("pick", lens.camera.position, lens.ray(pixel)).catch(() => null))) ?? null;
  }

  async heights(places: Float64Array): Promise<Float32Array> {
    return (await this.#graphics.session?.renderer.call("heights", places).catch(() => null)) ?? new Float32Array(places.length >> 1).fill(NaN);
  }

  project(point: Point): Pixel | null {
    return this.#lens?.project(point) ?? null;
  }

  snapshot(): Promise<Blob> {
    return new Promise((resolve, reject) =>
      this.canvas.toBlob((blob) => (blob && this.#picture ? resolve(blob) : reject(new FarfellError("there is no picture yet", "argument")))),
    );
  }

  on<Name extends keyof StageEvents>(name: Name, listener: (event: StageEvents[Name]) => void): () => void {
    const hear = (event: Event): void => listener((event as CustomEvent<StageEvents[Name]>).detail);
    this.#events.addEventListener(name, hear);
    return () => this.#events.removeEventListener(name, hear);
  }

  close(): void {
    this.cancel();
    this.#closing.abort();
    this.#graphics.close();
    this.land.close();
  }

  // ---- As the graphics' director

  async direct({ renderer, courier }: Session, isNew: boolean): Promise<void> {
    if (isNew) this.#resume();
    const goal = this.#goal;
    if (goal?.isScouted && !goal.world) {
      try {
        goal.world = await renderer.call("set", goal.number, goal.plan, goal.placement);
      } catch (error) {
        if (!(error instanceof FarfellError)) throw error;
        return this.#abandon(goal, error);
      }
      if (goal.plan.name !== (this.#given.at(-1) ?? this.#good)?.plan.name) this.#laying?.abort();
      this.#given.push(goal);
      courier.learn(goal.world.key, goal.plan);
      if (!this.#goal) this.#goBack();
    }
    courier.keepTo(this.#picture?.key, this.#given.at(-1)?.world?.key);
    const mode = this.#goal?.destination === undefined ? this.#nextMode : undefined;
    if (!mode) return;
    this.#nextMode = undefined;
    await renderer.call("setMode", mode);
  }

  onReport({ picture, backlog, shortOfTrack }: Report, { courier }: Session): void {
    this.#loading = { backlog, delivered: courier.delivered };
    if (shortOfTrack) this.#layTrack(shortOfTrack);
    if (!picture) return;
    const { bitmap, ...facts } = picture;
    const { width, height } = bitmap;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.#screen?.transferFromImageBitmap(bitmap);

    const shown = this.#given.findLast(({ number, world }) => number <= picture.change && world?.key === picture.key);
    if (shown?.world) {
      this.#good = shown;
      this.#given = this.#given.filter(({ number }) => number > shown.number);
      if (shown === this.#goal) this.#reach(shown, shown.world.info);
    }
    this.#picture = { ...facts, frame: { ...facts.frame, settled: facts.frame.settled && !this.#goal } };
    if (this.#problem && this.#problem.kind !== "world" && this.#problem.kind !== "railway") this.#emit("problem", (this.#problem = null));
    this.#emit("frame", this.#picture.frame);
  }

  onRefusal(key: number, error: Error): void {
    if (this.#goal?.world?.key === key && key !== this.#picture?.key) this.#abandon(this.#goal, error);
    else if (key === this.#picture?.key && error.message !== this.#problem?.message) this.#report("world", error);
  }

  onProblem(problem: Problem, isFinal: boolean): void {
    this.#emit("problem", (this.#problem = problem));
    this.#isBlind = isFinal;
    this.#loading.backlog = 0;
    if (isFinal && this.#goal) void this.#scout(this.#goal);
  }

  // ---- Goals

  get #latest(): Goal | undefined {
    return this.#goal ?? this.#good;
  }

  get #lens(): Lens | undefined {
    return this.#picture && new Lens(this.#picture.frame.camera, this.#picture.fieldOfView, this.canvas.clientWidth, this.canvas.clientHeight);
  }

  #emit<Name extends keyof StageEvents>(name: Name, detail: StageEvents[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #report(kind: "world" | "railway", error: Error): void {
    if (isCancelled(error) || (error.message === this.#problem?.message && performance.now() < this.#reported + REPEAT_MS)) return;
    this.#reported = performance.now();
    this.#problem = { kind, message: error.message };
    this.#emit("problem", error instanceof FarfellError && error.code === "memory" ? { ...this.#problem, kind: "memory" } : this.#problem);
  }

  #travel(destination: Destination): Promise<WorldInfo> {
    return this.#latest ? this.#aim(this.#latest.source, destination, false) : Promise.reject(new FarfellError("there is no world yet", "argument"));
  }

  #aim(source: Source, destination: Destination | undefined, rides: boolean, isForWorld = false): Promise<WorldInfo> {
    return new Promise((resolve, reject) => {
      const earlier = this.#goal;
      const waiters = [...(earlier?.waiters ?? []), { isForWorld, resolve, reject }];
      const plan = planOf(source, rides);
      this.#goal = { number: ++this.#lastNumber, source, plan, destination, waiters, stop: new AbortController(), isScouted: false };
      void this.#scout(this.#goal);
      earlier?.stop.abort();
    });
  }

  async #scout(goal: Goal): Promise<void> {
    const { plan, destination, stop: { signal } } = goal;
    try {
      if (this.#isBlind) return this.#reach(goal, (await this.land.submit(plan, [], { signal, urgent: true })).info);
      if (destination) goal.placement = await scout(this.land, plan, destination, this.frame?.camera, this.look.hour, signal);
      goal.isScouted = true;
      this.#graphics.wake();
    } catch (error) {
      this.#abandon(goal, error as Error);
    }
  }

  #reach(goal: Goal, info: WorldInfo): void {
    if (goal !== this.#goal) return;
    this.#goal = undefined;
    this.#good = goal;
    goal.stop.abort();
    for (const { resolve } of goal.waiters.splice(0)) resolve(info);
    this.#measure();
  }

  #abandon(goal: Goal, error: Error): void {
    if (goal !== this.#goal) return;
    this.#goal = undefined;
    goal.stop.abort();
    // A good world must not fail for want of a viewpoint or a railway.
    const hasExtras = !isCancelled(error) && (goal.plan.lendsRailway || goal.waiters.some(({ isForWorld }) => !isForWorld));
    const kept = goal.waiters.filter(({ isForWorld }) => hasExtras && isForWorld);
    for (const waiter of goal.waiters.splice(0)) if (!kept.includes(waiter)) waiter.reject(error);
    if (kept.length) {
      const plain = this.#aim(goal.source, this.#good ? undefined : "usual", false, true);
      for (const { resolve, reject } of kept) plain.then(resolve, reject);
      if (goal.plan.lendsRailway) plain.then(() => this.#report("railway", error), () => undefined);
    } else if (this.#given.length) {
      this.#goBack();
    }
    this.#measure();
  }

  /** To the world on the screen and, if the camera has left for another, to where it was. */
  #goBack(hasLeft = this.#given.some(({ placement }) => placement)): void {
    const good = this.#good;
    if (good) this.#aim(good.source, hasLeft ? this.#picture?.placement : undefined, good.plan.lendsRailway, true).catch(() => undefined);
    else if (this.#given.splice(0).length) this.#graphics.session?.renderer.call("clear").catch(() => undefined);
  }

  /** Gives a new renderer what the last one had. */
  #resume(): void {
    const goal = this.#goal;
    const placement = this.#given.findLast((each) => each.placement)?.placement ?? this.#picture?.placement;
    this.#given = [];
    if (!goal) return this.#goBack(true);
    goal.world = undefined;
    if (!goal.destination) goal.placement = placement;
  }

  #layTrack({ leg, distance }: Stop): void {
    const riding = this.#given.at(-1) ?? this.#good;
    if (this.#laying || !riding?.plan.lendsRailway) return;
    const { signal } = (this.#laying = new AbortController());
    const stepOff = (error: Error): void => {
      if (isCancelled(error)) return;
      if (riding === this.#goal) return this.#abandon(riding, error);
      this.#report("railway", error);
      this.setMode("fly");
    };
    // The train looks for new track once a second.
    this.land.submit(riding.plan, [["land_lay_track", leg, distance]], { signal, urgent: true }).catch(stepOff).finally(() => setTimeout(() => (this.#laying = undefined), 1000));
  }

  #measure(): void {
    const goal = this.#goal;
    if (!goal) return this.#meter.load(this.#loading.backlog, this.#loading.delivered);
    goal.hasEroded ||= this.land.isSolving;
    const isRailway = goal.destination === "station" || (goal.plan.lendsRailway && goal.hasEroded);
    this.#meter.wait(isRailway ? "Planning the railway" : goal.hasEroded ? "Eroding the land" : "Making the ground");
  }
}
