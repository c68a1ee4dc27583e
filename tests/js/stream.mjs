// A stream's chunks come and go in order, and hold the world's heights.
import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "farfell";

test("a flight draws only chunks that have arrived, and settles on full cover", async () => {
  const world = await World.open("hills", { seed: 3 }), stream = await world.stream({ cells: 16, spacing: 2, budgetBytes: 4e6 });
  const held = new Map();
  let frame, freed = 0;
  for (let step = 0; step < 60 || !frame.settled; step++) {
    frame = await stream.update({ position: [Math.min(step, 59) * 500, 300, 0], distance: 2000, maxTriangles: 60_000 });
    for (const id of frame.freed) assert.ok(held.delete(id) && ++freed);
    for (const chunk of frame.arrived) assert.ok(!held.has(chunk.id) && held.set(chunk.id, chunk));
    assert.ok(frame.drawn.every(({ id, morph }) => held.has(id) && morph.length === 4));
  }
  assert.ok(freed > 20 && frame.reach === 2000);
  const under = frame.drawn.map(({ id }) => held.get(id))
    .filter(({ x, z, sizeX, sizeZ }) => x <= 29_501 && 29_501 < x + sizeX && z <= 1 && 1 < z + sizeZ);
  assert.equal(under.length, 1);
  const [{ x, z, sizeX, positions }] = under;
  const heights = await world.sample("height", { origin: [x, z], size: 17, spacing: sizeX / 16 });
  heights.forEach((height, i) => assert.equal(positions[3 * ((Math.floor(i / 17) + 1) * 19 + (i % 17) + 1) + 1], height));
  assert.ok(stream.indices.length > 6 * 16 * 16 && Math.max(...stream.indices) < 19 * 19);
  await stream.close();
  await assert.rejects(stream.update({ position: [0, 0, 0] }), { code: "closed" });
});
