// usage: node tests/consumers/tileset.mjs FARFELL [PICTURE.png]
// three.js and 3d-tiles-renderer draw a tileset in headless Chromium, at mixed levels, with no cracks.
// Needs "npm ci" in this folder, and: scripts/install-packages consumers
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { withPage, work } from "./browser.mjs";

const [farfell, picture] = process.argv.slice(2);
const words = "export alpine --for 3dtiles --size 513 --spacing 16 --tiles 2 --props 0 --no-masks --quantize --compress -o";
execFileSync(farfell, [...words.split(" "), work], { stdio: "inherit" });

await withPage("tileset.html", async (page) => {
  const { cracks, levels } = await page.evaluate("draw()");
  if (picture) await page.screenshot({ path: picture });
  const bare = await page.evaluate("drawWithoutSkirts()");
  console.log(`${levels} levels in view; ${cracks} pixels of cracks, and ${bare} without skirts`);
  assert(levels > 1 && cracks === 0 && bare > 0);
});
