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

for (const [preset, size, spacing] of JOBS) {
  const given = `map ${preset} --size ${size} --spacing ${spacing} --threads 1 --format r32 -q -o -`.split(" ");
  const native = await seconds(() => execFileSync(process.argv[2], given, { env, stdio: ["ignore", "ignore", "inherit"] }));
  const wasm = await seconds(async () => {
    const world = await World.open(preset);
    await world.sample("height", { size, spacing });
    world.close();
  });
  console.log(`WebAssembly / SSE2, ${preset}, ${size} samples at ${spacing} m: ${(wasm / native).toFixed(2)} (target ${TARGET})`);
  if (wasm > TARGET * native) process.exitCode = 1;
}
