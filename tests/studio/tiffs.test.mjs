// TIFFs as GDAL writes them. The Studio has a reader of its own for these, which must agree with the command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Design, button, refusal } from "./designs.mjs";
import { farfell, openFiles, openStudio, recipeWith, tempFolder } from "./harness.mjs";

const [WIDTH, HEIGHT] = [24, 20];
const HEIGHTS = Array.from({ length: WIDTH * HEIGHT }, (_, k) => Math.round(900 + 300 * Math.sin((k % WIDTH) / 9) * Math.cos(Math.floor(k / WIDTH) / 7)));
const withHole = (mark) => HEIGHTS.map((each, k) => (k % WIDTH < 4 ? mark : each));
const UTM = "-a_srs EPSG:32632 -a_ullr 500000 5200000 500240 5199800";
const BASELINE = "-co PROFILE=BASELINE";

test("a TIFF gives the command's heights and cells, or is refused", async (t) => {
  const page = await openStudio(t, undefined, { deviceScaleFactor: 0.25 });
  await button(page, "Map").click();
  const folder = tempFolder(t);
  const open = (name, bands, options, ...beside) => {
    writeFileSync(join(folder, "in.raw"), Float32Array.from(bands.flat()));
    writeFileSync(join(folder, "in.hdr"), `ENVI\nsamples = ${WIDTH}\nlines = ${HEIGHT}\nbands = ${bands.length}\ndata type = 4\nbyte order = 0\n`);
    execFileSync("gdal_translate", ["-q", ...options.split(" "), "in.raw", `${name}.tif`], { cwd: folder });
    return openFiles(page, ...["tif", ...beside].map((ending) => ({ name: `${name}.${ending}`, buffer: readFileSync(join(folder, `${name}.${ending}`)) })));
  };
  const mapOf = (from, name) => {
    farfell(from, "map", name, "-o", "out.r32");
    return { heights: new Float32Array(Uint8Array.from(readFileSync(join(from, "out.r32"))).buffer), ...JSON.parse(readFileSync(join(from, "out.r32.json"), "utf8")) };
  };

  for (const [name, ...given] of [
    ["masked_depths_in_feet", [withHole(0).with(100, -9999), withHole(0).map((each) => each && 255)],
     "-a_srs EPSG:2227+6358 -a_ullr 6000000 2100000 6000240 2099800 -b 1 -mask 2 --config GDAL_TIFF_INTERNAL_MASK YES"],
    ["packed", [16, 8, 0].map((shift) => HEIGHTS.map((each) => (((each + 10000) * 10) >> shift) & 255)), `${UTM} -ot Byte -co PHOTOMETRIC=RGB`],
    ["world_file", [HEIGHTS], `${UTM} -ot UInt16 ${BASELINE} -co TFW=YES --config GDAL_PAM_ENABLED NO`, "tfw"],
  ]) {
    await open(name, ...given);
    await recipeWith(page, new RegExp(name));
    const [found, wanted] = [mapOf((await Design.of(t, page)).folder, `${name}.yaml`), mapOf(folder, `${name}.tif`)];
    assert.deepEqual([found.width, found.height], [WIDTH, HEIGHT], name);
    assert.ok(wanted.spacing.every((each, axis) => Math.abs(each - found.spacing[axis]) < 1e-6), `${name}: ${found.spacing}`);
    assert.ok(wanted.heights.every((each, k) => Math.abs(each - found.heights[k]) < 0.01), `${name}: ${found.range}, not ${wanted.range}`);
  }

  await open("mac", [HEIGHTS], "-ot Int16 -co ENDIANNESS=BIG -co COMPRESS=LZW -co PREDICTOR=2");
  assert.match(await refusal(page), /byte order/);
  await open("aside", [HEIGHTS], `${UTM} ${BASELINE}`, "tif.aux.xml");
  assert.match(await refusal(page), /aux\.xml/);
});
