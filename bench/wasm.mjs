// usage: node bench/wasm.mjs FARFELL
// The npm package in build/js against that command with SSE2, each on one thread and from cold.
import { execFileSync } from "node:child_process";
import { World } from "../build/js/package/dist/node.js";

const TARGET = 2.5;
const JOBS = [["hills", 4097, 2], ["islands", 4097, 2], ["islands", 1025, 32]];
const env = { ...process.env, FARFELL_SIMD: "sse2", FARFELL_CACHE: "off" };

/** The least of five runs. @param {() => unknown} work */
async function seconds(work) {
  let least = Infinity;
  for (let run = 0; run < 5; run++) {
    const start = performance.now();
    await work();
    least = Math.min(least, (performance.now() - start) / 1000);
  }
  return least;
}

/** @param {string} window */
function command(window) {
  const given = `map ${window} --threads 1 --format r32 -q -o -`.split(" ");
  return seconds(() => execFileSync(process.argv[2], given, { env, stdio: ["ignore", "ignore", "inherit"] }));
}

/** @param {string} job @param {number} wasm @param {number} native */
function report(job, wasm, native) {
  console.log(`WebAssembly / SSE2, ${job}: ${(wasm / native).toFixed(2)} (target ${TARGET})`);
  if (wasm > TARGET * native) process.exitCode = 1;
}

for (const [preset, size, spacing] of JOBS) {
  const native = await command(`${preset} --size ${size} --spacing ${spacing}`);
  const wasm = await seconds(async () => {
    const world = await World.open(preset);
    await world.sample("height", { size, spacing });
    world.close();
  });
  report(`${preset}, ${size} samples at ${spacing} m`, wasm, native);
}

// Sampling alone: the worker has started, and neither side holds the whole map. The command's start is taken off.
const world = await World.open("hills");
const tiles = await seconds(async () => {
  for (let i = 0; i < 64; i++) await world.sample("height", { origin: [1024 * (i % 8), 1024 * (i >> 3)], size: 512, spacing: 2 });
});
world.close();
const [whole, start] = [await command("hills --origin 0,0 --size 4096 --spacing 2"), await command("hills --origin 0,0 --size 2")];
report("hills, 64 tiles from an open world", tiles, whole - start);
