// The document's recipe as a model, and the way to change it without touching its comments.
import { wrap } from "comlink";
import { create } from "zustand";
import { type CommitOptions, type Doc, commit, currentDoc } from "../document/store.js";
import { report } from "../page/messages.js";
import { chooseNode, useChoice } from "../page/tool.js";
import { loadModule } from "../stage/module.js";
import type { Edited, Reading } from "./editor.js";
import { type Change, type Fault, type Model, type NodeKey, type Tables, featureKey } from "./model.js";
import type { RecipeService } from "./recipe-worker.js";

interface RecipeState {
  readonly tables: Tables | null;
  /** Of the last text that was a recipe. */
  readonly model: Model | null;
  /** Whether the document's text is no recipe, so that `model` is of an older one. */
  readonly isStale: boolean;
  /** Why the document gives no world. */
  readonly fault: Fault | null;
}

export const useRecipe = create<RecipeState>(() => ({ tables: null, model: null, isStale: false, fault: null }));

const thread = new Worker("recipe-worker.js", { type: "module" });
const worker = wrap<RecipeService>(thread);

export const tablesLoaded = new Promise<Tables>((resolve, reject) => {
  thread.onerror = () => reject(new Error("a part of the Studio could not be loaded"));
  loadModule().then((module) => worker.start(module)).then(resolve, reject);
}).then((tables) => (useRecipe.setState({ tables }), tables));

export function faultOf(message: string): Fault {
  const [, line = "0", rest = message] = /^recipe(?::(\d+))?: (.*)$/s.exec(message) ?? [];
  return { line: Number(line), message: rest };
}

let latest: { text: string; reading: Promise<Reading> } | undefined;

export function readRecipe(text: string): Promise<Reading> {
  if (latest?.text !== text) latest = { text, reading: tablesLoaded.then(() => worker.read(text)) };
  return latest.reading;
}

export interface EditOptions extends CommitOptions {
  /** Other parts of the document that change in the same step. */
  readonly patch?: Partial<Omit<Doc, "recipe">>;
}

/** Documents that are taken back if their world is refused, and who waits to hear. */
export const trials = new Map<Doc, (isKept: boolean) => void>();

let queue: Promise<unknown> = Promise.resolve();
let waiting: { merge: unknown; shape: string; changes: readonly Change[]; outcome: Promise<boolean> } | undefined;

/** Waits until the edits that have been asked for are in the document. */
export const editsDone = (): Promise<unknown> => queue;

/** What was chosen, under the key that it has after the changes. */
function followChoice(chosen: NodeKey | null, changes: readonly Change[], { renamed, added }: Edited): NodeKey | null {
  const indexOf = (key: NodeKey): number => Number(/^features\/(\d+)$/.exec(key)?.[1]);
  const removed = changes.flatMap((each) => (each.op === "remove" ? [each.node] : []));
  if (added || !chosen || removed.includes(chosen)) return added;
  const before = removed.filter((key) => indexOf(key) < indexOf(chosen)).length;
  return before ? featureKey(indexOf(chosen) - before) : (renamed[chosen] ?? chosen);
}

async function apply(label: string, changes: readonly Change[], options: EditOptions): Promise<{ outcome: Promise<boolean> | boolean }> {
  const before = currentDoc();
  const edited = await worker.edit(before.recipe, changes);
  if (currentDoc().id !== before.id) return { outcome: false };
  if (currentDoc().recipe !== before.recipe) return apply(label, changes, options);
  const { model } = edited;
  if (model.text === before.recipe && !options.patch) return { outcome: true };
  latest = { text: model.text, reading: Promise.resolve(edited) };
  const wasSound = !useRecipe.getState().fault;
  const old = currentDoc();
  useRecipe.setState({ model, isStale: false });
  commit(label, { ...options.patch, recipe: model.text }, options);
  chooseNode(followChoice(useChoice.getState().node, changes, edited));
  return { outcome: !wasSound || currentDoc() === old || new Promise((resolve) => trials.set(currentDoc(), resolve)) };
}

/** Makes the changes as one step of undo, and chooses what they add. Gives true once the new world is shown or overtaken.
 * If the changes or their world are refused, it says why, leaves the document as it was, and gives false.
 * It may be called for every move of a drag, with one `merge` value. */
export function editRecipe(label: string, changes: readonly Change[], options: EditOptions = {}): Promise<boolean> {
  const isDrag = options.merge !== undefined && !options.patch && changes.every(({ op }) => op === "set");
  const shape = isDrag ? JSON.stringify(changes.map((each) => each.op === "set" && [each.node, Object.keys(each.values)])) : "";
  if (isDrag && waiting && waiting.merge === options.merge && waiting.shape === shape) return Object.assign(waiting, { changes }).outcome;
  const applied = queue.then(() => {
    if (waiting === own) waiting = undefined;
    return apply(label, own.changes, options);
  });
  const outcome = applied.then((result) => result.outcome, (error: unknown) => (report(error), false));
  const own: NonNullable<typeof waiting> = (waiting = { merge: options.merge, shape, changes, outcome });
  queue = applied.catch(() => undefined);
  return outcome;
}
