// A sheet on which a coast is sketched.
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { openWorld } from "../document/open.js";
import { withFiles } from "../files/client.js";
import { LANDSCAPES, type Loop } from "../files/island.js";
import { Segments, Slider } from "../page/controls.js";
import { task } from "../page/messages.js";
import { chooseTool } from "../page/tool.js";
import { type Place, clamp, inWords, lengthOf, shifted, simplified } from "./geometry.js";

type Kind = keyof typeof LANDSCAPES;

/** As shares of the sheet: the pen's step, the detail that is kept, and the shortest coast. */
const STEP = 0.05, SLACK = 0.002, SHORTEST = 0.08;
const ARROWS: Record<string, Place | undefined> = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

/** `open` is the loop that is being drawn. */
const useSketch = create<{ loops: readonly Loop[]; open: Loop; km: number; kind: Kind }>(() => ({ loops: [], open: [], km: 14, kind: "mountains" }));

const onSheet = ([x, z]: Place): Place => [clamp(x, 0, 1), clamp(z, 0, 1)];
const extend = (place: Place): void => useSketch.setState(({ open }) => ({ open: [...open, onSheet(place)] }));
const close = (): void => useSketch.setState(({ loops, open }) => ({ loops: open.length > 2 && lengthOf(open) > SHORTEST ? [...loops, simplified(open, SLACK)] : loops, open: [] }));
const takeBack = (): void => useSketch.setState(({ loops, open }) => (open.length > 0 ? { open: open.slice(0, -1) } : { loops: loops.slice(0, -1) }));

async function makeIsland(): Promise<void> {
  close();
  const { loops, km, kind } = useSketch.getState();
  const seed = 1 + (Math.round(1e4 * lengthOf(loops.flat())) % 9999); // so the same sketch gives the same island
  const island = await task("Raising the island", (signal) => withFiles((service) => service.islandOf(loops, km * 1000, LANDSCAPES[kind], seed), signal));
  if (!island) return;
  openWorld({ name: "island", recipe: island.recipe, files: island.files, edits: null }, { camera: island.camera });
  chooseTool(null);
}

export function CoastSheet(): ReactNode {
  const { loops, open, km } = useSketch();
  const [pen, setPen] = useState<Place | null>(null);
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => sheet.current?.focus(), []);
  const draw = (event: PointerEvent<HTMLElement>): void => {
    const box = event.currentTarget.getBoundingClientRect();
    if (event.currentTarget.hasPointerCapture(event.pointerId)) extend([(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]);
  };
  const begin = (event: PointerEvent<HTMLElement>): void => {
    if (event.button !== 0) return;
    setPen(null);
    event.currentTarget.setPointerCapture(event.pointerId);
    draw(event);
  };
  const type = (event: KeyboardEvent): void => {
    const step = ARROWS[event.key];
    const at: Place = pen ?? [0.5, 0.5];
    if (step) setPen(onSheet(shifted(at, step)));
    else if (event.key === "Enter") (event.shiftKey ? close : extend)(at);
    else if (event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey) && loops.length + open.length > 0)) takeBack();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const pointsOf = (loop: Loop): string => loop.map(([x, z]) => `${100 * x},${100 * z}`).join(" ");
  return (
    <div className="sheet" ref={sheet} tabIndex={0} role="application" aria-label="Sheet for the coast. Arrows move the pen, Enter sets a corner, and Shift+Enter closes the loop."
      onPointerDown={begin} onPointerMove={draw} onLostPointerCapture={close} onKeyDown={type}>
      <svg viewBox="0 0 100 100">
        {["shallows", "shore", "land"].map((name) => <g key={name} className={name}>{loops.map((loop, i) => <polygon key={i} points={pointsOf(loop)} />)}</g>)}
        <polyline className="open" points={pointsOf(pen && open.length > 0 ? [...open, pen] : open)} />
        {pen && <circle cx={100 * pen[0]} cy={100 * pen[1]} r={1} />}
        {loops.length + open.length === 0 && <text className="prompt" x={50} y={50}>Draw a loop here</text>}
        <path className="open" d="M4 94.5v1.5h20v-1.5" />
        <text x={14} y={94}>{inWords(km * 200)}</text>
      </svg>
    </div>
  );
}

export function CoastPanel(): ReactNode {
  const { loops, open, km, kind } = useSketch();
  const isBlank = loops.length === 0 && open.length < 3;
  return (
    <div className="stack">
      <Segments label="Landscape" value={kind} options={(Object.keys(LANDSCAPES) as Kind[]).map((value) => ({ value, label: LANDSCAPES[value].label }))} onChange={(value) => useSketch.setState({ kind: value })} />
      <Slider label="Sheet" unit="km" value={km} min={2} max={40} step={1} onChange={(value) => useSketch.setState({ km: clamp(value, 1, 200) })} />
      <div className="row">
        <button className="button" disabled={isBlank} onClick={takeBack}>Take back</button>
        <button className="button" disabled={isBlank} onClick={() => useSketch.setState({ loops: [], open: [] })}>Clear</button>
      </div>
      <button className="button primary" disabled={isBlank} onClick={() => void makeIsland()}>Make the island</button>
      <p className="hint">It becomes a new world. By keyboard: arrows move the pen, and Enter sets a corner.</p>
    </div>
  );
}
