// What the page can ask of the engine. index.ts has `createStage` and `createLand`.
//
// Places are metres: X east, Y up, Z south. Pixels are CSS pixels from the canvas's top left corner.
// A call that fails rejects with a FarfellError, whose message is for a person.
import type { Argument } from "../../../../bindings/js/src/engine.js";

export type Point = readonly [x: number, y: number, z: number];
export type Pixel = readonly [x: number, y: number];

/** The samples of a heightmap, as `ffl_raster` has them. */
export interface Raster {
  /** The heightmap node that it belongs to. */
  readonly node: number;
  /** Width times height float32 metres, north row first; NaN is a void. Workers share a Blob without a copy. */
  readonly heights: Blob;
  readonly width: number;
  readonly height: number;
  readonly column: number;
  readonly row: number;
  readonly spacing: readonly [x: number, z: number];
  readonly low: number;
  readonly high: number;
}

/** All that a world is made from. Keep the same objects for parts that have not changed, and they are not read again. */
export interface Source {
  /** YAML. */
  readonly recipe: string;
  /** Overrides, each "PATH=VALUE" as for `--set`. */
  readonly settings?: readonly string[];
  readonly rasters?: readonly Raster[];
  /** As `ffl_edits_save` writes them. */
  readonly edits?: Uint8Array;
}

export interface WorldInfo {
  readonly low: number;
  readonly high: number;
  readonly seaLevel: number;
  /** Of a heightmap; an endless world has none. */
  readonly extent?: { readonly west: number; readonly north: number; readonly east: number; readonly south: number };
}

/** What a C call gave: the records of each list that it began. See bindings/js/native/glue.h. */
export type Lists = Readonly<Record<string, readonly Record<string, unknown>[] | undefined>>;

/** One `CALL` of studio.wasm: its name, then its arguments. */
export type Call = readonly [name: string, ...given: Argument[]];

export interface RunOptions {
  readonly signal?: AbortSignal;
  readonly progress?: (share: number) => void;
  /** Goes before the ground that the camera waits for. Otherwise the two take turns. */
  readonly urgent?: boolean;
}

/** The workers that make land. They solve each landmass once between them, and need no graphics. */
export interface Land {
  /** Makes the calls in order on one worker, with `js.recipe` and `js.world` set from `source`, and gives each one's
   * result. The calls may be started over, so they must leave nothing behind. */
  run(source: Source, calls: readonly Call[], options?: RunOptions): Promise<Lists[]>;
  close(): void;
}

export interface Camera {
  readonly position: Point;
  /** Degrees clockwise from north. */
  readonly heading: number;
  /** Degrees above level. */
  readonly pitch: number;
}

export const MODES = ["fly", "walk", "orbit", "train"] as const;
export const VIEWPOINTS = ["air", "summit", "beach", "river", "orbit"] as const;
export const RIDE_VIEWS = ["chase", "cab", "trackside"] as const;
export const QUALITIES = ["low", "medium", "high", "ultra"] as const;
export type Mode = (typeof MODES)[number];
export type Viewpoint = (typeof VIEWPOINTS)[number];
export type RideView = (typeof RIDE_VIEWS)[number];
export type Quality = (typeof QUALITIES)[number];

/** How the world is shown. None of this is part of the recipe. */
export interface Look {
  /** Local solar time. */
  readonly hour: number;
  /** The share of the sky. */
  readonly clouds: number;
  /** 1 is a clear day. */
  readonly haze: number;
  /** Vertical, in degrees. */
  readonly fieldOfView: number;
  /** "auto" follows the frame rate. */
  readonly quality: Quality | "auto";
  /** Trees, rocks and grass. */
  readonly props: boolean;
  /** The name of a layer to show as colour, or null. */
  readonly layer: string | null;
  readonly rideView: RideView;
}

export const USUAL_LOOK: Look = { hour: 16.9, clouds: 0.4, haze: 1, fieldOfView: 50, quality: "auto", props: true, layer: null, rideView: "chase" };

/** The least and the most. Values beyond them are held to them. */
export const LOOK_RANGES = { hour: [5, 19], clouds: [0, 1], haze: [0, 8], fieldOfView: [10, 110] } as const;

/** A picture that has just been shown. */
export interface Frame {
  readonly camera: Camera;
  readonly mode: Mode;
  /** Metres over the ground or sea. */
  readonly altitude: number;
  readonly quality: Quality;
  /** It shows the latest source in full, and nothing more will arrive until the camera moves. */
  readonly settled: boolean;
  /** While aboard. Speeds are km/h, and `cruise` is 0 while the levers are worked by hand. */
  readonly train?: { readonly speed: number; readonly cruise: number; readonly toStation: number };
}

export interface Progress {
  /** For a person, such as "Eroding the land". */
  readonly label: string;
  /** From 0 to 1. */
  readonly share: number;
  /** The user waits for it, and `cancel` would end it. Otherwise it only adds detail. */
  readonly cancellable: boolean;
}

export interface Problem {
  readonly kind: "no-webgl2" | "context-lost" | "memory" | "graphics" | "world" | "railway";
  readonly message: string;
}

export interface StageEvents {
  /** Draw overlays in this event, and they move with the picture. */
  frame: Frame;
  /** Null once there is nothing to wait for. */
  progress: Progress | null;
  /** Null once the graphics are back after a loss. */
  problem: Problem | null;
}

/** Who gets a drag with the left button or one finger. The camera always has the other buttons, the wheel and two fingers. */
export type Drags = "camera" | "page";

export interface Stage {
  readonly land: Land;

  /** Resolves once the world is on the screen, and rejects if it is refused or cancelled. Until then, and after a failure, the
   * last good world stays. Only what differs is made again. It may be called for every move of a slider or a brush: a source that is
   * overtaken is skipped, and its promise ends as the later one's does.
   *
   * With `from`, the camera goes there as the world appears. "usual" is an orbit round a heightmap, or else the
   * air, and is where the first world starts. */
  show(source: Source, from?: Camera | Viewpoint | "usual"): Promise<WorldInfo>;
  /** Gives up the world that is being made, and any search for a viewpoint or a railway. */
  cancel(): void;

  /** The latest, or null before the first picture. */
  readonly frame: Frame | null;
  setCamera(camera: Camera): void;
  /** Finds a viewpoint, or a view of `width` metres round a place. Resolves when the camera is there. */
  goTo(place: Viewpoint | { readonly x: number; readonly z: number; readonly width?: number }): Promise<void>;
  /** "train" lends the world a railway if it has none, without changing the recipe, and boards at the nearest station. */
  setMode(mode: Mode): void;
  /** As keys that are held until the next call, each from -1 to 1: for buttons on a touch screen. */
  steer(forward: number, right: number, up: number): void;
  /** Changes the cruising speed by 10 km/h for each step. */
  changeCruise(steps: number): void;

  readonly look: Look;
  setLook(changes: Partial<Look>): void;

  drags: Drags;
  /** The ground that is drawn under a pixel, or null for the sky. */
  pick(pixel: Pixel): Promise<Point | null>;
  /** The height of the drawn ground at each X and Z, which alternate; NaN where none is loaded. */
  heights(places: Float64Array): Promise<Float32Array>;
  /** Where a point is in the latest frame, maybe off the canvas; null if it is behind the camera. */
  project(point: Point): Pixel | null;
  /** The latest picture, as a PNG. */
  snapshot(): Promise<Blob>;

  /** Returns the way to stop listening. */
  on<Name extends keyof StageEvents>(name: Name, listener: (event: StageEvents[Name]) => void): () => void;
  close(): void;
}

/** The stage follows the canvas's CSS size, and takes its pointer events and, while it has the focus, its keys. */
export type CreateStage = (canvas: HTMLCanvasElement) => Stage;

export const KEYS: readonly (readonly [keys: string, effect: string])[] = [
  ["Drag, arrows", "Look around"],
  ["W A S D", "Move; Shift is faster"],
  ["E or Space, Q", "Up or jump, down"],
  ["Wheel, pinch", "Forward and back"],
  ["Middle button, two fingers", "Slide over the ground"],
  ["On the train: W S, A D", "Throttle and brake, cruise slower and faster"],
];
