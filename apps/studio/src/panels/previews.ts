// A picture for each node of the graph. Only those whose node, or anything that feeds it, has changed are made again.
import { useEffect, useRef, useState } from "react";
import { describe } from "../page/messages.js";
import { type Made, useWorld } from "../page/world.js";
import { type NodeKey, ROOT, nodeAt } from "../recipe/model.js";
import { type Area, type Picture, picture, useArea } from "./pictures.js";

export type Preview = Picture | { readonly fault: string };

const SIDE = 96;
const PAUSE_MS = 200;
const MOST_NODES = 200;
const MOST_GISTS = 20_000;

const gists = new Map<unknown, number>();
let lastNumber = 0;
const numberOf = (gist: unknown): number => gists.get(gist) ?? (gists.set(gist, ++lastNumber), lastNumber);

/** For each node, a number that stands for all that its picture depends on. */
function numbersOf({ model, doc }: Made, area: Area): Map<NodeKey, number> {
  if (gists.size > MOST_GISTS) gists.clear();
  const root = nodeAt(model, ROOT);
  const settings = [...model.nodes.values()].filter(({ type }) => type.role === "section").map(({ values }) => values);
  const common = numberOf(JSON.stringify([model.seed, area, settings, fileNumber(doc.files)]));
  const numbers = new Map<NodeKey, number>();
  const visit = (key: NodeKey): number => {
    const { type, values, sources, isUsed } = nodeAt(model, key);
    if (!numbers.has(key)) numbers.set(key, 0).set(key, numberOf(JSON.stringify([common, type.name, values, "file" in values && isUsed, Object.entries(sources).map(([input, source]) => [input, visit(source)])])));
    return numbers.get(key) ?? 0;
  };
  for (const node of [...model.nodes.values()].filter(({ type }) => type.role === "node").slice(0, MOST_NODES)) visit(node.key);
  return numbers.set(root.key, numberOf(JSON.stringify([common, model.text, doc.edits && fileNumber(doc.edits)])));
}

const identities = new WeakMap<object, number>();
const fileNumber = (part: object): number => identities.get(part) ?? (identities.set(part, ++lastNumber), lastNumber);

/** Files are read only for the nodes that the world uses. */
const faultOf = (error: unknown): string => (String(error).includes("ffl_recipe_set_raster") ? "Choose the heightmap’s file and connect it to the world, to see this." : describe(error));

export function usePreviews(): ReadonlyMap<NodeKey, Preview> {
  const made = useWorld((world) => world.wanted);
  const area = useArea((state) => state.area);
  const [previews, setPreviews] = useState(new Map<NodeKey, Preview>());
  const kept = useRef(new Map<number, Preview>());

  useEffect(() => {
    if (!made || !area) return;
    const stop = new AbortController();
    const numbers = numbersOf(made, area);
    const wanted = new Set(numbers.values());
    kept.current = new Map([...kept.current].filter(([number]) => wanted.has(number)));
    const show = (): void => setPreviews((old) => new Map([...numbers].flatMap(([key, number]) => {
      const preview = kept.current.get(number) ?? old.get(key);
      return preview ? [[key, preview] as const] : [];
    })));
    show();
    const timer = setTimeout(async () => {
      for (const [key, number] of numbers) {
        if (kept.current.has(number)) continue;
        const preview = await picture(made.source, nodeAt(made.model, key).id, area, SIDE, stop.signal).catch((error: unknown) => ({ fault: faultOf(error) }));
        if (stop.signal.aborted) return;
        kept.current.set(number, preview);
        show();
      }
    }, PAUSE_MS);
    return () => (clearTimeout(timer), stop.abort());
  }, [made, area]);
  return previews;
}
