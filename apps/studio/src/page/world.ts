// Keeps the picture in step with the document.
import { create } from "zustand";
import { type Doc, currentDoc, retract, undo, useDocument } from "../document/store.js";
import { readHeightmaps } from "../files/heightmaps.js";
import type { Model } from "../recipe/model.js";
import { faultOf, readRecipe, trials, useRecipe } from "../recipe/store.js";
import type { Camera, Frame, Look, Problem, Progress, Source, Viewpoint, WorldInfo } from "../stage/api.js";
import { createStage } from "../stage/index.js";
import { describe, isCancellation, report, say } from "./messages.js";

const TYPING_PAUSE_MS = 500;

/** A document that compiles. */
export interface Made {
  readonly doc: Doc;
  readonly source: Source;
  readonly model: Model;
}

interface WorldState {
  /** The last good world, which is the one in the picture. */
  readonly shown: (Made & { readonly info: WorldInfo }) | null;
  /** The latest that was asked for. */
  readonly wanted: Made | null;
  /** The user has cancelled the making of the document's world. */
  readonly isStopped: boolean;
  readonly frame: Frame | null;
  readonly look: Look;
  readonly progress: Progress | null;
  readonly problem: Problem | null;
}

export const canvas = document.createElement("canvas");
export const stage = createStage(canvas);
export const useWorld = create<WorldState>(() => ({ shown: null, wanted: null, isStopped: false, frame: null, look: stage.look, progress: null, problem: null }));

stage.on("frame", (frame) => useWorld.setState({ frame }));
stage.on("progress", (progress) => useWorld.setState({ progress }));
stage.on("problem", (problem) => {
  const isLasting = !problem || ["no-webgl2", "context-lost", "graphics"].includes(problem.kind);
  if (isLasting) useWorld.setState({ problem });
  else say(describe(problem.message), "error");
});

export function setLook(changes: Partial<Look>): void {
  stage.setLook(changes);
  useWorld.setState({ look: stage.look });
}

/** Where the camera is, or is to start, in each world that this page has opened: by its id, and by its id and a seed. */
export const cameras = new Map<string, Camera>();

stage.on("frame", ({ camera }) => {
  const { shown, wanted } = useWorld.getState();
  if (shown && shown.doc.id === wanted?.doc.id && shown.model.seed === wanted.model.seed) cameras.set(shown.doc.id, camera).set(`${shown.doc.id} ${shown.model.seed}`, camera);
});

export async function sourceOf(doc: Doc): Promise<Source> {
  return { recipe: doc.recipe, rasters: await readHeightmaps(doc.recipe, doc.files), ...(doc.edits && { edits: doc.edits }) };
}

/** Another seed gives endless land somewhere else, so the camera looks for it. Undo brings the camera back too. */
function startOf({ doc, model, source }: Made): Camera | Viewpoint | undefined {
  const { shown } = useWorld.getState();
  if (shown?.doc.id !== doc.id) return cameras.get(doc.id) ?? (!shown ? undefined : source.rasters?.length ? "orbit" : "air");
  return shown.model.seed === model.seed || shown.info.extent ? undefined : (cameras.get(`${doc.id} ${model.seed}`) ?? "air");
}

let turn = 0;
let standIn: Doc | undefined;

/** If the next document of this id is no good recipe, this version of it is shown meanwhile. */
export const showInstead = (doc: Doc): void => void (standIn = doc);

async function show(doc: Doc, model: Model, own: number): Promise<void> {
  const made = { doc, model, source: await sourceOf(doc) };
  if (own !== turn) return;
  useWorld.setState({ wanted: made });
  const info = await stage.show(made.source, startOf(made));
  if (useWorld.getState().wanted === made) useWorld.setState({ shown: { ...made, info } });
}

async function showStandIn(own: number): Promise<void> {
  const doc = standIn;
  if (doc?.id !== currentDoc().id || useWorld.getState().shown?.doc.id === doc.id) return;
  const { model } = await readRecipe(doc.recipe);
  if (!model || own !== turn) return;
  if (useRecipe.getState().isStale) useRecipe.setState({ model });
  await show(doc, model, own);
}

/** Makes the document's world. It happens by itself after every change. */
export async function remake(): Promise<void> {
  const doc = currentDoc();
  const own = ++turn;
  useWorld.setState({ isStopped: false });
  try {
    const { model, fault } = await readRecipe(doc.recipe);
    if (own !== turn) return;
    useRecipe.setState({ ...(model && { model }), isStale: !model, fault: fault ? faultOf(fault) : null });
    if (model && !fault) await show(doc, model, own);
  } catch (error) {
    if (own !== turn) return;
    useWorld.setState(({ shown }) => ({ wanted: shown }));
    const settle = trials.get(doc);
    const isKept = !settle || doc !== currentDoc();
    settle?.(isKept);
    const fault = faultOf(error instanceof Error ? error.message : String(error));
    if (isCancellation(error)) (isKept ? () => useWorld.setState({ isStopped: true }) : undo)();
    else if (isKept) useRecipe.setState({ fault: fault.line ? fault : { line: 0, message: describe(error) } });
    else {
      report(fault.line ? fault.message : error);
      retract();
    }
  } finally {
    trials.get(doc)?.(true);
    trials.delete(doc);
  }
  if (own === turn && useRecipe.getState().fault) await showStandIn(own).catch(() => undefined);
}

let typedAt = -Infinity;
let pause: number | undefined;

/** The next change is a keystroke, so its world can wait for a pause. */
export const expectTyping = (): void => void (typedAt = performance.now());

useDocument.subscribe(({ doc }, { doc: old }) => {
  if (doc.id === old.id && doc.recipe === old.recipe && doc.files === old.files && doc.edits === old.edits) return;
  clearTimeout(pause);
  pause = setTimeout(() => void remake(), performance.now() - typedAt < 50 ? TYPING_PAUSE_MS : 0);
  for (const [each, settle] of trials) {
    settle(true);
    trials.delete(each);
  }
});
