"""farfell export: heightmaps decoded by each engine's published rule."""
import csv
import re
import struct
import zlib
from itertools import accumulate
from pathlib import Path

from codecs_by_hand import Png, floats, unpack
from harness import Case, flat, main, tool

SMALL = "export hills --for unity --size 33 --tiles 5x3 --origin 0,0"


def through_gdal(path, kind):
    tool(f"gdal_translate -q -of ENVI {path} decoded.bin")
    return unpack(kind, Path("decoded.bin").read_bytes())


def exr_bits(path, side=64):
    """One channel of a ZIP-compressed EXR, with no arithmetic on its floats."""
    data, rows = Path(path).read_bytes(), b""
    at = 8
    while data[at]:
        at = data.index(0, data.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<I", data, at)[0]
    for start in struct.unpack_from(f"<{side // 16}Q", data, at + 1):
        steps = zlib.decompress(data[start + 8:][:struct.unpack_from("<I", data, start + 4)[0]])
        halves = bytes([(total - 128 * k) % 256 for k, total in enumerate(accumulate(steps))])
        block = bytes(flat(zip(halves, halves[len(halves) // 2:])))
        rows += b"".join(block[12 * side * row:][:4 * side] for row in range(16))
    return rows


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
                place, height = (x + k % 33 * size[0] / 32, z + k // 33 * size[2] / 32), y + value / 65536 * size[1]
                self.assertEqual(found.setdefault(place, height), height)
        self.assert_close([found[2 * i, 3 * (64 - j)] for j in range(65) for i in range(65)], flat(rows), 0.0056)

    def test_unitys_maps_are_resampled_with_north_at_the_top(self):
        window = "hills --origin 0,0 --spacing 20 --size 33"
        self.farfell(f"export {window} --for unity -o out")

        def stretched(layer, stride, channels):
            whole = self.farfell(f"map {window} --layer {layer} --format raw -o -")
            near = [[(k, 1 - abs(k - texel * 32 / 31)) for k in (texel, texel + 1)] for texel in range(32)]
            return [sum(a * b * whole[stride * (33 * j + i) + k] for j, a in down for i, b in across)
                    for down in near for across in near for k in channels]

        splats = [Png(Path(f"out/splat{part}_0_0.png").read_bytes()).values for part in (0, 1)]
        self.assert_close(splats[0], stretched("splat", 8, range(4)), 1)
        self.assert_close(splats[1], stretched("splat", 8, range(4, 8)), 1)
        self.assertEqual({sum(splats[0][k:k + 4]) + sum(splats[1][k:k + 4]) for k in range(0, 4096, 4)}, {255})
        self.assert_close(Png(Path("out/colour_0_0.png").read_bytes()).values, stretched("colour", 4, range(3)), 0.501)

    def test_godot(self):
        rows, source = self.marker(128, 64)
        self.farfell(f"export {source} --pixel-size 2 --for godot --size 64 -o out")
        self.assertEqual(typed("out", "x1_y0"), [128, 0, 0])
        for column in 0, 1:
            path = f"out/height_x{column}_y0.exr"
            self.assertEqual(re.findall(r"(\w), 32-bit floating", tool(f"exrheader {path}")), ["B", "G", "R"])
            self.assertEqual(list(self.heights(path)), flat([row[64 * column:][:64] for row in rows]))

    def test_godot_gets_square_cells_from_oblong_ones(self):
        source = f"{self.marker(64, 32)[1]} --pixel-size 2x4"
        self.farfell(f"export {source} --for godot -o out")
        self.assertIn("1 x 1 tiles of 64 samples 2 m apart", self.said)
        self.assertEqual(self.heights("out/height_x0_y0.exr")[:64 * 63], self.heights(f"{source} --spacing 2")[:64 * 63])

    def test_godots_control_map_blends_the_two_heaviest_materials(self):
        window = "hills --origin 0,0 --spacing 20 --size 64"
        self.farfell(f"export {window} --for godot -o out")
        splat = self.farfell(f"map {window} --layer splat --format raw -o -")
        controls = unpack("<I", exr_bits("out/control_x0_y0.exr"))
        self.assertGreater(len(set(controls)), 50)
        for k, control in enumerate(controls):
            weights, base, overlay = splat[8 * k:][:8], control >> 27, control >> 22 & 31
            first, second = sorted(weights)[:-3:-1]
            self.assertEqual((weights[base], weights[overlay], control & 0x3fff), (first, second or first, 0))
            self.assertAlmostEqual(control >> 14 & 255, 255 * second / (first + second), delta=0.501)

    def test_one_sample_more_makes_no_more_regions(self):
        Path("a.pgm").write_bytes(b"P5 2049 2049 255\n" + bytes(2049 * 2049 - 1) + b"\xff")
        self.farfell("export a.pgm --for godot --shard 0/5 -o out")
        self.assertIn("2 x 2 tiles of 1024", self.said)
        self.farfell(f"export {self.marker(65, 65)[1]} --for godot -o small")
        self.assertIn("1 x 1 tiles of 64", self.said)

    def test_godots_regions_and_their_props_stay_within_terrain3ds_reach(self):
        self.farfell("export hills --origin 500,-300 --spacing 2 --for godot --size 64 --tiles 32x1 -o out")
        self.assertEqual([typed("out", name) for name in ("x0_y0", "x31_y0")], [[-16 * 128, 0, 0], [15 * 128, 0, 0]])
        places = [float(row["x"]) - 128 * (k - 16) for k in range(32) for row in table(f"out/props_x{k}_y0.csv")]
        self.assertTrue(0 <= min(places) < max(places) <= 128)

    def test_wide_tiles_list_an_even_share_of_the_props(self):
        command = "export hills --origin 0,0 --for unity --size 33 --spacing 300 --set scatter.cell_size=60"
        self.farfell(f"{command} -o some")
        self.farfell(f"{command} --props 1 -o all")
        some, every = table("some/props_0_0.csv"), table("all/props_0_0.csv")
        self.assertAlmostEqual(len(some) / len(every), 0.25, delta=0.03)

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
        self.farfell("export islands --for gltf --size 65 --spacing 200 --props 0 -o out")
        points = table("out/rivers_x0_y0.csv")
        self.assertGreater(len(points), 10)
        for before, point, after in zip(points, points[1:], points[2:]):
            if before["line"] == after["line"]:
                self.assertGreaterEqual(float(point["y"]), float(after["y"]))
                self.assertTrue(all(-1000 < float(point[k]) < 13800 for k in "xz"), point)

    def test_rivers_are_thinned_to_the_spacing(self):
        self.farfell("export islands --for gltf --size 129 --spacing 512 --props 0 -o near")
        self.assertTrue(20 < len(table("near/rivers_x0_y0.csv")) < 129 * 129 / 10)
        self.farfell("export islands --for unity --size 33 --spacing 32000 -o far")
        self.assertLess(len(table("far/rivers_0_0.csv")), 33 * 33 / 10)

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
                            ("--for unity --tiles 1000x1000", "262144"), ("--for godot --spacing 101", "0.25 to 100 m"),
                            ("--for godot --spacing 0.2", "0.25 to 100 m"), ("--for godot --tiles 1x33", "32 x 32"),
                            ("--for unity --spacing 200 --props 0.01", "too wide"),
                            ("--for gltf --size 9 --spacing 600000 --railway", "4000 km")]:
            self.refused(f"export hills --origin 0,0 -o out {words}", 2, hint)
            self.assertFalse(Path("out").exists())


if __name__ == "__main__":
    main()
