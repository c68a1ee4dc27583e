// The one document, and its history. Every change goes through `commit`, so every change can be undone.
import { create } from "zustand";

/** Never changed in place: a part that is the same object has not changed. */
export interface Doc {
  /** Tells one world from another in the browser's storage. */
  readonly id: string;
  /** Of the files that it is saved as, with no extension. */
  readonly name: string;
  /** YAML. */
  readonly recipe: string;
  /** By their paths from the recipe's folder. */
  readonly files: Readonly<Record<string, Uint8Array>>;
  /** Brush strokes, as in an .edits file. */
  readonly edits: Uint8Array | null;
}

/** What was done, and the document on its other side. */
export interface Step {
  readonly label: string;
  readonly doc: Doc;
  readonly merge?: unknown;
}

export interface History {
  readonly doc: Doc;
  readonly past: readonly Step[];
  readonly future: readonly Step[];
}

export interface CommitOptions {
  /** Commits in a row with the same value here are one step, as the moves of one drag are. */
  readonly merge?: unknown;
}

const MOST_STEPS = 500;
const MOST_BYTES = 256 << 20;

export const useDocument = create<History>(() => ({ doc: { id: "", name: "", recipe: "", files: {}, edits: null }, past: [], future: [] }));

export const currentDoc = (): Doc => useDocument.getState().doc;

/** The latest steps, as far as there is room for them. The last one always stays. */
function withinBudget(past: Step[]): Step[] {
  const seen = new Set<unknown>();
  let bytes = 0;
  const oldest = past.findLastIndex(({ doc }, index) => {
    for (const part of [doc.recipe, doc.edits ?? "", ...Object.values(doc.files)]) {
      bytes += seen.has(part) ? 0 : part.length;
      seen.add(part);
    }
    return index < past.length - 1 && (bytes > MOST_BYTES || past.length - index > MOST_STEPS);
  });
  return past.slice(oldest + 1);
}

/** `label` follows the word "Undo", as in "add a lake". */
export function commit(label: string, patch: Partial<Doc>, { merge }: CommitOptions = {}): void {
  const { doc, past, future } = useDocument.getState();
  if ((Object.keys(patch) as (keyof Doc)[]).every((part) => patch[part] === doc[part])) return;
  const continues = merge !== undefined && future.length === 0 && past.at(-1)?.merge === merge;
  useDocument.setState({ doc: { ...doc, ...patch }, past: continues ? past : withinBudget([...past, { label, doc, merge }]), future: [] });
}

export function undo(): void {
  const { doc, past, future } = useDocument.getState();
  const step = past.at(-1);
  if (step) useDocument.setState({ doc: step.doc, past: past.slice(0, -1), future: [...future, { label: step.label, doc }] });
}

export function redo(): void {
  const { doc, past, future } = useDocument.getState();
  const step = future.at(-1);
  if (step) useDocument.setState({ doc: step.doc, past: [...past, { label: step.label, doc }], future: future.slice(0, -1) });
}

/** Takes back the last step as if it had never been. */
export function retract(): void {
  const { past } = useDocument.getState();
  const step = past.at(-1);
  if (step) useDocument.setState({ doc: step.doc, past: past.slice(0, -1) });
}

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** Puts another world in hand, as a step that can be undone. */
export function replaceDoc(doc: Doc): void {
  const { doc: old, past } = useDocument.getState();
  useDocument.setState({ doc, past: old.id ? withinBudget([...past, { label: `open ${doc.name}`, doc: old }]) : [], future: [] });
}
