// usage: node tests/consumers/tileset.mjs FARFELL [PICTURE.png]
// three.js and 3d-tiles-renderer draw a tileset in headless Chromium, at mixed levels, with no cracks.
// Needs "npm ci" in this folder, and: scripts/install-packages consumers
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const [farfell, picture] = process.argv.slice(2);
const here = fileURLToPath(new URL(".", import.meta.url));
const work = mkdtempSync(join(tmpdir(), "farfell-"));
process.on("exit", () => rmSync(work, { recursive: true }));
const words = "export alpine --for 3dtiles --size 513 --spacing 16 --tiles 2 --props 0 --quantize --compress -o";
execFileSync(farfell, [...words.split(" "), work], { stdio: "inherit" });

const folders = { page: here, modules: join(here, "node_modules"), export: work };
const types = { ".html": "text/html", ".js": "text/javascript" };
const server = createServer((request, response) => {
  const [, top, ...rest] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
  const path = Object.hasOwn(folders, top) ? join(folders[top], ...rest) : "";
  if (!existsSync(path)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": types[extname(path)] ?? "application/octet-stream" });
  response.end(readFileSync(path));
}).listen(0, "127.0.0.1");
await once(server, "listening");

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const watchdog = setTimeout(() => assert.fail("the tileset never finished loading"), 90_000);
try {
  const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/page/tileset.html`);
  const { cracks, levels } = await page.evaluate("draw()");
  if (picture) await page.screenshot({ path: picture });
  const bare = await page.evaluate("drawWithoutSkirts()");
  console.log(`${levels} levels in view; ${cracks} pixels of cracks, and ${bare} without skirts`);
  assert(levels > 1 && cracks === 0 && bare > 0);
} finally {
  clearTimeout(watchdog);
  await browser.close();
  server.close();
}
