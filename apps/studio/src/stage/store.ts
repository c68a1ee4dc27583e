const MOST_BYTES = 400e6;
/** A leg of the railway is less. The train would wait for ever for one that a worker has in its cache, and the store has lost. */
const SMALL_BYTES = 2e5;

export type Stockist = (key: string, bytes: Blob | null) => void;

/** The slow results that workers have made: eroded land, and legs of the railway. As Blobs, all workers read one copy. */
export class Store {
  readonly #entries = new Map<string, Blob>();
  readonly #stockists = new Set<Stockist>();
  #bytes = 0;

  has(key: string): boolean {
    return this.#entries.has(key);
  }

  /** The oldest entries make room, and small ones last. */
  put(key: string, bytes: Blob): void {
    this.#remove(key);
    for (const least of [SMALL_BYTES, 0])
      if (this.#bytes + bytes.size > MOST_BYTES)
        for (const [oldest, { size }] of this.#entries) if (size >= least && this.#bytes + bytes.size > MOST_BYTES) this.#remove(oldest);
    this.#entries.set(key, bytes);
    this.#bytes += bytes.size;
    for (const stock of this.#stockists) stock(key, bytes);
  }

  /** Tells of every entry, now and as they come and go. Returns the way to stop. */
  supply(stock: Stockist): () => void {
    for (const [key, bytes] of this.#entries) stock(key, bytes);
    this.#stockists.add(stock);
    return () => this.#stockists.delete(stock);
  }

  #remove(key: string): void {
    this.#bytes -= this.#entries.get(key)?.size ?? 0;
    if (this.#entries.delete(key)) for (const stock of this.#stockists) stock(key, null);
  }
}
