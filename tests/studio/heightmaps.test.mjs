// Heightmaps that are dropped in or sketched, and the files that come out.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Design, assertSameFiles, button, exported, refusal, takeUp, typeInto, unzip } from "./designs.mjs";
import { farfell, made, need, openFiles, openStudio, recipeOf, recipeWith, top, until } from "./harness.mjs";

const SKETCH = readFileSync(join(top, "docs/images/sketch.png"));
const grid = (Kind, width, height, value) => Kind.from({ length: width * height }, (_, i) => value(i % width, Math.floor(i / width)));
const swells = (i, j) => Math.sin(i / 9) * Math.cos(j / 7) + i / 90;

/** The samples that the picture is made from. */
const rasterOf = async (page) => Float32Array.from(await page.evaluate(async () => [...new Float32Array(await window.studio.useWorld.getState().shown.source.rasters[0].heights.arrayBuffer())]));

async function drop(page, name, buffer) {
  const dataTransfer = await page.evaluateHandle(([called, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(bytes)], called));
    return data;
  }, [name, [...buffer]]);
  await page.locator("canvas.picture").dispatchEvent("drop", { dataTransfer });
}

test("heightmaps and downloads", async (t) => {
  const page = await openStudio(t, undefined, { deviceScaleFactor: 0.25 });
  await button(page, "Map").click(); // which would be made anew for each world

  await t.test("a dropped picture is scaled and carved, and each download is the command's, byte for byte", async () => {
    await drop(page, "my #1: isle.png", SKETCH);
    assert.match(await recipeWith(page, /heightmap/), /deterrace/);
    await typeInto(page, "Width, as a number", 1.28);
    await typeInto(page, "Highest, as a number", 200);
    await recipeWith(page, /pixel_size: \[?10\b.*normalize: \[-30, 200\]/);
    assert.ok(Math.abs(/step: (\S+)/.exec(await recipeOf(page))[1] - 230 / 231) < 1e-4); // the picture has 231 steps
    await made(page);
    const samples = await rasterOf(page);
    assert.deepEqual([samples.length, Math.min(...samples), Math.max(...samples)], [128 * 128, -30, 200]);
    await button(page, "Carve it").click();
    await recipeWith(page, /type: carve/);
    const design = await Design.of(t, page);
    assert.ok(Math.max(...design.layer("wear")) > 1);

    await takeUp(page, "Export");
    await page.getByText("1.24 m apart").waitFor(); // the whole map
    await typeInto(page, "Middle, metres east", 500);
    const simpler = ({ spacing }) => ["--max-error", String(spacing / 8)];
    for (const [format, command, options] of [["Heightmap", "map", () => []], ["GLB", "mesh", (file) => ["--bake", ...simpler(file)]],
                                              ["STL", "mesh", (file) => ["--print-width", "150", "--base", "3", ...simpler(file)]]]) {
      const file = await exported(page, format);
      assert.ok(file.bytes.equals(design.make(command, file.name, ...file.window, ...options(file))), format);
    }
    for (const engine of ["Unreal", "Unity", "Godot"]) {
      const { name, bytes, window } = await exported(page, engine);
      const [folder, files] = [name.replace(/\.zip$/, ""), unzip(bytes)];
      assertSameFiles(files, design.export(folder, "--for", engine.toLowerCase(), "--tiles", "1", ...window));
      farfell(new Design(t, files).folder, "recipe", `${folder}/recipe.yaml`); // it finds its heightmap wherever it is unpacked
    }
  });

  await t.test("raw files and GeoTIFFs keep their heights and scale, and bad files change nothing", async () => {
    const before = await recipeOf(page);
    const huge = Buffer.from(SKETCH);
    huge.writeUInt32BE(60000, 16);
    huge.writeUInt32BE(60000, 20);
    const heights = grid(Float32Array, 48, 40, (i, j) => (i === 5 && j === 6 ? -5555 : 900 + 300 * swells(i, j)));
    const tiff = Buffer.from(need("geotiff").writeArrayBuffer(heights, {
      width: 48, height: 40, ModelPixelScale: [0.001, 0.001, 0], ModelTiepoint: [0, 0, 0, 8, 61, 0], GeographicTypeGeoKey: 4326, GTModelTypeGeoKey: 2, GDAL_NODATA: "-5555",
    }));
    for (const [name, buffer, words] of [
      ["cut.png", SKETCH.subarray(0, 900), /cut short/],
      ["bent.png", Buffer.from(SKETCH).fill(7, 200, 260), /PNG is damaged/],
      ["huge.png", huge, /60000 x 60000 samples/],
      ["cut.tif", tiff.subarray(0, 4000), /cut short/],
      ["<b>notes.txt", "Dear diary", /<b>notes\.txt.*neither a recipe nor a heightmap/],
    ]) {
      await openFiles(page, { name, buffer });
      assert.match(await refusal(page), words);
    }
    assert.equal(await recipeOf(page), before);

    await openFiles(page, { name: "long.r16", buffer: grid(Uint16Array, 90, 40, (i, j) => 20000 + 9000 * swells(i, j)).buffer });
    assert.match(await refusal(page), /columns and rows/);
    await page.getByLabel("Columns").fill("90");
    await typeInto(page, "Rows", 40);
    await recipeWith(page, /raw_size: \[90, 40\]/);
    assert.deepEqual((await Design.of(t, page)).layer("height"), await rasterOf(page));

    await openFiles(page, { name: "fell.tif", buffer: tiff });
    const [, across, down] = /pixel_size: \[(\S+), (\S+)\]/.exec(await recipeWith(page, /fell\.r32/));
    assert.ok(Math.abs(across - 54.14) < 0.01 && Math.abs(down - 111.43) < 0.01, `${across} x ${down}`); // a thousandth of a degree, at 60.98 north
    const design = await Design.of(t, page);
    assert.deepEqual(await rasterOf(page), heights.map((each) => (each < 0 ? NaN : each)));
    const read = design.layer("height");
    assert.deepEqual(read.map((each, i) => (heights[i] < 0 ? heights[i] : each)), heights);
    assert.ok(Math.abs(read[6 * 48 + 5] - heights[6 * 48 + 4]) < 50);
  });

  await t.test("a sketched coast gives an island there, which Undo takes back, and a long export can be cancelled", async () => {
    const before = await recipeOf(page);
    await takeUp(page, "Coast");
    const sheet = page.getByRole("application", { name: "Sheet" });
    const box = await sheet.boundingBox();
    const moveTo = (x, z) => page.mouse.move(box.x + x * box.width, box.y + z * box.height);
    await sheet.hover({ position: { x: 0.1 * box.width, y: 0.1 * box.height } }); // once no note lies over it
    await page.mouse.down();
    for (const corner of [[0.5, 0.1], [0.5, 0.5], [0.1, 0.5]]) await moveTo(...corner);
    await page.mouse.up();
    const steps = { R: "ArrowRight", D: "ArrowDown", L: "ArrowLeft", ".": "Enter" };
    for (const step of "RRRDDD.RRRRR.DDDDD.LLLLL.") await sheet.press(steps[step]);
    await typeInto(page, "Sheet, as a number", 2);
    await button(page, "Make the island").click();
    await recipeWith(page, /type: erode/);
    const heights = (await Design.of(t, page)).layer("height");
    const at = (x, z) => heights[160 * Math.round(15.4 + 128.2 * z) + Math.round(15.4 + 128.2 * x)];
    assert.deepEqual([at(0.3, 0.3) > 20, at(0.78, 0.78) > 0, at(0.8, 0.2) < 0, at(0.2, 0.8) < 0], [true, true, true, true]);

    await takeUp(page, "Export");
    await button(page.getByRole("group", { name: "Format" }), "Heightmap").click();
    await page.getByLabel("Samples").selectOption("4097");
    page.on("download", () => assert.fail("it was cancelled"));
    const [worker] = await Promise.all([page.waitForEvent("worker"), button(page, "Download").click()]);
    await until(page, () => document.querySelector("progress[aria-label^=Making][value]"));
    await Promise.all([worker.waitForEvent("close"), button(page, "Cancel").click()]);
    assert.ok(await button(page, "Download").isEnabled());

    await page.getByRole("button", { name: /^Undo/ }).click();
    assert.equal(await recipeWith(page, /fell\.r32/), before);
  });
});
