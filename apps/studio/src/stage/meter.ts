// Turns what the stage waits for into progress.
import type { Progress } from "./api.js";

/** Shorter waits, and fewer chunks, are not worth a word. */
const QUIET_MS = 250, QUIET_BACKLOG = 24;
/** Erosion cannot tell how far it has got, so its share goes by the time that such a wait last took. */
const FIRST_GUESS_MS = 6000;

export class Meter {
  #last: Progress | null = null;
  #begun?: number;
  #usualMs = FIRST_GUESS_MS;
  #deliveredBefore?: number;

  constructor(readonly tell: (progress: Progress | null) => void) {}

  /** The user waits for this. */
  wait(label: string): void {
    const ms = performance.now() - (this.#begun ??= performance.now());
    this.#deliveredBefore = undefined;
    if (ms > QUIET_MS) this.#set({ label, share: ms / (ms + this.#usualMs / 3), cancellable: true });
  }

  /** Nothing is awaited but detail. */
  load(backlog: number, delivered: number): void {
    if (this.#begun !== undefined && this.#last?.cancellable) this.#usualMs = Math.max(performance.now() - this.#begun, FIRST_GUESS_MS / 3);
    this.#begun = undefined;
    if (backlog === 0) this.#deliveredBefore = undefined;
    if (backlog > QUIET_BACKLOG) this.#deliveredBefore ??= delivered;
    const done = delivered - (this.#deliveredBefore ?? NaN);
    this.#set(done >= 0 ? { label: "Adding detail", share: done / (done + backlog), cancellable: false } : null);
  }

  #set(progress: Progress | null): void {
    const last = this.#last;
    const isSame = last && progress ? last.label === progress.label && progress.share < last.share + 0.02 : last === progress;
    if (!isSame) this.tell((this.#last = progress));
  }
}
