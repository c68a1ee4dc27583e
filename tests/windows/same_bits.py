"""Windows gives the bits that Linux does."""
import os
import shlex
import subprocess
from pathlib import Path

from harness import TOP, Case

BIN = Path(os.environ["FARFELL_WINDOWS_BUILD"], "bin")
GOLDEN = TOP / "tests/golden"
LAND = "islands --seed 77 --spacing 60 --size 129"
SIZES = {"godot": 128, "unity": 129, "unreal": 127}
COMMANDS = [
    *(f"map {LAND} -o a.{ending}" for ending in "png pgm r16 r32 exr".split()),
    *(f"map {LAND} --layer {layer} -o {layer}.png" for layer in "relief hillshade normal splat colour".split()),
    *(f"mesh {LAND} --max-error 2 -o a.{ending}" for ending in "glb obj ply stl".split()),
    f"mesh {LAND} --bake -o baked.glb",
    "map a.exr --spacing 45 -o again.r32",
    "map a.png --carve -o carved.r32",
    "recipe islands --format c -o a.c",
    "route hills --from 0,0 --to 900,300 -o a.geojson",
    *(f"export {LAND} --size {size} --for {target} -o {target}" for target, size in SIZES.items()),
    f"export {LAND} --for gltf --compress --quantize -o gltf",
    f"export {LAND} --for 3dtiles -o tiles",
]


class Hashes(Case):
    def holds(self, hashes, program, *arguments):
        printed = subprocess.run(["wine", BIN / program, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout
        self.assertEqual(printed.splitlines(), hashes.read_text().splitlines())

    def test_the_core(self):
        self.holds(GOLDEN / "hashes.txt", "test_golden.exe", *(["--once"] if "quick" in BIN.parent.name else []))

    def test_stored_recipes_and_heightmaps(self):
        files = [path for path in (GOLDEN / "recipes").iterdir() if path.suffix not in (".json", ".txt")]
        self.holds(GOLDEN / "recipes/hashes.txt", "test_golden_recipes.exe", *sorted(files))


class Files(Case):
    def test_every_byte_of_every_file(self):
        linux = os.environ.get("FARFELL_FOR_LINUX", TOP / "build/release/bin/farfell")
        for system in ("linux", "windows"):
            Path(system).mkdir()
        cached = {**os.environ, "FARFELL_CACHE": "../cache-of-linux"}, {**os.environ, "FARFELL_CACHE": "../cache"}
        for command in COMMANDS:
            subprocess.run([linux, *shlex.split(command), "--quiet"], cwd="linux", env=cached[0], check=True)
            self.farfell(command, cwd="windows", env=cached[1])
        theirs, ours = ({path.relative_to(system): path.read_bytes() for path in Path(system).rglob("*.*")}
                        for system in ("linux", "windows"))
        self.assertGreater(len(theirs), len(COMMANDS))
        self.assertEqual(set(ours), set(theirs))
        self.assertEqual([str(name) for name in ours if ours[name] != theirs[name]], [])
