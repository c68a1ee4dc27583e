"""farfell export: masks and lakes' outlines, against the layers that farfell map gives."""
import json
import math
from pathlib import Path

from codecs_by_hand import Png, floats
from harness import TOP, Case, flat, main


def picture(path):
    return list(Png(Path(path).read_bytes()).values)


def area(ring):
    """Above 0 if it runs counter-clockwise from above, in glTF's axes."""
    return sum((b[0] - a[0]) * (a[2] + b[2]) for a, b in zip(ring, ring[1:] + ring[:1])) / 2


def enclosed(rings, spacing):
    """The samples that lie within an odd number of the rings."""
    crossings: dict = {}
    for ring in rings:
        for a, b in zip(ring, ring[1:] + ring[:1]):
            for j in range(math.ceil(min(a[2], b[2]) / spacing), math.ceil(max(a[2], b[2]) / spacing)):
                crossings.setdefault(j, []).append((a[0] + (b[0] - a[0]) * (j * spacing - a[2]) / (b[2] - a[2])) / spacing)
    return {(i, j) for j, row in crossings.items() for start, end in zip(sorted(row)[::2], sorted(row)[1::2])
            for i in range(math.ceil(start), math.ceil(end))}


def lakes_of(folder):
    return json.loads(Path(folder, json.loads(Path(folder, "manifest.json").read_text())["lakes"]).read_text())["lakes"]


class Masks(Case):
    def layer(self, window, name):
        return floats(self.farfell(f"map {window} --layer {name} --format r32 -o -"))

    def test_masks_follow_the_layers_by_the_manifests_rule(self):
        rows = [[300 - 5 * math.hypot(i - 32, j - 32) + 20 * math.sin(i / 5) - 150 for i in range(64)] for j in range(64)]
        window = f"{self.save_floats('a.r32', rows)} --pixel-size 16 --carve --origin 0,0 --spacing 8 --size 127"
        self.farfell(f"export {window} --for unreal --props 0 -o out")
        masks = json.loads(Path("out/manifest.json").read_text())["masks"]
        self.assertEqual([mask["layer"] for mask in masks], ["water", "flow", "wear", "deposit"])
        for mask in masks:
            expected = [min(255, 255 * math.log10(1 + value / mask["unit"]) / mask["decades"]) if "unit" in mask else 255 * (value > 0)
                        for value in self.layer(window, mask["layer"])]
            self.assertGreater(max(expected) - min(expected), 20, mask)
            self.assert_close(picture("out/" + mask["files"].replace("*", "x0_y0")), expected, 0.501)

    def test_each_engine_gets_its_own_size_with_north_at_the_top(self):
        source = self.save_floats("a.r32", [[-5 if i < 20 and j < 10 else 5 + i for i in range(65)] for j in range(65)])
        for target, name, side in ("unity", "0_0", 64), ("godot", "x0_y0", 64), ("gltf", "x0_y0", 65), ("3dtiles", "x0_y0", 65):
            self.farfell(f"export {source} --for {target} --props 0 -o {target}")
            mask = picture(f"{target}/mask_water_{name}.png")
            self.assertEqual((len(mask), mask[side * 8 + 18], mask[side * 8 + 21], mask[side * 11 + 18]), (side * side, 255, 0, 0))
            self.assertEqual(lakes_of(target), [])
        self.farfell(f"export {source} --for unity --no-masks -o bare")
        self.assertEqual(list(Path("bare").glob("mask*")) + list(Path("bare").glob("lakes*")), [])

    def test_any_name_gets_a_safe_file_of_its_own(self):
        names = ["town", "Town", "../../up", "a\"b\\c $(x) %s *", "湖", "山", "keep 64x64", "long " * 40, "long " * 41]
        pads = [{"type": "pad", "name": name, "x": 20 + 24 * k, "z": 60, "radius": 8, "height": 5} for k, name in enumerate(names)]
        pads += [pads[0] | {"x": 400}, pads[0] | {"name": "far", "x": 90000}]
        Path("a.yaml").write_text("farfell: 1\nheight: 5\nfeatures: " + json.dumps(pads, ensure_ascii=False), encoding="utf-8")
        self.farfell("export a.yaml --for gltf --origin 0,0 --spacing 4 --size 65 --tiles 2x1 --props 0 -o deep/out")
        listed = [mask for mask in json.loads(Path("deep/out/manifest.json").read_bytes())["masks"] if "feature" in mask]
        self.assertEqual([mask["feature"] for mask in listed], names)
        for k, mask in enumerate(listed):
            self.assertRegex(mask["files"], r"^feature_(?!.*\dx\d)[a-z0-9_-]{1,40}_\*\.png$")
            row = picture("deep/out/" + mask["files"].replace("*", "x0_y0"))[65 * 15:]
            self.assertEqual([row[5 + 6 * other] for other in range(len(names))], [255 * (other == k) for other in range(len(names))])
        self.assertEqual([path.name for path in Path().rglob("feature*x1_y0*")], ["feature_town_x1_y0.png"])
        self.assertEqual(len(list(Path().rglob("feature*"))), len(names) + 1)
        self.assertEqual(self.farfell("check deep/out"), b"")


class Lakes(Case):
    LAND = "alpine.yaml --origin 14336,-14880 --spacing 16"

    def test_outlines_hold_the_level_water_however_it_is_tiled(self):
        Path("alpine.yaml").write_bytes((TOP / "tests/golden/recipes/alpine.yaml").read_bytes())
        self.farfell(f"export {self.LAND} --for gltf --size 193 --props 0 -o one")
        lakes = lakes_of("one")
        heights, depths = (floats(self.farfell(f"map {self.LAND} --size 193 --layer {name} --format r32 -o -")) for name in ("height", "water"))
        lake = max(lakes, key=lambda lake: lake["area_m2"])
        rings = [lake["outline"], *lake["islands"]]
        level = {(k % 193, k // 193) for k, (up, depth) in enumerate(zip(heights, depths)) if depth > 0 and abs(up + depth - lake["level"]) < 0.001}
        self.assertLessEqual(enclosed(rings, 16), level)
        self.assertGreater(len(enclosed(rings, 16)), max(0.995 * len(level), 5000))
        self.assertTrue(lake["islands"] and area(lake["outline"]) > 0 and all(area(ring) < 0 for ring in lake["islands"]))
        self.assertAlmostEqual(sum(map(area, rings)), lake["area_m2"], delta=2)
        self.assertEqual(({point[1] for point in flat(rings)}, lake["is_cut"]), ({lake["level"]}, False))
        self.assertLess(len(lakes), 5)  # the rivers, which fall, are none

        def summary(folder):
            return sorted((lake["level"], lake["area_m2"], len(lake["islands"]), lake["is_cut"]) for lake in lakes_of(folder))

        for shard in 1, 0:
            self.farfell(f"export {self.LAND} --for gltf --size 33 --tiles 6 --props 0 --shard {shard}/2 -o many")
        self.farfell(f"export {self.LAND} --for godot --size 64 --tiles 3 --props 0 -o godot")
        self.assertEqual([summary("many"), summary("godot")], [summary("one")] * 2)

    def test_an_ordered_lake_has_its_name_and_level_in_the_engines_units(self):
        name = 'the "mere"\\'
        Path("a.yaml").write_text("farfell: 1\nheight: 100\nfeatures: " + json.dumps([{"type": "lake", "name": name, "x": 250, "z": 200, "radius": 90, "level": 97}]))
        command = "export a.yaml --for unreal --origin 0,0 --size 127 --props 0"
        self.farfell(f"{command} --spacing 2 --tiles 2 -o whole")
        lake = max(lakes_of("whole"), key=lambda lake: lake["area_m2"])
        self.assertEqual((lake["name"], lake["level"], lake["is_cut"], {z for _, _, z in lake["outline"]}), (name, 9700, False, {9700}))
        self.assertAlmostEqual(lake["area_m2"] / (math.pi * 90 ** 2), 1, delta=0.3)
        self.farfell(f"{command} --spacing 2 -o half")
        self.assertTrue(max(lakes_of("half"), key=lambda lake: lake["area_m2"])["is_cut"])

    def test_a_bent_and_narrow_lake_keeps_its_name(self):
        bend = [[20, 100], [480, 100], [480, 400], [462, 400], [462, 118], [38, 118], [38, 400], [20, 400]]
        Path("a.yaml").write_text("farfell: 1\nheight: 100\nfeatures: " + json.dumps([
            {"type": "lake", "name": "moat", "level": 99, "bays": 0, "outflow": "none", "points": bend}]))
        self.farfell("export a.yaml --for gltf --origin -20,40 --size 257 --spacing 2 --props 0 -o out")
        self.assertEqual([(lake["name"], lake["level"]) for lake in lakes_of("out")], [("moat", 99)])

    def test_long_narrow_water_is_a_river(self):
        rows = [[20 if 5 < i < 251 and (20 < j < 26 or 40 < j < 56) else 100 + i / 5 for i in range(257)] for j in range(65)]
        land = self.save_floats("a.r32", rows) + " --pixel-size 4"
        depths = floats(self.farfell(f"map {land} --layer water --format r32 -o -"))
        self.assertGreater(min(depths[23 * 257 + 128], depths[48 * 257 + 128]), 1)
        self.farfell(f"export {land} --for gltf --props 0 -o out")
        self.assertEqual([min(z for _, _, z in lake["outline"]) > 150 for lake in lakes_of("out")], [True])

    def test_the_last_shard_trusts_no_damaged_shore(self):
        command = "export hills --for gltf --origin 0,0 --size 9 --tiles 2x1 -o out"
        self.farfell(f"{command} --shard 0/2")
        next(Path("out/records").glob("*.shores")).write_bytes(bytes(99))
        self.assertEqual(self.run_program(f"{command} --shard 1/2").returncode, 1)
        self.assertIn(".shores is missing or damaged", self.said)
        self.farfell(command)
        self.assertEqual(self.farfell("check out"), b"")


if __name__ == "__main__":
    main()
