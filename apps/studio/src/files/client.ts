// The page's side of files-worker.ts, which is loaded only when a file is read or made.
import { type Remote, wrap } from "comlink";
import type { Service } from "./files-worker.js";

export class FileWorker {
  readonly #worker = new Worker("files-worker.js", { type: "module" });
  readonly #service = wrap<Service>(this.#worker);
  readonly #broken = new Promise<never>((_, reject) => {
    this.#worker.addEventListener("error", () => reject(new Error("the part of Studio that handles files could not be loaded; check the connection, and try again")));
  });

  /** An error crosses from a worker without its class, which tells the want of memory. */
  async ask<T>(work: (service: Remote<Service>) => Promise<T>): Promise<T> {
    try {
      return await Promise.race([work(this.#service), this.#broken]);
    } catch (error) {
      throw error instanceof Error && error.name === "RangeError" ? new RangeError(error.message) : error;
    }
  }

  close(): void {
    this.#worker.terminate();
  }
}

/** On a worker of its own, so that `signal` stops it at once and all its memory goes back. */
export async function withFiles<T>(work: (service: Remote<Service>) => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  const worker = new FileWorker();
  const stopped = new Promise<never>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason as Error)));
  try {
    return await Promise.race([worker.ask(work), stopped]);
  } finally {
    worker.close();
  }
}
