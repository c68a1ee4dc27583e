// The ways to get about: the switch between them, the train's controls, and a stick for touch screens.
import { ChevronsDown, ChevronsUp, Footprints, Map as MapIcon, Minus, Orbit, Plane, Plus, TrainFront } from "lucide-react";
import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { RIDE_VIEWS } from "../stage/api.js";
import { toggleMap, travelBy } from "./actions.js";
import { IconButton, Segments, titled } from "./controls.js";
import { useLayout } from "./layout.js";
import { useChoice } from "./tool.js";
import { canvas, setLook, stage, useWorld } from "./world.js";

const MODES = [
  { value: "fly", label: "Fly", icon: Plane, help: "Fly (F)" },
  { value: "walk", label: "Walk", icon: Footprints, help: "Walk (G)" },
  { value: "orbit", label: "Orbit", icon: Orbit, help: "Circle the middle of the picture (O)" },
  { value: "train", label: "Ride", icon: TrainFront, help: "Ride the train (T)" },
] as const;

function Train(): ReactNode {
  const speed = useWorld(({ frame }) => Math.round(Math.abs(frame?.train?.speed ?? 0)));
  const cruise = useWorld(({ frame }) => Math.round(frame?.train?.cruise ?? 0));
  const view = useWorld(({ look }) => look.rideView);
  return (
    <div className="bar train" role="group" aria-label="Train">
      <IconButton icon={Minus} label="Slower" onClick={() => stage.changeCruise(-2)} />
      <span className="speed"><b>{speed}</b> km/h<small>{cruise ? `set to ${cruise}` : "by hand"}</small></span>
      <IconButton icon={Plus} label="Faster" onClick={() => stage.changeCruise(2)} />
      <Segments label="Camera" value={view} options={RIDE_VIEWS.map((value) => ({ value, label: titled(value) }))} onChange={(rideView) => setLook({ rideView })} />
    </div>
  );
}

function Stick({ canClimb }: { canClimb: boolean }): ReactNode {
  const held = useRef({ forward: 0, right: 0, up: 0 });
  const [knob, setKnob] = useState({ forward: 0, right: 0 });
  const steer = (changes: Partial<typeof held.current>): void => {
    const { forward, right, up } = Object.assign(held.current, changes);
    stage.steer(forward, right, up);
    setKnob({ forward, right });
  };
  useEffect(() => () => stage.steer(0, 0, 0), []);
  const push = (event: PointerEvent<HTMLElement>): void => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    else if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, top, width } = event.currentTarget.getBoundingClientRect();
    const [right, forward] = [event.clientX - left - width / 2, top + width / 2 - event.clientY];
    const reach = Math.max(width / 3, Math.hypot(right, forward));
    steer({ forward: forward / reach, right: right / reach });
  };
  const climb = (up: number) => ({ onPointerDown: () => steer({ up }), onPointerUp: () => steer({ up: 0 }), onPointerCancel: () => steer({ up: 0 }), onContextMenu: (event: { preventDefault(): void }) => event.preventDefault() });
  return (
    <div className="touch">
      <div className="stick" role="application" aria-label="Stick to move with" onPointerDown={push} onPointerMove={push} onLostPointerCapture={() => steer({ forward: 0, right: 0 })}>
        <span style={{ translate: `${knob.right * 70}% ${knob.forward * -70}%` }} />
      </div>
      {canClimb && <div className="climb"><IconButton icon={ChevronsUp} label="Up" {...climb(1)} /><IconButton icon={ChevronsDown} label="Down" {...climb(-1)} /></div>}
    </div>
  );
}

/** Shown until the user first tries it. */
function FirstHint(): ReactNode {
  const [isKnown, setKnown] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    for (const name of ["pointerup", "wheel", "keydown"]) canvas.addEventListener(name, () => setTimeout(() => setKnown(true), 4000), { signal: stop.signal, once: true, passive: true });
    return () => stop.abort();
  }, []);
  const hasTool = useChoice((choice) => choice.tool !== null);
  return !isKnown && !hasTool && <p className="first-hint">Drag to look around · <kbd>W</kbd><kbd>A</kbd><kbd>S</kbd><kbd>D</kbd> or the wheel to move</p>;
}

export function Travel(): ReactNode {
  const mode = useWorld(({ frame }) => frame?.mode);
  const hasMap = useLayout((layout) => layout.map !== "off");
  return (
    <div className="travel">
      {(mode === "fly" || mode === "walk") && <><Stick canClimb={mode === "fly"} /><FirstHint /></>}
      {mode === "train" && <Train />}
      <div className="bar">
        <Segments label="Way to travel" value={mode} options={MODES} onChange={travelBy} />
        <button type="button" className="button quiet" aria-pressed={hasMap} title="Map (M)" onClick={toggleMap}><MapIcon size={16} /><span>Map</span></button>
      </div>
    </div>
  );
}
