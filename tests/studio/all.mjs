// usage: node all.mjs [NAME...]
// Runs NAME.test.mjs, or all of them, in one process, so that they share one browser.
import { readdirSync } from "node:fs";
import { after, describe } from "node:test";
import { stop } from "./harness.mjs";

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.test\.mjs$/.exec(file)?.[1] ?? []);
const given = process.argv.slice(2);
const chosen = given.length ? given : all;

describe("the Studio", async () => {
  after(stop);
  for (const name of chosen) await import(`./${name}.test.mjs`);
});
