// One Chromium and one file server of our own for all the Studio's tests. The site is served from a subfolder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { deflateSync } from "node:zlib";

export const top = join(import.meta.dirname, "../..");
export const site = join(top, "build/studio");
/** Loads a package of the Studio's. */
export const need = createRequire(join(top, "apps/studio/package.json"));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const FOLDER = "/some/folder/";

/** Small, quick to make, and all land. */
export const HILLS = `# Test hills
farfell: 1
seed: 5        # a good one
height:
  # The only node
  type: noise
  scale: 900   # wide
  octaves: 3
  factor: 80
  offset: 100
scatter: {trees: 0, bushes: 0, rocks: 0}
`;
export const CAMERA = [0, 400, 0, 0, -35];

let started;

async function start() {
  const served = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const path = pathname.startsWith(FOLDER) ? pathname.slice(FOLDER.length) || "index.html" : "absent";
    const isBlinded = path === "render-worker.js" && request.headers.cookie === "graphics=off";
    readFile(join(site, path)).then((bytes) => (isBlinded ? WITHOUT_GRAPHICS + bytes : bytes)).then(
      (bytes) => (served.push(path), response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream", "cache-control": "max-age=600" }).end(bytes)),
      () => response.writeHead(404).end(),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await need("playwright-core").chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
           "--disable-gpu-compositing", "--disable-gpu-rasterization"],
  });
  return { server, browser, served, address: `http://127.0.0.1:${server.address().port}${FOLDER}` };
}

/** Gives the browser, the site's address, and the list of files that have been served. */
export const shared = () => (started ??= start());

export async function stop() {
  const { server, browser } = (await started) ?? {};
  await browser?.close();
  server?.close();
}

/** The end of an address that opens this recipe. The camera is x, y, z, heading and pitch. */
export function linkTo(recipe, { name = "test", camera = CAMERA, ...rest } = {}) {
  return `#world=${deflateSync(JSON.stringify({ version: 1, name, recipe, files: [], camera, ...rest })).toString("base64url")}`;
}

/** Drawing in software is most of a test's cost. This takes WebGL2 away, and the rest of the Studio goes on. */
const WITHOUT_GRAPHICS = "OffscreenCanvas.prototype.getContext = () => null;";

/** A browser profile of its own, which ends with the test. The test fails on a script error, or a request that leaves the site. */
export async function newProfile(t, { graphics = false, viewport = { width: 1000, height: 640 }, ...options } = {}) {
  const { browser, address } = await shared();
  const profile = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
  const faults = [];
  profile.setDefaultTimeout(Number(process.env.PATIENCE ?? 600) * 1000);
  profile.on("weberror", (error) => faults.push(String(error.error().stack)));
  profile.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  profile.on("request", (request) => request.url().startsWith(address) || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
  if (!graphics) await profile.addCookies([{ name: "graphics", value: "off", url: address }]);
  t.after(async () => {
    await profile.close();
    assert.deepEqual(faults, []);
  });
  return profile;
}

export async function openTab(profile, ending = "") {
  const page = await profile.newPage();
  await page.goto((await shared()).address + ending);
  return page;
}

/** A page with this recipe open and made. Options: `graphics`, `camera`, and those of Playwright's `newContext`. */
export async function openStudio(t, recipe = HILLS, { camera, ...options } = {}) {
  const page = await openTab(await newProfile(t, options), linkTo(recipe, { camera }));
  await made(page);
  return page;
}

export const until = (page, holds, given) => page.waitForFunction(holds, given, { polling: 100 });

/** Until the document's world is the one that is shown. */
export const made = (page) => until(page, () => {
  const shown = window.studio?.useWorld.getState().shown?.doc;
  return shown && ["id", "recipe", "files", "edits"].every((part) => shown[part] === window.studio.useDocument.getState().doc[part]);
});

/** Until the picture has all its detail too. */
export async function settled(page) {
  await made(page);
  await until(page, () => window.studio.stage.frame?.settled);
}

export const recipeOf = (page) => page.evaluate(() => window.studio.useDocument.getState().doc.recipe);

/** Waits for the recipe to match, and gives it. */
export async function recipeWith(page, pattern) {
  await until(page, (each) => each.test(window.studio.useDocument.getState().doc.recipe), pattern);
  return recipeOf(page);
}

/** PNG bytes as { width, height, data }, with four bytes to a pixel. */
export const decode = (bytes) => need("pngjs").PNG.sync.read(Buffer.from(bytes));

/** The 3D picture, without what lies over it. */
export const pictureOf = async (page) => decode(await page.evaluate(async () => [...new Uint8Array(await (await window.studio.stage.snapshot()).arrayBuffer())]));

/** The share of the pixels for which `holds(red, green, blue, down)`, where `down` runs from 0 at the top to 1. */
export function shareOf({ width, height, data }, holds) {
  let count = 0;
  for (let i = 0; i < width * height; i++) count += holds(data[4 * i], data[4 * i + 1], data[4 * i + 2], i / width / height);
  return count / (width * height);
}

export function tempFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "farfell-studio-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Does what makes a download, and gives its name and bytes. */
export async function downloaded(page, act) {
  const [file] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Picks files, each { name, buffer }, with the page's Open. */
export async function openFiles(page, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "Open", exact: true }).click()]);
  await chooser.setFiles(files.map(({ name, buffer }) => ({ name, buffer: Buffer.from(buffer), mimeType: "application/octet-stream" })));
}

/** Runs the command in a folder, and gives what it prints. */
export const farfell = (cwd, ...given) => execFileSync(process.env.FARFELL ?? join(top, "build/check/bin/farfell"), [...given, "--threads", "1"], { cwd, encoding: "utf8", stdio: "pipe", env: { ...process.env, FARFELL_CACHE: "off" } });
