// Turns the mouse, a finger or the keyboard into touches of the ground. The keyboard's pointer is the middle of the picture,
// which the camera's keys aim, and its button is Enter.
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { report } from "../page/messages.js";
import { canvas, stage } from "../page/world.js";
import type { Pixel, Point } from "../stage/api.js";
import type { Place } from "./geometry.js";

export interface Touch {
  readonly pixel: Pixel;
  readonly point: Point;
  readonly place: Place;
  /** Metres in a pixel there. */
  readonly scale: number;
  readonly shift: boolean;
  readonly alt: boolean;
}

/** A press that has begun. */
export interface Gesture {
  move?(touch: Touch): void;
  /** With the last touch that was on the ground. */
  end?(touch: Touch): void;
  cancel?(): void;
}

export interface Handlers {
  /** Whether a press here is the tool's and not the camera's. By default, all are. */
  takes?(pixel: Pixel): boolean;
  press(touch: Touch): Gesture | undefined;
  /** Returns whether it has used the key. */
  key?(event: KeyboardEvent): boolean;
}

/** Where the pointer is; null off the ground. */
export const useHand = create<{ touch: Touch | null; isKeyboard: boolean }>(() => ({ touch: null, isKeyboard: false }));

const CAMERA_KEYS = /^(Arrow|Key[WASDQE]$|Enter|NumpadEnter)/;

export const middlePixel = (): Pixel => [canvas.clientWidth / 2, canvas.clientHeight / 2];

export function scaleAt(point: Point): number {
  const [x, y, z] = stage.frame?.camera.position ?? point;
  return (2 * Math.hypot(point[0] - x, point[1] - y, point[2] - z) * Math.tan((stage.look.fieldOfView * Math.PI) / 360)) / canvas.clientHeight;
}

export async function touchAt(pixel: Pixel, keys?: { shiftKey: boolean; altKey: boolean }): Promise<Touch | null> {
  const point = await stage.pick(pixel);
  return point && { pixel, point, place: [point[0], point[2]], scale: scaleAt(point), shift: keys?.shiftKey ?? false, alt: keys?.altKey ?? false };
}

const isTyping = ({ target }: Event): boolean => target instanceof Element && target.closest("input, textarea, select, [contenteditable], dialog, .react-flow") !== null;

function listen(handlers: () => Handlers): () => void {
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  let queue = Promise.resolve();
  let pixel: Pixel | null = null;
  let held: { by: number | "key"; gesture?: Gesture | undefined; last?: Touch } | null = null;
  let nextMove: { at: Pixel } | null = null;

  // The ground is found in a worker, so all that follows a touch must wait its turn.
  const inTurn = (work: () => unknown): void => void (queue = queue.then(() => (stop.signal.aborted ? undefined : work())).then(() => undefined, report));

  const move = (at: Pixel): void => {
    pixel = at;
    if (nextMove && !held) return void (nextMove.at = at);
    const [own, press] = [(nextMove = { at }), held];
    inTurn(async () => {
      if (nextMove === own) nextMove = null;
      const touch = await touchAt(own.at);
      useHand.setState({ touch: pixel && touch });
      if (touch && press?.gesture) press.gesture.move?.((press.last = touch));
    });
  };
  const begin = (by: number | "key", at: Pixel, event: PointerEvent | KeyboardEvent): void => {
    const press: NonNullable<typeof held> = (held = { by });
    [pixel, nextMove] = [at, null];
    inTurn(async () => {
      const touch = await touchAt(at, event);
      useHand.setState({ touch });
      if (touch) press.gesture = handlers().press((press.last = touch));
    });
  };
  const finish = (isKept: boolean): void => {
    const press = held;
    [held, nextMove] = [null, null];
    inTurn(() => (isKept && press?.last ? press.gesture?.end?.(press.last) : press?.gesture?.cancel?.()));
  };
  const pixelOf = ({ clientX, clientY }: PointerEvent): Pixel => {
    const box = canvas.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  };

  addEventListener("pointerdown", (event) => {
    if (event.target !== canvas || event.button !== 0) return;
    if (held) return finish(false); // a second finger, for the camera
    useHand.setState({ isKeyboard: false });
    const isTaken = handlers().takes?.(pixelOf(event)) ?? true;
    stage.drags = isTaken ? "page" : "camera";
    if (isTaken) begin(event.pointerId, pixelOf(event), event);
  }, options);
  addEventListener("pointermove", (event) => {
    if (held ? held.by !== event.pointerId : event.movementX === 0 && event.movementY === 0 && useHand.getState().isKeyboard) return;
    if (held || event.target === canvas) move(pixelOf(event));
    else pixel = null;
    useHand.setState({ isKeyboard: false, ...(!pixel && { touch: null }) });
  }, options);
  addEventListener("pointerup", (event) => held?.by === event.pointerId && finish(true), options);
  addEventListener("pointercancel", (event) => held?.by === event.pointerId && finish(false), options);
  addEventListener("blur", (event) => held && event.target === window && finish(true), options);
  addEventListener("keydown", (event) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey) return;
    if (event.target === canvas && CAMERA_KEYS.test(event.code) && !held && (event.key === "Enter" || !canvas.matches(":hover"))) {
      useHand.setState({ isKeyboard: true });
      move(middlePixel());
    }
    if (held && event.key === "Escape") finish(false);
    else if (!handlers().key?.(event)) {
      if (event.key !== "Enter" || event.target !== canvas) return;
      if (!held && !event.repeat) begin("key", middlePixel(), event);
    }
    event.preventDefault();
  }, options);
  addEventListener("keyup", (event) => held?.by === "key" && event.key === "Enter" && finish(true), options);

  // Only the camera moves a still pointer. Ground that rises under a brush would draw it towards the eye.
  let seenFrom = "";
  const stopFrames = stage.on("frame", ({ camera }) => {
    const from = [camera.position[0], camera.position[2], camera.heading, camera.pitch, held ? "" : camera.position[1]].join();
    if (pixel && from !== seenFrom) move(pixel);
    seenFrom = from;
  });
  return () => {
    held?.gesture?.cancel?.();
    stop.abort();
    stopFrames();
    stage.drags = "camera";
    useHand.setState({ touch: null });
  };
}

/** For as long as the component is mounted. */
export function useGround(handlers: Handlers): void {
  const latest = useRef(handlers);
  useEffect(() => void (latest.current = handlers));
  useEffect(() => listen(() => latest.current), []);
}
