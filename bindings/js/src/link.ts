// The caller's side of a worker: requests as promises.
import type { Method, Port, Reply } from "./messages.js";
import type { Service } from "./service.js";
import { FarfellError, type Watched } from "./types.js";

interface Platform {
  load(): Promise<BufferSource>;
  start(hear: (reply: Reply) => void, fail: (why: string) => void): Port;
}

interface Waiting {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  onProgress: Watched["onProgress"];
}

let platform: Platform;
let compiled: Promise<WebAssembly.Module> | undefined;

export function usePlatform(chosen: Platform): void {
  platform = chosen;
}

export class Link {
  readonly #port: Port;
  readonly #waiting = new Map<number, Waiting>();
  #module: WebAssembly.Module | undefined;
  #lastId = 0;
  #closed: FarfellError | undefined;

  static async open(onNote: (text: string) => void): Promise<Link> {
    try {
      return new Link(await (compiled ??= platform.load().then((bytes) => WebAssembly.compile(bytes))), onNote);
    } catch (error) {
      compiled = undefined;
      throw new FarfellError(`Farfell could not start: ${String(error)}`, "io");
    }
  }

  private constructor(module: WebAssembly.Module, onNote: (text: string) => void) {
    this.#module = module;
    this.#port = platform.start((reply) => {
      const waiting = this.#waiting.get(reply.id);
      if (reply.kind === "note") onNote(reply.text);
      else if (reply.kind === "progress") waiting?.onProgress?.(reply.share);
      else if (reply.kind === "done") waiting?.resolve(reply.value);
      else waiting?.reject(new FarfellError(reply.message, reply.code, reply.field));
    }, (why) => this.close(`the world's worker has stopped: ${why}`));
  }

  async ask<M extends Method>(method: M, given: Parameters<Service[M]>, { signal, onProgress }: Watched = {}): Promise<ReturnType<Service[M]>> {
    if (this.#closed) throw this.#closed;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const stop = signal && typeof SharedArrayBuffer === "function" ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
    const abort = (): void => {
      if (stop) Atomics.store(stop, 0, 1);
      this.#waiting.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort);
    try {
      return (await new Promise<unknown>((resolve, reject) => {
        this.#port.post({ id, method, given, stop, wantsProgress: Boolean(onProgress), module: this.#module });
        this.#module = undefined;
        this.#waiting.set(id, { resolve, reject, onProgress });
        this.#port.hold(true);
      })) as ReturnType<Service[M]>;
    } finally {
      signal?.removeEventListener("abort", abort);
      this.#waiting.delete(id);
      this.#port.hold(this.#waiting.size > 0);
    }
  }

  close(why = "the world is closed"): void {
    this.#closed ??= new FarfellError(why, "closed");
    this.#port.close();
    for (const waiting of this.#waiting.values()) waiting.reject(this.#closed);
  }
}
