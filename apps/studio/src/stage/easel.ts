// In the render worker: the canvas, and when a picture is worth drawing on it.
import type { Quality } from "./api.js";

/** The most pixels that each quality draws. The page stretches the picture to its canvas. */
const MOST_PIXELS: Record<Quality, number> = { low: 1.1e6, medium: 1.5e6, high: 2.6e6, ultra: 8.3e6 };
/** In software, the pixels of a moving picture follow the time that it takes. */
const MOVING = { fewest: 5e4, most: 3e5, ms: 110 };
/** While land arrives under a still camera, software leaves the processor to it for this many times a picture's own time. */
const RESTS = 3, LONGEST_REST_MS = 2000;
/** Anti-aliasing needs this many pictures of a still scene. */
const STILL_PICTURES = 8;

/** What is on its way: a world that is not there yet, the rest of one that has just come, or only detail. */
export type News = "awaited" | "world" | "detail" | "none";

export interface Sitting {
  readonly width: number;
  readonly height: number;
  /** It owes nothing to earlier pictures. */
  readonly afresh: boolean;
  /** No other will follow until something changes. */
  readonly isLast: boolean;
}

export class Easel {
  readonly isSoftware: boolean;
  #fence: WebGLSync | null = null;
  #begun = 0;
  #ms = 0;
  #movingPixels = MOVING.most / 2;
  #wasMoving = false;
  #hasMoved = true;
  #stillPictures = 0;

  constructor(readonly gl: WebGL2RenderingContext) {
    const renderer = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
    this.isSoftware = /swiftshader|llvmpipe|softpipe|software|basic render/i.test(String(gl.getParameter(renderer)));
  }

  /** The camera or the light has changed. */
  move(): void {
    this.#hasMoved = true;
    this.#stillPictures = 0;
  }

  /** Another picture is due, once any land has come. */
  renew(): void {
    this.#stillPictures = 0;
  }

  /** What to draw now, if anything. A graphics card draws all the time, for the waves and the clouds. */
  next(width: number, height: number, quality: Quality, news: News): Sitting | undefined {
    const isLoading = news !== "none";
    if (isLoading) this.#stillPictures = 0;
    if (this.#fence || this.isIdle(quality)) return undefined;
    const isResting = performance.now() < this.#begun + this.#ms + Math.min(RESTS * this.#ms, LONGEST_REST_MS);
    if (this.isSoftware && !this.#hasMoved && (news === "awaited" || (news === "detail" && isResting))) return undefined;
    const isStill = !isLoading && !this.#hasMoved;
    this.#wasMoving = this.isSoftware && this.#hasMoved && quality === "low";
    this.#hasMoved = false;
    this.#stillPictures += Number(isStill);
    const most = this.#wasMoving ? this.#movingPixels : this.isSoftware && isLoading ? MOVING.most : MOST_PIXELS[quality];
    const scale = Math.min(1, Math.sqrt(most / width / height));
    const canvas = this.gl.canvas;
    const size = { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.#begun = performance.now();
    const afresh = this.isSoftware && !this.#wasMoving && this.#stillPictures <= 1;
    return { ...size, afresh, isLast: this.isSoftware ? this.isIdle(quality) : !isLoading };
  }

  isIdle(quality: Quality): boolean {
    return this.isSoftware && this.#stillPictures >= (quality === "low" ? 1 : STILL_PICTURES);
  }

  /** Software draws while this thread goes on, so that the camera and the land keep moving. */
  finish(): void {
    this.#fence = this.isSoftware ? this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0) : null;
    this.gl.flush();
  }

  /** The finished picture, once it is dry. */
  take(): ImageBitmap | undefined {
    const { gl } = this;
    if (this.#fence && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) !== gl.SIGNALED) return undefined;
    gl.deleteSync(this.#fence);
    this.#fence = null;
    this.#ms = performance.now() - this.#begun;
    const step = !this.#wasMoving ? 1 : this.#ms > 1.5 * MOVING.ms ? 0.7 : this.#ms < 0.7 * MOVING.ms ? 1.3 : 1;
    this.#movingPixels = Math.min(MOVING.most, Math.max(MOVING.fewest, this.#movingPixels * step));
    return (gl.canvas as OffscreenCanvas).transferToImageBitmap();
  }
}
