// The world from above, with the camera on it. A click travels there.
import { Maximize2, Minimize2, Minus, Navigation2, Plus, X } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { IconButton } from "../page/controls.js";
import { isNarrow, sizeMap, useLayout } from "../page/layout.js";
import { isCancellation, report } from "../page/messages.js";
import { stage, useWorld } from "../page/world.js";
import { ROOT, nodeAt } from "../recipe/model.js";
import { type Area, type Picture, paint, picture, useArea } from "./pictures.js";

const SPANS = [256, 2 ** 23] as const;
const SIDES = { small: 256, large: 512 };
/** Changes that come faster than this get no picture of their own. */
const PAUSE_MS = 250;
const DRAG_PIXELS = 5;
const ARROWS: Record<string, readonly [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const setArea = (area: Area): void => useArea.setState({ area: { ...area, span: Math.min(SPANS[1], Math.max(SPANS[0], area.span)) } });
const length = (metres: number): string => (metres < 1000 ? `${metres} m` : `${metres / 1000} km`);

// A new world starts at its own scale. After that the area moves only when the camera itself nears its edge.
useWorld.subscribe(({ shown, frame }, before) => {
  if (!shown) return;
  const { area } = useArea.getState();
  const { extent } = shown.info;
  const [x, , z] = frame?.camera.position ?? [0, 0, 0];
  if (!area || shown.doc.id !== before.shown?.doc.id || JSON.stringify(extent) !== JSON.stringify(before.shown.info.extent)) {
    const span = 2 ** Math.round(Math.log2(Math.max(4096, Number(nodeAt(shown.model, ROOT).values.view_size ?? 0))));
    setArea(extent ? { x: (extent.west + extent.east) / 2, z: (extent.north + extent.south) / 2, span: 1.1 * Math.max(extent.east - extent.west, extent.south - extent.north) } : { x, z, span });
  } else if (!extent && frame && (x !== before.frame?.camera.position[0] || z !== before.frame.camera.position[2]) && Math.max(Math.abs(x - area.x), Math.abs(z - area.z)) > 0.4 * area.span) {
    if (useLayout.getState().map !== "large") setArea({ ...area, x, z });
  }
});

function Marker({ area }: { area: Area }): ReactNode {
  const camera = useWorld((world) => world.frame?.camera);
  if (!camera) return null;
  const at = (offset: number): string => `${Math.min(97, Math.max(3, 50 + (100 * offset) / area.span))}%`;
  return <span className="marker" style={{ left: at(camera.position[0] - area.x), top: at(camera.position[2] - area.z), rotate: `${camera.heading}deg` }}><Navigation2 size={18} /></span>;
}

export function WorldMap({ size }: { size: "small" | "large" }): ReactNode {
  const shown = useWorld((world) => world.shown);
  const area = useArea((state) => state.area);
  const [made, setMade] = useState<Picture & { id: string }>();
  const [isBusy, setBusy] = useState(false);
  const drag = useRef<{ x: number; y: number; from: Area; hasMoved: boolean }>(null);
  const painter = useMemo(() => paint(made), [made]);

  useEffect(() => {
    if (!shown || !area) return;
    const stop = new AbortController();
    setBusy(true);
    const timer = setTimeout(() => {
      picture(shown.source, 0, area, SIDES[size], stop.signal).then(
        (result) => (setMade({ ...result, id: shown.doc.id }), setBusy(false)),
        (error: unknown) => stop.signal.aborted || isCancellation(error) || (setBusy(false), report(error)),
      );
    }, PAUSE_MS);
    return () => (clearTimeout(timer), stop.abort());
  }, [shown, area, size]);

  if (!area) return null;
  const zoom = (factor: number): void => setArea({ ...area, span: area.span * factor });
  const travel = (x: number, z: number): void => {
    stage.goTo({ x, z }).catch(report);
    if (!stage.frame) setArea({ ...area, x, z });
    if (size === "large") sizeMap(isNarrow() ? "off" : "small");
  };
  const move = (event: PointerEvent<HTMLElement>): void => {
    const held = drag.current;
    if (!held || !(held.hasMoved ||= Math.hypot(event.clientX - held.x, event.clientY - held.y) > DRAG_PIXELS)) return;
    const scale = area.span / event.currentTarget.clientWidth;
    setArea({ ...area, x: held.from.x - (event.clientX - held.x) * scale, z: held.from.z - (event.clientY - held.y) * scale });
  };
  const release = (event: PointerEvent<HTMLElement>): void => {
    const { left, top, width } = event.currentTarget.getBoundingClientRect();
    if (drag.current?.hasMoved === false) travel(area.x + ((event.clientX - left) / width - 0.5) * area.span, area.z + ((event.clientY - top) / width - 0.5) * area.span);
    drag.current = null;
  };
  const press = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (arrow) setArea({ ...area, x: area.x + (arrow[0] * area.span) / 16, z: area.z + (arrow[1] * area.span) / 16 });
    else if (event.key === "Enter") travel(area.x, area.z);
    else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 2 : 0.5);
    else return;
    event.preventDefault();
  };
  const bar = [5, 2, 1].map((each) => each * 10 ** Math.floor(Math.log10(area.span / 3))).find((each) => each <= area.span / 3) ?? 1;
  const share = (metres: number): string => `${(100 * metres) / area.span}%`;
  return (
    <section className={`map ${size}`} aria-label="Map" aria-busy={isBusy}>
      <div className="chart" tabIndex={0} role="application" aria-label="Map of the world. Arrows move it, and Enter travels to its middle." title="Click to go there. Drag to see more."
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          drag.current = { x: event.clientX, y: event.clientY, from: area, hasMoved: false };
        }}
        onPointerMove={move} onPointerUp={release} onPointerCancel={() => (drag.current = null)} onKeyDown={press} onWheel={(event) => zoom(2 ** Math.max(-0.5, Math.min(0.5, event.deltaY / 300)))}>
        {made && made.id === shown?.doc.id && (
          <canvas ref={painter} style={{ width: share(made.area.span), left: share(made.area.x - made.area.span / 2 - area.x + area.span / 2), top: share(made.area.z - made.area.span / 2 - area.z + area.span / 2) }} />
        )}
        <Marker area={area} />
        <span className="scale" style={{ width: share(bar) }}>{length(bar)}</span>
      </div>
      <footer>
        <span className="hint">Click to travel</span>
        <IconButton icon={Minus} label="Zoom out" onClick={() => zoom(2)} />
        <IconButton icon={Plus} label="Zoom in" onClick={() => zoom(0.5)} />
        {!isNarrow() && <IconButton icon={size === "small" ? Maximize2 : Minimize2} label={size === "small" ? "Larger map" : "Smaller map"} onClick={() => sizeMap(size === "small" ? "large" : "small")} />}
        {size === "large" && <IconButton icon={X} label="Close the map" onClick={() => sizeMap("off")} />}
      </footer>
    </section>
  );
}
