// From the loops of a sketched coast to a recipe, whose `erode` node builds land of that outline.
import type { Camera } from "../stage/api.js";
import { type Place, clamp, isInside, mix } from "../tools/geometry.js";

/** Places run from 0 to 1 across the sheet. */
export type Loop = readonly Place[];

export interface Landscape {
  readonly label: string;
  /** The summit's height, as a share of the way from the middle of the island to its coast. */
  readonly steepness: number;
  /** Likewise, of a volcano that stands there. */
  readonly cone?: number;
  readonly keys: Readonly<Record<string, number>>;
  readonly climate: string;
}

export const LANDSCAPES = {
  mountains: { label: "Mountains", steepness: 0.4, keys: { ruggedness: 0.6, sediment: 0.3, lowland: 0.15 }, climate: "{temperature: 15, cooling: 16, variety: 0.15}" },
  hills: { label: "Hills", steepness: 0.11, keys: { ruggedness: 0.4, soil: 0.8, sediment: 0.7, lowland: 0.25 }, climate: "{temperature: 13, moisture: 0.6, variety: 0.1}" },
  fjords: { label: "Fjords", steepness: 0.3, keys: { ice: 1, youth: 0.4, faults: 0.5, soil: 0.5, cliffs: 0.2 }, climate: "{temperature: 8, cooling: 9, moisture: 0.72, variety: 0.08}" },
  volcano: { label: "Volcano", steepness: 0.15, cone: 0.42, keys: { soil: 0.4, cliffs: 0.8, rivers: 0.3, lakes: 0 }, climate: "{temperature: 18, cooling: 16, moisture: 0.58, variety: 0.1}" },
} as const satisfies Record<string, Landscape>;

const SIDE = 160, WHITE = 65535;
/** Open sea round the sheet, as a share of it. */
const MARGIN = 0.12;
/** The deepest sea, as a share of the summit's height. */
const DEPTH = 0.25;
/** Cells in the widest of the swells that part the island into ranges and plains. */
const SWELL_CELLS = 34;
/** A hand draws a smooth coast. These are the cells across the bays that it gains, and their depth as a share of that. */
const BAYS = [9, 4.3], BENDING = 0.75;

/** Smooth, from 0 to 1. */
function swell(x: number, z: number, seed: number): number {
  const dice = (i: number, j: number): number => {
    const mixed = Math.imul(Math.imul(i, 0x27d4eb2d) ^ Math.imul(j, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32;
  };
  const eased = (share: number): number => share * share * (3 - 2 * share);
  const [i, j] = [Math.floor(x), Math.floor(z)];
  const [north, south] = mix([dice(i, j), dice(i, j + 1)], [dice(i + 1, j), dice(i + 1, j + 1)], eased(x - i));
  return north + (south - north) * eased(z - j);
}

/** For each cell, how far it is from the coast, in cells; negative at sea. Loops that overlap are one island. */
function inland(loops: readonly Loop[], seed: number): Float32Array {
  const placeOf = (i: number): Place => [i % SIDE, Math.floor(i / SIDE)];
  const isLand = Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [column, row] = placeOf(i);
    const bend = (salt: number): number => BAYS.reduce((sum, cells, k) => sum + BENDING * cells * (swell(column / cells, row / cells, seed + salt + k) - 0.5), 0);
    const [x, z] = [column + bend(10), row + bend(20)].map((each) => (each / (SIDE - 1)) * (1 + 2 * MARGIN) - MARGIN) as [number, number];
    return loops.some((loop) => isInside([x, z], loop));
  });
  const shores = isLand.flatMap((own, i) => [1, SIDE].flatMap((step) => ((isLand[i + step] ?? own) === own ? [] : [mix(placeOf(i), placeOf(i + step), 0.5)])));
  return Float32Array.from(isLand, (own, i) => {
    const [x, z] = placeOf(i);
    let least = Infinity;
    for (const shore of shores) least = Math.min(least, (shore[0] - x) ** 2 + (shore[1] - z) ** 2);
    return own ? Math.sqrt(least) : -Math.sqrt(least);
  });
}

/** From the sea to the south, with all the land in view. */
function viewOf(cells: Float32Array, cell: number): Camera {
  const land = [...cells.keys()].filter((i) => (cells[i] ?? 0) > 0);
  const endsOf = (values: number[]): Place => [cell * Math.min(...values), cell * Math.max(...values)];
  const [[west, east], [north, south]] = [endsOf(land.map((i) => i % SIDE)), endsOf(land.map((i) => Math.floor(i / SIDE)))];
  const span = Math.max(east - west, south - north);
  return { position: [(west + east) / 2, 0.42 * span, (north + south) / 2 + 0.95 * span], heading: 0, pitch: -27 };
}

export function islandOf(loops: readonly Loop[], width: number, landscape: Landscape, seed: number): { recipe: string; files: Record<string, Uint8Array>; camera: Camera } {
  const cell = Math.round((width * (1 + 2 * MARGIN)) / (SIDE - 1));
  const cells = inland(loops, seed);
  const deepest = cells.reduce((a, b) => Math.max(a, b));
  if (!(deepest >= 2)) throw new Error("that coast holds too little land; draw a wider loop");
  const shares = cells.map((away, i) => {
    if (away < 0) return -DEPTH * Math.min(1, -away / (MARGIN * SIDE * 0.75));
    const [x, z] = [(i % SIDE) / SWELL_CELLS, i / SIDE / SWELL_CELLS];
    return (away / deepest) ** 0.8 * (0.15 + (0.65 * swell(x, z, seed) + 0.35 * swell(2.3 * x, 2.3 * z, seed + 1)) ** 1.5);
  });
  const top = shares.reduce((a, b) => Math.max(a, b));
  const summit = 20 * Math.ceil(clamp(landscape.steepness * deepest * cell, 40, 4000) / 20);

  const head = new TextEncoder().encode(`P5 ${SIDE} ${SIDE} ${WHITE}\n`);
  const picture = new Uint8Array(head.length + 2 * SIDE * SIDE);
  picture.set(head);
  const samples = new DataView(picture.buffer, head.length);
  shares.forEach((share, i) => samples.setUint16(2 * i, (share > 0 ? Math.ceil : Math.floor)((WHITE * ((share > 0 ? share / top : share) + DEPTH)) / (1 + DEPTH))));

  const [middle, radius] = [cells.indexOf(deepest), Math.round(deepest) * cell];
  const height = Math.ceil(Math.max(1.5 * summit, Math.min((landscape.cone ?? 0) * radius, 6000)));
  const volcano = `features:\n  - {type: peak, name: volcano, form: volcano, x: ${(middle % SIDE) * cell}, z: ${Math.floor(middle / SIDE) * cell}, radius: ${radius}, height: ${height}}\n`;
  const recipe = `# An island from a sketched coast
farfell: 1
seed: ${seed}
height:
  type: erode
  fidelity: 0.6     # how closely the heights follow the sketch
  roughen: 0.7      # frays the coast
${Object.entries(landscape.keys).map(([key, value]) => `  ${key}: ${value}\n`).join("")}\
  source: {type: heightmap, version: 2, file: coast.pgm, range: [${-DEPTH * summit}, ${summit}], pixel_size: ${cell}}
climate: ${landscape.climate}
surface: {woods: 0.42, snow_line: -2}
${landscape.cone ? volcano : ""}`;
  return { recipe, files: { "coast.pgm": picture }, camera: viewOf(cells, cell) };
}
