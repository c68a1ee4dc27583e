// Chooses a feature, and moves, reshapes or deletes it.
import { type ReactNode, useMemo, useState } from "react";
import { report } from "../page/messages.js";
import { chooseNode, useChoice } from "../page/tool.js";
import { stage, useWorld } from "../page/world.js";
import type { RecipeNode, Values } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import type { Pixel } from "../stage/api.js";
import { type Place, closed, distance, distanceToSegment, inSteps, isInside, lengthOf, middleOf, mix, nice, ring, shifted, snapped } from "./geometry.js";
import { type Gesture, type Touch, scaleAt, useGround, useHand } from "./hand.js";
import { type Laid, type Mark, Marks, groundAt, pixelsOf, useLaid } from "./marks.js";

/** Where a feature is. A peak may have both a middle and points. */
interface Outline {
  readonly middle: Place | null;
  readonly radius: number | null;
  readonly points: readonly Place[];
  readonly isLine: boolean;
}

/** What a press on a mark takes hold of: the whole, the rim, a point, or a new point before that one. */
type Grip = { readonly part: "whole" | "rim" } | { readonly part: "point" | "gap"; readonly index: number };
type Held = Mark & { readonly feature: RecipeNode; readonly grip: Grip };

const REACH_PIXELS = 12, NUDGE_PIXELS = 12, GROWTH = 1.15;
const MOST_SHOWN = 100, MOST_HANDLES = 200, NEIGHBOURHOOD_M = 2000;
const NUDGES: Record<string, number | undefined> = { i: 0, l: 90, k: 180, j: 270 };

/** Null for one that is placed by degrees, a file or a mask. */
function outlineOf({ values, type }: RecipeNode): Outline | null {
  const flat = typeof values.points === "object" ? values.points : [];
  const points = Array.from({ length: flat.length / 2 }, (_, i): Place => [flat[2 * i] ?? 0, flat[2 * i + 1] ?? 0]);
  const middle: Place | null = typeof values.x === "number" && typeof values.z === "number" ? [values.x, values.z] : null;
  const radius = points.length === 0 && typeof values.radius === "number" ? values.radius : null;
  const isLine = "width" in values || !type.params.some(({ name }) => name === "radius");
  return points.length > 0 || (middle && radius) ? { middle, radius, points, isLine } : null;
}

const anchorOf = ({ middle, points, isLine }: Outline): Place => middle ?? (isLine ? points[points.length >> 1] : undefined) ?? middleOf(points);
const spanOf = ({ radius, points, isLine }: Outline): number => (radius ? 2 * radius : lengthOf(points) / (isLine ? 1 : 3));
const moved = (outline: Outline, by: Place): Outline => ({ ...outline, middle: outline.middle && shifted(outline.middle, by), points: outline.points.map((point) => shifted(point, by)) });
const titleOf = ({ name, type }: RecipeNode): string => name || type.name;

function marksOf(feature: RecipeNode, outline: Outline, isChosen: boolean): Held[] {
  const { middle, radius, points, isLine } = outline;
  const mark = (look: Mark["look"], places: readonly Place[], grip: Grip = { part: "whole" }): Held => ({ look, places, grip, feature, text: titleOf(feature) });
  const edge = middle && radius ? ring(middle, radius) : inSteps(isLine ? points : closed(points));
  const marks = [mark(!isChosen ? "faint" : isLine ? "line" : "area", edge), mark("label", [anchorOf(outline)])];
  if (!isChosen || points.length > MOST_HANDLES) return marks;
  if (middle) marks.push(mark("handle", [middle]));
  if (middle && radius) marks.push(...([[radius, 0], [0, radius], [-radius, 0], [0, -radius]] as const).map((by) => mark("spare", [shifted(middle, by)], { part: "rim" })));
  points.forEach((point, index) => {
    if (index > 0 || !isLine) marks.push(mark("spare", [mix(points.at(index - 1) ?? point, point, 0.5)], { part: "gap", index }));
    marks.push(mark("handle", [point], { part: "point", index }));
  });
  return marks;
}

/** Handles come first, then lines, then the smallest area that holds the pixel. */
function markAt(laid: readonly Laid<Held>[], pixel: Pixel): Held | undefined {
  const ranked = laid.flatMap((mark) => {
    const pixels = pixelsOf(mark.points).filter((each) => each !== null);
    const away = Math.min(...pixels.map((each, i) => distanceToSegment(pixel, pixels[i - 1] ?? each, each)));
    const isHandle = mark.look === "handle" || mark.look === "spare";
    if (away < REACH_PIXELS) return [{ mark, rank: away + (isHandle ? 0 : REACH_PIXELS) }];
    return !outlineOf(mark.feature)?.isLine && isInside(pixel, pixels) ? [{ mark, rank: 2 * REACH_PIXELS + lengthOf(pixels) }] : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.mark;
}

function dragged(outline: Outline, grip: Grip, from: Place, to: Place): Outline {
  if (grip.part === "rim") return { ...outline, radius: nice(Math.max(1, distance(outline.middle ?? from, to)), 3) };
  if (!("index" in grip)) return moved(outline, snapped([to[0] - from[0], to[1] - from[1]]));
  return { ...outline, points: outline.points.toSpliced(grip.index, grip.part === "point" ? 1 : 0, snapped(to)) };
}

/** A peak keeps its rise over the foot of its slopes, so that it is not refused on higher ground. Near its old place, the picture has no bare ground to tell by. */
async function reshape(label: string, feature: RecipeNode, from: Outline, to: Outline): Promise<void> {
  const tidy = (value: number): number => Number(value.toFixed(6));
  const values: Record<string, Values[string]> = {
    ...(to.middle && { x: tidy(to.middle[0]), z: tidy(to.middle[1]) }),
    ...(to.radius ? { radius: to.radius } : { points: to.points.map((point) => point.map(tidy)) }),
  };
  if (feature.type.name === "peak" && distance(anchorOf(from), anchorOf(to)) > 0) {
    const foot = await groundAt(ring(anchorOf(from), spanOf(from) / 2));
    const rise = Number(feature.values.height) - foot.reduce((sum, [, y]) => sum + y, 0) / foot.length;
    const isOnItself = distance(anchorOf(from), anchorOf(to)) < spanOf(from) / 2;
    const [[, ground] = [0, 0, 0]] = await groundAt([anchorOf(to)]);
    if (!isOnItself) values.height = Math.ceil(ground + Math.max(1, rise));
  }
  await editRecipe(`${label} ${titleOf(feature)}`, [{ op: "set", node: feature.key, values }]);
}

function useFeatures(): { features: readonly RecipeNode[]; chosen: RecipeNode | undefined } {
  const features = useRecipe((recipe) => recipe.model?.features);
  const key = useChoice((choice) => choice.node);
  // Of very many, those near the camera are shown.
  const cell = useWorld(({ frame }) => ((features?.length ?? 0) > MOST_SHOWN ? frame?.camera.position.map((each) => Math.round(each / NEIGHBOURHOOD_M)).join() : ""));
  return useMemo(() => {
    const [x = 0, , z = 0] = (cell ?? "").split(",").map((each) => Number(each) * NEIGHBOURHOOD_M);
    const chosen = features?.find((feature) => feature.key === key);
    const away = (feature: RecipeNode): number => (feature === chosen ? -1 : distance(anchorOf(outlineOf(feature) ?? { middle: [x, z], radius: 1, points: [], isLine: false }), [x, z]));
    const nearest = cell ? features?.map((feature) => ({ feature, away: away(feature) })).sort((a, b) => a.away - b.away).slice(0, MOST_SHOWN).map(({ feature }) => feature) : features;
    return { features: nearest ?? [], chosen };
  }, [features, key, cell]);
}

async function nudge(key: string, feature: RecipeNode, outline: Outline): Promise<void> {
  const anchor = anchorOf(outline);
  const turn = NUDGES[key];
  if (turn === undefined) {
    const factor = key === "]" ? GROWTH : 1 / GROWTH;
    return reshape("resize", feature, outline, { ...outline, radius: outline.radius && nice(outline.radius * factor, 3), points: outline.points.map((point) => snapped(mix(anchor, point, factor))) });
  }
  const step = Math.max(1, NUDGE_PIXELS * scaleAt((await groundAt([anchor]))[0] ?? [0, 0, 0]));
  const angle = (((stage.frame?.camera.heading ?? 0) + turn) * Math.PI) / 180;
  return reshape("move", feature, outline, moved(outline, snapped([step * Math.sin(angle), -step * Math.cos(angle)])));
}

export function Select(): ReactNode {
  const { features, chosen } = useFeatures();
  const [trial, setTrial] = useState<{ feature: RecipeNode; outline: Outline } | null>(null);
  const laid = useLaid(useMemo(() => features.flatMap((feature) => {
    const outline = trial?.feature === feature ? trial.outline : outlineOf(feature);
    return outline ? marksOf(feature, outline, feature === chosen) : [];
  }), [features, chosen, trial]));

  const press = (start: Touch): Gesture | undefined => {
    const { feature, grip } = markAt(laid, start.pixel) ?? {};
    const outline = feature && outlineOf(feature);
    chooseNode(feature?.key ?? null);
    if (!feature || !grip || !outline) return undefined;
    if (start.alt && grip.part === "point") return void reshape("take a point from", feature, outline, { ...outline, points: outline.points.toSpliced(grip.index, 1) }).catch(report);
    const isStill = ({ place }: Touch): boolean => distance(place, start.place) < 3 * start.scale;
    return {
      move: (now) => setTrial(isStill(now) ? null : { feature, outline: dragged(outline, grip, start.place, now.place) }),
      cancel: () => setTrial(null),
      end(last) {
        if (!isStill(last)) void reshape(grip.part === "whole" ? "move" : "reshape", feature, outline, dragged(outline, grip, start.place, last.place)).catch(report).finally(() => setTrial(null));
      },
    };
  };
  useGround({
    takes: (pixel) => markAt(laid, pixel) !== undefined,
    press,
    key({ key }) {
      const outline = chosen && outlineOf(chosen);
      if (chosen && (key === "Delete" || key === "Backspace")) void editRecipe(`delete ${titleOf(chosen)}`, [{ op: "remove", node: chosen.key }]);
      else if (chosen && outline && (key in NUDGES || key === "[" || key === "]")) nudge(key, chosen, outline).catch(report);
      else return false;
      return true;
    },
  });
  const touch = useHand((hand) => hand.touch);
  return <Marks laid={laid} cursor={trial || (touch && markAt(laid, touch.pixel)) ? "move" : ""} />;
}

export function SelectPanel(): ReactNode {
  const { features, chosen } = useFeatures();
  if (features.length === 0) return <p>There is nothing to move yet. Draw a river, a road, a lake, a pad or a peak.</p>;
  if (!chosen) return <p className="hint">By keyboard, open one under Features, or aim at it and press Enter.</p>;
  return <p className="hint">{outlineOf(chosen) ? "I J K L move it, and [ ] resize it. Alt-click takes a point out." : "It is not placed in metres, so move it in the recipe."}</p>;
}
