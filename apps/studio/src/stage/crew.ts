// The land workers, and who does what. A slow result is made by the first task that needs it; others that need it step aside
// until it is in the store. A worker cannot be interrupted, so one whose work is no longer wanted is replaced.
import { FarfellError } from "../../../../bindings/js/src/types.js";
import type { Call, Land, Lists, RunOptions, Source } from "./api.js";
import type { LandEvent, LandService, Yield } from "./land-worker.js";
import { loadModule } from "./module.js";
import { type Plan, planOf } from "./plan.js";
import { Crash, Remote } from "./remote.js";
import { Store } from "./store.js";

const CACHE_BYTES = 160e6;
/** How long cancelled work may go on, if it is a slow result and if it is not. Replacing a worker loses its cache. */
const GRACE_MS = { slow: 250, quick: 2500 };

export const cancelled = (): FarfellError => new FarfellError("cancelled", "cancelled");

export interface TaskOptions extends RunOptions {
  /** As `signal`, but work that has begun is finished, since what it leaves in the store will be of use. */
  readonly lapse?: AbortSignal;
  /** It has to wait for a slow result. */
  readonly onSlow?: () => void;
}

interface Task extends TaskOptions {
  readonly plan: Plan;
  readonly calls: readonly Call[];
  readonly resolve: (result: Yield) => void;
  readonly reject: (error: Error) => void;
  granted: string[];
  awaited?: string;
  hasFailedOnce?: boolean;
}

interface Hand {
  readonly remote: Remote<LandService, LandEvent>;
  readonly ready: Promise<void>;
  readonly unstock: () => void;
  task?: Task;
}

/** One for each core that the page and the renderer leave, and for each gigabyte that they leave. A phone may not tell how little it has. */
function usualSize(): number {
  const { hardwareConcurrency = 2, deviceMemory = matchMedia("(pointer: coarse)").matches ? 3 : 8 } = navigator as Navigator & { deviceMemory?: number };
  return Math.max(2, Math.min(hardwareConcurrency - 2, deviceMemory - 1, 7));
}

export class Crew implements Land {
  readonly store = new Store();
  size = usualSize();
  readonly #hands = new Set<Hand>();
  #queue: Task[] = [];

  async run(source: Source, calls: readonly Call[], options: RunOptions = {}): Promise<Lists[]> {
    return (await this.submit(planOf(source), calls, options)).results;
  }

  submit(plan: Plan, calls: readonly Call[], options: TaskOptions): Promise<Yield> {
    const over = new AbortController();
    return new Promise<Yield>((resolve, reject) => {
      if (options.signal?.aborted || this.size === 0) return reject(cancelled());
      const task: Task = { ...options, plan, calls, resolve, reject, granted: [] };
      options.signal?.addEventListener("abort", () => this.#cancel(task), { signal: over.signal });
      options.lapse?.addEventListener("abort", () => this.#withdraw(task), { signal: over.signal });
      this.#queue.splice(task.urgent ? this.#queue.findLastIndex((each) => each.urgent) + 1 : Infinity, 0, task);
      this.#assign();
    }).finally(() => over.abort());
  }

  /** Whether a slow result is being made. */
  get isSolving(): boolean {
    return [...this.#hands].some(({ task }) => task?.granted.some((key) => !this.store.has(key)));
  }

  close(): void {
    this.size = 0;
    for (const task of this.#queue) this.#withdraw(task);
    for (const hand of this.#hands) this.#dismiss(hand);
  }

  #withdraw(task: Task): void {
    if (this.#queue.includes(task)) task.reject(cancelled());
    this.#queue = this.#queue.filter((each) => each !== task);
  }

  #cancel(task: Task): void {
    task.reject(cancelled());
    this.#withdraw(task);
    const check = (): void => {
      const hand = [...this.#hands].find((each) => each.task === task);
      if (!hand) return;
      if (this.#queue.some(({ awaited }) => awaited && task.granted.includes(awaited))) setTimeout(check, GRACE_MS.slow);
      else this.#dismiss(hand);
    };
    setTimeout(check, task.granted.length ? GRACE_MS.slow : GRACE_MS.quick);
  }

  #hire(): Hand {
    const remote = new Remote<LandService, LandEvent>("land-worker.js", (event) => {
      if ("share" in event) return hand.task?.progress?.(event.share);
      if ("making" in event) {
        hand.task?.granted.push(event.making);
        return hand.task?.onSlow?.();
      }
      this.store.put(event.made, event.bytes);
      this.#assign();
    });
    const hand: Hand = {
      remote,
      ready: loadModule().then((module) => remote.call("start", module, CACHE_BYTES)),
      unstock: this.store.supply((key, bytes) => void remote.call("stock", key, bytes).catch(() => undefined)),
    };
    this.#hands.add(hand);
    return hand;
  }

  #dismiss(hand: Hand): void {
    this.#hands.delete(hand);
    hand.unstock();
    hand.remote.close(cancelled());
  }

  #isInHand(key: string | undefined): boolean {
    return key !== undefined && !this.store.has(key) && [...this.#hands].some(({ task }) => task?.granted.includes(key));
  }

  #assign(): void {
    for (const task of this.#queue) {
      if (this.#isInHand(task.awaited)) continue;
      const hand = [...this.#hands].find((each) => !each.task) ?? (this.#hands.size < this.size ? this.#hire() : undefined);
      if (!hand) return;
      this.#queue = this.#queue.filter((each) => each !== task);
      hand.task = task;
      void this.#work(hand, task);
    }
  }

  async #work(hand: Hand, task: Task): Promise<void> {
    task.granted = task.awaited ? [task.awaited] : [];
    try {
      await hand.ready;
      for (;;) {
        const others = [...this.#queue, ...[...this.#hands].map((each) => each.task)];
        const isAlone = !others.some((each) => each !== task && each?.plan.name === task.plan.name);
        const outcome = await hand.remote.call("attempt", task.plan, task.calls, task.granted, isAlone);
        if (typeof outcome !== "string") return task.resolve(outcome);
        task.onSlow?.();
        if (task.signal?.aborted || task.lapse?.aborted) return task.reject(cancelled());
        if (this.#isInHand(outcome)) return this.#requeue(task, outcome);
        task.granted.push(outcome);
      }
    } catch (error) {
      this.#fail(hand, task, error as Error);
    } finally {
      hand.task = undefined;
      this.#assign();
    }
  }

  #requeue(task: Task, awaited?: string): void {
    task.awaited = awaited;
    this.#queue.splice(task.urgent ? 0 : this.#queue.findLastIndex((each) => each.urgent || each.awaited) + 1, 0, task);
  }

  /** A module never gives memory back, so after want of it the task gets one more try, in a smaller and fresher crew. */
  #fail(hand: Hand, task: Task, error: Error): void {
    const isWorn = !(error instanceof FarfellError) || error.code === "memory";
    if (isWorn) this.#dismiss(hand);
    if (!isWorn || task.hasFailedOnce || task.signal?.aborted || this.size === 0) {
      const isMemory = /memory|allocat/i.test(error.message);
      return task.reject(error instanceof Crash ? new FarfellError(`a worker stopped: ${error.message}`, isMemory ? "memory" : "io") : error);
    }
    this.size = Math.max(1, this.size - 1);
    task.hasFailedOnce = true;
    this.#requeue(task);
  }
}
