// Farfell: endless eroded terrain. Each world works in a worker of its own, so no call blocks the caller.
import { Link } from "./link.js";
import type { Opened } from "./service.js";
import type * as t from "./types.js";

export * from "./types.js";

/** Parts the options that stay with the caller from those that go to the worker. */
function split<T extends t.Watched>({ signal, onProgress, ...rest }: T): [Omit<T, keyof t.Watched>, t.Watched] {
  return [rest, { signal, onProgress }];
}

export async function presets(): Promise<t.Preset[]> {
  const link = await Link.open(() => undefined);
  return link.ask("presets", []).finally(() => link.close());
}

export class World {
  readonly #link: Link;
  /** No height anywhere lies outside it. */
  readonly heightRange: readonly [number, number];
  readonly seaLevel: number;
  /** The reference spacing, for things that stand on the ground. */
  readonly spacing: number;
  /** The samples of its heightmap, or undefined if it is endless. */
  readonly extent: t.Window | undefined;

  /** `source` is a preset's name, a recipe's YAML, or a recipe as an object. */
  static async open(source: string | object = "islands", options: t.OpenOptions = {}): Promise<World> {
    const { onNote = (text: string) => console.warn(`farfell: ${text}`), ...rest } = options;
    const link = await Link.open(onNote);
    try {
      return new World(link, await link.ask("open", [source, rest]));
    } catch (error) {
      link.close();
      throw error;
    }
  }

  private constructor(link: Link, opened: Opened) {
    this.#link = link;
    this.heightRange = [opened.low, opened.high];
    this.seaLevel = opened.seaLevel;
    this.spacing = opened.spacing;
    this.extent = opened.extent;
  }

  /** The window that the other methods use for these options. */
  window(options: t.WindowOptions = {}): Promise<t.Window> {
    const [window, watched] = split(options);
    return this.#link.ask("window", [window], watched);
  }

  sample(layer?: "height", options?: t.WindowOptions): Promise<Float32Array>;
  sample<L extends t.Layer>(layer: L, options?: t.WindowOptions): Promise<t.Samples<L>>;
  async sample(layer: t.Layer = "height", options: t.WindowOptions = {}): Promise<t.Samples<t.Layer>> {
    return (await this.layers([layer], options))[layer];
  }

  /** Several layers, which share the work. */
  async layers<L extends t.Layer>(names: readonly L[], options: t.WindowOptions = {}): Promise<{ [Each in L]: t.Samples<Each> }> {
    const [window, watched] = split(options);
    return (await this.#link.ask("layers", [names, window], watched)) as { [Each in L]: t.Samples<Each> };
  }

  mesh(options: t.MeshOptions = {}): Promise<t.Mesh> {
    const [wanted, watched] = split(options);
    return this.#link.ask("mesh", [wanted], watched);
  }

  /** Lines that run downstream. */
  rivers(options: t.WindowOptions = {}): Promise<t.RiverPoint[][]> {
    const [window, watched] = split(options);
    return this.#link.ask("rivers", [window], watched);
  }

  /** Heights at scattered places, with the detail of a window of that spacing. */
  heights(x: ArrayLike<number>, z: ArrayLike<number>, { spacing = this.spacing } = {}): Promise<Float32Array> {
    return this.#link.ask("heights", [x, z, spacing]);
  }

  /** Where a ray first meets the mesh of that spacing, within `reach` metres. */
  raycast(origin: t.Vector, direction: t.Vector, { reach = 10_000, spacing = this.spacing } = {}): Promise<t.Hit | undefined> {
    return this.#link.ask("raycast", [origin, direction, reach, spacing]);
  }

  /** Trees, bushes and rocks. A smaller `share` is a subset of a larger one. */
  props(area: t.Area, options: t.Watched & { share?: number } = {}): Promise<t.Prop[]> {
    return this.#link.ask("props", [area, options.share ?? 1], options);
  }

  /** Endless ground around a moving eye, in levels of detail. */
  async stream(options: t.StreamOptions = {}): Promise<Stream> {
    const link = this.#link;
    const { address, indices } = await link.ask("openStream", [options]);
    let last = performance.now();
    let isOpen = true;
    return {
      indices,
      update(view) {
        const now = performance.now();
        const seconds = (now - last) / 1000;
        last = now;
        return link.ask("updateStream", [isOpen ? address : 0, view, seconds]);
      },
      async close() {
        const was = isOpen ? address : 0;
        isOpen = false;
        await link.ask("closeStream", [was]);
      },
    };
  }

  /** Ends the worker and frees its memory. Calls that are under way are rejected. */
  close(): void {
    this.#link.close();
  }
}

export interface Stream {
  /** The triangles that all chunks share, counter-clockwise from above. */
  readonly indices: Uint16Array;
  /** Builds chunks for about a frame. Wait for one update before you ask for the next. */
  update(view: t.View): Promise<t.Frame>;
  close(): Promise<void>;
}
