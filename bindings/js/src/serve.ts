// The worker's side: answers requests, one at a time and in order.
import { Engine } from "./engine.js";
import type { Reply, Request } from "./messages.js";
import { Service } from "./service.js";
import { FarfellError } from "./types.js";

const PROGRESS_EVERY_MS = 50;

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value ? Object.values(value).flatMap(buffersIn) : [];
}

export function serve(post: (reply: Reply, moved: ArrayBuffer[]) => void): (request: Request) => Promise<void> {
  let started: Promise<[Engine, Service]> | undefined;
  return async ({ id, method, given, stop, wantsProgress, module }) => {
    try {
      started ??= Engine.start(module as WebAssembly.Module).then((engine) => [engine, new Service(engine)]);
      const [engine, service] = await started;
      let next = 0;
      engine.note = (text) => post({ id, kind: "note", text }, []);
      engine.report = (share) => {
        if (wantsProgress && performance.now() > next) {
          next = performance.now() + PROGRESS_EVERY_MS;
          post({ id, kind: "progress", share }, []);
        }
        return !stop || Atomics.load(stop, 0) === 0;
      };
      const value: unknown = Reflect.apply(service[method], service, given);
      post({ id, kind: "done", value }, buffersIn(value));
    } catch (error) {
      const { message, code, field } = error instanceof FarfellError
        ? error
        : new FarfellError(String(error), error instanceof RangeError ? "memory" : "argument");
      post({ id, kind: "failed", message, code, field }, []);
    }
  };
}
