"""Every shader is valid for OpenGL 3.3 and for WebGL 2, and none takes a derivative where a pixel's neighbours may have
gone another way.

GLSL leaves that undefined, also where texture() takes one to choose a level. Software renderers hide the
fault and graphics cards show it as sparkling edges, so it is found by analysis: spirv-lint's.
"""
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SHADERS = Path(__file__).resolve().parents[2] / "apps/viewer/shaders"
FILES = {path.stem: path for path in [*SHADERS.glob("*.glsl"), SHADERS / "../../../src/scenery/patterns.glsl"]}
DIALECTS = ["".join(re.findall(r'"(.*)"', head)).replace("\\n", "\n")
            for head in re.findall(r'DIALECT\[\] =((?:\s*".*")+);', (SHADERS / "../render/gl.c").read_text())]
TOOLS = ("glslangValidator", "spirv-opt", "spirv-lint")


def expanded(name):
    return re.sub(r'#include "(\w+)"', lambda found: expanded(found[1]), FILES[name].read_text())


def run(*command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(done.stdout + done.stderr)
    return done.stdout + done.stderr


def divergent_derivatives(source):
    with tempfile.TemporaryDirectory() as folder:
        code = f"{folder}/shader.spv"
        run("glslangValidator", "--stdin", "-S", "frag", "-G", "--auto-map-locations", "--auto-map-bindings", "-o", code,
            text=f"#version 330 core\n{source}")
        # The analysis follows values only within one function, and not through variables.
        run("spirv-opt", "--skip-validation", "--merge-return", "--inline-entry-points-exhaustive",
            "--eliminate-dead-functions", "--private-to-local", "--scalar-replacement=0", "--ssa-rewrite", code, "-o", code)
        return run("spirv-lint", code).count("derivative with divergent control flow")


def variants():
    texts = {name: path.read_text() for name, path in FILES.items()}
    included = set(re.findall(r'#include "(\w+)"', "".join(texts.values())))
    for name in sorted(set(texts) - included):
        source = expanded(name)
        for variant in ["USUAL", *(word for word in ("CASTER", "PLAIN", "BAKE") if word in texts[name])]:
            for effects in (0, 1) if "EFFECTS" in source else (1,):
                defines = [variant, f"EFFECTS {effects}", "CASCADES 4", "PATTERN rock"]
                yield f"{name} {variant} EFFECTS={effects}", "".join(f"#define {d}\n" for d in defines) + source


class Shaders(unittest.TestCase):
    def test_the_analysis_finds_each_kind_of_fault(self):
        start = "uniform sampler2D t; uniform float u; in vec2 p; out vec4 c; vec4 f() { return texture(t, p); }"
        for body, faults in [("if (p.x > 0.0) discard; c = f();", 1), ("c = vec4(0); if (p.x > 0.0) c.xy = dFdx(p);", 1),
                             ("c = vec4(0); if (p.x > 0.0) return; c = f();", 1),
                             ("c = f(); if (c.a < 0.5) discard;", 0), ("c = vec4(0); if (u > 0.0) c = f();", 0)]:
            self.assertEqual(divergent_derivatives(f"{start} void main() {{ {body} }}"), faults, body)

    def test_every_variant_has_sound_derivatives(self):
        self.assertIn("prop_picture CASTER EFFECTS=1", dict(variants()))
        for name, source in variants():
            with self.subTest(name):
                self.assertEqual(divergent_derivatives(f"#define FRAGMENT\n{source}"), 0)

    def test_every_variant_compiles_in_both_dialects(self):
        self.assertEqual([head.split("\n")[0] for head in DIALECTS], ["#version 300 es", "#version 330 core"])
        with tempfile.TemporaryDirectory() as folder:
            for name, source in variants():
                for head in DIALECTS:
                    for suffix, stage in ("vert", "VERTEX"), ("frag", "FRAGMENT"):
                        Path(folder, f"{name} {head.split()[1]}.{suffix}").write_text(f"{head}#define {stage}\n{source}")
            run("glslangValidator", "--quiet", *map(str, Path(folder).iterdir()))


if not all(map(shutil.which, TOOLS)):
    print("skipped: needs glslang-tools and spirv-tools")
    sys.exit(77)
unittest.main()
