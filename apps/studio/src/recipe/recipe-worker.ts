import { expose } from "comlink";
import { Engine } from "../../../../bindings/js/src/engine.js";
import { Editor } from "./editor.js";
import type { Change } from "./model.js";

let editor: Promise<Editor>;

const service = {
  start: async (module: WebAssembly.Module) => (await (editor = Engine.start(module).then((engine) => new Editor(engine)))).tables,
  read: async (text: string) => (await editor).read(text),
  edit: async (text: string, changes: readonly Change[]) => (await editor).edit(text, changes),
};

export type RecipeService = typeof service;
expose(service);
