// Pictures from above: the relief map, and the values of one node. The land's workers make them.
import { create } from "zustand";
import { stage } from "../page/world.js";
import type { Source } from "../stage/api.js";

/** A square of ground, by its middle and its width in metres. */
export interface Area {
  readonly x: number;
  readonly z: number;
  readonly span: number;
}

export interface Picture {
  readonly image: ImageData;
  /** What it covers exactly, since samples lie on multiples of their spacing. */
  readonly area: Area;
  /** The least and greatest of a node's values. */
  readonly range?: readonly [number, number];
}

/** What the map and the previews show. */
export const useArea = create<{ area: Area | null }>(() => ({ area: null }));

const LOW = [38, 62, 84];
const HIGH = [244, 226, 188];

/** Dark to light with the value, and lit from the north-west as if the values stood a fifth as high as the picture is wide. */
function shade(values: Float32Array, side: number): Pick<Picture, "image" | "range"> {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const share = (x: number, y: number): number => (high > low ? ((values[Math.max(0, y) * side + Math.max(0, x)] ?? 0) - low) / (high - low) : 0.5);
  const image = new ImageData(side, side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const own = share(x, y);
      const light = 1 + 0.35 * Math.tanh(((2 * own - share(x - 1, y) - share(x, y - 1)) * side) / 10);
      image.data.set([...LOW.map((dark, part) => (dark + ((HIGH[part] ?? 0) - dark) * own) * light), 255], 4 * (y * side + x));
    }
  }
  return { image, range: [low, high] };
}

/** `node` is a number in the source's recipe. The root, 0, gives the relief map. */
export async function picture(source: Source, node: number, { x, z, span }: Area, side: number, signal: AbortSignal): Promise<Picture> {
  const spacing = span / side;
  const [column, row] = [x, z].map((middle) => Math.round(middle / spacing - side / 2)) as [number, number];
  const [result] = await stage.land.run(source, [["preview", node, column, row, side, spacing]], { signal });
  const values = result?.previews?.[0]?.values as Float32Array | Uint8Array;
  const area = { x: (column + (side - 1) / 2) * spacing, z: (row + (side - 1) / 2) * spacing, span };
  return values instanceof Float32Array ? { area, ...shade(values, side) } : { area, image: new ImageData(new Uint8ClampedArray(values), side, side) };
}

/** For a canvas's `ref`. */
export const paint = (shown: Picture | undefined) => (canvas: HTMLCanvasElement | null): void => {
  if (!canvas || !shown) return;
  canvas.width = canvas.height = shown.image.width;
  canvas.getContext("2d")?.putImageData(shown.image, 0, 0);
};
