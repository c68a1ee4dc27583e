// Reads and changes a recipe's text. It runs in recipe-worker.ts.
import type { Engine } from "../../../../bindings/js/src/engine.js";
import { type Change, type Model, type NodeKey, type Tables, type Values, featureKey, nameKey, nodeAt, pathsIn } from "./model.js";
import { openText, readModel, readTables } from "./reader.js";
import { rewire } from "./wiring.js";

export interface Reading {
  /** Null if the text is no recipe. */
  readonly model: Model | null;
  /** Why it is none, or does not compile. A recipe with files is compiled only when its world is made. */
  readonly fault: string | null;
}

export interface Edited extends Reading {
  readonly model: Model;
  /** The new keys of nodes whose keys have changed. */
  readonly renamed: Readonly<Record<NodeKey, NodeKey>>;
  /** The last node or feature that was added. */
  readonly added: NodeKey | null;
}

export class Editor {
  readonly tables: Tables;

  constructor(readonly engine: Engine) {
    this.tables = readTables(engine);
  }

  read(text: string): Reading {
    let model: Model | null = null;
    try {
      model = readModel(this.engine, this.tables, text);
      if (pathsIn(model).length === 0) openText(this.engine, text, true);
      return { model, fault: null };
    } catch (error) {
      return { model, fault: error instanceof Error ? error.message : String(error) };
    }
  }

  /** Keys are those of `text`, or of nodes that earlier changes add. Throws if a sound recipe would no longer compile. */
  edit(original: string, changes: readonly Change[]): Edited {
    const renamed: Record<NodeKey, NodeKey> = {};
    const latest = (key: NodeKey): NodeKey => renamed[key] ?? key;
    let text = original;
    let added: NodeKey | null = null;
    for (const given of changes) {
      const change = { ...given, ...("node" in given && { node: latest(given.node) }), ...("source" in given && given.source && { source: latest(given.source) }) } as Change;
      const model = readModel(this.engine, this.tables, text);
      const node = "node" in change ? nodeAt(model, change.node) : undefined;
      if (change.op === "add-node") added = nameKey(change.name);
      if (change.op === "add-feature") added = featureKey(model.features.length);
      if (change.op === "add-node" || change.op === "connect" || (node?.type.role === "node" && (change.op === "remove" || !node.isUsed))) {
        const result = rewire(model, change);
        Object.assign(renamed, result.renamed);
        text = result.text;
        continue;
      }
      this.#change(model, change);
      if (change.op === "set" && change.values.name && node?.type.role === "node") renamed[node.key] = nameKey(String(change.values.name));
      const bytes = new TextEncoder().encode(text);
      text = this.engine.call("recipe_rewrite", [bytes, bytes.length]).one<{ text: string }>("texts").text;
    }
    const { model, fault } = this.read(text);
    if (!model || (fault && !this.read(original).fault)) throw new Error(fault?.replace(/^recipe(:\d+)?: /, ""));
    return { model, fault, renamed, added };
  }

  #add(type: string): number {
    return this.engine.call("recipe_add", [type]).one<{ node: number }>("added").node;
  }

  #addSection(owner: number, name: string): number {
    const id = this.#add(name);
    this.engine.call("recipe_connect", [owner, name, id]);
    return id;
  }

  #idOf(model: Model, key: NodeKey): number {
    const { id, type } = nodeAt(model, key);
    return id >= 0 ? id : this.#addSection(this.#idOf(model, key.slice(0, key.lastIndexOf("/"))), type.name);
  }

  #set(id: number, values: Values): void {
    for (const [name, value] of Object.entries(values)) {
      if (value === null) this.engine.call("recipe_unset", [id, name]);
      else if (typeof value !== "object") this.engine.call(typeof value === "number" ? "recipe_number" : "recipe_text", [id, name, value]);
      else this.engine.call("recipe_list", [id, name, Float64Array.from(value.flat()), value.flat().length]);
    }
  }

  #change(model: Model, change: Change): void {
    switch (change.op) {
      case "seed":
        if (!/^\d{1,20}$/.test(change.seed) || BigInt(change.seed) >> 64n) throw new Error("a seed is a whole number from 0 to 18446744073709551615");
        return void this.engine.call("recipe_seed", [change.seed]);
      case "set": {
        const { name } = change.values;
        const isNode = nodeAt(model, change.node).type.role === "node";
        if (isNode && name && nameKey(String(name)) !== change.node && model.nodes.has(nameKey(String(name)))) throw new Error(`two nodes are named "${String(name)}"`);
        return this.#set(this.#idOf(model, change.node), change.values);
      }
      case "add-feature":
        return this.#set(this.#add(change.type), change.values);
      case "section":
        if (!change.isOn) this.engine.call("recipe_connect", [this.#idOf(model, change.node), change.name, -1]);
        else if (!nodeAt(model, change.node).sources[change.name]) this.#addSection(this.#idOf(model, change.node), change.name);
        return;
      case "move-feature":
      case "remove":
        return void this.engine.call("recipe_move_feature", [this.#idOf(model, change.node), change.op === "remove" ? -1 : change.index]);
    }
  }
}
