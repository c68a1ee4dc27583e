// The mouse, the keyboard and fingers on the canvas, as the camera's controls.
import type { Drags } from "./api.js";

const KEY_DEGREES_PER_SECOND = 70, PIXELS_PER_NOTCH = 100, LINES_PER_NOTCH = 3;
/** A pinch to twice the width counts as this many notches. */
const NOTCHES_PER_DOUBLING = 4;
/** The wheel is eased over this time. */
const WHEEL_SECONDS = 0.08;
/** By position, so that they stay together on any layout. */
const KEYS = new Set(["KeyW", "KeyA", "KeyS", "KeyD", "KeyE", "KeyQ", "Space", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]);
const LEFT = 0, MIDDLE = 1;

export interface Listener {
  onInput(): void;
  /** A or D was pressed. */
  onSideways(steps: number): void;
}

export class Controls {
  drags: Drags = "camera";
  /** Forward, right and up, from buttons on the page. */
  stick = [0, 0, 0];
  readonly #held = new Set<string>();
  /** Keys that went down since the last take, so that a tap between two frames counts. */
  readonly #tapped = new Set<string>();
  readonly #pointers = new Map<number, { x: number; y: number; button: number }>();
  #isFast = false;
  /** In heights of the canvas. */
  #look = { x: 0, y: 0 };
  #slide = { x: 0, y: 0 };
  #wheel = 0;

  constructor(readonly canvas: HTMLCanvasElement, readonly listener: Listener, signal: AbortSignal) {
    const on = <Name extends keyof HTMLElementEventMap>(name: Name, hear: (event: HTMLElementEventMap[Name]) => void): void =>
      canvas.addEventListener(name, (event) => (hear(event), listener.onInput()), { signal, passive: false });
    canvas.tabIndex = 0;
    canvas.style.touchAction = "none";
    on("keydown", (event) => this.#press(event));
    on("keyup", (event) => {
      this.#isFast = event.shiftKey;
      this.#held.delete(event.code);
    });
    on("blur", () => this.#held.clear());
    on("contextmenu", (event) => event.preventDefault());
    on("pointerdown", (event) => {
      if (event.button === MIDDLE) event.preventDefault();
      canvas.focus({ preventScroll: true });
      this.#pointers.set(event.pointerId, { x: event.clientX, y: event.clientY, button: event.button });
      if (event.button !== LEFT || this.drags === "camera") canvas.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => this.#drag(event));
    for (const name of ["pointerup", "pointercancel"] as const) addEventListener(name, (event) => this.#pointers.delete(event.pointerId), { signal, capture: true });
    on("wheel", (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small steps of the wheel, with Ctrl.
      const notches = (event.deltaY * (event.ctrlKey ? 4 : 1)) / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH);
      this.#wheel -= Math.max(-10, Math.min(10, notches));
    });
  }

  get isActive(): boolean {
    return this.#held.size > 0 || this.#wheel !== 0 || this.stick.some(Boolean);
  }

  /** What has happened since the last call, as `stage_step` takes it. */
  take(seconds: number, fieldOfView: number): Float64Array {
    const key = (...codes: string[]): number => Number(codes.some((code) => this.#held.has(code) || this.#tapped.has(code)));
    const [forward = 0, right = 0, up = 0] = this.stick;
    const wheel = Math.abs(this.#wheel) < 0.02 ? this.#wheel : this.#wheel * Math.min(1 - Math.exp(-seconds / WHEEL_SECONDS), 1 / Math.abs(this.#wheel));
    const controls = Float64Array.of(
      key("KeyW") - key("KeyS") || forward,
      key("KeyD") - key("KeyA") || right,
      key("KeyE", "Space") - key("KeyQ") || up,
      this.#look.x * fieldOfView + (key("ArrowRight") - key("ArrowLeft")) * KEY_DEGREES_PER_SECOND * seconds,
      this.#look.y * fieldOfView + (key("ArrowUp") - key("ArrowDown")) * KEY_DEGREES_PER_SECOND * seconds,
      wheel,
      Number(this.#isFast),
      this.#slide.x,
      this.#slide.y,
    );
    this.#wheel -= wheel;
    this.#look = { x: 0, y: 0 };
    this.#slide = { x: 0, y: 0 };
    this.#tapped.clear();
    return controls;
  }

  #press(event: KeyboardEvent): void {
    this.#isFast = event.shiftKey;
    // With Command down, a Mac tells of no key's release.
    if (event.ctrlKey || event.metaKey || event.altKey) return this.#held.clear();
    if (!KEYS.has(event.code)) return;
    event.preventDefault();
    this.#held.add(event.code);
    this.#tapped.add(event.code);
    if (event.code === "KeyA" || event.code === "KeyD") this.listener.onSideways(event.code === "KeyD" ? 1 : -1);
  }

  #drag({ pointerId, pointerType, clientX, clientY }: PointerEvent): void {
    const own = this.#pointers.get(pointerId);
    if (!own) return;
    const other = [...this.#pointers.values()].find((each) => each !== own);
    const height = Math.max(1, this.canvas.clientHeight);
    const [right, down] = [(clientX - own.x) / height, (clientY - own.y) / height];
    if (other) {
      const [before, after] = [Math.hypot(own.x - other.x, own.y - other.y), Math.hypot(clientX - other.x, clientY - other.y)];
      this.#wheel += NOTCHES_PER_DOUBLING * Math.log2((after + 1) / (before + 1));
    }
    if (other || own.button === MIDDLE) {
      this.#slide.x -= right / this.#pointers.size;
      this.#slide.y += down / this.#pointers.size;
    } else if (own.button !== LEFT || this.drags === "camera") {
      // A finger holds the picture, and a mouse turns the head, faster.
      const gain = pointerType === "touch" ? -1 : 2;
      this.#look.x += right * gain;
      this.#look.y -= down * gain;
    }
    Object.assign(own, { x: clientX, y: clientY });
  }
}
