// What a worker can be asked. Its arguments and results are plain data.
import type { Engine, Result } from "./engine.js";
import * as t from "./types.js";

const LONGEST_UPDATE_MS = 12;

function pair(value: t.Pair | undefined, name: string, isValid: (each: number) => boolean): readonly [number, number] {
  const both = typeof value === "number" ? ([value, value] as const) : value;
  if (both === undefined) return [0, 0];
  if (!Array.isArray(both) || both.length !== 2 || !both.every(isValid)) throw new t.FarfellError(`\`${name}\` cannot be ${String(value)}`, "argument", name);
  return [both[0], both[1]];
}

const isCount = (value: number): boolean => Number.isInteger(value) && value > 0 && value < 2 ** 31;
const isLength = (value: number): boolean => Number.isFinite(value) && value > 0;

function count(value: number | undefined, name: string, usual: number): number {
  return value === undefined ? usual : pair([value, value], name, isCount)[0];
}

function vector(value: t.Vector, name: string): Float64Array {
  if (value?.length !== 3) throw new t.FarfellError(`\`${name}\` is three numbers`, "argument", name);
  return Float64Array.from(value);
}

/** YAML reads JSON, but for the characters here, which JSON leaves bare. */
function asYaml(value: unknown): string {
  const text = JSON.stringify(value, (key, each: unknown) => {
    if (typeof each === "number" && !Number.isFinite(each)) throw new t.FarfellError(`\`${key}\` is ${each}`, "recipe", key);
    return ArrayBuffer.isView(each) ? Array.from(each as Float64Array) : each;
  });
  return text.replace(/[\u007f-\u009f\u2028\u2029\ufeff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export interface Opened {
  low: number;
  high: number;
  seaLevel: number;
  spacing: number;
  extent: t.Window | undefined;
}

export class Service {
  readonly #engine: Engine;
  readonly #layers: string[];
  readonly #presets: t.Preset[];
  /** What each stream has to hand over. It outlasts an update that fails. */
  readonly #streams = new Map<number, { freed: number[]; arrived: Map<number, t.Chunk> }>();

  constructor(engine: Engine) {
    const tables = engine.call("tables");
    this.#engine = engine;
    this.#layers = tables.all<{ name: string }>("layers").map(({ name }) => name);
    this.#presets = tables.all("presets");
  }

  presets(): t.Preset[] {
    return this.#presets;
  }

  open(source: string | object, { seed, settings = {}, heightmaps = {}, cacheBytes = 0 }: t.OpenOptions): Opened {
    if (typeof seed === "number" && !Number.isSafeInteger(seed)) {
      throw new t.FarfellError(`\`seed\` is a whole number, or a bigint past 2^53; not ${seed}`, "argument", "seed");
    }
    const text = new TextEncoder().encode(this.#recipeText(source));
    const lines = Object.entries(settings).filter(([, value]) => value !== undefined).map(([key, value]) => `${key}=${asYaml(value)}`);
    if (seed !== undefined) lines.push(`seed=${seed}`);
    const maps = Object.entries(heightmaps);
    this.#engine.call("read", [text, text.length, lines, lines.length, maps.length > 0, cacheBytes]);
    for (const [name, { heights, width, height, spacing = 1 }] of maps) {
      if (!isCount(width) || !isCount(height) || heights.length !== width * height) {
        throw new t.FarfellError(`the heightmap "${name}" has ${heights.length} heights, not ${width} x ${height}`, "argument", "heightmaps");
      }
      this.#engine.call("attach", [name, Float32Array.from(heights), width, height, ...pair(spacing, "spacing", isLength)]);
    }
    const compiled = this.#engine.call("compile");
    return { ...compiled.one<Opened>("worlds"), extent: compiled.one("extents") };
  }

  #recipeText(source: string | object): string {
    if (typeof source !== "string") return asYaml({ farfell: 1, ...source });
    const text = source.includes(":") ? source : this.#presets.find(({ name }) => name === source)?.text;
    if (text !== undefined) return text;
    const names = this.#presets.map(({ name }) => name).join(", ");
    throw new t.FarfellError(`there is no preset "${source}"; give a recipe's text, or one of ${names}`, "recipe");
  }

  window({ origin, size, spacing }: t.WindowOptions): t.Window {
    const numbers = [pair(origin, "origin", Number.isFinite), pair(size, "size", isCount), pair(spacing, "spacing", isLength)];
    return this.#engine.call("window", [origin !== undefined, ...numbers.flat()]).one("windows");
  }

  layers(names: readonly string[], options: t.WindowOptions): Record<string, Float32Array | Uint8Array> {
    const numbers = Int32Array.from(new Set(names), (name) => {
      if (this.#layers.includes(name)) return this.#layers.indexOf(name);
      throw new t.FarfellError(`there is no layer "${name}"; choose from ${this.#layers.join(", ")}`, "argument", "layer");
    });
    this.window(options);
    return this.#engine.call("sample", [numbers, numbers.length]).one("samples");
  }

  mesh(options: t.MeshOptions): t.Mesh {
    const { maxError, maxTriangles, skirt, colours = false } = options;
    const window = this.window(options);
    const made = (maxError ?? maxTriangles ?? skirt) === undefined
      ? this.#engine.call("grid", [colours])
      : this.#engine.call("adaptive", [colours, maxError ?? 0, count(maxTriangles, "maxTriangles", 0), skirt ?? 0]);
    return { ...made.one<t.Mesh>("meshes"), window };
  }

  rivers(options: t.WindowOptions): t.RiverPoint[][] {
    this.window(options);
    const lines: t.RiverPoint[][] = [];
    for (const { isFirst, ...point } of this.#engine.call("rivers").all<t.RiverPoint & { isFirst: number }>("points")) {
      if (isFirst) lines.push([]);
      lines.at(-1)?.push(point);
    }
    return lines;
  }

  heights(x: ArrayLike<number>, z: ArrayLike<number>, spacing: number): Float32Array {
    if (x.length === undefined || x.length !== z.length) throw new t.FarfellError("`x` and `z` are arrays of one length", "argument", "z");
    const given = [Float64Array.from(x), Float64Array.from(z), x.length, spacing];
    return this.#engine.call("heights", given).one<{ height: Float32Array }>("samples").height;
  }

  raycast(origin: t.Vector, direction: t.Vector, reach: number, spacing: number): t.Hit | undefined {
    return this.#engine.call("raycast", [vector(origin, "origin"), vector(direction, "direction"), reach, spacing]).one("hits");
  }

  props({ west, north, east, south }: t.Area, share: number): t.Prop[] {
    return this.#engine.call("props", [west, north, east, south, share]).all("props");
  }

  openStream({ cells, spacing = 0, budgetBytes = 0 }: t.StreamOptions): { address: number; indices: Uint16Array } {
    const stream = this.#engine.call("stream_open", [count(cells, "cells", 32), spacing, budgetBytes]).one<{ address: number; indices: Uint16Array }>("streams");
    this.#streams.set(stream.address, { freed: [], arrived: new Map() });
    return stream;
  }

  closeStream(address: number): void {
    if (this.#streams.delete(address)) this.#engine.call("stream_close", [address]);
  }

  /** The library builds two chunks in an update, so this makes as many as fit in a frame. */
  updateStream(address: number, view: t.View, seconds: number): t.Frame {
    const owed = this.#streams.get(address);
    if (!owed) throw new t.FarfellError("the stream is closed", "closed");
    const take = (result: Result): void => {
      for (const { id } of result.all<{ id: number }>("freed")) if (!owed.arrived.delete(id)) owed.freed.push(id);
      for (const chunk of result.all<t.Chunk>("arrived")) owed.arrived.set(chunk.id, chunk);
    };
    const { position, distance = 50_000, focalPixels = 935, maxErrorPixels = 1.5 } = view;
    const detail = [focalPixels, maxErrorPixels, count(view.maxTriangles, "maxTriangles", 1e6)];
    const end = performance.now() + Math.max(LONGEST_UPDATE_MS, Math.min(500 * seconds, 100));
    let state: { pending: number; settled: number; reach: number };
    do {
      state = this.#engine.call("stream_update", [address, vector(position, "position"), distance, seconds, ...detail], take).one("frames");
      seconds = 0;
    } while (state.pending > 0 && performance.now() < end);
    const drawn = this.#engine.call("stream_drawn").all<t.Frame["drawn"][0]>("drawn");
    this.#streams.set(address, { freed: [], arrived: new Map() });
    return { freed: owed.freed, arrived: [...owed.arrived.values()], drawn, reach: state.reach, settled: state.settled > 0 };
  }
}
