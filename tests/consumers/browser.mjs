// Headless Chromium on pages that a server of our own gives it. It can reach no other host.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

process.env.FARFELL_CACHE = "off";

export const here = fileURLToPath(new URL(".", import.meta.url));
export const work = mkdtempSync(join(tmpdir(), "farfell-"));
process.on("exit", () => rmSync(work, { recursive: true }));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

// Opens a page of this folder, with `work` at /export, and runs `use` on it. Fails if the page throws, asks
// for a file that is not there, or asks another host for anything.
export async function withPage(name, use) {
  const folders = { page: here, modules: join(here, "node_modules"), export: work }, faults = [];
  const server = createServer((request, response) => {
    const [, top, ...rest] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    const path = Object.hasOwn(folders, top) ? join(folders[top], ...rest) : "";
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
      if (top !== "favicon.ico") faults.push(`no file ${request.url}`);
      return response.writeHead(404).end();
    }
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(readFileSync(path));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;

  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const watchdog = setTimeout(() => assert.fail(`${name} never finished: ${faults}`), 900_000);
  try {
    const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
    page.on("pageerror", (error) => faults.push(error));
    await page.route((url) => url.origin !== origin, (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    });
    await page.goto(`${origin}/page/${name}`);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    clearTimeout(watchdog);
    await browser.close();
    server.close();
  }
}
