"""farfell export: heightmaps decoded by each engine's published rule, and the care of the folder."""
import csv
import json
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

from codecs_by_hand import Png, floats, unpack
from harness import PROGRAM, Case, flat, main, tool

SMALL = "export hills --for unity --size 33 --tiles 5x3 --origin 0,0"


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def through_gdal(path, kind):
    tool(f"gdal_translate -q -of ENVI {path} decoded.bin")
    return unpack(kind, Path("decoded.bin").read_bytes())


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def typed(folder, label):
    """The numbers that IMPORT.txt tells a person to type."""
    line = next(line for line in Path(folder, "IMPORT.txt").read_text().splitlines() if line.startswith(f"  {label} "))
    return [float(number) for number in re.findall(r"[XYZ] (\S+)", line)]


class Engines(Case):
    def marker(self, width, height):
        """A slope that rises east and faster south, with a tower near the north-east corner."""
        rows = [[-20 + i / 4 + j / 2 for i in range(width)] for j in range(height)]
        rows[3][width - 6] = 700
        return rows, self.save_floats("marker.r32", rows)

    def test_unreal(self):
        rows, source = self.marker(253, 127)
        self.farfell(f"export {source} --pixel-size 2x3 --for unreal --size 127 -o out")
        scale = typed("out", "Scale")
        found: dict = {}
        for name in "x0_y0", "x1_y0":
            x, y, z = typed("out", name)
            for k, value in enumerate(through_gdal(f"out/height_{name}.png", "<H")):
                place, height = (x + k % 127 * scale[0], y + k // 127 * scale[1]), z + (value - 32768) * scale[2] / 128
                self.assertEqual(found.setdefault(place, height), height)
        self.assert_close([found[200 * i, 300 * j] / 100 for j in range(127) for i in range(253)], flat(rows), 0.006)
        weights = [Png(path.read_bytes()).values for path in Path("out").glob("weight_*_x1_y0.png")]
        self.assertEqual((len(weights), {sum(sample) for sample in zip(*weights)}), (8, {255}))
        normal = Png(Path("out/normal_x0_y0.png").read_bytes()).values[3 * 1000:][:3]
        self.assert_close([value / 127.5 - 1 for value in normal], [-0.122, -0.163, 0.979], 0.005)

    def test_unity(self):
        rows, source = self.marker(65, 65)
        self.farfell(f"export {source} --pixel-size 2x3 --for unity --size 33 -o out")
        size = typed("out", "Terrain Size")
        found: dict = {}
        for name in "0_0", "1_0", "0_1", "1_1":
            x, y, z = typed("out", name)
            self.assertEqual((x, z), (int(name[0]) * size[0], int(name[2]) * size[2]))
            for k, value in enumerate(unpack("<H", Path(f"out/height_{name}.raw").read_bytes())):
                place, height = (x + k % 33 * size[0] / 32, z + k // 33 * size[2] / 32), y + value / 65535 * size[1]
                self.assertEqual(found.setdefault(place, height), height)
        self.assert_close([found[2 * i, 3 * (64 - j)] for j in range(65) for i in range(65)], flat(rows), 0.006)

    def test_unitys_splat_maps_are_the_worlds_with_north_at_the_top(self):
        window = "hills --origin 0,0 --spacing 20 --size 33"
        self.farfell(f"export {window} --for unity -o out")
        whole = self.farfell(f"map {window} --layer splat --format raw -o -")
        kept = [k for k in range(33) if k != 16]
        for part in 0, 1:
            self.assertEqual(list(Png(Path(f"out/splat{part}_0_0.png").read_bytes()).values),
                             [whole[8 * (33 * j + i) + 4 * part + k] for j in kept for i in kept for k in range(4)])

    def test_godot(self):
        rows, source = self.marker(128, 64)
        self.farfell(f"export {source} --pixel-size 2 --for godot --size 64 -o out")
        self.assertEqual(typed("out", "x1_y0"), [128, 0, 0])
        for column in 0, 1:
            path = f"out/height_x{column}_y0.exr"
            self.assertEqual(re.findall(r"(\w), 32-bit floating", tool(f"exrheader {path}")), ["B", "G", "R"])
            self.assertEqual(list(self.heights(path)), flat([row[64 * column:][:64] for row in rows]))

    def test_props_stand_on_the_ground_in_each_targets_axes(self):
        ground = floats(self.farfell("map hills --origin 500,-300 --spacing 4 --size 129 --format r32 -o -"))
        axes = {"unreal": lambda x, y, z: (x / 100, z / 100, y / 100), "unity": lambda x, y, z: (x, y, 512 - z),
                "godot": lambda x, y, z: (x, y, z)}
        for target, size in ("unreal", "127"), ("unity", "65 --tiles 2"), ("godot", "64 --tiles 2"):
            self.farfell(f"export hills --origin 500,-300 --spacing 4 --for {target} --size {size} -o {target}")
            props = [axes[target](*(float(row[k]) for k in "xyz"))
                     for path in Path(target).glob("props_*.csv") for row in table(path)]
            self.assertGreater(len(props), 100)
            self.assertEqual(len(set(props)), len(props))
            for east, up, south in props:
                corners = [ground[129 * (int(south / 4) + j) + int(east / 4) + i] for j in (0, 1) for i in (0, 1)]
                self.assertTrue(min(corners) - 0.01 <= up <= max(corners) + 0.01)

    def test_rivers_run_downhill_within_their_tile(self):
        self.farfell("export islands --for godot --size 64 --spacing 200 -o out")
        self.assertIn("--props", self.said)
        points = table("out/rivers_x0_y0.csv")
        self.assertGreater(len(points), 10)
        for before, point, after in zip(points, points[1:], points[2:]):
            if before["line"] == after["line"]:
                self.assertGreaterEqual(float(point["y"]), float(after["y"]))
                self.assertTrue(all(-1000 < float(point[k]) < 13800 for k in "xz"), point)

    def test_the_preview_is_the_shaded_map(self):
        self.farfell(f"{SMALL} --spacing 8 -o out")
        self.farfell("map hills --origin 0,0 --spacing 8 --size 160x96 --layer relief -o relief.png")
        self.assertEqual(Png(Path("out/preview.png").read_bytes()).values, Png(Path("relief.png").read_bytes()).values)

    def test_clipping_is_told_even_of_kept_tiles(self):
        for _ in range(2):
            self.farfell(f"{SMALL} --out-range 1000,2000 -o out")
            self.assertIn(f"{15 * 33 * 33} heights lay outside 1000 to 2000", self.said)

    def test_bad_usage(self):
        for words, hint in [("--for unreal --size 1024", "1009 and 2017"), ("--for unity --size 9000", "4097"),
                            ("--for godot --size 5", "64"), ("--for cryengine", "unreal, unity"), ("", "--for"),
                            ("--for unity --shard 2/2", "K/N"), ("--for unity --size 33x65", "square"),
                            ("--for godot --out-range 0,1", "metres"), ("--for godot --spacing 1x2", "square"),
                            ("--for unity --tiles 1000x1000", "262144")]:
            self.refused(f"export hills --origin 0,0 -o out {words}", 2, hint)
            self.assertFalse(Path("out").exists())


class Folder(Case):
    def test_shards_at_once_give_the_files_of_one_run(self):
        self.farfell(f"{SMALL} --threads 1 -o one")
        shards = [subprocess.Popen([PROGRAM, *shlex.split(f"{SMALL} --quiet --shard {k}/4 -o many")]) for k in range(4)]
        self.assertEqual([shard.wait() for shard in shards], [0] * 4)
        self.assertEqual(tree("many"), tree("one"))

    def test_a_shard_is_compact_and_check_lists_the_rest(self):
        self.farfell("export hills --for godot --size 64 --tiles 4 --shard 0/4 -o out")
        self.assertEqual({path.stem[7:] for path in Path("out").glob("*.exr")}, {"x0_y0", "x1_y0", "x0_y1", "x1_y1"})
        done = self.run_program("check out")
        lines = done.stdout.decode().splitlines()
        self.assertEqual((done.returncode, len(lines)), (1, 13))
        self.assertLess({"missing: tile x3_y2", "missing: preview.png"}, set(lines))

    def test_a_second_run_mends_only_what_is_lost(self):
        self.farfell(f"{SMALL} -o out")
        whole, kept = tree("out"), Path("out/height_0_0.raw").stat()
        Path("out/splat0_1_1.png").unlink()
        Path("out/height_2_0.raw").write_bytes(bytes(2 * 33 * 33))
        self.assertEqual(self.run_program("check out").stdout, b"missing: splat0_1_1.png\ndamaged: height_2_0.raw\n")
        self.farfell(f"{SMALL} -o out")
        self.assertIn("2 made, 13 kept", self.said)
        self.assertEqual((tree("out"), Path("out/height_0_0.raw").stat().st_ino), (whole, kept.st_ino))
        self.assertEqual(self.farfell("check out"), b"")

    def test_a_killed_export_goes_on(self):
        command = "export hills --for unity --size 129 --tiles 5 --threads 1"
        with subprocess.Popen([PROGRAM, *shlex.split(f"{command} -o out")]) as running:
            while running.poll() is None and not Path("out/records/0_4.json").exists():
                time.sleep(0.001)
            running.send_signal(signal.SIGKILL)
        self.farfell(f"{command} -o out")
        self.assertNotIn(" 0 kept", self.said)
        self.farfell(f"{command} -o whole")
        self.assertEqual({name: data for name, data in tree("out").items() if ".farfell-" not in name}, tree("whole"))

    def test_other_settings_are_never_mixed_in(self):
        self.farfell(f"{SMALL} --shard 0/2 -o out")
        before = tree("out")
        for words, hint in ("--seed 2", "recipe"), ("--spacing 3", "spacing"), ("--out-range 0,9", "range"):
            self.refused(f"{SMALL} {words} -o out", 1, "other settings", hint)
        self.assertEqual(tree("out"), before)
        self.farfell(f"export {self.save_floats('a.r32', [[1, 2], [3, 4]])} --for unity -o small")
        self.refused(f"export {self.save_floats('a.r32', [[1, 3], [2, 4]])} --for unity -o small", 1, "heightmaps")

    def test_other_peoples_files_are_left_alone(self):
        for name in "height_4_2.raw", "manifest.json", "preview.png":
            Path(name).write_text("{}")
            self.refused(f"{SMALL} -o .", 1, name)
            Path(name).unlink()
        Path("notes.txt").write_text("mine")
        self.farfell(f"{SMALL} -o .")
        self.assertEqual(Path("notes.txt").read_text(), "mine")

    def test_the_manifests_recipe_makes_the_same_export(self):
        self.farfell(f"{SMALL} --seed 18446744073709551615 --set height.octaves=3 -o a/b")
        recipe = json.loads(Path("a/b/manifest.json").read_text())["recipe"]
        self.farfell(f"{SMALL.replace('hills', '-')} -o again", input=recipe.encode())
        self.assertEqual(tree("again"), tree("a/b"))


if __name__ == "__main__":
    main()
