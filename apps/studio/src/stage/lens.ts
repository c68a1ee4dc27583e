// Between the world and the pixels of a picture.
import type { Camera, Pixel, Point } from "./api.js";

const RADIANS = Math.PI / 180;

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Lens {
  readonly #right: Point;
  readonly #up: Point;
  readonly #forward: Point;
  readonly #focal: number;

  constructor(readonly camera: Camera, fieldOfView: number, readonly width: number, readonly height: number) {
    const [east, south] = [Math.sin(camera.heading * RADIANS), -Math.cos(camera.heading * RADIANS)];
    const [rise, run] = [Math.sin(camera.pitch * RADIANS), Math.cos(camera.pitch * RADIANS)];
    this.#right = [-south, 0, east];
    this.#up = [-east * rise, run, -south * rise];
    this.#forward = [east * run, rise, south * run];
    this.#focal = height / (2 * Math.tan((fieldOfView * RADIANS) / 2));
  }

  project([x, y, z]: Point): Pixel | null {
    const eye = this.camera.position;
    const from: Point = [x - eye[0], y - eye[1], z - eye[2]];
    const scale = this.#focal / dot(from, this.#forward);
    if (!(scale > 0 && scale < Infinity)) return null;
    return [this.width / 2 + dot(from, this.#right) * scale, this.height / 2 - dot(from, this.#up) * scale];
  }

  /** The direction of the ray through a pixel. */
  ray([x, y]: Pixel): Point {
    const along = (k: 0 | 1 | 2): number => this.#forward[k] * this.#focal + this.#right[k] * (x - this.width / 2) + this.#up[k] * (this.height / 2 - y);
    return [along(0), along(1), along(2)];
  }
}
