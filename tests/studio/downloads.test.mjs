// What a download holds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Design, button, takeUp } from "./designs.mjs";
import { downloaded, openStudio } from "./harness.mjs";

test("a download has a change that the picture does not show yet", async (t) => {
  const page = await openStudio(t, undefined, { deviceScaleFactor: 0.25 });
  await button(page, "Map").click();
  await takeUp(page, "Export");
  await button(page, "Raw floats").click();
  await page.getByLabel("Samples").selectOption("257");
  await page.getByText("8 m apart, from -1024, -1024").waitFor();
  const { name, bytes } = await downloaded(page, () => button(page, "Download").evaluate((download) => {
    void window.studio.editRecipe("change the seed", [{ op: "seed", seed: "77" }]);
    download.click();
  }));
  const design = await Design.of(t, page);
  assert.match(String(design.files["test.yaml"]), /seed: 77/);
  assert.ok(bytes.equals(design.make("map", name, "--origin=-1024,-1024", "--size", "257", "--spacing", "8")));
});
