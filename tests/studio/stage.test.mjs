// The engine under the page: its pictures, its workers, and what it does when things go wrong.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { CAMERA, HILLS, decode, linkTo, made, newProfile, openTab, pictureOf, settled, shareOf, shared, site, tempFolder, top, until } from "./harness.mjs";

const SMALL = { graphics: true, viewport: { width: 800, height: 500 }, deviceScaleFactor: 0.4 };
const VIEWER = join(top, "build/check/bin/farfell-view");

/** The mean difference of two pictures' colours, in steps of 255. */
function distance(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  return a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / (3 * a.width * a.height);
}

/** Milliseconds of processor time, which a busy machine does not stretch, of each task on the page's main thread. */
function mainTasks(trace) {
  const events = JSON.parse(trace).traceEvents;
  const mains = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`));
  return events.filter(({ name, pid, tid, tdur }) => name === "RunTask" && tdur && mains.has(`${pid} ${tid}`)).map(({ tdur }) => tdur / 1000);
}

/** Changes the look, and waits until a picture has it and all its detail. */
async function restyle(page, changes) {
  await settled(page);
  await page.evaluate((each) => new Promise((resolve) => {
    window.studio.stage.on("frame", ({ settled }) => settled && resolve());
    window.studio.stage.setLook(each);
  }), changes);
}

function countChunks() {
  const post = Worker.prototype.postMessage;
  window.chunks = 0;
  Worker.prototype.postMessage = function (message, moved) {
    window.chunks += message.name === "deliver" ? message.given[1].length : 0;
    post.call(this, message, moved);
  };
}

const cameraOf = (page) => page.evaluate(() => window.studio.stage.frame.camera);

test("a first visit draws eroded land from under 3 MB, with no long task, and a new world can be cancelled", async (t) => {
  const { browser, served } = await shared();
  const before = served.length;
  const page = await openTab(await newProfile(t, SMALL));
  await page.getByRole("list", { name: "Presets" }).waitFor();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await made(page);
  const bytes = [...new Set(served.slice(before))].reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0);
  const picture = await pictureOf(page);

  const outcome = await page.evaluate(async () => {
    const { stage, useWorld } = window.studio;
    const { source } = useWorld.getState().shown;
    const from = stage.frame.camera.position;
    const coming = stage.show({ ...source, settings: ["seed=99"] }, "air");
    const progress = await new Promise((resolve) => stage.on("progress", (each) => each?.cancellable && resolve(each)));
    stage.cancel();
    const code = await coming.catch((error) => error.code);
    stage.setLook({});
    const { camera } = await new Promise((resolve) => stage.on("frame", resolve));
    return { progress, code, moved: Math.hypot(camera.position[0] - from[0], camera.position[2] - from[2]) };
  });
  const tasks = mainTasks(await browser.stopTracing());
  t.diagnostic(`${bytes} bytes; the longest of ${tasks.length} tasks took ${Math.max(...tasks).toFixed(0)} ms`);

  assert.ok(bytes > 5e5 && bytes < 3e6);
  assert.ok(tasks.length > 100 && Math.max(...tasks) < 100);
  assert.ok(shareOf(picture, (red, green, blue, down) => down < 0.3 && blue > red + 20) > 0.1, "sky");
  assert.ok(shareOf(picture, (red, green, blue, down) => down > 0.4 && green > blue + 10) > 0.05, "land");
  assert.ok(outcome.progress.share > 0 && outcome.progress.share < 1);
  assert.deepEqual([outcome.code, outcome.moved], ["cancelled", 0]);
});

test("the stage", async (t) => {
  const profile = await newProfile(t, SMALL);
  await profile.addInitScript(countChunks);
  const page = await openTab(profile, linkTo(HILLS));
  const complaints = [];
  page.on("console", (message) => /GL_INVALID|WebGL: /.test(message.text()) && complaints.push(message.text()));
  await settled(page);
  const first = await pictureOf(page);
  const box = await page.locator("canvas.picture").boundingBox();

  await t.test("draws what the desktop viewer draws, at low quality in software", async (t) => {
    const cwd = tempFolder(t);
    writeFileSync(join(cwd, "hills.yaml"), HILLS);
    const given = `hills.yaml --screenshot a.png --quality low --threads 1 --resolution ${first.width}x${first.height} --camera ${CAMERA}`;
    execFileSync(VIEWER, given.split(" "), { cwd, stdio: "pipe" });
    assert.equal(await page.evaluate(() => window.studio.stage.frame.quality), "low");
    assert.ok(distance(first, decode(readFileSync(join(cwd, "a.png")))) < 3);
  });

  await t.test("picks the world's own ground under a pixel, and projects it back", async () => {
    const { pixel, point, sky, drawn, true_ } = await page.evaluate(async () => {
      const { stage, useWorld } = window.studio;
      const point = await stage.pick([150, 300]);
      const [{ samples }] = await stage.land.run(useWorld.getState().shown.source, [["heights", Float64Array.of(point[0]), Float64Array.of(point[2]), 1, 1]]);
      const [drawn] = await stage.heights(Float64Array.of(point[0], point[2]));
      return { point, pixel: stage.project(point), sky: await stage.pick([150, -2000]), drawn, true_: samples[0].height[0] };
    });
    assert.ok(Math.hypot(pixel[0] - 150, pixel[1] - 300) < 0.01);
    assert.ok(Math.abs(point[1] - true_) < 2 && Math.abs(point[1] - drawn) < 0.01);
    assert.equal(sky, null);
  });

  await t.test("makes again only what a feature reaches, and keeps the last good world", async () => {
    const { all, few, refusals } = await page.evaluate(async () => {
      const { stage, useWorld } = window.studio;
      const { source } = useWorld.getState().shown;
      const all = window.chunks;
      const withPad = (x, z) => ({ recipe: `${source.recipe}features: [{type: pad, x: ${x}, z: ${z}, radius: 60, height: 130, material: snow}]\n` });
      await stage.show(withPad(24000, -24000));
      const few = window.chunks - all;
      await stage.show(withPad(100, -400));
      const heights = new Blob(Array(4000).fill(new Blob([new Uint8Array(9e5)])));
      const rasters = [0, 1, 2].map((node) => ({ node, heights, width: 3e4, height: 3e4, column: 0, row: 0, spacing: [1, 1], low: 0, high: 1 }));
      const bad = [{ recipe: "height: {type: nois}" }, { recipe: "height: {type: heightmap, file: a.r32}", rasters }];
      const refusals = [];
      for (const each of bad) refusals.push(await stage.show(each).catch(({ code, message }) => `${code}: ${message}`));
      return { all, few, refusals };
    });
    assert.ok(few > 0 && few < all / 4, `${few} chunks of ${all}`);
    assert.match(refusals[0], /^recipe: .*noise/);
    assert.match(refusals[1], /^memory: .*not enough memory/);
    await settled(page);
    const white = (red, green, blue, down) => down > 0.3 && Math.min(red, green, blue) > 150;
    assert.ok(shareOf(await pictureOf(page), white) > shareOf(first, white) + 0.01);
    assert.equal(await page.evaluate(async () => (await window.studio.stage.heights(Float64Array.of(100, -400)))[0]), 130);
  });

  await t.test("tells of a lost context, keeps its picture, and comes back with the same world", async () => {
    const before = await pictureOf(page);
    const worker = page.workers().find((each) => each.url().endsWith("render-worker.js"));
    await worker.evaluate(() => {
      WebGL2RenderingContext.prototype.flush = function () {
        this.getExtension("WEBGL_lose_context")?.loseContext();
      };
    });
    const meanwhile = await page.evaluate(async () => {
      const { stage } = window.studio;
      stage.setLook({});
      await new Promise((resolve) => stage.on("problem", resolve));
      const back = new Promise((resolve) => stage.on("problem", (problem) => problem || resolve()));
      const snapshot = stage.snapshot();
      await new Promise(requestAnimationFrame);
      const said = document.querySelector("[role=alert]")?.textContent;
      await back;
      return { said, picture: [...new Uint8Array(await (await snapshot).arrayBuffer())] };
    });
    assert.match(meanwhile.said, /lost its graphics context/);
    assert.equal(distance(before, decode(meanwhile.picture)), 0);
    await page.getByRole("alert").waitFor({ state: "detached" });
    await settled(page);
    assert.ok(distance(before, await pictureOf(page)) < 2);
  });

  await t.test("follows the time, the mouse, the wheel, fingers and keys", async () => {
    const noon = await pictureOf(page);
    await restyle(page, { hour: 99 });
    assert.equal(await page.evaluate(() => window.studio.stage.look.hour), 19);
    assert.ok(distance(noon, await pictureOf(page)) > 10);

    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 2 + box.height / 5, box.y + box.height / 2);
    await page.mouse.up();
    await until(page, () => Math.abs(window.studio.stage.frame.camera.heading - 20) < 0.5);
    await page.mouse.wheel(0, -100);
    await until(page, () => window.studio.stage.frame.camera.position[1] < 370);

    const touch = await profile.newCDPSession(page);
    const fingers = (type, ...offsets) => touch.send("Input.dispatchTouchEvent", { type, touchPoints: offsets.map((x, id) => ({ id, x: box.x + box.width / 2 + x, y: box.y + box.height / 2 })) });
    await touch.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 2 });
    await fingers("touchStart", -40, 40);
    await fingers("touchMove", -80, 80);
    await fingers("touchEnd");
    await until(page, () => window.studio.stage.frame.camera.position[1] < 290);
    await fingers("touchStart", 0);
    await fingers("touchMove", box.height / 5);
    await fingers("touchEnd");
    await until(page, () => Math.abs(window.studio.stage.frame.camera.heading - 10) < 0.5);

    await page.evaluate(() => window.studio.stage.setMode("walk"));
    await until(page, () => Math.abs(window.studio.stage.frame.altitude - 1.7) < 0.01);
    const [, , z] = (await cameraOf(page)).position;
    await page.keyboard.down("s");
    await until(page, (old) => window.studio.stage.frame.camera.position[2] > old + 1, z);
    await page.keyboard.up("s");
  });

  assert.deepEqual(complaints, []);
});
