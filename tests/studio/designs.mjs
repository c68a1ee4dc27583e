// For the tests of tools and files: the saved design as the command sees it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { downloaded, farfell, made, need, tempFolder } from "./harness.mjs";

export const unzip = (bytes) => Object.fromEntries(Object.entries(need("fflate").unzipSync(bytes)).map(([path, each]) => [path, Buffer.from(each)]));
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const takeUp = (page, name) => button(page.getByRole("group", { name: "Tools" }), name).click();

export async function typeInto(page, label, value) {
  const field = page.locator(".tool-card").getByLabel(label, { exact: true });
  await field.fill(String(value));
  await field.press("Enter");
}

/** Waits for an error, and dismisses it. */
export async function refusal(page) {
  const alert = page.getByRole("alert").filter({ has: button(page, "Dismiss") });
  const text = await alert.textContent();
  await button(alert, "Dismiss").click();
  return text;
}

function write(folder, files) {
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
}

export class Design {
  /** Presses Save. */
  static async of(t, page) {
    await made(page);
    const { name, bytes } = await downloaded(page, () => button(page, "Save").click());
    return new Design(t, name.endsWith(".zip") ? unzip(bytes) : { [name]: bytes });
  }

  constructor(t, files) {
    Object.assign(this, { files, folder: tempFolder(t) });
    write(this.folder, files);
  }

  #words(folder = "") {
    const [recipe, edits] = [".yaml", ".edits"].map((ending) => Object.keys(this.files).find((name) => name.endsWith(ending)));
    return [folder + recipe, ...(edits ? ["--edits", folder + edits] : [])];
  }

  /** The bytes of the file that the command writes. */
  make(command, name, ...options) {
    farfell(this.folder, command, ...this.#words(), ...options, "-o", name);
    return readFileSync(join(this.folder, name));
  }

  layer(name, ...options) {
    return new Float32Array(Uint8Array.from(this.make("map", "layer.r32", "--layer", name, ...options)).buffer);
  }

  at([x, z], name = "height") {
    const values = this.layer(name, `--origin=${x},${z}`, "--size", "1", "--spacing", "0.5");
    return values.length > 1 ? [...values] : values[0];
  }

  /** All the files of an export that has the design in it, as the Studio's have. */
  export(name, ...options) {
    rmSync(join(this.folder, name), { recursive: true, force: true });
    write(join(this.folder, name, "source"), this.files);
    farfell(this.folder, "export", ...this.#words(`${name}/source/`), ...options, "-o", name);
    const entries = readdirSync(join(this.folder, name), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return Object.fromEntries(entries.map(({ parentPath, name: file }) => [join(parentPath, file).slice(this.folder.length + 1), readFileSync(join(parentPath, file))]));
  }
}

/** Downloads the marked area at its least size. `window` is that area, as the panel states it, in the command's words. */
export async function exported(page, format) {
  await button(page.getByRole("group", { name: "Format" }), format).click();
  const [size] = await page.getByLabel("Samples").selectOption({ index: 0 });
  const [, spacing, x, z] = /^(\S+) m apart, from (\S+), (\S+)$/.exec(await page.getByText(/m apart, from/).textContent());
  const file = await downloaded(page, () => button(page, "Download").click());
  return { ...file, spacing: Number(spacing), window: [`--origin=${x},${z}`, "--size", size, "--spacing", spacing] };
}

export function assertSameFiles(found, wanted) {
  assert.deepEqual(Object.keys(found).sort(), Object.keys(wanted).sort());
  assert.deepEqual(Object.keys(wanted).filter((path) => !wanted[path].equals(found[path])), []);
}
