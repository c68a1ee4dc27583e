// Saves the document as the files that the command reads, and opens them again.
import { describe, say, task } from "../page/messages.js";
import { chooseTab } from "../page/layout.js";
import { sourceOf, stage } from "../page/world.js";
import { pathsIn } from "../recipe/model.js";
import { editsDone, faultOf, readRecipe, useRecipe } from "../recipe/store.js";
import { download, fileName } from "./download.js";
import { openWorld } from "./open.js";
import { type Doc, commit, currentDoc } from "./store.js";
import { textOf } from "./text.js";

type Files = Record<string, Uint8Array>;

const RECIPE = /\.(ya?ml(\.txt)?|json)$/i;
const EDITS = /\.edits$/i;
const baseOf = (path: string): string => path.replace(/^.*[\\/]/, "");
const stemOf = (path: string): string => baseOf(path).replace(/(\.ya?ml)?\.[^.]*$/i, "");
const sameName = (a: string, b: string): boolean => baseOf(a).normalize().toLowerCase() === baseOf(b).normalize().toLowerCase();
const staysInside = (path: string): boolean => !/^[\\/]|^[a-z]:|(^|[\\/])\.\.([\\/]|$)/i.test(path);

/** A lone recipe is a .yaml file. With files or strokes it is a .zip that holds them all. */
export async function save(): Promise<void> {
  await editsDone();
  const { name, recipe, files, edits } = currentDoc();
  const stem = fileName(name);
  if (!edits && Object.keys(files).length === 0) return download(`${stem}.yaml`, new Blob([recipe], { type: "application/yaml" }));
  await task("Saving", async (signal) => {
    const outside = Object.keys(files).filter((path) => !staysInside(path));
    const parts = Object.entries(files).map(([path, bytes]) => [staysInside(path) ? path.replace(/^(\.\/)+/, "") : baseOf(path), bytes] as const);
    const all = { ...Object.fromEntries(parts), [`${stem}.yaml`]: new TextEncoder().encode(recipe), ...(edits && { [`${stem}.edits`]: edits }) };
    download(`${stem}.zip`, await (await import("./zip.js")).zipped(all, signal));
    if (outside[0]) say(`The recipe looks for ${outside[0]} outside its own folder. In the zip, that file is beside the recipe.`);
  });
}

/** A .json file may be the description of a heightmap, or a GeoJSON line. */
async function isRecipe(path: string, bytes: Uint8Array): Promise<boolean> {
  return RECIPE.test(path) && (!/\.json$/i.test(path) || (await Promise.resolve().then(() => readRecipe(textOf(path, bytes))).then(({ model }) => model !== null, () => false)));
}

async function openRecipe(path: string, given: Files, signal: AbortSignal): Promise<void> {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const { [path]: bytes = new Uint8Array(), ...others } = given;
  const recipe = textOf(baseOf(path), bytes);
  const strokes = Object.keys(others).filter((each) => EDITS.test(each));
  const edits = strokes.find((each) => stemOf(each) === stemOf(path)) ?? strokes[0];
  const files = new Map(Object.entries(others).filter(([each]) => each !== edits).map(([each, data]) => [each.startsWith(folder) ? each.slice(folder.length) : each, data]));
  const { model, fault } = await readRecipe(recipe);
  const paths = model ? pathsIn(model) : [];
  const missing: string[] = [];
  // Files that are picked together have no folders, so they are matched by name.
  for (const wanted of paths.filter((each) => !files.has(each))) {
    const found = [...files].filter(([each]) => sameName(each, wanted) && !paths.includes(each));
    if (found.length === 1 && found[0]) files.set(wanted, found[0][1]).delete(found[0][0]);
    else missing.push(baseOf(wanted));
  }
  const doc: Omit<Doc, "id"> = { name: stemOf(path), recipe, files: Object.fromEntries(files), edits: edits ? (others[edits] ?? null) : null };
  const why = fault ?? (missing.length ? `it needs ${missing.join(", ")}. Choose the recipe and its files together` : await refusalOf(doc, signal));
  if (!why) return openWorld(doc);
  const { line, message } = faultOf(why);
  say(describe(`“${baseOf(path)}” was not opened: ${line ? `line ${line}: ` : ""}${message}`), "error", { label: "Open it to fix it", run: () => (openWorld(doc), chooseTab("yaml")) });
}

/** Why the recipe's files or strokes cannot be used, if so. */
async function refusalOf(doc: Omit<Doc, "id">, signal: AbortSignal): Promise<string | undefined> {
  try {
    if (doc.edits || Object.keys(doc.files).length) await stage.land.run(await sourceOf({ ...doc, id: "" }), [], { signal, urgent: true });
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    return error instanceof Error ? error.message : String(error);
  }
}

/** A recipe is opened, with the files that came with it. Strokes, and files that the recipe names, join the world in hand.
 * The rest are heightmaps and the like. */
export async function openFiles(picked: readonly File[]): Promise<void> {
  const rest = await task("Opening", async (signal) => {
    const { model } = useRecipe.getState();
    const named = (file: File): string | undefined => (model ? pathsIn(model) : []).find((path) => sameName(path, file.name) && !Object.hasOwn(currentDoc().files, path));
    if (!picked.some((file) => RECIPE.test(file.name) || EDITS.test(file.name) || /\.zip$/i.test(file.name) || named(file))) return picked;
    const given: Files = {};
    for (const file of picked) Object.assign(given, /\.zip$/i.test(file.name) ? await (await import("./zip.js")).unzipped(file, signal) : { [file.name]: new Uint8Array(await file.arrayBuffer()) });
    signal.throwIfAborted();
    const recipes: string[] = [];
    for (const [path, bytes] of Object.entries(given)) if (Object.keys(given).length === 1 && !named(picked[0] as File) ? RECIPE.test(path) : await isRecipe(path, bytes)) recipes.push(path);
    if (recipes.length > 1) throw new Error(`there are ${recipes.length} recipes here: ${recipes.slice(0, 4).join(", ")}. Open one at a time`);
    if (recipes[0]) return void (await openRecipe(recipes[0], given, signal));

    const edits = Object.keys(given).find((path) => EDITS.test(path));
    const supplied = picked.flatMap((file) => (named(file) ? [[named(file), given[file.name]]] : []));
    if (!edits && supplied.length === 0) return Object.entries(given).map(([path, bytes]) => new File([bytes as Uint8Array<ArrayBuffer>], baseOf(path)));
    const patch = { ...(supplied.length > 0 && { files: { ...currentDoc().files, ...(Object.fromEntries(supplied) as Files) } }), ...(edits && { edits: given[edits] }) };
    const why = edits && (await refusalOf({ ...currentDoc(), ...patch }, signal));
    if (why) throw new Error(`“${baseOf(edits)}” was not opened: ${why}`);
    return void commit(`open ${picked[0]?.name}`, patch);
  });
  if (rest?.length === 0) say("There is nothing to open in that.", "error");
  else if (rest) await (await import("../files/index.js")).importFiles([...rest]);
}
