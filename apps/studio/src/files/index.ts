// Makes a world of a heightmap that the user has dropped or chosen.
import { create } from "zustand";
import { openWorld } from "../document/open.js";
import { describe, task } from "../page/messages.js";
import { chooseTool } from "../page/tool.js";
import { withFiles } from "./client.js";
import type { Inspection } from "./files-worker.js";
import { MOST_FILE_BYTES } from "./limits.js";
import { type Keys, heightmapNode } from "./recipes.js";

/** Files that only say how to read another. */
const COMPANION = /\.(json|wld|prj|pgw|pngw|tfw|tiff?w|aux\.xml)$/i;
/** What a picture with no scale becomes: metres across, and the heights of its darkest and lightest. */
const USUAL_WIDTH = 6000, USUAL_HEIGHTS = [-30, 700];
/** Of so few steps, terraces show. */
const FEW_STEPS = 256;

/** Files that were refused for want of their shape, which the panel asks for. */
export const useUnshaped = create<{ files: readonly File[] | null }>(() => ({ files: null }));

function recipeFor(found: Inspection): string {
  const isPicture = found.notes.some((note) => note.includes("states no scale"));
  const isUnplaced = isPicture && found.spacing[0] === 1 && found.spacing[1] === 1;
  const keys = { ...found.keys, ...(isUnplaced && { pixel_size: Math.max(1, Math.round(USUAL_WIDTH / Math.max(found.width, found.height))) }), ...(isPicture && { normalize: USUAL_HEIGHTS }) };
  const steps = Math.round((found.high - found.low) / found.step);
  const step = isPicture ? ((USUAL_HEIGHTS[1] ?? 0) - (USUAL_HEIGHTS[0] ?? 0)) / steps : found.step;
  const smoothing = `\n  type: deterrace    # smooths away the steps of a coarsely stored map\n  step: ${Number(step.toPrecision(6))}\n  source: `;
  return `farfell: 1\nseed: 1\nheight:${steps > 0 && steps < FEW_STEPS ? smoothing : " "}${heightmapNode(keys)}\n`;
}

async function inspect(files: readonly File[], keys: Keys, signal: AbortSignal): Promise<Inspection> {
  const [map, other] = files.filter(({ name }) => !COMPANION.test(name));
  if (!map) throw new Error(`${files[0]?.name ?? "that"} only describes a heightmap; drop the two together`);
  if (other) throw new Error("drop one heightmap at a time; the farfell command can join several into one");
  const huge = files.find(({ size }) => size > MOST_FILE_BYTES);
  if (huge) throw new Error(`${huge.name} is over ${MOST_FILE_BYTES >> 20} MB, the most that Studio takes; make it smaller, or use the farfell command`);
  const contents = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())] as const)));
  try {
    return await withFiles((service) => service.inspect(map.name, contents, keys), signal);
  } catch (error) {
    if (!(error instanceof Error) || error instanceof RangeError || signal.aborted) throw error;
    const why = error.message.replace(/^recipe(:\d+)?: /, "").replace(`${map.name}: `, "").replace(map.name, "it");
    const wantsShape = why.includes('"raw_size"') && /\.(raw|r8|r16|r32|f32|bin)$/i.test(map.name);
    if (wantsShape) {
      useUnshaped.setState({ files });
      chooseTool("heightmap");
    }
    const plain = why.replace(/; [^;]*give "[a-z_]+".*$/, wantsShape ? "; give its columns and rows in the Import panel" : "");
    throw new Error(`Cannot open ${map.name}. ${describe(plain)}`, { cause: error });
  }
}

export async function importFiles(files: readonly File[], keys: Keys = {}): Promise<void> {
  useUnshaped.setState({ files: null });
  const found = await task("Reading the heightmap", (signal) => inspect(files, keys, signal));
  if (!found) return;
  openWorld({ name: String(found.keys.file).replace(/\.[^.]*$/, ""), recipe: recipeFor(found), files: found.files, edits: null });
  chooseTool("heightmap");
}
