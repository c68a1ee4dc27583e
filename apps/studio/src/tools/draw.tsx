// Draws new features: a line for a river or a road, and a circle or an outline for the rest.
import { type ReactNode, useMemo, useRef, useState } from "react";
import { create } from "zustand";
import { Segments } from "../page/controls.js";
import { report } from "../page/messages.js";
import { type Values, freeName } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import { type Place, clamp, closed, distance, inSteps, inWords, lengthOf, middleOf, nice, ring, simplified, snapped } from "./geometry.js";
import { type Gesture, type Touch, useGround, useHand } from "./hand.js";
import { type Mark, Marks, groundAt, useLaid } from "./marks.js";

/** In pixels: the most that a click moves, the radius that it gives, and how far a drawn line may be straightened. */
const CLICK = 6, USUAL_RADIUS = 50, SLACK = 7;
/** A peak's radius over its rise. */
const SPREAD = 2.5;
/** Deep enough that a river drawn by eye gets through a ridge. */
const RIVER_CUT_M = 400;

const useShape = create<{ shape: "circle" | "outline" }>(() => ({ shape: "circle" }));
const isLine = (type: string): boolean => type === "river" || type === "road";

async function add(type: string, values: Values): Promise<void> {
  const name = freeName(type, (each) => useRecipe.getState().model?.features.some((feature) => feature.name === each) ?? false);
  await editRecipe(`add a ${type}`, [{ op: "add-feature", type, values: { name, ...values } }]);
}

async function summitOver(middle: Place, radius: number): Promise<Values> {
  const [[, ground] = [0, 0, 0]] = await groundAt([middle]);
  return { height: Math.ceil(ground + radius / SPREAD) };
}

async function addCircle(type: string, middle: Place, radius: number): Promise<void> {
  const [x, z] = snapped(middle);
  await add(type, { x, z, radius: nice(radius), ...(type === "peak" && (await summitOver(middle, radius))) });
}

async function addPoints(type: string, drawn: readonly Place[]): Promise<void> {
  const points = drawn.map(snapped);
  if (type === "peak") return add(type, { points, ...(await summitOver(middleOf(points), lengthOf(closed(points)) / (2 * Math.PI))) });
  if (type !== "river") return add(type, { points });
  const ground = await groundAt(points);
  if ((ground[0]?.[1] ?? 0) < (ground.at(-1)?.[1] ?? 0)) points.reverse(); // whichever way it was drawn, it runs downhill
  return add(type, { width: nice(clamp(lengthOf(points) / 90, 3, 80)), max_cut: RIVER_CUT_M, points });
}

function Circle({ type }: { type: string }): ReactNode {
  const [drawn, setDrawn] = useState<{ middle: Place; radius: number } | null>(null);
  const touch = useHand((hand) => hand.touch);
  useGround({
    press(start) {
      const radiusAt = ({ place }: Touch): number => (distance(place, start.place) > CLICK * start.scale ? distance(place, start.place) : USUAL_RADIUS * start.scale);
      const move = (now: Touch): void => setDrawn({ middle: start.place, radius: radiusAt(now) });
      move(start);
      return { move, cancel: () => setDrawn(null), end: (last) => void addCircle(type, start.place, radiusAt(last)).catch(report).finally(() => setDrawn(null)) };
    },
  });
  const marks = useMemo((): Mark[] => {
    const { middle, radius } = drawn ?? { middle: touch?.place, radius: USUAL_RADIUS * (touch?.scale ?? 0) };
    if (!middle) return [];
    return [{ look: drawn ? "area" : "faint", places: ring(middle, radius) }, { look: "label", places: [middle], text: `${inWords(2 * nice(radius))} across` }];
  }, [drawn, touch]);
  return <Marks laid={useLaid(marks)} />;
}

/** A drag draws it all by hand. Clicks set its points one by one, until the last is clicked again, or the first of an outline. */
function Points({ type }: { type: string }): ReactNode {
  const [shown, setShown] = useState<{ places: readonly Place[]; isClicked: boolean }>({ places: [], isClicked: false });
  const clicked = useRef<readonly Place[]>([]);
  const touch = useHand((hand) => hand.touch);
  const least = isLine(type) ? 2 : 3;
  const setClicked = (places: readonly Place[]): void => setShown({ places: (clicked.current = places), isClicked: true });
  const finish = (places: readonly Place[]): void => {
    if (places.length < least) return setClicked(clicked.current);
    const made = { places, isClicked: false };
    clicked.current = [];
    setShown(made);
    void addPoints(type, places).catch(report).finally(() => setShown((now) => (now === made ? { places: [], isClicked: false } : now)));
  };
  const press = (start: Touch): Gesture => {
    const stroke = [start.place];
    const isNear = (place: Place | undefined): boolean => place !== undefined && distance(place, start.place) < 2 * CLICK * start.scale;
    const isDragged = (): boolean => !stroke.every(isNear);
    return {
      move({ place }) {
        stroke.push(place);
        if (isDragged()) setShown({ places: [...clicked.current, ...stroke], isClicked: false });
      },
      end() {
        const had = clicked.current;
        if (isDragged() && had.length === 0) finish(simplified(stroke, SLACK * start.scale));
        else if (isNear(had.at(-1)) || (!isLine(type) && isNear(had[0]))) finish(had);
        else setClicked([...had, ...(isDragged() ? simplified(stroke, SLACK * start.scale) : [start.place])]);
      },
      cancel: () => setClicked(clicked.current),
    };
  };
  useGround({
    press,
    key({ key, shiftKey }) {
      if (clicked.current.length === 0) return false;
      if (key === "Enter" && (shiftKey || !useHand.getState().isKeyboard)) finish(clicked.current);
      else if (key === "Backspace" || key === "Escape") setClicked(key === "Escape" ? [] : clicked.current.slice(0, -1));
      else return false;
      return true;
    },
  });
  const marks = useMemo((): Mark[] => {
    const { places, isClicked } = shown;
    const all = isClicked && touch && places.length > 0 ? [...places, touch.place] : places;
    const handles = isClicked ? places.map((place): Mark => ({ look: "handle", places: [place] })) : [];
    const tip: Mark[] = touch ? [{ look: "spare", places: [touch.place] }, { look: "label", places: [touch.place], text: all.length > 1 ? inWords(lengthOf(all)) : "" }] : [];
    return [isLine(type) ? { look: "line", places: inSteps(all) } : { look: "area", places: inSteps(closed(all)) }, ...handles, ...tip];
  }, [shown, touch, type]);
  return <Marks laid={useLaid(marks)} />;
}

export function Draw({ type }: { type: string }): ReactNode {
  const { shape } = useShape();
  return isLine(type) || shape === "outline" ? <Points key={type} type={type} /> : <Circle key={type} type={type} />;
}

export function ShapePanel(): ReactNode {
  const { shape } = useShape();
  return (
    <div className="stack">
      <Segments label="Shape" value={shape} options={[{ value: "circle", label: "Circle" }, { value: "outline", label: "Outline" }]} onChange={(value) => useShape.setState({ shape: value })} />
      {shape === "outline" && <p className="hint">Drag round its edge, or click its corners and then the first again.</p>}
    </div>
  );
}
