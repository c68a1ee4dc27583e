// What an area can be downloaded as, and the command that makes it.
import { proxy } from "comlink";
import { fileName } from "../document/download.js";
import type { Doc } from "../document/store.js";
import { withFiles } from "./client.js";
import type { Made } from "./files-worker.js";

export interface Format {
  readonly id: string;
  readonly label: string;
  readonly help: string;
  /** Samples on a side, and the usual choice. */
  readonly sizes: readonly number[];
  readonly size: number;
  /** The file's extension. Without one it is an engine's folder. */
  readonly extension?: string;
  readonly words: (spacing: number) => readonly string[];
}

/** A square, by its north-west sample. */
export interface Grid {
  readonly origin: readonly [x: number, z: number];
  readonly size: number;
  readonly spacing: number;
}

const MAP = { sizes: [257, 513, 1025, 2049, 4097], size: 1025 };
const MESH = { sizes: [129, 257, 513, 1025, 2049], size: 513 };
const engine = (id: string) => () => ["export", "--for", id, "--tiles", "1"];

export const FORMATS: readonly [Format, ...Format[]] = [
  { id: "png", label: "Heightmap", help: "A 16-bit grey PNG.", extension: "png", ...MAP, words: () => ["map"] },
  { id: "r32", label: "Raw floats", help: "32-bit floats in metres, north row first.", extension: "r32", ...MAP, words: () => ["map"] },
  { id: "glb", label: "GLB", help: "A light mesh with colour and normal textures.", extension: "glb", ...MESH, words: (spacing) => ["mesh", "--bake", "--max-error", String(spacing / 8)] },
  { id: "stl", label: "STL", help: "A solid to print, 150 mm wide.", extension: "stl", ...MESH, words: (spacing) => ["mesh", "--print-width", "150", "--base", "3", "--max-error", String(spacing / 8)] },
  { id: "unreal", label: "Unreal", help: "A zip of heights, weight maps, masks and props. IMPORT.txt has the steps.", sizes: [253, 505, 1009, 2017, 4033], size: 1009, words: engine("unreal") },
  { id: "unity", label: "Unity", help: "A zip of heights, splat maps, masks and props. IMPORT.txt has the steps.", ...MAP, words: engine("unity") },
  { id: "godot", label: "Godot", help: "A zip for Terrain3D, with masks and props. IMPORT.txt has the steps.", sizes: [256, 512, 1024, 2048], size: 1024, words: engine("godot") },
];

/** Samples lie on multiples of their spacing, which is rounded so that it can be typed into an engine. */
export function gridOver([x, z]: readonly [number, number], width: number, size: number): Grid {
  const spacing = Number((width / (size - 1)).toPrecision(3));
  const corner = (middle: number): number => Number((Math.round(middle / spacing - (size - 1) / 2) * spacing).toPrecision(15));
  return { origin: [corner(x), corner(z)], size, spacing };
}

/** An engine's folder gets the design too, so that its recipe finds the heightmaps. */
export function makeFiles(doc: Doc, format: Format, { origin, size, spacing }: Grid, signal: AbortSignal, progress: (share: number) => void): Promise<Made> {
  const stem = fileName(doc.name);
  const output = format.extension ? "made" : `${stem}-${format.id}`;
  const folder = format.extension ? "/design/source/" : `${output}/source/`;
  const files = { ...doc.files, [`${stem}.yaml`]: new TextEncoder().encode(doc.recipe), ...(doc.edits && { [`${stem}.edits`]: doc.edits }) };
  const [command = "", ...own] = format.words(spacing);
  const words = [
    command, `${folder}${stem}.yaml`, ...own, ...(doc.edits ? ["--edits", `${folder}${stem}.edits`] : []),
    `--origin=${origin.join()}`, "--size", String(size), "--spacing", String(spacing),
    "-o", format.extension ? `${output}/${stem}.${format.extension}` : output,
  ];
  const order = { files: Object.fromEntries(Object.entries(files).map(([path, bytes]) => [folder + path, bytes])), words, output, isZipped: !format.extension };
  return withFiles((service) => service.make(order, proxy(progress)), signal);
}
