// Turns what native/recipe.c gives into tables and models.
import type { Engine } from "../../../../bindings/js/src/engine.js";
import { KINDS, type Model, type NodeKey, type NodeType, type Param, type Preset, ROOT, type RecipeNode, type Tables, type Value, featureKey, nameKey } from "./model.js";

export function readTables(engine: Engine): Tables {
  const given = engine.call("recipe_types");
  const choices = given.all<{ type: string; param: string; name: string }>("choices");
  const params = given.all<Omit<Param, "kind"> & { type: string; kind: number }>("params");
  const types = given.all<NodeType>("types").map((type) => ({
    ...type,
    params: params.filter((param) => param.type === type.name).map((param) => ({
      ...param,
      kind: KINDS[param.kind] ?? "text",
      required: Boolean(param.required),
      optional: Boolean(param.optional),
      choices: choices.filter((each) => each.type === type.name && each.param === param.name).map(({ name }) => name),
    })),
  }));
  const others = engine.call("tables");
  return { types, presets: others.all<Preset>("presets"), layers: others.all<{ name: string }>("layers").map(({ name }) => name) };
}

/** Leaves the recipe open in the engine. With `isChecked` it must compile too. */
export function openText(engine: Engine, text: string, isChecked = false): void {
  const bytes = new TextEncoder().encode(text);
  engine.call("recipe_open", [bytes, bytes.length, isChecked]);
}

export function readModel(engine: Engine, tables: Tables, text: string): Model {
  openText(engine, text);
  const given = engine.call("recipe_nodes");
  const raw = given.all<{ type: string; name: string }>("nodes").map((node) => ({ ...node, values: {} as Record<string, Value>, sources: new Map<string, number>() }));
  for (const { node, name, value, source } of given.all<{ node: number; name: string; value: Value; source?: number }>("values")) {
    if (source !== undefined) raw[node]?.sources.set(name, source);
    else Object.assign(raw[node]?.values ?? {}, { [name]: value });
  }

  const types = new Map(tables.types.map((type) => [type.name, type]));
  const nodes = new Map<NodeKey, RecipeNode>();
  const keys = new Map<number, NodeKey>();
  const unnamed = new Map<string, number>();
  const visit = (id: number, place: NodeKey, isUsed: boolean, section = ""): NodeKey => {
    const known = keys.get(id);
    if (known) return known;
    const { type: typeName, name, values, sources: fed } = raw[id] ?? { type: section, name: "", values: {}, sources: new Map<string, number>() };
    const type = types.get(typeName) as NodeType;
    const key = name && type.role === "node" ? nameKey(name) : place;
    const sources: Record<string, NodeKey> = {};
    if (id >= 0) keys.set(id, key);
    const count = name ? 0 : (unnamed.get(typeName) ?? 0) + 1;
    if (count) unnamed.set(typeName, count);
    const title = name || `${typeName.charAt(0).toUpperCase()}${typeName.slice(1)}${count > 1 ? ` ${count}` : ""}`;
    nodes.set(key, { key, id, type, name, title, values, sources, isUsed });
    for (const param of type.params) {
      const source = fed.get(param.name) ?? (param.kind === "section" && !param.optional ? -1 : undefined);
      if (source !== undefined) sources[param.name] = visit(source, `${key}/${param.name}`, isUsed, param.name);
    }
    return key;
  };
  visit(0, ROOT, true);
  const features = given.all<{ node: number }>("features").map(({ node }, index) => nodes.get(visit(node, featureKey(index), true)) as RecipeNode);
  raw.forEach(({ name }, id) => name && visit(id, nameKey(name), false));
  return { text, seed: given.one<{ seed: string }>("seeds").seed, nodes, features };
}
