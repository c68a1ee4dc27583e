// What the page tells the user: messages, and the progress of long work. All of it is shown as plain text.
import { create } from "zustand";

export interface Message {
  readonly id: number;
  readonly kind: "note" | "error";
  readonly text: string;
  readonly action?: { readonly label: string; readonly run: () => void };
}

export interface Task {
  readonly id: number;
  readonly label: string;
  /** From 0 to 1, or null while it is not known. */
  readonly share: number | null;
  readonly cancel: () => void;
}

const NOTE_MS = 6000;
const MOST_MESSAGES = 3;

export const useMessages = create<{ messages: readonly Message[]; tasks: readonly Task[] }>(() => ({ messages: [], tasks: [] }));
let lastId = 0;

export function dismiss(id: number): void {
  useMessages.setState(({ messages }) => ({ messages: messages.filter((each) => each.id !== id) }));
}

/** A note goes away by itself, and an error stays until it is dismissed. Returns its id. */
export function say(text: string, kind: Message["kind"] = "note", action?: Message["action"]): number {
  const id = ++lastId;
  useMessages.setState(({ messages }) => ({ messages: [...messages.filter((each) => each.text !== text), { id, kind, text, action }].slice(-MOST_MESSAGES) }));
  if (kind === "note") setTimeout(() => dismiss(id), action ? 2 * NOTE_MS : NOTE_MS);
  return id;
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && (error.name === "AbortError" || ("code" in error && error.code === "cancelled"));
}

/** An error as a sentence. */
export function describe(error: unknown): string {
  const isMemory = error instanceof RangeError ? /alloc|memory|buffer/i.test(error.message) : error instanceof Error && "code" in error && error.code === "memory";
  if (isMemory) return "There is not enough memory for that. Try a smaller area or a lower quality, or close other tabs.";
  const text = (error instanceof Error ? error.message : String(error)).replace(/^recipe:(\d+): /, "line $1: ").replace(/^recipe: |,? or a raster from ffl_\w+/g, "");
  return text.replace(/^[a-z]+(?=[ ,])/, (word) => word.charAt(0).toUpperCase() + word.slice(1)) + (/[.?!]$/.test(text) ? "" : ".");
}

/** Shows a failure, unless it is only a cancellation. */
export function report(error: unknown): void {
  if (!isCancellation(error)) say(describe(error), "error");
}

/** Runs long work, with a progress bar and a Cancel button. Gives undefined if it is cancelled, or fails and is reported. */
export async function task<T>(label: string, work: (signal: AbortSignal, progress: (share: number) => void) => Promise<T>): Promise<T | undefined> {
  const id = ++lastId;
  const stop = new AbortController();
  const change = (how: (tasks: readonly Task[]) => Task[]): void => useMessages.setState(({ tasks }) => ({ tasks: how(tasks) }));
  change((tasks) => [...tasks, { id, label, share: null, cancel: () => stop.abort() }]);
  try {
    return await work(stop.signal, (share) => change((tasks) => tasks.map((each) => (each.id === id ? { ...each, share } : each))));
  } catch (error) {
    if (!stop.signal.aborted) report(error);
    return undefined;
  } finally {
    change((tasks) => tasks.filter((each) => each.id !== id));
  }
}
