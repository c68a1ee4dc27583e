/** One number for both axes, or x and then z. */
export type Pair = number | readonly [number, number];
export type Vector = readonly [x: number, y: number, z: number];

export type FloatLayer =
  | "height" | "normal" | "slope" | "water" | "flow" | "temperature" | "moisture" | "strata_shift" | "wear" | "deposit";
export type ByteLayer = "hillshade" | "colour" | "relief" | "nodata" | "biome" | "splat";
export type Layer = FloatLayer | ByteLayer;
/** Rows from north to south, with a layer's channels side by side. */
export type Samples<L extends Layer> = L extends FloatLayer ? Float32Array : Uint8Array;

/** Rows from north to south, in metres. NaN is a void. */
export interface Heightmap {
  heights: ArrayLike<number>;
  width: number;
  height: number;
  spacing?: Pair;
}

export interface OpenOptions {
  seed?: number | bigint;
  /** Overrides, as the command's --set: `{"landmasses.land": 0.6}`. */
  settings?: Record<string, unknown>;
  /** The samples of the recipe's heightmap nodes, by their names. */
  heightmaps?: Record<string, Heightmap>;
  /** Memory for eroded land. The default is 256 MiB. */
  cacheBytes?: number;
  /** Hears of a guess, such as a moved origin. The default is console.warn. */
  onNote?: (text: string) => void;
}

export interface Watched {
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

/** What is left out is chosen as the command chooses it. */
export interface WindowOptions extends Watched {
  /** The north-west sample, in metres east and south. */
  origin?: readonly [number, number];
  /** In samples. */
  size?: Pair;
  /** In metres. */
  spacing?: Pair;
}

export interface Window {
  origin: [number, number];
  size: [number, number];
  spacing: [number, number];
}

/** With `maxError`, `maxTriangles` or `skirt` the mesh is adaptive, and otherwise a full grid. */
export interface MeshOptions extends WindowOptions {
  maxError?: number;
  maxTriangles?: number;
  skirt?: number;
  colours?: boolean;
}

/** X is east, Y up and Z south, from the window's origin. Colours are sRGB, four bytes each. */
export interface Mesh {
  window: Window;
  positions: Float32Array;
  normals: Float32Array;
  colours?: Uint8Array;
  indices: Uint32Array;
  /** Metres by which it misses a sample, at most. */
  error: number;
}

export interface RiverPoint {
  x: number;
  z: number;
  level: number;
  width: number;
  catchment: number;
}

export interface Area {
  west: number;
  north: number;
  east: number;
  south: number;
}

export interface Prop {
  kind: "broadleaf" | "conifer" | "bush" | "rock";
  position: Vector;
  /** A plant's height or a rock's width, in metres. */
  size: number;
  /** Radians about the vertical. */
  turn: number;
  /** Random bits of its own, for choosing a model. */
  dice: number;
}

export interface Hit {
  position: Vector;
  normal: Vector;
  distance: number;
}

export interface Preset {
  name: string;
  summary: string;
  /** The recipe, as YAML. */
  text: string;
}

export interface StreamOptions {
  /** On a chunk's side. The default is 32. */
  cells?: number;
  /** Of the finest level. The default is a heightmap's own, or 1 m. */
  spacing?: number;
  /** The default is 192 MiB. */
  budgetBytes?: number;
}

export interface View {
  /** Of the eye. */
  position: Vector;
  /** In metres. The default is 50,000. */
  distance?: number;
  /** The viewport's height, over twice the tangent of half its vertical angle. The default is 935. */
  focalPixels?: number;
  /** The default is 1.5. */
  maxErrorPixels?: number;
  /** Of the ground all round. The default is a million. */
  maxTriangles?: number;
}

/** A square of ground, whose positions count from `x` and `z`. The parent's arrays are for blending. */
export interface Chunk {
  id: number;
  x: number;
  z: number;
  sizeX: number;
  sizeZ: number;
  low: number;
  high: number;
  level: number;
  positions: Float32Array;
  normals: Float32Array;
  colours: Uint8Array;
  parentHeights: Float32Array;
  parentNormals: Float32Array;
  parentColours: Uint8Array;
}

/** Handle `freed` before `arrived`, since a new chunk may take a freed one's id. */
export interface Frame {
  freed: number[];
  arrived: Chunk[];
  /** `morph` is how far the north-west, north-east, south-west and south-east corners blend to the parent. */
  drawn: { id: number; morph: [number, number, number, number] }[];
  /** The drawn ground has no hole within this many metres. */
  reach: number;
  /** Nothing more will change until the view does. */
  settled: boolean;
}

export type ErrorCode = "argument" | "recipe" | "limit" | "version" | "memory" | "cancelled" | "io" | "format" | "closed";

export class FarfellError extends Error {
  override readonly name = "FarfellError";

  /** `field` is the argument or recipe key at fault, or empty. */
  constructor(message: string, readonly code: ErrorCode, readonly field = "") {
    super(message);
  }
}
