// The ways that a world comes to be in hand: a preset, a link, the browser's storage, or the start of the page.
import { report, say } from "../page/messages.js";
import { chooseNode } from "../page/tool.js";
import { cameras, setLook, showInstead, stage, useWorld } from "../page/world.js";
import type { Preset } from "../recipe/model.js";
import { tablesLoaded } from "../recipe/store.js";
import { LINK_START, unpackLink } from "./link.js";
import { type View, goodRecipes, keepDocuments, keepView, loadWorld, recordOf, untouched } from "./storage.js";
import { type Doc, currentDoc, newId, replaceDoc, useDocument } from "./store.js";

const VIEW_EVERY_MS = 1000;
const PICTURE_WIDTH = 480;

function begin(doc: Doc, { camera, look }: View): void {
  if (camera) cameras.set(doc.id, camera);
  if (look) setLook(look);
  if (currentDoc().id) stage.setMode("fly");
  chooseNode(null);
  replaceDoc(doc);
}

/** The world that was in hand stays in the browser's storage, and Undo brings it back. */
export function openWorld(parts: Omit<Doc, "id">, view: View = {}): void {
  const old = currentDoc();
  begin({ ...parts, id: newId() }, view);
  if (old.id && !untouched.has(old)) say(`Your work on “${old.name}” is kept under Worlds.`);
}

export function openPreset({ name, text }: Preset): void {
  const doc = { id: newId(), name, recipe: text, files: {}, edits: null };
  untouched.add(doc);
  begin(doc, {});
}

export async function openStored(record: string): Promise<boolean> {
  if (record === recordOf(currentDoc().id)) return true;
  const found = await loadWorld(record);
  if (!found) return false;
  const good = goodRecipes.get(found.doc.id);
  if (good) showInstead({ ...found.doc, recipe: good });
  begin(found.doc, found.view);
  return true;
}

async function openLink(): Promise<boolean> {
  const { hash } = location;
  if (!hash.startsWith(LINK_START)) return false;
  try {
    const { doc, ...view } = await unpackLink(hash);
    openWorld(doc, view);
    return true;
  } catch (error) {
    report(error);
    history.replaceState({ world: recordOf(currentDoc().id) }, "", location.pathname + location.search);
    return false;
  }
}

async function smallPicture(): Promise<Blob> {
  const bitmap = await createImageBitmap(await stage.snapshot(), { resizeWidth: PICTURE_WIDTH, resizeQuality: "medium" });
  const small = new OffscreenCanvas(bitmap.width, bitmap.height);
  small.getContext("2d")?.drawImage(bitmap, 0, 0);
  return small.convertToBlob({ type: "image/jpeg", quality: 0.8 });
}

/** Stores the camera and the weather, and a picture of each new version of a world. They are not worth a message if that fails. */
function keepViews(): void {
  let kept = "";
  let pictured: Doc | undefined;
  const keep = async (): Promise<void> => {
    const { shown, frame, look } = useWorld.getState();
    if (!shown) return;
    const view = { camera: cameras.get(shown.doc.id), look };
    const gist = JSON.stringify([recordOf(shown.doc.id), view]);
    if (gist !== kept) await keepView(shown.doc.id, view);
    kept = gist;
    if (!frame?.settled || pictured === shown.doc || untouched.has(shown.doc)) return;
    pictured = shown.doc;
    await keepView(shown.doc.id, { picture: await smallPicture() });
  };
  setInterval(() => void keep().catch(() => undefined), VIEW_EVERY_MS);
  useWorld.subscribe(({ shown }) => shown && goodRecipes.set(shown.doc.id, shown.doc.recipe));
}

/** Opens the address's link, or else what this tab had. Gives false if it had to fall back on the first preset. */
export async function openFirst(): Promise<boolean> {
  const record: unknown = (history.state as { world?: unknown } | null)?.world;
  keepDocuments();
  keepViews();
  addEventListener("hashchange", () => void openLink());
  addEventListener("popstate", ({ state }: PopStateEvent) => {
    const world = (state as { world?: string } | null)?.world;
    if (world) void openStored(world).catch(report);
  });
  useDocument.subscribe(({ doc }) => (document.title = `${doc.name} · Farfell Studio`));
  if ((await openLink()) || (typeof record === "string" && (await openStored(record).catch(() => false)))) return true;
  openPreset((await tablesLoaded).presets[0] as Preset);
  return false;
}
