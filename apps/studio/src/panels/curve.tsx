// Pairs of a value and its result, as dots to drag.
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";

type Rows = readonly (readonly number[])[];

const WIDTH = 320;
const HEIGHT = 120;
const MARGIN = 0.12;
const ARROWS: Record<string, readonly [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Between numbers and shares of the picture. Numbers are rounded to about a pixel. */
function axisOf(values: number[]): { shareOf: (value: number) => number; valueAt: (share: number) => number; low: number; high: number } {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const span = high - low || Math.abs(high) || 1;
  const digits = Math.max(0, Math.min(12, 2 - Math.floor(Math.log10(span))));
  return {
    low,
    high,
    shareOf: (value) => MARGIN + ((value - low) / span) * (1 - 2 * MARGIN),
    valueAt: (share) => Number((low + ((share - MARGIN) / (1 - 2 * MARGIN)) * span).toFixed(digits)),
  };
}

export function Curve({ rows: given, mostRows, help, onChange }: { rows: Rows; mostRows: number; help: string; onChange: (rows: Rows, gesture?: object) => unknown }): ReactNode {
  // The axes stay as they were when a drag began.
  const [drag, setDrag] = useState<{ from: Rows; rows: Rows } | null>(null);
  const picture = useRef<SVGSVGElement>(null);
  const gesture = useRef({});
  const rows = drag?.rows ?? given;
  const across = axisOf((drag?.from ?? rows).map(([value = 0]) => value));
  const up = axisOf((drag?.from ?? rows).map(([, result = 0]) => result));
  const pixels = rows.map(([value = 0, result = 0]) => [WIDTH * across.shareOf(value), HEIGHT * (1 - up.shareOf(result))] as const);

  const rowAt = ({ clientX, clientY }: MouseEvent): [number, number] => {
    const { left, bottom, width, height } = (picture.current as SVGSVGElement).getBoundingClientRect();
    return [across.valueAt((clientX - left) / width), up.valueAt((bottom - clientY) / height)];
  };
  const move = (index: number, [value, result]: [number, number]): void => {
    const isInOrder = value > (rows[index - 1]?.[0] ?? -Infinity) && value < (rows[index + 1]?.[0] ?? Infinity);
    const next = rows.with(index, [isInOrder ? value : (rows[index]?.[0] ?? 0), result]);
    if (drag) setDrag({ ...drag, rows: next });
    onChange(next, gesture.current);
  };
  const remove = (index: number): void => void (rows.length > 2 && onChange(rows.toSpliced(index, 1)));
  const add = (event: MouseEvent): void => {
    const row = rowAt(event);
    if (rows.length < mostRows && rows.every(([value]) => value !== row[0])) onChange([...rows, row].sort(([a = 0], [b = 0]) => a - b));
  };
  const press = (event: KeyboardEvent, index: number): void => {
    const [value = 0, result = 0] = rows[index] ?? [];
    const arrow = ARROWS[event.key];
    if (arrow) move(index, [arrow[0] ? across.valueAt(across.shareOf(value) + arrow[0] / 100) : value, arrow[1] ? up.valueAt(up.shareOf(result) + arrow[1] / 100) : result]);
    else if (event.key === "Delete") remove(index);
    else return;
    event.preventDefault();
  };
  return (
    <svg ref={picture} className="curve" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="group" aria-label={help} data-help="Drag a dot. Double-click to add one, or on a dot to remove it" onDoubleClick={add}>
      <polyline points={[[0, pixels[0]?.[1]], ...pixels, [WIDTH, pixels.at(-1)?.[1]]].join(" ")} />
      <text x={4} y={12}>{up.high}</text>
      <text x={4} y={HEIGHT - 19}>{up.low}</text>
      <text x={WIDTH - 4} y={HEIGHT - 4} textAnchor="end">{across.low} to {across.high}</text>
      {pixels.map(([x, y], index) => (
        <circle key={index} cx={x} cy={y} r={4.5} tabIndex={0} role="application" aria-label={`Point ${rows[index]?.join(" gives ")}. Arrows move it.`}
          onPointerDown={(event) => (event.currentTarget.setPointerCapture(event.pointerId), (gesture.current = {}), setDrag({ from: rows, rows }))}
          onPointerMove={(event) => drag && move(index, rowAt(event))} onLostPointerCapture={() => setDrag(null)} onBlur={() => (gesture.current = {})}
          onKeyDown={(event) => press(event, index)} onDoubleClick={(event) => (event.stopPropagation(), remove(index))} />
      ))}
    </svg>
  );
}
