// Carries the renderer's requests for chunks to the crew, and their parcels back.
import { FarfellError } from "../../../../bindings/js/src/types.js";
import type { Crew } from "./crew.js";
import type { Plan } from "./plan.js";
import { type Remote, moving } from "./remote.js";
import type { ChunkRequest, Scene } from "./scene.js";

/** Requests in one task, and in hand for each worker. More would save messages, but leave the camera waiting behind stale work. */
const BATCH = 4, AHEAD = 12;
const KEPT_PLANS = 64;

interface Batch {
  readonly key: number;
  readonly requests: Uint8Array[];
  readonly lapse: AbortController;
  readonly stop: AbortController;
  /** "slow" waits for eroded land or a railway. "failed" is not given back while it is wanted, since it would only fail again. */
  state: "quick" | "slow" | "failed";
}

export class Courier {
  /** Chunks that have come. */
  delivered = 0;
  readonly #batches = new Set<Batch>();
  readonly #plans = new Map<number, Plan>();
  #current: readonly (number | undefined)[] = [];
  #isFetching = false;

  constructor(
    readonly renderer: Remote<Scene>,
    readonly crew: Crew,
    readonly onFailure: (key: number, error: Error) => void,
  ) {}

  /** Requests name their world by its key. */
  learn(key: number, plan: Plan): void {
    this.#plans.delete(key);
    this.#plans.set(key, plan);
    for (const old of this.#plans.keys()) if (this.#plans.size > KEPT_PLANS && !this.#current.includes(old)) this.#plans.delete(old);
  }

  /** Slow work for any other world is stopped, so that the renderer gives that world up. */
  keepTo(...keys: (number | undefined)[]): void {
    this.#current = keys;
    for (const batch of this.#batches) {
      if (keys.includes(batch.key) || batch.state === "quick") continue;
      batch.stop.abort();
      if (batch.state === "failed") this.#deliver(batch, []);
    }
  }

  /** After each update of the streams. */
  async review(): Promise<void> {
    const batches = [...this.#batches];
    const joined = batches.map(({ requests }) => Uint8Array.from(requests.flatMap((bytes) => [...bytes])));
    const wanted = batches.length ? await this.renderer.call("wants", joined) : [];
    for (const batch of batches.filter((_, i) => !wanted[i])) {
      batch.lapse.abort();
      if (batch.state === "failed") this.#deliver(batch, []);
    }
    await this.#fetch();
  }

  /** The requests that are in this state. */
  count(state: Batch["state"]): number {
    return [...this.#batches].reduce((sum, batch) => sum + (batch.state === state ? batch.requests.length : 0), 0);
  }

  close(): void {
    for (const { lapse } of this.#batches) lapse.abort();
  }

  async #fetch(): Promise<void> {
    const inHand = this.count("quick");
    if (this.#isFetching || inHand + BATCH > AHEAD * this.crew.size) return;
    this.#isFetching = true;
    const requests = await this.renderer.call("takeRequests", AHEAD * this.crew.size - inHand);
    this.#isFetching = false;
    // A few requests are spread over all the workers.
    const size = Math.min(BATCH, Math.ceil(requests.length / this.crew.size));
    for (let group: ChunkRequest[]; requests.length; ) {
      const others = requests.findIndex(({ key }) => key !== requests[0]?.key);
      group = requests.splice(0, others < 0 ? size : Math.min(size, others));
      void this.#send(group[0]?.key ?? 0, group.map(({ bytes }) => bytes));
    }
  }

  async #send(key: number, requests: Uint8Array[]): Promise<void> {
    const batch: Batch = { key, requests, lapse: new AbortController(), stop: new AbortController(), state: "quick" };
    const plan = this.#plans.get(key);
    this.#batches.add(batch);
    if (!plan) return this.#deliver(batch, []);
    const onSlow = (): void => {
      batch.state = "slow";
      this.keepTo(...this.#current);
    };
    try {
      const calls = requests.map((bytes) => ["land_make_parcel", bytes] as const);
      const { results } = await this.crew.submit(plan, calls, { signal: batch.stop.signal, lapse: batch.lapse.signal, onSlow });
      this.#deliver(batch, results.map(({ parcels }) => parcels?.[0]?.bytes as Uint8Array));
    } catch (error) {
      if (error instanceof FarfellError && error.code === "cancelled") return this.#deliver(batch, []);
      batch.state = "failed";
      this.onFailure(key, error as Error);
    }
  }

  /** A renderer that cannot take a parcel is out of memory, and is replaced. */
  #deliver(batch: Batch, parcels: Uint8Array[]): void {
    if (!this.#batches.delete(batch)) return;
    this.delivered += parcels.length;
    for (const { buffer } of parcels) moving(buffer as ArrayBuffer);
    this.renderer.call("deliver", batch.requests, parcels).catch((error: Error) => this.renderer.close(error));
    this.#fetch().catch(() => undefined);
  }
}
