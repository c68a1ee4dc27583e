// Sculpting and painting.
import { type ReactNode, useEffect, useMemo } from "react";
import { create } from "zustand";
import { commit, useDocument } from "../document/store.js";
import { Slider, titled } from "../page/controls.js";
import { useRecipe } from "../recipe/store.js";
import { clamp, nice, ring } from "./geometry.js";
import { middlePixel, touchAt, useGround, useHand } from "./hand.js";
import { type Mark, Marks, useLaid } from "./marks.js";
import { beginStroke } from "./stroke.js";

const KINDS = ["raise", "lower", "flatten", "smooth", "restore"];
const LEAST_RADIUS = 0.5, MOST_RADIUS = 5000, GROWTH = 1.25;
/** In pixels: a brush outside the first two, as it is picked up, is given the third. */
const TOO_SMALL = 12, TOO_LARGE = 250, USUAL = 50;

const useBrush = create(() => ({ kind: "raise", material: "sand", radius: 20, strength: 0.5, core: 0.25 }));
const setRadius = (radius: number): void => useBrush.setState({ radius: clamp(nice(radius, 3), LEAST_RADIUS, MOST_RADIUS) });

export function BrushMarks({ paints }: { paints: boolean }): ReactNode {
  const { radius, core } = useBrush();
  const touch = useHand((hand) => hand.touch);
  useEffect(() => {
    void touchAt(middlePixel()).then((middle) => {
      const pixels = useBrush.getState().radius / (middle?.scale ?? NaN);
      if (middle && (pixels < TOO_SMALL || pixels > TOO_LARGE)) setRadius(nice(USUAL * middle.scale));
    });
  }, []);
  useGround({
    press(start) {
      const brush = useBrush.getState();
      const turned = brush.kind === "raise" ? "lower" : brush.kind === "lower" ? "raise" : brush.kind;
      return beginStroke({ ...brush, kind: paints ? "paint" : start.shift ? turned : brush.kind, material: paints ? brush.material : "" }, start);
    },
    key({ key }) {
      if (key === "[" || key === "]") setRadius(radius * GROWTH ** (key === "]" ? 1 : -1));
      return key === "[" || key === "]";
    },
  });
  const marks = useMemo((): Mark[] => (touch ? [{ look: "line", places: ring(touch.place, radius) }, { look: "faint", places: ring(touch.place, radius * core) }] : []), [touch, radius, core]);
  return <Marks laid={useLaid(marks)} />;
}

export function BrushPanel({ paints }: { paints: boolean }): ReactNode {
  const { kind, material, radius, strength, core } = useBrush();
  const hasEdits = useDocument(({ doc }) => doc.edits !== null);
  const materials = useRecipe(({ tables }) => tables?.types.find(({ name }) => name === "paint")?.params.find(({ name }) => name === "material")?.choices);
  return (
    <div className="stack">
      {paints ? (
        <div className="swatches" role="group" aria-label="Material">
          {materials?.slice(1).map((name) => (
            <button key={name} className="button" data-material={name} aria-pressed={name === material} onClick={() => useBrush.setState({ material: name })}>{titled(name)}</button>
          ))}
        </div>
      ) : (
        <div className="choices" role="group" aria-label="Brush">
          {KINDS.map((name) => <button key={name} className="button" aria-pressed={name === kind} onClick={() => useBrush.setState({ kind: name })}>{titled(name)}</button>)}
        </div>
      )}
      <Slider label="Radius" unit="m" value={radius} min={LEAST_RADIUS} max={MOST_RADIUS} onChange={setRadius} />
      <Slider label="Strength" value={strength} min={0.05} max={1} step={0.05} onChange={(value) => useBrush.setState({ strength: value })} />
      <Slider label="Hardness" value={core} min={0} max={1} step={0.05} onChange={(value) => useBrush.setState({ core: value })} />
      <button className="button" disabled={!hasEdits} onClick={() => commit("clear all brushwork", { edits: null })}>Clear all brushwork</button>
    </div>
  );
}
