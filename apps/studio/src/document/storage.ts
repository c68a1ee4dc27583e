// Keeps every world in the browser's database, as it changes.
//
// A tab writes over a stored world only if that is still the revision which it read or wrote last. Otherwise another tab has
// been at work on it, and this tab's version goes to a record of its own.
import { type DBSchema, openDB } from "idb";
import { say } from "../page/messages.js";
import type { Camera, Look } from "../stage/api.js";
import { type Doc, newId, useDocument } from "./store.js";

export interface Stored {
  readonly id: string;
  readonly name: string;
  readonly recipe: string;
  /** The last text that gave a world, if `recipe` may not. */
  readonly goodRecipe?: string;
  readonly revision: string;
  readonly time: number;
  /** A preset, as it came. It is stored only so that a reload finds it. */
  readonly isUntouched: boolean;
}

export interface View {
  readonly camera?: Camera;
  readonly look?: Partial<Look>;
  readonly picture?: Blob;
}

interface Schema extends DBSchema {
  worlds: { key: string; value: Stored };
  files: { key: string; value: Doc["files"] };
  edits: { key: string; value: Doc["edits"] };
  views: { key: string; value: View };
}

const STORES = ["worlds", "files", "edits", "views"] as const;
const UNTOUCHED_LASTS_MS = 7 * 24 * 3600 * 1000;

let opened: ReturnType<typeof openDB<Schema>> | undefined;
const database = () => (opened ??= openDB<Schema>("farfell-studio", 1, { upgrade: (db) => STORES.forEach((name) => db.createObjectStore(name)) }));

/** For each document's id: its record, and what this tab knows to be in it. */
const known = new Map<string, { record: string; revision: string; doc: Doc }>();
const unwritten = new Map<string, Doc>();
export const untouched = new WeakSet<Doc>();
export const goodRecipes = new Map<string, string>();
export const recordOf = (id: string): string => known.get(id)?.record ?? id;

async function write(doc: Doc): Promise<void> {
  const last = known.get(doc.id);
  const change = (await database()).transaction(STORES, "readwrite");
  let record = last?.record ?? doc.id;
  const stored = await change.objectStore("worlds").get(record);
  const isOurs = stored !== undefined && stored.revision === last?.revision;
  if (stored && !isOurs) record = newId();
  const revision = newId();
  const value = { id: record, name: doc.name, recipe: doc.recipe, goodRecipe: goodRecipes.get(doc.id), revision, time: Date.now(), isUntouched: untouched.has(doc) };
  await Promise.all([
    change.objectStore("worlds").put(value, record),
    ...(["files", "edits"] as const).map(async (part) => (isOurs && last.doc[part] === doc[part]) || change.objectStore(part).put(doc[part], record)),
    change.done,
  ]);
  known.set(doc.id, { record, revision, doc });
  if (stored && !isOurs) say("Another tab has changed this world too. Both versions are kept, under Worlds.");
}

let isWriting = false;
let hasFailed = false;

function remember(): void {
  // The history entry lasts through a reload and a crash, and belongs to this tab alone.
  history.replaceState({ world: recordOf(useDocument.getState().doc.id) }, "", location.pathname + location.search);
}

async function flush(): Promise<void> {
  if (isWriting) return;
  isWriting = true;
  try {
    for (const [id, doc] of unwritten) {
      unwritten.delete(id);
      const record = recordOf(id);
      await write(doc).catch((error: unknown) => {
        if (!unwritten.has(id)) unwritten.set(id, doc);
        throw error;
      });
      if (record !== recordOf(id)) remember();
    }
    hasFailed = false;
  } catch {
    if (!hasFailed) say("This browser has no room to keep your work, or does not allow it. Use Save to keep it as a file.", "error");
    hasFailed = true;
  }
  isWriting = false;
}

export function keepDocuments(): void {
  useDocument.subscribe(({ doc }, { doc: old }) => {
    if (doc.id !== old.id) remember();
    if (doc === old || (doc.id !== old.id && known.get(doc.id)?.doc === doc)) return;
    unwritten.set(doc.id, doc);
    void flush();
  });
  addEventListener("beforeunload", (event) => (isWriting || [...unwritten.values()].some((doc) => !untouched.has(doc))) && event.preventDefault());
}

/** The newest first. */
export async function listWorlds(): Promise<(Stored & View)[]> {
  const db = await database();
  const worlds = (await db.getAll("worlds")).sort((a, b) => b.time - a.time);
  for (const { id } of worlds.filter((each) => each.isUntouched && Date.now() - each.time > UNTOUCHED_LASTS_MS)) await removeWorld(id);
  return Promise.all(worlds.filter((each) => !each.isUntouched).map(async (each) => ({ ...each, ...(await db.get("views", each.id)) })));
}

export async function loadWorld(record: string): Promise<{ doc: Doc; view: View } | undefined> {
  const read = (await database()).transaction(STORES);
  const [stored, files = {}, edits = null, view = {}] = await Promise.all([
    read.objectStore("worlds").get(record), read.objectStore("files").get(record), read.objectStore("edits").get(record), read.objectStore("views").get(record),
  ]);
  if (!stored) return undefined;
  // Steps of undo may hold an older version under the same id, which must not be taken for this one.
  const doc = { id: newId(), name: stored.name, recipe: stored.recipe, files, edits };
  known.set(doc.id, { record, revision: stored.revision, doc });
  if (stored.isUntouched) untouched.add(doc);
  if (stored.goodRecipe) goodRecipes.set(doc.id, stored.goodRecipe);
  return { doc, view };
}

/** Gives the way to put it back. */
export async function removeWorld(record: string): Promise<() => Promise<void>> {
  const db = await database();
  const change = db.transaction(STORES, "readwrite");
  const parts = await Promise.all(STORES.map((name) => change.objectStore(name).get(record)));
  await Promise.all([...STORES.map((name) => change.objectStore(name).delete(record)), change.done]);
  return async () => {
    const back = db.transaction(STORES, "readwrite");
    await Promise.all([...STORES.map(async (name, index) => parts[index] && back.objectStore(name).put(parts[index], record)), back.done]);
  };
}

export async function keepView(id: string, view: View): Promise<void> {
  const change = (await database()).transaction("views", "readwrite");
  await change.store.put({ ...(await change.store.get(recordOf(id))), ...view }, recordOf(id));
}
