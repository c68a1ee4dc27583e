// Reads and writes files with the command's own code, away from the page. See client.ts.
import { expose } from "comlink";
import { type Zippable, zipSync } from "fflate";
import { Command, type Files, type Heightmap } from "./command.js";
import { islandOf } from "./island.js";
import { checkPng, isTiff } from "./limits.js";
import { heightmapNode, type Keys } from "./recipes.js";

export interface Order {
  readonly files: Files;
  /** For the command, with paths among the files. */
  readonly words: readonly string[];
  /** All under this folder is the result. */
  readonly output: string;
  readonly isZipped: boolean;
}

export interface Made {
  readonly files: Readonly<Record<string, Blob>>;
  readonly notes: readonly string[];
}

export interface Inspection extends Omit<Heightmap, "heights" | "node"> {
  readonly files: Files;
  readonly keys: Keys;
  readonly notes: readonly string[];
}

const RECIPE = "\u0001.yaml"; // which no file of the user's is named
const PACKED = /\.(png|exr)$/;

const module = fetch(new URL("command.wasm", location.href)).then(async (answer) => {
  if (!answer.ok) throw new Error(`command.wasm could not be loaded (${answer.status}); check the connection, and try again`);
  return WebAssembly.compile(await answer.arrayBuffer());
});

async function read(recipe: string, files: Files): Promise<{ heightmaps: Heightmap[]; notes: string[] }> {
  for (const [name, bytes] of Object.entries(files))
    if (recipe.includes(name)) {
      checkPng(name, bytes);
      if (isTiff(bytes)) throw new Error(`${name}: a browser cannot read a TIFF as a recipe's heightmap; drop that file here alone to convert it`);
    }
  const command = await Command.start(await module, files);
  command.put(RECIPE, recipe);
  return command.read(RECIPE);
}

/** The TIFF's stand-in, and the files beside it that the command would heed, named to match. */
async function withoutTiff(name: string, bytes: Uint8Array, given: Files): Promise<{ files: Files; keys: Keys }> {
  const [world, system, extras] = [/\.(tfw|tiff?w|wld)$/i, /\.prj$/i, /\.aux\.xml$/i].map((ending) => Object.entries(given).find(([each]) => ending.test(each))?.[1]);
  const raw = await (await import("./geotiff.js")).convertTiff(bytes, world !== undefined);
  const stem = name.replace(/\.[^.]*$/, "");
  const file = `${stem}.${raw.extension}`;
  if (/<(GeoTransform|Scale|Offset|UnitType)>/.test(new TextDecoder().decode(extras)))
    throw new Error("its scale is in the .aux.xml file, which Studio cannot read; the farfell command can convert the two to one .r32 file");
  const beside = !raw.hasScale && world && { [`${stem}.wld`]: world, ...(system && { [`${stem}.prj`]: system }) };
  return { files: { [file]: raw.bytes, ...beside }, keys: { file, ...raw.keys } };
}

let parser: Promise<Command> | undefined;

const service = {
  async identify(recipe: string): Promise<string> {
    return (await (parser ??= module.then((each) => Command.start(each)))).identify(recipe);
  },

  read,
  islandOf,

  /** `files` has the heightmap, and any that came with it. */
  async inspect(name: string, files: Files, given: Keys): Promise<Inspection> {
    let keys: Keys = { file: name, ...given };
    const bytes = files[name];
    if (bytes && isTiff(bytes)) ({ files, keys } = await withoutTiff(name, bytes, files));
    const { heightmaps, notes } = await read(`farfell: 1\nheight: ${heightmapNode(keys)}\n`, files);
    const { width, height, column, row, spacing, low, high, step } = heightmaps[0] as Heightmap;
    return { files, keys, notes, width, height, column, row, spacing, low, high, step };
  },

  async make({ files, words, output, isZipped }: Order, progress: (share: number) => void): Promise<Made> {
    const made = (await Command.start(await module, files)).run(words, output, progress);
    const entries = Object.entries(made.files);
    if (!isZipped) return { notes: made.notes, files: Object.fromEntries(entries.map(([path, bytes]) => [path.slice(output.length + 1), new Blob([bytes])])) };
    const zip: Zippable = Object.fromEntries(entries.map(([path, bytes]) => [path, [bytes, { level: PACKED.test(path) ? 0 : 3 }]]));
    return { notes: made.notes, files: { [`${output}.zip`]: new Blob([zipSync(zip) as Uint8Array<ArrayBuffer>]) } };
  },
};

export type Service = typeof service;
expose(service);
