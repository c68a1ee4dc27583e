// Lines and handles that lie on the ground, drawn over the picture.
import { type ReactNode, useEffect, useRef, useState } from "react";
import { canvas, stage, useWorld } from "../page/world.js";
import type { Pixel, Point } from "../stage/api.js";
import type { Place } from "./geometry.js";
import { middlePixel, useHand } from "./hand.js";

export interface Mark {
  /** A line through them, unless it is a handle or a label, which has one. */
  readonly places: readonly Place[];
  readonly look: "line" | "faint" | "area" | "handle" | "spare" | "label";
  readonly text?: string;
}

export type Laid<T extends Mark> = T & { readonly points: readonly Point[] };

const REFRESH_MS = 300;

/** The heights of the drawn ground, or of the sea over it. */
export async function groundAt(places: readonly Place[]): Promise<Point[]> {
  const heights = await stage.heights(Float64Array.from(places.flat()));
  const sea = useWorld.getState().shown?.info.seaLevel ?? 0;
  return places.map(([x, z], i) => [x, (heights[i] ?? NaN) > sea ? (heights[i] ?? sea) : sea, z]);
}

async function lay<T extends Mark>(marks: readonly T[]): Promise<Laid<T>[]> {
  const points = await groundAt(marks.flatMap((mark) => mark.places));
  let used = 0;
  return marks.map((mark) => ({ ...mark, points: points.slice(used, (used += mark.places.length)) }));
}

/** The marks with their heights, a moment later. `marks` should be the same list for as long as they are the same. */
export function useLaid<T extends Mark>(marks: readonly T[]): readonly Laid<T>[] {
  const [laid, setLaid] = useState<Laid<T>[]>([]);
  const work = useRef({ marks, isDue: false, isBusy: false });
  useEffect(() => {
    const own = Object.assign(work.current, { marks });
    const refresh = async (): Promise<void> => {
      own.isDue = true;
      if (own.isBusy) return;
      for (own.isBusy = true; own.isDue; setLaid(await lay(own.marks).catch(() => []))) own.isDue = false;
      own.isBusy = false;
    };
    void refresh();
    let timer = 0;
    const stopFrames = stage.on("frame", () => (timer ||= setTimeout(() => ((timer = 0), void refresh()), REFRESH_MS)));
    return () => (stopFrames(), clearTimeout(timer));
  }, [marks]);
  return laid;
}

export const pixelsOf = (points: readonly Point[]): (Pixel | null)[] => points.map((point) => stage.project(point));

function Shape({ mark: { points, look, text } }: { mark: Laid<Mark> }): ReactNode {
  const pixels = pixelsOf(points);
  const [x, y] = pixels[0] ?? [];
  if (look === "label") return x !== undefined && <text x={x} y={y} dy={-14}>{text}</text>;
  if (look === "handle" || look === "spare") return x !== undefined && <circle className={look} cx={x} cy={y} r={look === "handle" ? 6 : 4} />;
  const path = pixels.map((pixel, i) => (pixel ? `${pixels[i - 1] ? "L" : "M"}${pixel[0].toFixed(1)} ${pixel[1].toFixed(1)}` : "")).join("");
  return (
    <g className={look === "area" && pixels.includes(null) ? "line" : look}>
      <path className="edge" d={path} />
      <path d={path} />
    </g>
  );
}

export function Marks({ laid, cursor = "crosshair" }: { laid: readonly Laid<Mark>[]; cursor?: string }): ReactNode {
  useEffect(() => {
    canvas.style.cursor = cursor;
    return () => void (canvas.style.cursor = "");
  }, [cursor]);
  useWorld((world) => world.frame);
  const isKeyboard = useHand((hand) => hand.isKeyboard);
  const [x, y] = middlePixel();
  return (
    <svg className="marks" aria-hidden="true">
      {laid.map((mark, i) => <Shape key={i} mark={mark} />)}
      {isKeyboard && <g className="line">{["edge", "sight"].map((name) => <path key={name} className={name} d={`M${x - 14} ${y}h9m10 0h9M${x} ${y - 14}v9m0 10v9`} />)}</g>}
    </svg>
  );
}
