// The recipe worker's edits, in Node: random changes to real graphs, against a plain table of wires.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { need, site, top } from "./harness.mjs";

const { outputFiles } = await need("esbuild").build({
  stdin: { contents: 'export * from "./apps/studio/src/recipe/editor.ts"; export * from "./bindings/js/src/engine.ts";', resolveDir: top },
  bundle: true, format: "esm", write: false,
});
const { Editor, Engine } = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
const editor = new Editor(await Engine.start(await WebAssembly.compile(readFileSync(join(site, "studio.wasm")))));

const AWKWARD = `# Top
---
farfell: 1
seed: 18446744073709551615   # the last
climate:                     # left blank
height:   # after a key
    type: blend
    # before a key
    selector: &land {type: noise, scale: 4e3, factor: 1.50}   # after a flow node
    a:
        type: multiply
        a: *land   # after an alias
        b: {<<: *land, salt: 3}
    b:
        type: curve
        name: "true"
        source: far away
        points:   # rows
        - [-1, .5]    # first row
        - [1, 300]
nodes:
    # spare
    far away: {type: noise, basis: 'simplex'}
features:
- {type: paint, material: sand, mask: *land, name: 'a:  "b" #c'}   # paint
# End
`;
const JSON_TEXT = JSON.stringify({ farfell: 1, height: { type: "add", a: { type: "noise" }, b: { type: "terrace", source: { type: "noise", salt: 2 } } } }, null, 2);

const commentsOf = (text) => (text.match(/(?<=^|\s)# .*$/gm) ?? []).sort();
const isInput = ({ kind }) => kind === "input";

/** Each node's type, own values and wires, which are told apart by the salt or other values at their far end. */
function describe(model, wires = (node) => node.sources) {
  const own = (node) => JSON.stringify([node.type.name, node.type.params.filter((param) => !isInput(param)).map(({ name }) => node.values[name])]);
  const whole = (node) => `${own(node)}(${node.type.params.filter(isInput).map(({ name }) => (wires(node)[name] ? whole(model.nodes.get(wires(node)[name])) : node.sources[name] ? 0 : node.values[name] ?? 0))})`;
  return (keep = () => true) => [...model.nodes.values()].filter((node) => node.id >= 0 && keep(node)).map(whole).sort();
}

test("random connections and deletions change just those wires, and keep the comments", () => {
  let state = 7;
  const pick = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
  const reaches = (model, from, to) => from === to || Object.values(model.nodes.get(from).sources).some((next) => reaches(model, next, to));
  const texts = [AWKWARD, AWKWARD, AWKWARD, JSON_TEXT, ...editor.tables.presets.map(({ text }) => text)];
  let done = 0;
  for (const text of texts) {
    let { model } = editor.read(text);
    for (let step = 0; step < 10; step++) {
      const nodes = [...model.nodes.values()];
      const makers = nodes.filter(({ type }) => type.role === "node");
      const node = pick(nodes.filter(({ id, type }) => id >= 0 && type.params.some(isInput)));
      const input = pick(node.type.params.filter(isInput)).name;
      const source = pick([null, ...makers.filter(({ key }) => !reaches(model, key, node.key)).map(({ key }) => key)]);
      const gone = step > 6 ? pick(makers) : undefined;
      if (!gone && !source && !node.sources[input]) continue;
      const heir = gone?.type.params.filter(isInput).map(({ name }) => gone.sources[name]).find(Boolean);
      const wires = (each) => (gone ? Object.fromEntries(Object.entries(each.sources).map(([name, key]) => [name, key === gone.key ? heir : key])) : each === node ? { ...each.sources, [input]: source } : each.sources);
      const change = gone ? { op: "remove", node: gone.key } : { op: "connect", node: node.key, input, source };
      let edited;
      try {
        edited = editor.edit(model.text, [change]).model;
      } catch (error) {
        assert.doesNotMatch(error.message, /YAML|named|alias|anchor|key|text/, JSON.stringify(change) + model.text); // only the engine may refuse a graph
        continue;
      }
      const story = `${JSON.stringify(change)}\n${model.text}\n${edited.text}`;
      assert.deepEqual(describe(edited)(), describe(model, wires)((each) => each !== gone), story);
      assert.equal(edited.seed, model.seed);
      if (!gone) assert.deepEqual(commentsOf(edited.text), commentsOf(model.text), story);
      model = edited;
      done++;
    }
  }
  assert.ok(done > 5 * texts.length, `only ${done} edits were made`);
});

test("a new node leaves every other line as it was", () => {
  for (const text of [AWKWARD, ...editor.tables.presets.map((preset) => preset.text)]) {
    const { model } = editor.edit(text, [{ op: "add-node", type: "noise", name: "fresh" }]);
    const lines = model.text.split("\n");
    assert.deepEqual(text.split("\n").filter((line) => !lines.includes(line)), []);
    assert.equal(editor.edit(model.text, [{ op: "remove", node: "@fresh" }]).model.text, text);
  }
});

test("names that look like YAML stay text", () => {
  for (const name of ["a: b", "#x", "*y", "null", "<b>\"'", "x\nseed: 9"]) {
    const { model } = editor.edit(AWKWARD, [{ op: "set", node: "@true", values: { name } }, { op: "connect", node: "world", input: "height", source: "@true" }, { op: "set", node: "features/0", values: { name } }]);
    assert.equal(model.nodes.get(model.nodes.get("world").sources.height).name, name);
    assert.equal(model.features[0].name, name);
    assert.equal(model.seed, "18446744073709551615");
  }
});
