// The package in Node, against the command and against its own layers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { FarfellError, presets, World } from "farfell";

const HILLS = { seed: 4, height: { type: "noise", scale: 300, factor: 40, offset: 50 } };
const PART = { origin: [-40, 80], size: [33, 17], spacing: 4 };
const FOREVER = { origin: [0, 0], size: 6000, spacing: 64 }; // of islands: minutes of work
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

test("it gives the command's bits", async () => {
  const world = await World.open("islands", { seed: 7 });
  const { origin } = await world.window({ size: 129, spacing: 8 });
  const layers = await world.layers(["height", "water", "flow"], { origin, size: 129, spacing: 8 });
  for (const [name, samples] of Object.entries(layers)) {
    const given = `map islands --seed 7 --size 129 --spacing 8 --layer ${name} --format r32 -q -o -`;
    assert.deepEqual(bytesOf(samples), execFileSync(process.env.FARFELL, given.split(" ")));
  }
  assert.ok(layers.height.some((height) => height > 100));
});

test("a large window, which is made in bands, is whole", async () => {
  const world = await World.open("hills");
  const layers = await world.layers(["height", "hillshade"], { origin: [-64, -640], size: [2049, 1100], spacing: 2 });
  const given = "map hills --origin -64,-640 --size 2049x1100 --spacing 2 --format r32 -q -o -".split(" ");
  assert.ok(bytesOf(layers.height).equals(execFileSync(process.env.FARFELL, given, { maxBuffer: 1e7 })));
  const lastRows = await world.sample("hillshade", { origin: [-64, -640 + 2 * 1000], size: [2049, 100], spacing: 2 });
  assert.ok(bytesOf(layers.hillshade.subarray(2049 * 1000)).equals(bytesOf(lastRows)));
});

test("its types name every layer, with the right kind of array", async () => {
  const world = await World.open(HILLS);
  const types = readFileSync("node_modules/farfell/dist/types.d.ts", "utf8");
  const named = (type) => [...types.match(new RegExp(`type ${type} =[^;]*`))[0].matchAll(/"(\w+)"/g)].map((match) => match[1]);
  const { message } = await world.sample("none").catch((error) => error);
  assert.deepEqual(message.split("from ")[1].split(", ").sort(), [...named("FloatLayer"), ...named("ByteLayer")].sort());
  for (const name of named("FloatLayer")) assert.ok((await world.sample(name, PART)) instanceof Float32Array);
  for (const name of named("ByteLayer")) assert.ok((await world.sample(name, PART)) instanceof Uint8Array);
});

test("objects, text, settings and seeds make the same worlds", async () => {
  const heights = async (...given) => (await World.open(...given)).sample("height", PART);
  const text = "farfell: 1\nheight: {type: noise, scale: 300, factor: 1, offset: 50} # häuser\n";
  assert.deepEqual(await heights(text, { seed: 4n, settings: { "noise.factor": 40 } }), await heights(HILLS));
  assert.notDeepEqual(await heights(HILLS, { seed: 2n ** 64n - 1n }), await heights(HILLS, { seed: 2n ** 64n - 2n }));
  const hills = (await presets()).find(({ name }) => name === "hills");
  assert.deepEqual(await heights(hills.text), await heights("hills"));
});

test("an array is a heightmap", async () => {
  const dem = { heights: [1, 2, 3, 4, 5, 20000], width: 3, height: 2, spacing: [10, 20] };
  const world = await World.open({ height: { type: "heightmap", name: 'a: "北"' } }, { heightmaps: { 'a: "北"': dem } });
  assert.deepEqual([...(await world.sample())], dem.heights);
  assert.deepEqual(world.extent, { origin: [0, 0], size: [3, 2], spacing: [10, 20] });
});

test("meshes and queries agree with the samples", async () => {
  const world = await World.open(HILLS), heights = await world.sample("height", PART);
  const grid = await world.mesh({ ...PART, colours: true }), few = await world.mesh({ ...PART, maxError: 1 });
  assert.deepEqual(grid.positions.filter((_, i) => i % 3 === 1), heights);
  assert.deepEqual([grid.indices.length, grid.colours.length, grid.window.origin], [6 * 32 * 16, 4 * 33 * 17, [-40, 80]]);
  assert.ok(few.error > 0 && few.error <= 1 && few.indices.length < grid.indices.length / 3);
  assert.deepEqual([...(await world.heights([-40, -36], [80, 84], { spacing: 4 }))], [heights[0], heights[34]]);
  const hit = await world.raycast([-36, 500, 84], [0, -1, 0], { spacing: 4 });
  assert.ok(Math.abs(hit.position[1] - heights[34]) < 1e-3 && Math.abs(hit.distance + heights[34] - 500) < 1e-3);
  assert.equal(await world.raycast([0, 500, 0], [0, 1, 0]), undefined);
  const props = await world.props({ west: 0, north: 0, east: 300, south: 300 });
  const ground = await world.heights(props.map((p) => p.position[0]), props.map((p) => p.position[2]));
  assert.ok(props.length > 50 && props.every((prop, i) => Math.abs(prop.position[1] - ground[i]) < 1));
});

test("rivers run down to the sea", async () => {
  const height = { type: "radial", radius: 2000, inside: 120, outside: -20 };
  const world = await World.open({ height, features: [{ type: "river", points: [[100, 0], [1900, 0]] }] });
  const [line, ...others] = await world.rivers({ origin: [0, -400], size: [512, 200], spacing: 4 });
  assert.deepEqual([line[0].x, line.at(-1).level, others], [100, 0, []]);
  assert.ok(line.every((point, i) => i === 0 || point.level <= line[i - 1].level));
});

test("each fault has a code and names its cause", async () => {
  const notes = [], world = await World.open(HILLS, { onNote: (text) => notes.push(text) });
  const map = { heights: [1, 2, 3], width: 3, height: 1 };
  for (const [code, words, fault] of [
    ["recipe", /scael/, () => World.open({ height: { type: "noise", scael: 1 } })],
    ["recipe", /NaN/, () => World.open({ height: { type: "noise", scale: NaN } })],
    ["recipe", /no preset "ilands"/, () => World.open("ilands")],
    ["io", /dem\.png/, () => World.open({ height: { type: "heightmap", file: "dem.png" } })],
    ["recipe", /"dem"/, () => World.open(HILLS, { heightmaps: { dem: map } })],
    ["version", /newer/, () => World.open({ ...HILLS, farfell: 99 })],
    ["argument", /seed/, () => World.open(HILLS, { seed: 2 ** 60 })],
    ["argument", /3 heights/, () => World.open(HILLS, { heightmaps: { dem: { ...map, height: 2 } } })],
    ["argument", /size/, () => world.sample("height", { size: 2 ** 32 + 5 })],
    ["argument", /size/, () => world.sample("height", { size: "12" })],
    ["argument", /spacing/, () => world.sample("height", { spacing: 0 })],
    ["argument", /origin/, () => world.sample("height", { origin: [NaN, 0] })],
    ["memory", /size/, () => world.sample("height", { origin: [0, 0], size: 60000 })],
  ]) {
    await assert.rejects(fault, (error) => error instanceof FarfellError && error.code === code && words.test(error.message));
  }
  assert.equal((await world.sample("height", { origin: [1, 0], size: 2, spacing: 4 })).length, 4);
  assert.match(notes.join(), /origin moved/);
});

test("long work reports progress, stops when aborted, and ends when closed", async () => {
  const world = await World.open("islands"), stop = new AbortController();
  await assert.rejects(world.sample("height", { ...FOREVER, signal: stop.signal, onProgress: () => stop.abort() }), { name: "AbortError" });
  assert.equal((await world.heights([0], [0], { spacing: 4096 })).length, 1);
  const cut = world.sample("height", FOREVER);
  world.close();
  await assert.rejects(cut, { code: "closed" });
  await assert.rejects(world.sample(), { code: "closed" });
});

test("the manual runs, and its program ends by itself", () => {
  const page = readFileSync("node_modules/farfell/README.md", "utf8");
  const blocks = [...page.matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]);
  assert.ok(blocks.length > 2);
  writeFileSync("manual.mjs", blocks.join(""));
  execFileSync(process.execPath, ["manual.mjs"]);
});
