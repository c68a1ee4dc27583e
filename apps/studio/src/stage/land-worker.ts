import type { Call, Lists, WorldInfo } from "./api.js";
import type { Plan } from "./plan.js";
import { moving, serve, tell } from "./remote.js";
import { Worlds } from "./worlds.js";

export type LandEvent = { readonly share: number } | { readonly making: string } | { readonly made: string; readonly bytes: Blob };
export interface Yield {
  readonly info: WorldInfo;
  readonly results: Lists[];
}

const REPORT_MS = 100, PATIENCE_MS = 25;

const worlds = new Worlds();
worlds.onMade = (made, bytes) => tell<LandEvent>({ made, bytes });

const service = {
  start: (module: WebAssembly.Module, cacheBytes: number) => worlds.start(module, cacheBytes),
  stock: (key: string, bytes: Blob | null) => worlds.stock(key, bytes),

  /** Gives the calls' results, or the key of a slow result that they need and may not make. A worker that `isAlone` on its
   * world may make any, and only tells of them. */
  attempt(plan: Plan, calls: readonly Call[], granted: readonly string[], isAlone: boolean): Yield | string {
    const { info } = worlds.use(plan);
    const results: Lists[] = [];
    let reported = performance.now();
    worlds.engine.report = (share) => {
      if (performance.now() < reported + REPORT_MS) return true;
      reported = performance.now();
      tell<LandEvent>({ share: (results.length + share) / calls.length });
      return true;
    };
    const onOverdue = (making: string): boolean => (isAlone && tell<LandEvent>({ making }), isAlone);
    const needed = worlds.rationed({ granted, patienceMs: PATIENCE_MS, onOverdue }, () => {
      for (const [name, ...given] of calls) if (!worlds.isStarved) results.push(worlds.engine.call(name, given).lists);
    });
    if (needed !== undefined) return needed;
    for (const value of results.flatMap((lists) => Object.values(lists).flatMap((list = []) => list.flatMap(Object.values))))
      if (ArrayBuffer.isView(value)) moving(value.buffer as ArrayBuffer);
    return { info, results };
  },
};

export type LandService = typeof service;
serve(service);
