// Marks a square of the ground, and downloads it.
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import { create } from "zustand";
import { download } from "../document/download.js";
import { type Doc, currentDoc } from "../document/store.js";
import { FORMATS, type Format, type Grid, gridOver, makeFiles } from "../files/downloads.js";
import { Slider, TextField, parseNumber } from "../page/controls.js";
import { say, task } from "../page/messages.js";
import { canvas, stage, useWorld } from "../page/world.js";
import { editsDone, useRecipe } from "../recipe/store.js";
import { type Place, clamp, closed, distance, inSteps, inWords, isInside, mix, nice, shifted } from "./geometry.js";
import { type Gesture, type Touch, middlePixel, touchAt, useGround } from "./hand.js";
import { type Mark, Marks, useLaid } from "./marks.js";

const LEAST_WIDTH = 32, MOST_WIDTH = 200_000;
/** The share of the picture's height that a new square covers. */
const USUAL_SHARE = 0.5;
const CLICK_PIXELS = 6, REACH_PIXELS = 16, GROWTH = 1.25;

interface Order {
  readonly area: { readonly world: unknown; readonly middle: Place; readonly width: number } | null;
  readonly format: Format;
  readonly size: number;
  readonly isBusy: boolean;
}

const useOrder = create<Order>(() => ({ area: null, format: FORMATS[0], size: FORMATS[0].size, isBusy: false }));
const mark = (middle: Place, width: number): void => useOrder.setState({ area: { world: currentDoc().id, middle, width: clamp(width, LEAST_WIDTH, MOST_WIDTH) } });
const gridOf = ({ area, size }: Order): Grid | null => area && gridOver(area.middle, area.width, size);
const widthOf = ({ size, spacing }: Grid): number => (size - 1) * spacing;
const cornersOf = (grid: Grid): Place[] => ([[0, 0], [1, 0], [1, 1], [0, 1]] as const).map(([i, j]) => shifted(grid.origin, [i * widthOf(grid), j * widthOf(grid)]));

/** A whole heightmap, or else the ground in view. An area that was marked stays while it can be seen. */
async function markUsual(): Promise<void> {
  const { area } = useOrder.getState();
  const { shown } = useWorld.getState();
  const [x = -1, y = -1] = (area && stage.project([area.middle[0], shown?.info.seaLevel ?? 0, area.middle[1]])) ?? [];
  if (area?.world === shown?.doc.id && x >= 0 && y >= 0 && x <= canvas.clientWidth && y <= canvas.clientHeight) return;
  const extent = shown?.info.extent;
  if (extent) return mark([(extent.west + extent.east) / 2, (extent.north + extent.south) / 2], Math.max(extent.east - extent.west, extent.south - extent.north));
  const [across, down] = middlePixel();
  const touch = (await touchAt([1.25 * across, down])) ?? (await touchAt([1.25 * across, 1.6 * down])); // clear of the panel
  const [east = 0, , south = 0] = stage.frame?.camera.position ?? [];
  mark(touch?.place ?? [east, south], touch ? 2 ** Math.round(Math.log2(USUAL_SHARE * canvas.clientHeight * touch.scale)) : 2048);
}

function press(start: Touch): Gesture {
  const { area } = useOrder.getState();
  const grid = gridOf(useOrder.getState());
  const corners = grid ? cornersOf(grid) : [];
  const held = corners.findIndex((corner) => distance(corner, start.place) < 2 * REACH_PIXELS * start.scale);
  const anchor = held < 0 ? start.place : (corners[(held + 2) % 4] ?? start.place);
  const slides = held < 0 && isInside(start.place, corners);
  let isDragged = false;
  return {
    move({ place }) {
      if (!(isDragged ||= distance(place, start.place) > CLICK_PIXELS * start.scale)) return;
      if (area && slides) return mark(shifted(area.middle, [place[0] - start.place[0], place[1] - start.place[1]]), area.width);
      const width = nice(Math.max(Math.abs(place[0] - anchor[0]), Math.abs(place[1] - anchor[1])));
      mark(shifted(anchor, [(place[0] < anchor[0] ? -width : width) / 2, (place[1] < anchor[1] ? -width : width) / 2]), width);
    },
    end: () => void (!isDragged && area && mark(start.place, area.width)),
    cancel: () => useOrder.setState({ area }),
  };
}

export function ExportMarks(): ReactNode {
  const order = useOrder();
  const world = useWorld(({ shown }) => shown?.doc.id);
  useEffect(() => void markUsual(), [world]);
  useGround({
    press,
    key({ key }) {
      if (order.area && (key === "[" || key === "]")) mark(order.area.middle, nice(order.area.width * GROWTH ** (key === "]" ? 1 : -1)));
      return key === "[" || key === "]";
    },
  });
  const marks = useMemo((): Mark[] => {
    const grid = gridOf(order);
    if (!grid) return [];
    const corners = cornersOf(grid);
    const north: Mark = { look: "label", places: [mix(grid.origin, corners[1] ?? grid.origin, 0.5)], text: `North · ${inWords(widthOf(grid))}` };
    return [{ look: "area", places: inSteps(closed(corners)) }, north, ...corners.map((corner): Mark => ({ look: "handle", places: [corner] }))];
  }, [order]);
  return <Marks laid={useLaid(marks)} />;
}

/** The picture may be seconds behind the document. It stands in only for a document that gives no world. */
function docToExport(shown: Doc): Doc {
  const doc = currentDoc();
  if (doc.id !== shown.id) return shown;
  return useRecipe.getState().fault || useWorld.getState().isStopped ? { ...shown, name: doc.name } : doc;
}

async function save(format: Format, grid: Grid): Promise<void> {
  const shown = useWorld.getState().shown?.doc;
  if (!shown) return;
  useOrder.setState({ isBusy: true });
  await editsDone();
  const doc = docToExport(shown);
  const made = await task(`Making the ${format.extension ? format.extension.toUpperCase() : `${format.label} export`}`, (signal, progress) => makeFiles(doc, format, grid, signal, progress));
  useOrder.setState({ isBusy: false });
  const [file, sidecar] = Object.entries(made?.files ?? {});
  if (!file) return;
  download(...file);
  if (!sidecar) return void say(`Saved ${file[0]}.`);
  const { range } = JSON.parse(await sidecar[1].text()) as { range: [number, number] };
  const scale = format.extension === "png" ? `Black is ${nice(range[0], 6)} m and white is ${nice(range[1], 6)} m. ` : "";
  say(`Saved ${file[0]}. ${scale}Its samples are ${grid.spacing} m apart.`, "note", { label: "Save its scale too", run: () => download(...sidecar) });
}

export function ExportPanel(): ReactNode {
  const order = useOrder();
  const { area, format, size, isBusy } = order;
  const grid = gridOf(order);
  const moveTo = (axis: number, metres: number): void => {
    if (area && !Number.isNaN(metres)) mark(axis ? [area.middle[0], metres] : [metres, area.middle[1]], area.width);
  };
  return (
    <div className="stack">
      <div className="choices" role="group" aria-label="Format">
        {FORMATS.map((each) => <button key={each.id} className="button" aria-pressed={each === format} onClick={() => useOrder.setState({ format: each, size: each.size })}>{each.label}</button>)}
      </div>
      <p className="hint">{format.help}</p>
      {area && <Slider label="Width" unit="m" value={Math.round(area.width)} min={LEAST_WIDTH} max={MOST_WIDTH} onChange={(width) => mark(area.middle, width)} />}
      {area && (
        <div className="field wide">
          <label htmlFor="middle">Middle, m</label>
          <span className="pair">
            {(["east", "south"] as const).map((way, axis) => (
              <TextField key={way} id={axis ? undefined : "middle"} aria-label={`Middle, metres ${way}`} value={String(Math.round(area.middle[axis] ?? 0))} onChange={(text) => moveTo(axis, parseNumber(text))} />
            ))}
          </span>
        </div>
      )}
      <div className="field wide">
        <label htmlFor="samples">Samples</label>
        <select id="samples" value={size} onChange={({ target }) => useOrder.setState({ size: Number(target.value) })}>
          {format.sizes.map((each) => <option key={each} value={each}>{each} x {each}</option>)}
        </select>
      </div>
      {grid && <p className="hint">{grid.spacing} m apart, from {grid.origin.join(", ")}</p>}
      <button className="button primary" disabled={!grid || isBusy} onClick={() => grid && void save(format, grid)}><Download size={15} /> Download</button>
    </div>
  );
}
