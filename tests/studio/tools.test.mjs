// Drawing, dragging and brushing on the picture. What comes of it is measured by the command, in the saved design.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Design, button, exported, refusal, takeUp, typeInto } from "./designs.mjs";
import { HILLS, made, openStudio, recipeOf, recipeWith, settled, until } from "./harness.mjs";

const featuresOf = (page) => page.evaluate(() => Object.fromEntries(window.studio.useRecipe.getState().model.features.map(({ name, values }) => [name, values])));
const editsOf = (page) => page.evaluate(() => window.studio.useDocument.getState().doc.edits?.join());
const assertNear = (found, wanted, slack) => assert.ok(Math.hypot(...wanted.map((each, i) => each - found[i])) < slack, `${found} is not near ${wanted}`);

/** Where a place on the ground is on the page. */
const pixelOf = (page, [x, z]) => page.evaluate(async ([east, south]) => {
  const { stage } = window.studio;
  const [across, down] = stage.project([east, (await stage.heights(Float64Array.of(east, south)))[0], south]);
  const box = document.querySelector("canvas.picture").getBoundingClientRect();
  return [box.left + across, box.top + down];
}, [x, z]);

async function drag(page, ...places) {
  const [first, ...rest] = await Promise.all(places.map((place) => pixelOf(page, place)));
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const pixel of rest) await page.mouse.move(...pixel, { steps: 2 });
  await page.mouse.up();
}

/** Does something that changes the recipe. */
async function change(page, act) {
  const before = await recipeOf(page);
  await act();
  await until(page, (old) => window.studio.useDocument.getState().doc.recipe !== old, before);
}

test("the tools on the ground", async (t) => {
  // From above, with the ground that is worked on clear of the tool's card, and with few pixels to draw.
  const page = await openStudio(t, HILLS, { graphics: true, camera: [0, 1500, 0, 0, -88], viewport: { width: 760, height: 500 }, deviceScaleFactor: 0.25 });
  await page.evaluate(() => window.studio.stage.setLook({ quality: "low", clouds: 0, props: false }));
  await settled(page);
  const flat = await Design.of(t, page);

  await t.test("each kind of feature is drawn where it is put, and the comments stay", async () => {
    for (const [tool, act] of [
      ["Peak", () => drag(page, [700, -300], [850, -300])],
      ["Lake", () => drag(page, [250, -300], [330, -300])],
      ["Pad", async () => (await button(page, "Outline").click(), drag(page, [200, 0], [370, 0], [400, 150], [200, 150]))],
      ["River", () => drag(page, [900, -50], [700, 50], [550, -50])],
      ["Road", async () => { for (const place of [[500, 250], [850, 200], [850, 200]]) await drag(page, place); }],
    ]) {
      await takeUp(page, tool);
      await change(page, act);
    }
    assert.ok((await recipeOf(page)).startsWith(HILLS));
    const { peak_1: peak, lake_1: lake, pad_1: pad, river_1: river, road_1: road } = await featuresOf(page);
    assertNear([peak.x, peak.z, peak.radius], [700, -300, 150], 12);
    assertNear([lake.x, lake.z, lake.radius], [250, -300, 80], 12);
    assertNear(pad.points, [200, 0, 370, 0, 400, 150, 200, 150], 20);
    assertNear(road.points, [500, 250, 850, 200], 12);
    assert.ok(flat.at(river.points.slice(0, 2)) > flat.at(river.points.slice(-2)));
    const design = await Design.of(t, page);
    assert.equal(design.at([peak.x, peak.z]), peak.height);
    assert.equal(design.at([250, 40]), design.at([350, 110]));
    assert.ok(design.at([lake.x, lake.z], "water") > 1 && design.at(river.points.slice(2, 4), "water") > 0);
  });

  await t.test("a feature is dragged, reshaped, moved by keys and deleted, and each is one step of Undo", async () => {
    const before = await recipeOf(page);
    await takeUp(page, "Select");
    await page.locator(".marks text", { hasText: "lake_1" }).waitFor();
    await change(page, () => drag(page, [250, -300], [300, -220]));
    const { lake_1: lake } = await featuresOf(page);
    assertNear([lake.x, lake.z], [300, -220], 15);
    await change(page, () => page.keyboard.press("l"));
    assert.ok((await featuresOf(page)).lake_1.x > lake.x + 10);
    await drag(page, [300, 70]);
    await until(page, () => document.querySelectorAll(".marks circle.handle").length === 4);
    await change(page, () => drag(page, [400, 150], [440, 190]));
    assertNear((await featuresOf(page)).pad_1.points, [200, 0, 370, 0, 440, 190, 200, 150], 20);
    await change(page, () => page.keyboard.press("Delete"));
    assert.doesNotMatch(await recipeOf(page), /pad/);
    for (let i = 0; i < 4; i++) await page.keyboard.press("Control+z");
    assert.equal(await recipeOf(page), before);
    await made(page);
  });

  await t.test("an order that cannot be met is refused, and the world stays", async () => {
    const before = await recipeOf(page);
    await takeUp(page, "Lake");
    await button(page, "Circle").click();
    await drag(page, [300, 70], [340, 70]);
    assert.match(await refusal(page), /^Lake "lake_2".*pad/);
    assert.equal(await recipeOf(page), before);
  });

  await t.test("the keyboard works at the middle of the picture", async () => {
    await page.keyboard.press("5");
    await change(page, () => page.keyboard.press("Enter"));
    const { peak_2: peak } = await featuresOf(page);
    assertNear([peak.x, peak.z], [0, -50], 12);
  });

  await t.test("brushes sculpt and paint, and a download of the marked square has their work", async () => {
    const plain = await Design.of(t, page);
    const stroke = async (...places) => {
      const steps = await page.evaluate(() => window.studio.useDocument.getState().past.length);
      await drag(page, ...places);
      await until(page, (had) => window.studio.useDocument.getState().past.length > had, steps);
    };
    await takeUp(page, "Sculpt");
    await typeInto(page, "Radius, as a number", 50);
    await typeInto(page, "Strength, as a number", 1);
    for (const [brush, ...places] of [["Raise", [500, -450], [600, -450]], ["Lower", [950, -200]], ["Flatten", [950, 100]], ["Smooth", [700, -300]]]) {
      await button(page, brush).click();
      await stroke(...places);
    }
    await takeUp(page, "Paint");
    await button(page, "Snow").click();
    await stroke([520, 120]);
    await takeUp(page, "Export");
    await typeInto(page, "Width, as a number", 50);
    await drag(page, [480, -480], [980, 20]);
    await page.getByText(/^0\.4[89]\d* m apart, from 4[789]\d/).waitFor();

    const design = await Design.of(t, page);
    const rise = (place) => design.at(place) - plain.at(place);
    const [raised, lowered, smoothed, painted] = [[550, -450], [950, -200], [700, -300], [520, 120]].map(rise);
    assert.ok(raised > 2 && lowered < -4 && smoothed < -0.1 && painted === 0, String([raised, lowered, smoothed, painted]));
    assert.equal(design.at([946, 100]), design.at([954, 102]));
    assert.ok(design.at([520, 120], "splat")[7] > 0.9 && plain.at([520, 120], "splat")[7] === 0);

    const { bytes, name, window } = await exported(page, "Raw floats");
    assert.ok(bytes.equals(design.make("map", name, ...window)) && !bytes.equals(plain.make("map", name, ...window)));

    for (let i = 0; i < 5; i++) await page.keyboard.press("Control+z");
    assert.equal(await editsOf(page), undefined);
    await recipeWith(page, /peak_2/);
  });
});
