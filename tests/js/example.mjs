// The three.js example in Chromium, from a plain file server of our own. PICTURE names a file to keep it in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

test("the example draws sky over land and sea", async (t) => {
  const faults = [];
  const server = createServer((request, response) => {
    const path = `.${new URL(request.url, "http://127.0.0.1").pathname}`;
    readFile(path).then(
      (bytes) => response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: process.env.PICTURE ? { width: 960, height: 540 } : { width: 160, height: 90 } });
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  // With no graphics card a picture is slow, so none is drawn until the ground is there.
  await page.addInitScript(() => {
    const soon = requestAnimationFrame;
    window.requestAnimationFrame = function wait(draw) {
      return setTimeout(() => (document.body.dataset.settled === "true" ? soon(draw) : wait(draw)), 1000);
    };
  });
  await page.goto(`${origin}/node_modules/farfell/example/index.html?speed=0`);
  await page.waitForFunction(() => document.body.dataset.settled === "true", null, { timeout: 500_000, polling: 500 });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const picture = await page.screenshot({ path: process.env.PICTURE, timeout: 100_000 });
  const shares = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(64, 36).getContext("2d");
    canvas.drawImage(image, 0, 0, 64, 36);
    const share = (top, rows, holds) => {
      const { data } = canvas.getImageData(0, top, 64, rows);
      return data.filter((red, i) => i % 4 === 0 && holds(red, data[i + 1], data[i + 2])).length / (64 * rows);
    };
    return { sky: share(0, 4, (red, _, blue) => red > 170 && blue > 220), green: share(18, 18, (_, green, blue) => green > blue + 10) };
  }, [...picture]);
  assert.deepEqual(faults, []);
  assert.ok(shares.sky > 0.9 && shares.green > 0.15, JSON.stringify(shares));
});
