// In a worker: the module, the worlds that it has compiled, and its view of the shared store. See native/stage/worlds.c.
import { Engine, type Result } from "../../../../bindings/js/src/engine.js";
import { FarfellError } from "../../../../bindings/js/src/types.js";
import type { Raster, WorldInfo } from "./api.js";
import type { Plan } from "./plan.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** The one on the screen, the one that is coming, and one for a preview. */
const KEPT_WORLDS = 3;

/** A result that is made more quickly than this is not worth sharing. */
const SHARED_MS = 8;

/** Which slow results a piece of work may make. */
export interface Ration {
  readonly granted: readonly string[];
  /** It may spend this long on any other, since most are small. */
  readonly patienceMs: number;
  /** Returns whether it may go on after that. */
  readonly onOverdue?: (key: string) => boolean;
}

interface Compiled {
  /** Addresses in the module. An edited world has no recipe of its own. */
  readonly recipe: number;
  readonly world: number;
  readonly hasRailway: number;
  readonly key: number;
  readonly info: WorldInfo;
}

export interface InUse {
  readonly unedited: number;
  readonly key: number;
  readonly info: WorldInfo;
}

function read(blob: Blob): Uint8Array | undefined {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch {
    return undefined; // the browser had no room for it, then or now
  }
}

export class Worlds {
  engine!: Engine;
  /** Hears of each slow result that is made here. */
  onMade: (key: string, bytes: Blob) => void = () => undefined;
  readonly #store = new Map<string, Blob>();
  readonly #plain = new Map<string, Compiled>();
  readonly #edited = new Map<string, Compiled>();
  #rasters: readonly Raster[] = [];
  /** The slow results in the making, each within the one before. */
  readonly #claims: { readonly key: string; readonly since: number; isGranted: boolean }[] = [];
  #ration: Ration = { granted: [], patienceMs: 0 };
  #hasRailway = false;
  #needed?: string;

  async start(module: WebAssembly.Module, cacheBytes: number, more?: (engine: Engine) => WebAssembly.Imports): Promise<void> {
    this.engine = await Engine.start(module, (engine) => ({ ...more?.(engine), studio: this.#imports(engine) }));
    this.engine.call("worlds_begin", [cacheBytes]);
  }

  stock(key: string, bytes: Blob | null): void {
    if (bytes) this.#store.set(key, bytes);
    else this.#store.delete(key);
  }

  /** Does the work, and returns the key of a slow result if it was starved for making that one. */
  rationed(ration: Ration, work: () => void): string | undefined {
    this.#ration = ration;
    try {
      work();
    } catch (error) {
      if (this.#needed === undefined || !(error instanceof FarfellError)) throw error;
    }
    const needed = this.#needed;
    this.#needed = undefined;
    return needed;
  }

  get isStarved(): boolean {
    const { patienceMs, onOverdue } = this.#ration;
    for (const claim of this.#needed === undefined ? this.#claims : []) {
      if (claim.isGranted || performance.now() < claim.since + patienceMs) continue;
      claim.isGranted = onOverdue?.(claim.key) ?? false;
      if (!claim.isGranted) this.#needed ??= claim.key;
    }
    return this.#needed !== undefined;
  }

  /** Makes it the module's js.recipe and js.world. */
  use(plan: Plan): InUse {
    const plain = this.#recall(this.#plain, plan.name, () => {
      const text = new TextEncoder().encode(plan.recipe);
      this.#rasters = plan.rasters;
      return this.engine.call("worlds_open", [text, text.length, plan.settings, plan.settings.length, plan.lendsRailway]);
    });
    const { edits } = plan;
    const { world, key, info } = !edits
      ? plain
      : this.#recall(this.#edited, `${plain.key} ${edits.number}`, () => {
          const bytes = read(edits.bytes);
          if (!bytes) throw new FarfellError("there is not enough memory for the edits", "memory");
          return this.engine.call("worlds_edit", [plain.world, bytes, bytes.length]);
        });
    this.#hasRailway = plain.hasRailway !== 0;
    this.engine.call("worlds_use", [plain.recipe, world]);
    return { unedited: plain.world, key, info };
  }

  #recall(kept: Map<string, Compiled>, name: string, compile: () => Result): Compiled {
    let compiled = kept.get(name);
    if (!compiled) {
      const result = compile();
      compiled = { ...result.one<Compiled>("worlds"), info: { ...result.one<WorldInfo>("infos"), extent: result.one("extents") } };
    }
    kept.delete(name);
    kept.set(name, compiled);
    for (const [oldest, { recipe, world }] of kept) {
      if (kept.size <= KEPT_WORLDS) break;
      kept.delete(oldest);
      this.engine.call("worlds_close", [recipe, world]);
    }
    return compiled;
  }

  #imports(engine: Engine): WebAssembly.ModuleImports {
    const rasterOf = (node: number): Raster | undefined => this.#rasters.find((raster) => raster.node === node);
    const copy = (blob: Blob | undefined, address: number): boolean => {
      const bytes = blob && read(blob);
      if (bytes) engine.bytes.set(bytes, address >>> 0);
      return bytes !== undefined;
    };
    return {
      get: (_: number, key: number, address: number, capacity: number) => {
        const entry = this.#store.get(engine.text(key));
        return entry && (capacity < entry.size || copy(entry, address)) ? entry.size : 0;
      },
      claim: (_: number, address: number) => {
        const key = engine.text(address);
        return this.#claims.push({ key, since: performance.now(), isGranted: this.#ration.granted.includes(key) }) > 0;
      },
      put: (_: number, key: number, address: number, size: number) => {
        const claim = this.#claims.at(-1)?.key === engine.text(key) ? this.#claims.pop() : undefined;
        // The train needs every leg, however quickly it was planned.
        if (claim && size && (claim.isGranted || this.#hasRailway || performance.now() > claim.since + SHARED_MS))
          this.onMade(claim.key, new Blob([new Uint8Array(engine.bytes.buffer, address >>> 0, size)]));
      },
      isStarved: () => this.isStarved,
      describeRaster: (node: number, facts: number) => {
        const r = rasterOf(node);
        if (!r || r.heights.size !== 4 * r.width * r.height) return false;
        new Float64Array(engine.bytes.buffer, facts >>> 0).set([r.width, r.height, r.column, r.row, ...r.spacing, r.low, r.high]);
        return true;
      },
      readRaster: (node: number, address: number) => copy(rasterOf(node)?.heights, address),
    };
  }
}
