// usage: node apps/studio/build.mjs FOLDER
// Writes the page, its scripts and its pictures. scripts/studio adds the WebAssembly modules.
import { build } from "esbuild";
import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";

const here = import.meta.dirname;
const out = resolve(process.argv[2] ?? "");
if (process.argv.length !== 3) throw new Error("usage: node apps/studio/build.mjs FOLDER");

await rm(join(out, "parts"), { recursive: true, force: true });
await mkdir(out, { recursive: true });
const workers = (await readdir(join(here, "src"), { recursive: true })).filter((path) => path.endsWith("worker.ts"));
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { studio: "src/main.tsx", ...Object.fromEntries(workers.map((path) => [basename(path, ".ts"), join("src", path)])) },
  outdir: out,
  chunkNames: "parts/[name]-[hash]",
  assetNames: "parts/[name]-[hash]",
  loader: { ".woff2": "file" },
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["chrome100", "firefox114", "safari16"],
  define: { PICTURED_PRESETS: JSON.stringify((await readdir(join(here, "public/presets"))).map((file) => basename(file, ".webp"))) },
  legalComments: "none",
  logLevel: "warning",
});
await cp(join(here, "public"), out, { recursive: true });

// The licence of each package that is in the scripts.
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
let licences = `Farfell\n\n${await readFile(join(here, "../../LICENSE"), "utf8")}`;
for (const folder of [...packages].sort().map((path) => join(here, path))) {
  const { name, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const file = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
  licences += `\n\n${name}\n\n${file ? await readFile(join(folder, file), "utf8") : license}`;
}
await writeFile(join(out, "licences.txt"), licences);
