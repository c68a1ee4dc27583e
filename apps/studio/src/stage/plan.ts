import type { Raster, Source } from "./api.js";

/** A source as it goes to workers: cheap to send, and named so that each compiles it once. */
export interface Plan {
  /** Equal for equal recipes, settings and rasters. */
  readonly name: string;
  readonly recipe: string;
  readonly settings: readonly string[];
  readonly rasters: readonly Raster[];
  readonly lendsRailway: boolean;
  readonly edits?: { readonly number: number; readonly bytes: Blob };
}

const numbers = new WeakMap<object, number>();
const blobs = new WeakMap<Uint8Array, Blob>();
let lastNumber = 0;

function numberOf(thing: object): number {
  if (!numbers.has(thing)) numbers.set(thing, ++lastNumber);
  return numbers.get(thing) ?? 0;
}

export function planOf({ recipe, settings = [], rasters = [], edits }: Source, lendsRailway = false): Plan {
  const name = JSON.stringify([recipe, settings, lendsRailway, rasters.map((raster) => ({ ...raster, heights: numberOf(raster.heights) }))]);
  const plan = { name, recipe, settings, rasters, lendsRailway };
  if (!edits?.length) return plan;
  const bytes = blobs.get(edits) ?? new Blob([edits as Uint8Array<ArrayBuffer>]);
  blobs.set(edits, bytes);
  return { ...plan, edits: { number: numberOf(edits), bytes } };
}
