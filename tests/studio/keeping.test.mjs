// Work is never lost: reloads, crashes, two tabs, links and files.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { HILLS, downloaded, farfell, linkTo, made, need, openFiles, openStudio, openTab, recipeOf, recipeWith, tempFolder, until } from "./harness.mjs";

const { unzipSync, zipSync } = need("fflate");
const MARKUP = '<img src=x onerror="window.ran=1">';

async function setSeed(page, seed) {
  await page.getByLabel("Seed").fill(seed);
  await page.getByLabel("Seed").press("Enter");
  await recipeWith(page, new RegExp(`seed: ${seed}`));
}

/** The recipes in the browser's database, once one of them has this text in it. */
async function stored(page, text) {
  for (;;) {
    const recipes = await page.evaluate(() => new Promise((done) => {
      indexedDB.open("farfell-studio").onsuccess = ({ target }) => {
        target.result.transaction("worlds").objectStore("worlds").getAll().onsuccess = (read) => done(read.target.result.map(({ recipe }) => recipe));
      };
    }));
    if (recipes.some((recipe) => recipe.includes(text))) return recipes;
  }
}

const dismiss = (page, text) => page.getByRole("alert").filter({ hasText: text }).getByRole("button", { name: "Dismiss" }).click();

test("reloads, crashes, tabs and links", { timeout: 1_800_000 }, async (t) => {
  let page = await openStudio(t);

  await t.test("a reload finds the work and not the link, even text with a fault, and shows the last good world", async () => {
    await setSeed(page, "11");
    await made(page);
    await page.getByRole("tab", { name: "YAML" }).click();
    await page.getByRole("textbox", { name: "The recipe as YAML" }).press("Control+End");
    await page.keyboard.insertText("unfinished");
    await stored(page, "unfinished");
    await page.reload();
    await page.getByRole("alert").filter({ hasText: /^Line \d+: .*last good world/ }).getByRole("button", { name: "Show the YAML" }).click();
    assert.match(await recipeOf(page), /seed: 11[^]*unfinished$/);
    await page.getByRole("textbox", { name: "The recipe as YAML" }).fill(HILLS.replace("seed: 5", "seed: 11"));
    await page.getByRole("tab", { name: "Sliders" }).click();
    await made(page);
  });

  await t.test("two tabs on one world keep both versions, and a crash loses nothing", async () => {
    const other = await openTab(page.context());
    await other.getByRole("list", { name: "Your worlds" }).getByRole("button", { name: /^test/ }).click();
    await recipeWith(other, /seed: 11/);
    await setSeed(page, "22");
    await stored(page, "seed: 22");
    await setSeed(other, "33");
    await other.getByText("Both versions are kept").waitFor();
    const session = await page.context().newCDPSession(page);
    await Promise.all([page.waitForEvent("crash"), void session.send("Page.crash").catch(() => undefined)]);
    page = other;
    const seeds = (await stored(page, "seed: 33")).map((recipe) => /seed: (\d+)/.exec(recipe)[1]);
    assert.deepEqual(seeds.sort(), ["1", "22", "33"]); // the first is the preset that the second tab opened on
  });

  await t.test("a link over unsaved work keeps it, and its names stay text", async () => {
    const recipe = `${HILLS}# ${MARKUP}\nfeatures: [{type: pad, name: '${MARKUP}', x: 0, z: 0, radius: 30}]\n`;
    await page.evaluate((hash) => (location.hash = hash), linkTo(recipe, { name: MARKUP, camera: [10, 500, 20, 90, -10], look: [8, 0.7] }));
    await page.getByRole("button", { name: `${MARKUP} pad` }).waitFor();
    await made(page);
    await page.getByRole("button", { name: "Worlds" }).click();
    await page.getByRole("dialog").getByText(MARKUP).waitFor();
    assert.equal(await page.getByRole("list", { name: "Your worlds" }).getByRole("listitem").count(), 3);
    await page.keyboard.press("Escape");
    assert.deepEqual(await page.evaluate(() => [window.ran, document.querySelector("img[src=x]")]), [undefined, null]);

    await page.getByRole("button", { name: "Share" }).click();
    await until(page, () => document.querySelector(".share input").value);
    const link = await page.getByLabel("Link").inputValue();
    await page.keyboard.press("Escape");
    const shared = JSON.parse(inflateSync(Buffer.from(link.split("#world=")[1], "base64url")));
    assert.deepEqual([shared.name, shared.recipe, shared.camera, shared.look.slice(0, 2)], [MARKUP, recipe, [10, 500, 20, 90, -10], [8, 0.7]]);
    assert.equal((await downloaded(page, () => page.keyboard.press("Control+s"))).name, "img src=x onerror=-window.ran=1-.yaml");
    await page.getByRole("button", { name: /^Undo: open/ }).click();
    assert.match(await recipeOf(page), /seed: 33/);
  });

  await t.test("a bad link gets a message, and the world stays", async () => {
    const good = linkTo(HILLS);
    const bad = [[good.slice(0, -9), "cut short"], ["#world=%%", "damaged"], [linkTo(7), "damaged"], [linkTo(" ".repeat(40 << 20)), "damaged"], [linkTo(HILLS, { version: 2 }), "newer"]];
    for (const [hash, words] of bad) {
      await page.evaluate((own) => (location.hash = own), hash);
      await dismiss(page, words);
    }
    assert.match(await recipeOf(page), /seed: 33/);
  });

  await t.test("a saved file gives the command the bits that the Studio has", async () => {
    const folder = tempFolder(t);
    const heights = Buffer.from(Uint16Array.from({ length: 33 * 33 }, (_, i) => (i * 37) % 4000).buffer);
    const recipe = "# Café\nheight:\n  type: add\n  a: {type: heightmap, file: maps/dome.r16, range: [0, 900], pixel_size: 10}\n  b: {type: noise, scale: 70, factor: 9}\n";
    await openFiles(page, { name: "dome.yaml", buffer: Buffer.from(`\ufeff${recipe.replaceAll("\n", "\r\n")}`, "utf16le") }, { name: "Dome.r16", buffer: heights });
    assert.equal(await recipeWith(page, /Café/), recipe);
    await made(page);
    await setSeed(page, "44");
    await made(page);
    const { name, bytes } = await downloaded(page, () => page.getByRole("button", { name: "Save" }).click());
    assert.deepEqual([name, Object.keys(unzipSync(bytes)).sort()], ["dome.zip", ["dome.yaml", "maps/dome.r16"]]);
    mkdirSync(join(folder, "maps"));
    for (const [path, data] of Object.entries(unzipSync(bytes))) writeFileSync(join(folder, path), data);
    farfell(folder, "map", "dome.yaml", "--origin", "0,0", "--size", "33", "--spacing", "10", "-o", "heights.f32");
    const inStudio = () => page.evaluate(async () => {
      const { stage, useWorld } = window.studio;
      const [, { samples }] = await stage.land.run(useWorld.getState().shown.source, [["window", 1, 0, 0, 33, 33, 10, 10], ["sample", new Int32Array(1), 1]]);
      return [...new Uint8Array(samples[0].height.buffer)];
    });
    assert.deepEqual(await inStudio(), [...readFileSync(join(folder, "heights.f32"))]);

    await openFiles(page, { name: "again.zip", buffer: zipSync({ "a folder": { ...unzipSync(bytes), "dome.yaml": Buffer.from(`${await recipeOf(page)}# again\n`) } }) });
    await recipeWith(page, /again/);
    await made(page);
    assert.deepEqual(await inStudio(), [...readFileSync(join(folder, "heights.f32"))]);
  });

  await t.test("a bad file gets a message, and the world stays", async () => {
    const before = await recipeOf(page);
    const flipped = Buffer.from(zipSync({ "g.yaml": Buffer.from("height: 12345") }, { level: 0 }));
    flipped.write("9", flipped.indexOf("12345"));
    const bad = [
      ["g.zip", flipped, "damaged"],
      ["a.yaml", "height: {type: nois}", /line 1.*nois/],
      ["b.yaml", Buffer.from("# caf\xe9\nheight: 1", "latin1"), "save it as UTF-8"],
      ["c.yaml", "height: {type: heightmap, file: gone.png}", "needs gone.png"],
      ["d.yaml", "", "empty"],
      ["e.zip", "PK but no more", "not a zip"],
      ["f.edits", "no strokes", "f.edits"],
    ];
    for (const [name, buffer, words] of bad) {
      await openFiles(page, { name, buffer });
      await dismiss(page, words);
    }
    assert.equal(await recipeOf(page), before);
  });
});
