// WebGL refuses things that GLSL ES allows, and the other tests draw only at low quality.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { shared, top } from "./harness.mjs";

const folder = join(top, "apps/viewer/shaders");
const paths = [...readdirSync(folder).map((file) => join(folder, file)), join(top, "src/scenery/patterns.glsl")];
const texts = new Map(paths.map((path) => [basename(path, ".glsl"), readFileSync(path, "utf8")]));
const INCLUDE = /#include "(\w+)"/g;
const expanded = (name) => texts.get(name).replace(INCLUDE, (_, other) => expanded(other));

test("every variant of every shader links in WebGL 2", async (t) => {
  const [, dialect] = /DIALECT\[\] =((?:\s*".*")+);/.exec(readFileSync(join(top, "apps/viewer/render/gl.c"), "utf8"));
  const head = dialect.match(/".*"/g).map((line) => JSON.parse(line)).join("");
  const included = [...[...texts.values()].join().matchAll(INCLUDE)].map(([, name]) => name);
  const variants = [...texts].filter(([name]) => !included.includes(name)).flatMap(([name, text]) =>
    ["USUAL", ...new Set(text.match(/\b(CASTER|PLAIN|BAKE)\b/g))].flatMap((variant) =>
      (expanded(name).includes("EFFECTS") ? [0, 1] : [1]).map((effects) =>
        [`${name} ${variant} ${effects}`, `#define ${variant}\n#define EFFECTS ${effects}\n#define CASCADES 4\n#define PATTERN rock\n${expanded(name)}`])));
  assert.ok(variants.length > 25);

  const page = await (await shared()).browser.newPage();
  t.after(() => page.close());
  const faults = await page.evaluate(([head, variants]) => {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    return variants.flatMap(([name, text]) => {
      const program = gl.createProgram();
      const logs = ["VERTEX", "FRAGMENT"].map((stage) => {
        const shader = gl.createShader(gl[`${stage}_SHADER`]);
        gl.shaderSource(shader, `${head}#define ${stage}\n${text}`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
        return gl.getShaderInfoLog(shader);
      });
      gl.linkProgram(program);
      return gl.getProgramParameter(program, gl.LINK_STATUS) ? [] : `${name}: ${logs.join("")}${gl.getProgramInfoLog(program)}`;
    });
  }, [head, variants]);
  assert.deepEqual(faults, []);
});
