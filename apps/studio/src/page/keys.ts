// The page's own keys. The stage takes those that move the camera.
import { redo, undo } from "../document/store.js";
import { tools } from "../tools/index.js";
import { newSeed, pickFiles, save, toggleMap, toggleTool, travelBy } from "./actions.js";
import { openSheet, sizeMap, useLayout } from "./layout.js";
import { chooseTool } from "./tool.js";
import { canvas } from "./world.js";

export const PAGE_KEYS: readonly (readonly [keys: string, effect: string])[] = [
  ["F, G, O, T", "Fly, walk, orbit, ride the train"],
  ["N", "New land"],
  ["M", "Map"],
  ["Esc", "Put the tool down"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+O, Ctrl+S", "Open, save"],
  ["H", "This help"],
];

const WITH_CONTROL: Record<string, () => void> = { z: undo, y: redo, s: save, o: () => pickFiles() };
const ALONE: Record<string, () => void> = {
  f: () => travelBy("fly"),
  g: () => travelBy("walk"),
  o: () => travelBy("orbit"),
  t: () => travelBy("train"),
  n: newSeed,
  m: toggleMap,
  h: () => openSheet("help"),
  "?": () => openSheet("help"),
  escape: () => (useLayout.getState().map === "large" ? sizeMap("small") : chooseTool(null)),
};
const MOVING = ["KeyW", "KeyA", "KeyS", "KeyD", "KeyQ", "KeyE"];

function actionOf(event: KeyboardEvent): (() => void) | undefined {
  const target = event.target instanceof Element ? event.target : document.body;
  // On a keyboard with no Latin letters, a key counts as the letter in its place.
  const key = (/^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "") : event.key).toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    const isOwnUndo = "zy".includes(key) && target.matches("input[data-drafting], input[type=search], .cm-textfield, dialog *");
    return isOwnUndo ? undefined : key === "z" && event.shiftKey ? redo : WITH_CONTROL[key];
  }
  if (target.matches("input:not([type=range], [type=checkbox], [type=radio]), textarea, select, [contenteditable], dialog, dialog *")) return undefined;
  // After a click on a panel, the camera's keys still move the camera.
  if (MOVING.includes(event.code) && target !== canvas) return () => (canvas.focus(), canvas.dispatchEvent(new KeyboardEvent("keydown", event)));
  const tool = tools.find((each) => each.key?.toLowerCase() === key);
  if (event.repeat) return undefined;
  return tool ? () => toggleTool(tool.id) : ALONE[key];
}

export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    const action = event.defaultPrevented || event.altKey || !event.key ? undefined : actionOf(event);
    if (!action) return;
    if (event.key !== "Escape") event.preventDefault();
    action();
  });
}
