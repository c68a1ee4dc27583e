// The WebAssembly module, and the way that values go in and out of it. See native/glue.h.
import { type ErrorCode, FarfellError } from "./types.js";

export type Argument = number | boolean | string | readonly string[] | Float32Array | Float64Array | Int32Array | Uint8Array;
type Fields = Record<string, unknown>;

const KINDS = [Float32Array, Uint8Array, Uint16Array, Uint32Array, Float64Array];
const NOT_SUPPORTED = 52;
const CODES: ErrorCode[] = ["argument", "recipe", "limit", "version", "memory", "cancelled", "io", "format"];

/** What a call gave, as lists of records. */
export class Result {
  readonly lists: Record<string, Fields[] | undefined> = {};
  last: Fields = {};

  begin(list: string): void {
    (this.lists[list] ??= []).push((this.last = {}));
  }

  all<T>(list: string): T[] {
    return (this.lists[list] ?? []) as T[];
  }

  one<T>(list: string): T {
    return this.all<T>(list)[0] as T;
  }
}

export class Engine {
  /** Gets the share done, and returns false to cancel. */
  report: (share: number) => boolean = () => true;
  note: (text: string) => void = () => undefined;
  #result = new Result();
  #exports: WebAssembly.Exports = {};

  /** `more` gives the imports of a larger module. Calling one that it leaves out is an error. */
  static async start(module: WebAssembly.Module, more?: (engine: Engine) => WebAssembly.Imports): Promise<Engine> {
    const engine = new Engine();
    const imports = { ...engine.#imports(module), ...more?.(engine) };
    for (const { module: from, name } of WebAssembly.Module.imports(module))
      (imports[from] ??= {})[name] ??= () => {
        throw new Error(`${name} is not available here`);
      };
    engine.#exports = (await WebAssembly.instantiate(module, imports)).exports;
    engine.#run("_initialize");
    return engine;
  }

  /** Throws the library's error. `salvage` gets the result even then. */
  call(name: string, given: Argument[] = [], salvage?: (result: Result) => void): Result {
    const blocks: number[] = [];
    const result = (this.#result = new Result());
    try {
      const status = this.#run("finish", this.#run(name, ...given.map((each) => this.#pass(each, blocks))));
      for (const { text } of result.all<{ text: string }>("notes")) this.note(text);
      salvage?.(result);
      if (status === 0) return result;
      const { message, field } = result.one<{ message: string; field: string }>("errors");
      throw new FarfellError(message, CODES[status - 1] ?? "argument", field);
    } finally {
      for (const block of blocks) this.#run("free", block);
    }
  }

  /** Gives the module a text that is never freed, and returns its address. */
  constant(text: string): number {
    return this.#pass(text, []);
  }

  #run(name: string, ...numbers: number[]): number {
    return (this.#exports[name] as (...numbers: number[]) => number)(...numbers) >>> 0;
  }

  /** The module's memory, until it next grows. */
  get bytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array((this.#exports.memory as WebAssembly.Memory).buffer);
  }

  #pass(value: Argument, blocks: number[]): number {
    if (typeof value === "number" || typeof value === "boolean") return Number(value);
    if (typeof value === "string") {
      if (value.includes("\0")) throw new FarfellError("a text has a null character in it", "argument");
      return this.#pass(new TextEncoder().encode(`${value}\0`), blocks);
    }
    if (!ArrayBuffer.isView(value)) return this.#pass(Int32Array.from(value, (text) => this.#pass(text, blocks)), blocks);
    const block = value.byteLength < 2 ** 31 ? this.#run("malloc", value.byteLength + 1) : 0;
    if (!block) throw new FarfellError("there is not enough memory for the data", "memory");
    blocks.push(block);
    this.bytes.set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), block);
    return block;
  }

  text(address: number): string {
    const bytes = this.bytes.subarray(address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    const names = new Map<number, string>(); // they are constants of the module
    const name = (address: number): string => names.get(address) ?? names.set(address, this.text(address)).get(address) ?? "";
    const farfell = {
      begin: (list: number) => this.#result.begin(name(list)),
      number: (key: number, value: number) => (this.#result.last[name(key)] = value),
      text: (key: number, text: number) => (this.#result.last[name(key)] = this.text(text)),
      array: (key: number, kind: number, values: number, count: number) => {
        const Kind = KINDS[kind] ?? Uint8Array;
        const view = new Kind(this.bytes.buffer, values >>> 0, count);
        this.#result.last[name(key)] = Kind === Float64Array ? Array.from(view) : view.slice();
      },
      part: (key: number, kind: number, values: number, count: number, first: number, total: number) => {
        const Kind = KINDS[kind] ?? Uint8Array;
        const whole = (this.#result.last[name(key)] ??= new Kind(total)) as Float32Array;
        whole.set(new Kind(this.bytes.buffer, values >>> 0, count), first);
      },
      report: (_: number, share: number) => this.report(share),
    };
    // There is no system: the C library finds an empty environment, and no files.
    const system: [string, (...given: number[]) => number][] = WebAssembly.Module.imports(module).map(({ name: each }) => [each, () => NOT_SUPPORTED]);
    system.push(["environ_sizes_get", (...sizes: number[]) => (sizes.forEach((at) => this.bytes.fill(0, at, at + 4)), 0)]);
    return { farfell, wasi_snapshot_preview1: Object.fromEntries(system) };
  }
}
