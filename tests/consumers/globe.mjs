// usage: node tests/consumers/globe.mjs FARFELL [FOLDER_FOR_PICTURES]
// The exports for the globe, in the programs that they are for: 3d-tiles-validator, CesiumJS and MapLibre.
// PROJ, through gdaltransform, says where the ground should be.
// Needs "npm ci --ignore-scripts" in this folder, and: scripts/install-packages test consumers
/* global showTileset, findTop, lookAt, readTerrain, look, readHeights */
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { here, withPage, work } from "./browser.mjs";

const [farfell, pictures] = process.argv.slice(2).map((path) => resolve(path));
const run = (program, words, input) => execFileSync(program, words.split(" "), { cwd: work, input, encoding: "utf8" });
const snap = (page, name) => pictures && page.screenshot({ path: join(pictures, `${name}.png`), timeout: 0 });

// Mountains in a UTM grid, 200 km from its meridian, where grid north is nearly 2 degrees off.
const [WIDTH, HEIGHT, CELL, WEST, NORTH] = [700, 600, 40, 700000, 5150000];
writeFileSync(join(work, "alpine.yaml"), readFileSync(join(here, "../golden/recipes/alpine.yaml")));
run(farfell, `map alpine.yaml --size ${WIDTH}x${HEIGHT} --spacing ${CELL} --quiet -o land.r32`);
run(farfell, `map land.r32 --quiet -o bare.tif`);
run("gdal_translate", `-q -a_srs EPSG:32632 -a_ullr ${WEST} ${NORTH} ${WEST + WIDTH * CELL} ${NORTH - HEIGHT * CELL} bare.tif land.tif`);
const heights = new Float32Array(new Uint8Array(readFileSync(join(work, "land.r32"))).buffer);
run(farfell, "export land.tif --for 3dtiles --size 257 --levels 2 --props 0 --quiet -o 3dtiles");
run(farfell, "export land.tif --for quantized-mesh --max-error 1 --quiet -o quantized-mesh");
run(farfell, "export land.tif --for terrain-rgb --quiet -o terrain-rgb");

// The same heights in two SRTM tiles, across their shared side.
const [SRTM_CELLS, SRTM_WEST, SRTM_NORTH] = [1200, 9.75, 46.75];
for (const west of [9, 10]) {
  const tile = Buffer.alloc(2 * (SRTM_CELLS + 1) ** 2);
  heights.forEach((height, k) => {
    const i = (SRTM_WEST - west) * SRTM_CELLS + (k % WIDTH), j = (47 - SRTM_NORTH) * SRTM_CELLS + Math.floor(k / WIDTH);
    if (i >= 0 && i <= SRTM_CELLS) tile.writeInt16BE(Math.round(height), 2 * (j * (SRTM_CELLS + 1) + i));
  });
  writeFileSync(join(work, `N46E${String(west).padStart(3, "0")}.hgt`), tile);
}
run(farfell, "export N46E009.hgt N46E010.hgt --bounds 9.75,46.255,10.33,46.75 --for 3dtiles --props 0 --quiet -o srtm");

const GRIDS = {
  "3dtiles": { crs: "EPSG:32632", at: (i, j) => [WEST + (i + 0.5) * CELL, NORTH - (j + 0.5) * CELL, heights[j * WIDTH + i]] },
  srtm: { crs: "EPSG:4326", at: (i, j) => [SRTM_WEST + i / SRTM_CELLS, SRTM_NORTH - j / SRTM_CELLS, Math.round(heights[j * WIDTH + i])] },
};

function project(samples, to, grid = GRIDS["3dtiles"]) {
  const lines = samples.map(([i, j]) => `${grid.at(i, j).join(" ")}\n`);
  return run("gdaltransform", `-s_srs ${grid.crs}+5773 -t_srs ${to}`, lines.join("")).trim().split("\n").map((line) => line.split(" ").map(Number));
}

function around(i, j, reach) {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, k) => k - reach);
  return steps.flatMap((v) => steps.map((u) => heights[(j + v) * WIDTH + i + u]));
}

const inland = Array.from(heights, (_, k) => [k % WIDTH, Math.floor(k / WIDTH)])
  .filter(([i, j]) => i > 20 && j > 20 && i < WIDTH - 20 && j < HEIGHT - 20);
const isTop = ([i, j], reach) => Math.max(...around(i, j, reach)) === heights[j * WIDTH + i];
const peaks = inland.filter((at) => isTop(at, 1) && isTop(at, 20));
// Those nearest to each corner, where a wrong turn, scale or curve shows most.
const summits = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(([x, z]) => peaks.reduce((a, b) => (x * (b[0] - a[0]) + z * (b[1] - a[1]) > 0 ? b : a)));
const spots = inland.filter((_, k) => k % 997 === 0);
const [middle] = project([[WIDTH / 2, HEIGHT / 2]], "EPSG:4979");
assert(middle[2] - heights[(HEIGHT / 2) * WIDTH + WIDTH / 2] > 40, "PROJ lacks the geoid");

function report(what, misses, most) {
  const sorted = misses.map(Math.abs).sort((a, b) => a - b), median = sorted[sorted.length >> 1];
  console.log(`${what}: ${sorted.length} places, off by ${median.toFixed(2)} m at the median and ${sorted.at(-1).toFixed(2)} m at most`);
  assert(misses.every(Number.isFinite) && median <= most[0] && sorted.at(-1) <= most[1]);
}

// The validator's exit status says nothing of what it found.
for (const folder of Object.keys(GRIDS)) {
  execFileSync("node", [join(here, "node_modules/3d-tiles-validator/build/main.js"), "-t", `${folder}/tileset.json`, "-r", `${folder}.json`], { cwd: work });
  const verdict = JSON.parse(readFileSync(join(work, `${folder}.json`)));
  console.log(`3d-tiles-validator on ${folder}: ${verdict.numErrors} errors, ${verdict.numWarnings} warnings`);
  assert.deepEqual([verdict.numErrors, verdict.numWarnings], [0, 0], JSON.stringify(verdict, null, 1));
}

await withPage("cesium.html", async (page) => {
  for (const [folder, grid] of Object.entries(GRIDS).reverse()) {
    const centred = project(summits, "EPSG:4978", grid), misses = [];
    await page.evaluate((name) => showTileset(name), folder);
    for (const [k, summit] of project(summits, "EPSG:4979", grid).entries()) {
      const { top } = await page.evaluate((at) => findTop(at), summit);
      misses.push(Math.hypot(...top.map((value, axis) => value - centred[k][axis])));
    }
    report(`CesiumJS draws the summits of ${folder}`, misses, [1, 1]);
  }
  await page.evaluate((at) => lookAt(at, -28, 30000, 60), middle);
  await snap(page, "cesium-3dtiles");

  assert(await page.evaluate("showTerrain()"), "the terrain has no normals");
  const places = project(spots, "EPSG:4979"), found = await page.evaluate((all) => readTerrain(all), places);
  report("CesiumJS reads the quantized-mesh", found.map((height, k) => height - places[k][2]), [0.5, 1.5]);
  const degrees = project(summits, "EPSG:4979"), [top] = await page.evaluate((all) => readTerrain(all), [degrees[0]]);
  report("CesiumJS draws what it reads", [(await page.evaluate((at) => findTop(at), degrees[0])).below - top], [0.5, 0.5]);
  await page.evaluate((at) => lookAt(at, -28, 30000, 60), middle);
  await snap(page, "cesium-terrain");
});

await withPage("maplibre.html", async (page) => {
  const near = inland.filter(([i, j]) => Math.hypot(i - WIDTH / 2, j - HEIGHT / 2) < 40 && (i * 7 + j) % 13 === 0);
  await page.evaluate((center) => look({ center, zoom: 13 }), middle.slice(0, 2));
  const found = await page.evaluate((all) => readHeights(all), project(near, "EPSG:4979").map((at) => at.slice(0, 2)));
  report("MapLibre reads the Terrain-RGB", found.map((height, k) => height - heights[near[k][1] * WIDTH + near[k][0]]), [1, 10]);
  await page.evaluate((center) => look({ center, zoom: 11, pitch: 60 }), middle.slice(0, 2));
  await snap(page, "maplibre");
});
