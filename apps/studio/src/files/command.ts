// The farfell command, in WebAssembly, with its files in memory. See command/glue.c.
import type { Raster } from "../stage/api.js";
import { MOST_SAMPLES, tooLarge } from "./limits.js";
import { zlibImports } from "./zlib.js";

export type Files = Readonly<Record<string, Uint8Array>>;

export interface Heightmap extends Raster {
  /** Metres between the values that the file can hold; 0 for floats. */
  readonly step: number;
}

export interface Outcome {
  readonly notes: readonly string[];
  readonly files: Record<string, Uint8Array<ArrayBuffer>>;
}

const NOT_SUPPORTED = 52, BAD_FILE = 8;
const OUT_OF_MEMORY = "cannot allocate the memory for it";

class Jump extends Error {}

export class Command {
  #exports: WebAssembly.Exports = {};
  #said = "";
  #notes: string[] = [];
  #key = "";
  #heightmaps: Heightmap[] = [];
  #files: Outcome["files"] = {};
  #progress: (share: number) => void = () => undefined;

  static async start(module: WebAssembly.Module, files: Files = {}): Promise<Command> {
    const command = new Command();
    command.#exports = (await WebAssembly.instantiate(module, command.#imports(module))).exports;
    command.#call("_initialize");
    for (const [path, bytes] of Object.entries(files)) command.put(path, bytes);
    return command;
  }

  put(path: string, content: Uint8Array | string): void {
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    if (!this.#call("put", this.#passText(path), this.#pass(bytes), bytes.length)) throw new RangeError(OUT_OF_MEMORY);
  }

  /** Runs `farfell` with these words, and gives what is then at `output`. */
  run(words: readonly string[], output: string, progress: (share: number) => void): Outcome {
    this.#progress = progress;
    this.#call("make_folder", this.#passText(output));
    const all = ["farfell", ...words].map((word) => this.#passText(word));
    const status = this.#call("run", all.length, this.#pass(new Uint8Array(Uint32Array.from([...all, 0]).buffer)));
    const lines = this.#said.split("\n").flatMap((line) => /farfell: (.*)/.exec(line)?.[1] ?? []);
    if (status !== 0) throw failure(lines.at(-1) ?? "the files could not be made");
    if (!this.#call("take", this.#passText(output))) throw new RangeError(OUT_OF_MEMORY);
    return { notes: lines.map((line) => line.replace(/^note: /, "")), files: this.#files };
  }

  /** All that a recipe's heightmaps depend on, besides their files. Empty if it has none. */
  identify(recipe: string): string {
    const bytes = new TextEncoder().encode(recipe);
    this.#key = "";
    if (!this.#call("identify", this.#pass(bytes), bytes.length)) throw failure(this.#why());
    return this.#key;
  }

  /** Of a recipe's file, or of a heightmap's. */
  read(path: string): { heightmaps: Heightmap[]; notes: string[] } {
    this.#heightmaps = [];
    this.#notes = [];
    if (!this.#call("read", this.#passText(path))) throw failure(this.#why());
    return { heightmaps: this.#heightmaps, notes: this.#notes };
  }

  #why(): string {
    return this.#text(this.#call("why"));
  }

  #call(name: string, ...numbers: number[]): number {
    return (this.#exports[name] as (...numbers: number[]) => number)(...numbers) >>> 0;
  }

  /** See command/include/setjmp.h. */
  #callUntilJump(step: number, user: number): void {
    try {
      ((this.#exports.__indirect_function_table as WebAssembly.Table).get(step) as (user: number) => void)(user);
    } catch (error) {
      if (!(error instanceof Jump)) throw error;
    }
  }

  get #memory(): ArrayBuffer {
    return (this.#exports.memory as WebAssembly.Memory).buffer;
  }

  #bytes(address: number, count?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory, address >>> 0, count);
  }

  #text(address: number): string {
    return new TextDecoder().decode(this.#bytes(address, this.#bytes(address).indexOf(0)));
  }

  #pass(bytes: Uint8Array): number {
    const address = this.#call("malloc", bytes.length + 1);
    if (!address) throw new RangeError(OUT_OF_MEMORY);
    this.#bytes(address).set(bytes);
    return address;
  }

  #passText(text: string): number {
    return this.#pass(new TextEncoder().encode(`${text}\0`));
  }

  #hear(parts: number, count: number, written: number): number {
    const spans = new Uint32Array(this.#memory, parts >>> 0, 2 * count);
    let total = 0;
    for (let i = 0; i < spans.length; i += 2) {
      this.#said += new TextDecoder().decode(this.#bytes(spans[i] ?? 0, spans[i + 1]));
      total += spans[i + 1] ?? 0;
    }
    new DataView(this.#memory).setUint32(written >>> 0, total, true);
    const bar = /\r\[[#.]+\] +(\d+)%[^\r\n]*$/.exec(this.#said.slice(-100));
    if (bar) this.#progress(Number(bar[1]) / 100);
    return 0;
  }

  #takeRaster(node: number, heights: number, width: number, height: number, column: number, row: number, x: number, z: number, low: number, high: number, step: number): void {
    if (width * height > MOST_SAMPLES) throw tooLarge(width, height);
    if (!heights) throw new Error("heightmaps that are joined or projected need the farfell command, which can save the result as one file");
    this.#heightmaps.push({ node, heights: new Blob([this.#bytes(heights, 4 * width * height)]), width, height, column, row, spacing: [x, z], low, high, step });
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    const all = (imported: (name: string) => unknown): WebAssembly.ModuleImports =>
      Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => imported(name)]));
    return {
      studio: {
        file: (path: number, data: number, bytes: number) => void (this.#files[this.#text(path)] = this.#bytes(data, bytes).slice()),
        note: (_: number, text: number) => this.#notes.push(this.#text(text)),
        key: (data: number, bytes: number) => void (this.#key += `${this.#bytes(data, bytes).join()};`),
        raster: this.#takeRaster.bind(this),
      },
      env: {
        ...all((cause) => {
          throw new Error("Studio reads heightmaps as PNG, raw, GeoTIFF, PGM, ASCII grid and SRTM. The farfell command can convert this file to one of those", { cause });
        }),
        longjmp: () => {
          throw new Jump();
        },
        call_until_jump: this.#callUntilJump.bind(this),
        getpid: () => 1, // with the time, it seeds jansson's hashes
        ...zlibImports(() => this.#memory),
      },
      wasi_snapshot_preview1: {
        ...all((name) => (name === "fd_prestat_get" ? BAD_FILE : NOT_SUPPORTED)),
        fd_write: (_: number, parts: number, count: number, written: number) => this.#hear(parts, count, written),
        environ_sizes_get: (...sizes: number[]) => (sizes.forEach((at) => this.#bytes(at, 4).fill(0)), 0),
        clock_time_get: (_: number, __: bigint, at: number) => (new DataView(this.#memory).setBigUint64(at >>> 0, BigInt(Date.now()) * 1000000n, true), 0),
      },
    };
  }
}

/** Paths count from the root of the memory, which means nothing to a person. */
function failure(message: string): Error {
  if (/out of memory|not enough memory/i.test(message)) return new RangeError(OUT_OF_MEMORY);
  return new Error(message.replace(/(?<=^|[ "])\/?(\S+\/source\/|(?<=\/))/g, ""));
}
