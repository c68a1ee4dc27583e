// What passes between a world and its worker.
import type { Service } from "./service.js";
import type { ErrorCode } from "./types.js";

export type Method = keyof Service;

export interface Request {
  id: number;
  method: Method;
  given: unknown[];
  /** Becomes 1 when the call is cancelled, where memory can be shared. */
  stop: Int32Array | undefined;
  wantsProgress: boolean;
  /** In the first request only. */
  module: WebAssembly.Module | undefined;
}

export type Reply =
  | { id: number; kind: "done"; value: unknown }
  | { id: number; kind: "failed"; message: string; code: ErrorCode; field: string }
  | { id: number; kind: "progress"; share: number }
  | { id: number; kind: "note"; text: string };

/** A worker, in a browser or in Node. */
export interface Port {
  post(request: Request): void;
  /** Whether it should keep the program running. */
  hold(isBusy: boolean): void;
  close(): void;
}
