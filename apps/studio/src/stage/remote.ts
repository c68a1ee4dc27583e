// Calls to a worker. Answers and events come in the order that they were sent, and errors keep their codes.
import { type ErrorCode, FarfellError } from "../../../../bindings/js/src/types.js";

type Method = (...given: never[]) => unknown;
type Request = { id: number; name: string; given: unknown[] };
type Failure = { message: string; code: ErrorCode; field: string };
type Reply<Event> = { id: number; value: unknown } | { id: number; failure: Failure } | { event: Event } | { crash: string };

/** The worker is gone: its module trapped, or it could not start. */
export class Crash extends Error {}

const moved: Transferable[] = [];

/** Marks something as moved, and not copied, by the next message from this thread. */
export function moving<T extends ArrayBuffer | ImageBitmap>(thing: T): T {
  moved.push(thing);
  return thing;
}

export function tell<Event>(event: Event): void {
  postMessage({ event } satisfies Reply<Event>);
}

/** In a worker: answers calls one at a time. */
export function serve(service: object): void {
  let last = Promise.resolve();
  const answer = async ({ id, name, given }: Request): Promise<void> => {
    try {
      const value: unknown = await Reflect.get(service, name).apply(service, given);
      postMessage({ id, value }, { transfer: moved.splice(0) });
    } catch (error) {
      moved.length = 0;
      if (error instanceof FarfellError) postMessage({ id, failure: { message: error.message, code: error.code, field: error.field } });
      else postMessage({ crash: String(error) });
    }
  };
  addEventListener("message", ({ data }: MessageEvent<Request>) => void (last = last.then(() => answer(data))));
}

export class Remote<Service, Event = never> {
  onClose = (): void => undefined;
  readonly #worker: Worker;
  readonly #waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #end?: Error;

  constructor(script: string, hear?: (event: Event) => void) {
    this.#worker = new Worker(script, { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.close(new Crash(event.message || `${script} could not be loaded`));
    };
    this.#worker.onmessage = ({ data }: MessageEvent<Reply<Event>>) => {
      if ("event" in data) return hear?.(data.event);
      if ("crash" in data) return this.close(new Crash(data.crash));
      const caller = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("failure" in data) caller?.reject(new FarfellError(data.failure.message, data.failure.code, data.failure.field));
      else caller?.resolve(data.value);
    };
  }

  call<Name extends keyof Service & string>(
    name: Name,
    ...given: Parameters<Extract<Service[Name], Method>>
  ): Promise<Awaited<ReturnType<Extract<Service[Name], Method>>>> {
    const transfer = moved.splice(0);
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#worker.postMessage({ id: this.#lastId, name, given } satisfies Request, transfer);
    });
  }

  /** Calls that are under way, and later ones, reject with the reason. */
  close(reason: Error): void {
    this.#end ??= reason;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#end);
    this.#waiting.clear();
    this.onClose();
  }
}
