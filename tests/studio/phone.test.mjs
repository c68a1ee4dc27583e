// A first visit on a small touch screen.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkTo, made, newProfile, openTab, recipeWith, top, until } from "./harness.mjs";

const PHONE = { viewport: { width: 340, height: 520 }, isMobile: true, hasTouch: true };
const PLAIN = "height: {type: noise, scale: 5000, octaves: 1, factor: 10, offset: 40}\nscatter: {trees: 0, bushes: 0, rocks: 0}\n";

test("the gallery has every preset, and a tap opens one", async (t) => {
  const page = await openTab(await newProfile(t, PHONE));
  const cards = page.getByRole("list", { name: "Presets" }).getByRole("button");
  await cards.first().waitFor();
  const presets = readdirSync(join(top, "presets")).map((file) => file.replace(".yaml", ""));
  assert.deepEqual((await cards.locator("b").allTextContents()).map((name) => name.toLowerCase().replaceAll(" ", "_")).sort(), presets.sort());
  await until(page, () => document.querySelector(".gallery img").naturalWidth > 400);
  await cards.filter({ hasText: /^Hills/ }).tap();
  await recipeWith(page, /^# Rolling hills/);
  await page.getByRole("alert").filter({ hasText: /WebGL/ }).waitFor();
  const beyond = await page.evaluate(() => [...document.querySelectorAll(".top-bar *, .travel *, .side-panel *")].filter((each) => each.getBoundingClientRect().right > 340.5).length);
  assert.equal(beyond, 0);
});

test("flying, the map, the train and Cancel work by touch", async (t) => {
  const page = await openTab(await newProfile(t, { ...PHONE, graphics: true, deviceScaleFactor: 0.25 }), linkTo(PLAIN));
  await made(page);
  const touch = await page.context().newCDPSession(page);
  const { x, y, width } = await page.getByRole("application", { name: "Stick" }).boundingBox();
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + width / 2, y: y + 10 }] });
  await until(page, () => window.studio.stage.frame.camera.position[2] < -5);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });

  await page.getByRole("button", { name: "Map" }).tap();
  const chart = page.getByRole("application", { name: /^Map of the world/ });
  const box = await chart.boundingBox();
  await chart.tap({ position: { x: box.width * 0.95, y: box.width / 2 } });
  await until(page, () => window.studio.stage.frame.camera.position[0] > 800);

  await page.getByRole("button", { name: "Ride" }).tap();
  await until(page, () => window.studio.stage.frame.train);
  const cruise = await page.evaluate(() => window.studio.stage.frame.train.cruise);
  await page.getByRole("button", { name: "Slower" }).tap();
  await until(page, (old) => window.studio.stage.frame.train.cruise < old, cruise);

  await page.evaluate((hash) => (location.hash = hash), linkTo("height: {type: landmasses, size: 200000, land: 0.6}"));
  await page.locator(".work", { hasText: "Eroding" }).getByRole("button", { name: "Cancel" }).tap();
  await page.getByRole("status").filter({ hasText: "the picture shows the one before" }).waitFor();
  assert.equal(await page.evaluate(() => window.studio.useWorld.getState().shown.doc.recipe), PLAIN);
});

test("in a slim window, a notice covers neither a tool's card nor the map", async (t) => {
  const page = await openTab(await newProfile(t), linkTo(PLAIN));
  await page.getByRole("alert").filter({ hasText: /WebGL/ }).waitFor();
  await page.locator(".toolbar").getByRole("button", { name: "Export" }).click();
  for (const [width, height] of [[1100, 600], [950, 640], [770, 520], [390, 760]]) {
    await page.setViewportSize({ width, height });
    const covered = await page.evaluate(() => {
      const a = document.querySelector(".notice").getBoundingClientRect();
      const meets = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return [".tool-card", ".toolbar", ".map", ".bar"].filter((part) => meets(document.querySelector(part).getBoundingClientRect()));
    });
    assert.deepEqual(covered, [], `at ${width} x ${height}`);
  }
});
