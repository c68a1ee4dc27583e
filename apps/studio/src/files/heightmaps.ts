// The samples of a recipe's heightmaps, read as the command reads them.
import type { Raster } from "../stage/api.js";
import { FileWorker, withFiles } from "./client.js";
import type { Files } from "./command.js";

const NONE: readonly Raster[] = [];
const KEPT = 3;

let parser: FileWorker | undefined;
let latest: { readonly key: string; readonly files: Files; readonly rasters: Promise<readonly Raster[]> }[] = [];

const areSame = (a: Files, b: Files): boolean => Object.keys({ ...a, ...b }).every((path) => a[path] === b[path]);

async function identify(recipe: string): Promise<string> {
  const worker = (parser ??= new FileWorker());
  try {
    return await worker.ask((service) => service.identify(recipe));
  } catch (error) {
    if (parser === worker && !(error instanceof Error && error.message.startsWith("recipe"))) parser = undefined;
    throw error;
  }
}

/** Gives the same list for as long as the heightmaps' keys and files stay the same. */
export async function readHeightmaps(recipe: string, files: Files): Promise<readonly Raster[]> {
  const key = Object.keys(files).length ? await identify(recipe) : "";
  if (!key) return NONE;
  const entry = latest.find((each) => each.key === key && areSame(each.files, files)) ?? {
    key,
    files,
    rasters: withFiles(async (service) => (await service.read(recipe, files)).heightmaps),
  };
  latest = [entry, ...latest.filter((each) => each !== entry)].slice(0, KEPT);
  return entry.rasters.catch((error: unknown) => {
    latest = latest.filter((each) => each !== entry);
    throw error;
  });
}
