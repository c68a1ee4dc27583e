// What both a button and a key can do.
import { editRecipe } from "../recipe/store.js";
import type { Mode } from "../stage/api.js";
import { isNarrow, sizeMap, useLayout } from "./layout.js";
import { report } from "./messages.js";
import { chooseTool, useChoice } from "./tool.js";
import { canvas, stage } from "./world.js";

export function save(): void {
  // A field that is being typed in counts once it is left.
  const field = document.activeElement;
  if (field instanceof HTMLInputElement) [field.blur, field.focus].forEach((step) => step.call(field));
  import("../document/files.js").then((files) => files.save()).catch(report);
}

export function openFiles(picked: readonly File[]): void {
  if (picked.length) import("../document/files.js").then((files) => files.openFiles(picked)).catch(report);
}

export function pickFiles(use: (picked: File[]) => void = openFiles): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => use([...(input.files ?? [])]);
  input.click();
}

export function newSeed(): void {
  void editRecipe("change the seed", [{ op: "seed", seed: String(1 + Math.floor(Math.random() * 99_999)) }]);
}

export function travelBy(mode: Mode): void {
  if (mode === "train") chooseTool(null);
  stage.setMode(mode);
  canvas.focus();
}

export function toggleMap(): void {
  sizeMap(useLayout.getState().map !== "off" ? "off" : isNarrow() ? "large" : "small");
}

/** Takes a tool up, or puts it down if it is in hand. */
export function toggleTool(id: string): void {
  chooseTool(useChoice.getState().tool === id ? null : id);
  canvas.focus();
}
