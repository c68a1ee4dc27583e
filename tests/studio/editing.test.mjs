// The sliders, the graph and the YAML, on one recipe.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HILLS, made, openStudio, recipeOf, recipeWith, until } from "./harness.mjs";

const pixelsOf = (canvas) => canvas.evaluate((own) => own.toDataURL());

async function fill(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

async function drag(page, from, to) {
  const [a, b] = [await from.boundingBox(), to.x ? to : await to.boundingBox()];
  await page.mouse.move(a.x + a.width / 2, a.y + a.height / 2);
  await page.mouse.down();
  await page.mouse.move(b.x + b.width / 2, b.y + b.height / 2, { steps: 4 });
  await page.mouse.up();
}

test("three views of one recipe", async (t) => {
  const page = await openStudio(t);
  const number = (name) => page.getByRole("textbox", { name: `${name}, as a number` });
  const card = (title) => page.locator(".card", { has: page.locator("header", { hasText: new RegExp(`^${title}$`) }) });
  const undoAll = async () => {
    while ((await recipeOf(page)) !== HILLS) await page.getByRole("button", { name: /^Undo:/ }).click();
    await made(page);
  };

  await t.test("a slider changes one value where it stands, and the map follows", async () => {
    const map = await pixelsOf(page.locator(".map canvas"));
    await fill(number("Scale"), "2500");
    assert.equal(await recipeWith(page, /2500/), HILLS.replace("900", "2500"));
    await until(page, (old) => document.querySelector(".map canvas").toDataURL() !== old, map);
    await page.getByRole("slider", { name: "Octaves" }).press("ArrowRight");
    await recipeWith(page, /octaves: 4/);
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+z");
    assert.equal(await recipeOf(page), HILLS);
    await page.keyboard.press("Control+y");
    await made(page);
    assert.equal(await number("Scale").inputValue(), "2500");
    await undoAll();
  });

  await t.test("one drag is one step of undo", async () => {
    const slider = page.getByRole("slider", { name: "Lacunarity" });
    const box = await slider.boundingBox();
    await drag(page, slider, { ...box, x: box.x + box.width });
    await recipeWith(page, /lacunarity: 8\n/);
    await page.keyboard.press("Control+z");
    assert.equal(await recipeOf(page), HILLS);
  });

  await t.test("a bad value is refused with its reason", async () => {
    for (const [text, reason] of [["0,5", /decimals with a point/], ["99", /persistence.*0.*2/i]]) {
      await fill(number("Persistence"), text);
      await page.getByRole("alert").filter({ hasText: reason }).getByRole("button", { name: "Dismiss" }).click();
    }
    await fill(page.getByLabel("Seed"), "-3");
    await page.getByRole("alert").filter({ hasText: "A seed is a whole number" }).getByRole("button").click();
    assert.equal(await recipeOf(page), HILLS);
    assert.equal(await number("Persistence").inputValue(), "0.5");
  });

  await t.test("the graph adds, connects and deletes, with a picture on each node", async () => {
    await page.getByRole("tab", { name: "Graph" }).click();
    await page.getByRole("button", { name: "Add a node" }).click();
    await page.keyboard.type("terrace\n");
    await fill(number("Step"), "40");
    await recipeWith(page, /terrace_1:\n {4}type: terrace\n {4}source: noise_1\n {4}step: 40/);
    await card("terrace_1").getByText(/^(0|40) to (120|160)$/).waitFor();
    assert.notEqual(await pixelsOf(card("terrace_1").locator("canvas")), await pixelsOf(card("noise_1").locator("canvas")));
    await drag(page, card("terrace_1").locator(".source"), card("World").locator(".target"));
    const text = await recipeWith(page, /^height: terrace_1/m);
    for (const comment of HILLS.match(/# .*/g)) assert.ok(text.includes(comment), text);
    const byKeyboard = (title) => page.locator(".react-flow__node", { has: card(title) }).press("Enter");
    await byKeyboard("Climate");
    await page.getByRole("combobox", { name: "Feed moisture from a node" }).press("n");
    await recipeWith(page, /moisture: noise_1/);
    await byKeyboard("terrace_1");
    await page.keyboard.press("Delete");
    assert.doesNotMatch(await recipeWith(page, /^height: noise_1/m), /terrace/);
    await undoAll();
  });

  await t.test("the YAML shows a fault on its line, keeps the last good world, and moves the sliders", async () => {
    await page.getByRole("tab", { name: "YAML" }).click();
    await page.locator(".cm-line", { hasText: "octaves" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText("\n  slat: 7");
    await page.getByRole("button", { name: /^Line 9: unknown key "slat".*did you mean "salt"/ }).waitFor();
    assert.equal((await page.locator(".cm-lintRange-error").allTextContents()).join(""), "slat: 7");
    assert.equal(await page.evaluate(() => window.studio.useWorld.getState().shown.doc.recipe), HILLS);
    for (let i = 0; i < 7; i++) await page.keyboard.press("Backspace");
    await page.keyboard.type("sal");
    await page.getByRole("option", { name: "salt" }).click();
    await page.keyboard.type("7");
    await made(page);
    await page.getByRole("tab", { name: "Sliders" }).click();
    assert.equal(await number("Salt").inputValue(), "7");
  });

  await t.test("every parameter of every node type has a control", async () => {
    const { types } = await page.evaluate(() => window.studio.useRecipe.getState().tables);
    const makers = types.filter(({ role }) => role === "node");
    const recipe = `height: 1\nnodes:\n${makers.map(({ name }) => `  my_${name}: {type: ${name}}\n`).join("")}`;
    await page.getByRole("tab", { name: "YAML" }).click();
    await page.getByRole("textbox", { name: "The recipe as YAML" }).fill(recipe);
    await made(page);
    await page.getByRole("tab", { name: "Graph" }).click();
    const labels = await page.evaluate(async (names) => {
      const found = [];
      for (const name of names) {
        window.studio.useChoice.setState({ node: `@my_${name}` });
        await new Promise((later) => setTimeout(later));
        found.push([...document.querySelectorAll(".inspector label")].map((label) => label.textContent.toLowerCase().replaceAll(" ", "_")));
      }
      return found;
    }, makers.map(({ name }) => name));
    assert.deepEqual(labels, makers.map(({ params }) => params.map(({ name }) => name)));
  });
});
