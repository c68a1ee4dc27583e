// The panel of a world that is made from a heightmap: its scale, and carving.
import { type ReactNode, useRef } from "react";
import { importFiles, useUnshaped } from "../files/index.js";
import { Slider } from "../page/controls.js";
import { report, say } from "../page/messages.js";
import { stage, useWorld } from "../page/world.js";
import { type Change, type Model, ROOT, type RecipeNode, freeName, nameKey } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import type { Raster } from "../stage/api.js";
import { inWords, nice } from "./geometry.js";

function Shape({ files }: { files: readonly File[] }): ReactNode {
  const open = (form: FormData): void => void importFiles(files, { raw_size: [Number(form.get("columns")), Number(form.get("rows"))] });
  return (
    <form className="stack" action={open}>
      <div className="row">
        <label>Columns <input name="columns" type="number" min={2} required autoFocus /></label>
        <label>Rows <input name="rows" type="number" min={2} required /></label>
      </div>
      <button className="button primary">Open it</button>
    </form>
  );
}

function Scale({ model, node, raster }: { model: Model; node: RecipeNode; raster: Raster }): ReactNode {
  const listOf = (name: string): readonly number[] => (typeof node.values[name] === "object" ? node.values[name] : []);
  const [across = raster.spacing[0], down = listOf("pixel_size")[0] ?? raster.spacing[1]] = listOf("pixel_size");
  const [low = raster.low, high = raster.high] = listOf("normalize");
  // Terraces grow with the heights.
  const smoothers = [...model.nodes.values()].filter(({ type, sources, values }) => type.name === "deterrace" && sources.source === node.key && values.step && high !== low);
  const setHeights = (normalize: [number, number], merge: unknown): Promise<boolean> | undefined => {
    const growth = (normalize[1] - normalize[0]) / (high - low);
    if (normalize[1] <= normalize[0]) return void say("The highest ground must be above the lowest.");
    const steps = smoothers.map(({ key, values }): Change => ({ op: "set", node: key, values: { step: nice(Math.abs(Number(values.step) * growth), 6) } }));
    return editRecipe("change the heightmap's heights", [{ op: "set", node: node.key, values: { normalize, range: null } }, ...steps], { merge });
  };
  const setWidth = async (km: number, merge: unknown): Promise<void> => {
    const cell = nice((km * 1000) / raster.width, 4);
    const pixel_size = across === down ? [cell] : [cell, nice((cell * down) / across, 6)];
    await editRecipe("change the heightmap's width", [{ op: "set", node: node.key, values: { pixel_size } }], { merge });
  };
  return (
    <>
      <p className="hint">{String(node.values.file)}: {raster.width} x {raster.height} samples, {inWords(across)} apart</p>
      <Slider isOpen label="Width" unit="km" value={nice((across * raster.width) / 1000, 3)} min={0.1} max={200} onChange={(km, merge) => setWidth(km, merge)} />
      <Slider isOpen label="Highest" unit="m" value={nice(high, 5)} min={0} max={5000} step={10} onChange={(value, merge) => setHeights([low, value], merge)} />
      <Slider isOpen label="Lowest" unit="m" value={nice(low, 5)} min={-500} max={1000} step={5} onChange={(value, merge) => setHeights([value, high], merge)} />
    </>
  );
}

function Carving({ model }: { model: Model }): ReactNode {
  const ground = model.nodes.get(model.nodes.get(ROOT)?.sources.height ?? "");
  if (!ground || ground.type.name === "erode") return null;
  if (ground.type.name === "carve") return <button className="button" onClick={() => void editRecipe("stop carving", [{ op: "remove", node: ground.key }])}>Stop carving</button>;
  const name = freeName("carve", (each) => model.nodes.has(nameKey(each)));
  const carve = (): void =>
    void editRecipe("carve the ground", [
      { op: "add-node", type: "carve", name },
      { op: "connect", node: nameKey(name), input: "source", source: ground.key },
      { op: "connect", node: ROOT, input: "height", source: nameKey(name) },
    ]);
  return (
    <>
      <button className="button primary" onClick={carve}>Carve it</button>
      <p className="hint">Adds gullies, scree and streams, and keeps your shapes.</p>
    </>
  );
}

export function HeightmapPanel(): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  const unshaped = useUnshaped(({ files }) => files);
  const model = useRecipe((recipe) => recipe.model);
  const shown = useWorld((world) => world.shown);
  const maps = [...(shown?.model.nodes.values() ?? [])].filter((each) => each.isUsed && each.type.name === "heightmap");
  const raster = shown?.source.rasters?.find((each) => each.node === maps[0]?.id);
  const node = [...(model?.nodes.values() ?? [])].find((each) => each.type.name === "heightmap" && each.values.file === maps[0]?.values.file);
  if (unshaped) return <Shape files={unshaped} />;
  return (
    <div className="stack">
      {model && node && raster && (
        <>
          <Scale model={model} node={node} raster={raster} />
          <Carving model={model} />
          <button className="button" onClick={() => void stage.goTo("orbit").catch(report)}>Show it all</button>
        </>
      )}
      <button className={raster ? "button" : "button primary"} onClick={() => chooser.current?.click()}>Choose {raster ? "another" : "a"} heightmap…</button>
      {!raster && <p className="hint">A PNG, a raw file or a GeoTIFF. It becomes a new world, and never leaves your computer.</p>}
      <input ref={chooser} type="file" multiple hidden aria-label="Heightmap file" onChange={({ target }) => {
        if (target.files?.length) void importFiles([...target.files]);
        target.value = "";
      }} />
    </div>
  );
}
