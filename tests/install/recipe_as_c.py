"""What `farfell recipe --format c` prints makes the same bits with the core library alone."""
import json
import re
import unittest
from pathlib import Path

from outside import BUILD, TOP, InEmptyFolder, run

FARFELL = BUILD / "bin/farfell"
WINDOW = ["--origin=0,0", "--size=33", "--spacing=256"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{TOP}/include"]


class RecipeAsC(InEmptyFolder):
    def check(self, *source, flags=()):
        """Returns the name that the program found on the first node."""
        Path("recipe.c").write_text(run(FARFELL, "recipe", *source, "--format", "c"))
        run("cc", "-std=c99", *STRICT, *flags, "recipe.c", TOP / "tests/install/consumer/dump.c",
            BUILD / "lib/libfarfell.a", "-lm", "-pthread", "-o", "dump")
        name = run("./dump")
        run(FARFELL, "map", *source, *WINDOW, "-o", "heights.r32")
        run(FARFELL, "map", *source, *WINDOW, "--layer=colour", "-o", "colours.raw")
        self.assertGreater(len(set(Path("heights").read_bytes())), 100)
        self.assertEqual(Path("heights").read_bytes(), Path("heights.r32").read_bytes())
        self.assertEqual(Path("colours").read_bytes(), Path("colours.raw").read_bytes())
        return name

    def test_islands(self):
        self.check("islands")

    def test_every_preset_compiles_as_cpp(self):
        presets = re.findall(r"^\S+", run(FARFELL, "recipe"), re.M)
        for name in presets:
            run(FARFELL, "recipe", name, "-o", f"{name}.cpp")
        run("c++", "-std=c++11", "-fsyntax-only", *STRICT, *(f"{name}.cpp" for name in presets))

    def test_text_stays_text_and_numbers_exact(self):
        name = '"); */ exit(1); /* \\ ??/ %s\n\x017 \u00e9\u5c71'
        Path("odd.yaml").write_text(
            f"farfell: 1\nseed: {2**64 - 1}\nheight:\n  name: {json.dumps(name)}\n  type: curve\n"
            "  points: [[-1e9, -0.0], [-100.00000000000001, 1e-300], [0.30000000000000004, 77.7], [1e9, 1e9]]\n"
            "  source: {type: add, a: &n {type: noise, basis: simplex, scale: 333.33333333333331, factor: 90}, b: *n}\n")
        self.assertEqual(self.check("odd.yaml"), name)
        numbers = re.findall(r"\[\] = \{(.*?)\}", Path("recipe.c").read_text(), re.S)[0].split(",")
        self.assertEqual([float(n) for n in numbers],
                         [-1e9, 0, -100.00000000000001, 1e-300, 0.30000000000000004, 77.7, 1e9, 1e9])

    def test_a_heightmap_becomes_an_argument(self):
        run(FARFELL, "map", "hills", *WINDOW, "-o", "hills.r32")
        Path("raster").write_bytes(Path("hills.r32").read_bytes())
        self.check("hills.r32", "--blur=300", flags=["-DWITH_RASTER"])
        self.assertIn("width 33, height 33, column 0, row 0", Path("recipe.c").read_text())

    def test_another_format_is_refused(self):
        with self.assertRaisesRegex(AssertionError, '"json" is not a recipe format'):
            run(FARFELL, "recipe", "--format", "json")


unittest.main()
