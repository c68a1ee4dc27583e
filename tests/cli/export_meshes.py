"""farfell export for gltf and 3dtiles: the files read by other code, and by Khronos's validator."""
import ctypes
import ctypes.util
import json
import struct
import subprocess
from pathlib import Path

from codecs_by_hand import Png, floats, grouped
from harness import TOP, Case, flat, main

LAND = "hills --origin 0,0 --spacing 16"


def unpacked(stored, extension):
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
    is_index = extension["mode"] == "TRIANGLES"
    decode = library.meshopt_decodeIndexBuffer if is_index else library.meshopt_decodeVertexBuffer
    out, size = ctypes.create_string_buffer(extension["count"] * extension["byteStride"]), ctypes.c_size_t
    assert stored[0] == (0xe1 if is_index else 0xa0)
    assert decode(out, size(extension["count"]), size(extension["byteStride"]), stored, size(len(stored))) == 0
    return out.raw


class Tile:
    """A GLB's triangles, where its nodes put them."""

    def __init__(self, path):
        data = Path(path).read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.buffer = json.loads(data[20:20 + length]), data[28 + length:]
        self.ground, self.water = self.triangles("terrain"), self.triangles("water")
        self.points = set(flat(self.ground))

    def view(self, index):
        view = self.json["bufferViews"][index]
        extension = view.get("extensions", {}).get("EXT_meshopt_compression")
        stored = self.buffer[(extension or view)["byteOffset"]:][:(extension or view)["byteLength"]]
        return unpacked(stored, extension) if extension else stored

    def read(self, index):
        accessor = self.json["accessors"][index]
        kind = "<" + {5123: "H", 5125: "I", 5126: "f"}[accessor["componentType"]] * {"SCALAR": 1, "VEC2": 2, "VEC3": 3}[accessor["type"]]
        stride = self.json["bufferViews"][accessor["bufferView"]].get("byteStride", struct.calcsize(kind))
        return list(struct.iter_unpack(kind + "x" * (stride - struct.calcsize(kind)), self.view(accessor["bufferView"])))

    def triangles(self, name):
        found = []
        for node in (node for node in self.json["nodes"] if node["name"].startswith(name)):
            (x, y, z), (a, b, c) = node["translation"], node.get("scale", [1, 1, 1])
            for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
                points = [(round(x + a * i, 6), y + b * j, round(z + c * k, 6))
                          for i, j, k in self.read(primitive["attributes"]["POSITION"])]
                found += grouped([points[i] for i, in self.read(primitive["indices"])], 3)
        return found


def area(a, b, c):
    """Above 0 if the triangle faces up."""
    return ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2


def drape(triangles, spacing=16):
    """The height of the triangles over each sample that they cover."""
    heights = {}
    for a, b, c in triangles:
        whole = area(a, b, c)
        assert whole >= 0
        spans = [range(round(min(axis) / spacing), round(max(axis) / spacing) + 1) for axis in list(zip(a, b, c))[::2]]
        for i, j in ((i, j) for i in spans[0] for j in spans[1] if whole):
            at = (i * spacing, 0, j * spacing)
            shares = area(at, b, c), area(a, at, c), area(a, b, at)
            if min(shares) >= 0:
                heights[i, j] = sum(share * corner[1] for share, corner in zip(shares, (a, b, c))) / whole
    return heights


class Meshes(Case):
    def layer(self, width, height, name="height"):
        values = floats(self.farfell(f"map {LAND} --size {width}x{height} --layer {name} --format r32 -o -"))
        return {(k % width, k // width): value for k, value in enumerate(values)}

    def test_the_marker_is_in_its_corner(self):
        rows = [[i / 4 + j / 2 for i in range(65)] for j in range(33)]
        rows[3][59] = 700
        source = self.save_floats("marker.r32", rows) + " --pixel-size 2x3 --size 33"
        self.farfell(f"export {source} --for gltf -o gltf")
        self.assertEqual(max(Tile("gltf/terrain_x1_y0.glb").points, key=lambda at: at[1]), (118, 700, 9))
        self.farfell(f"export {source} --for 3dtiles -o web")
        node = json.loads(Path("web/tileset.json").read_text())["root"]
        while "children" in node:
            node = max(node["children"], key=lambda child: sum(child["boundingVolume"]["box"][2::9]))
        self.assertEqual(node["boundingVolume"]["box"][:2], [120, -12])
        self.assertIn((118, 700, 9), Tile("web/" + node["content"]["uri"]).points)

    def test_adaptive_tiles_share_their_edges_and_keep_their_error(self):
        truth = self.layer(65, 33)
        for folder, words in enumerate(["", "--quantize", "--quantize --compress", "--compress"]):
            self.farfell(f"export {LAND} --for gltf --size 33 --tiles 2x1 --max-error 2 {words} -o {folder}")
            west, east = (Tile(f"{folder}/terrain_x{x}_y0.glb") for x in (0, 1))
            self.assertEqual({at for at in west.points if at[0] == 512}, {at for at in east.points if at[0] == 512})
            self.assertLess(len(west.points), 33 * 33 / 2)
            drawn = drape(west.ground + east.ground)
            self.assert_close([drawn[at] for at in truth], list(truth.values()), 2.005)

    def test_skirts_close_the_gap_between_any_two_levels(self):
        for folder, words in enumerate(["--grid", "--max-error 0.5"]):
            self.farfell(f"export {LAND} --for gltf --size 33 --tiles 2x1 --levels 3 {words} -o {folder}")
            tops, hems, counts = [], [], []
            for tile in (Tile(f"{folder}/{name}_x{x}_y0.glb") for x in (0, 1) for name in ("terrain", "lod1", "lod2")):
                edge = [at for at in tile.points if at[0] == 512]
                depth = min(max(y for _, y, z in edge if z == at[2]) - min(y for _, y, z in edge if z == at[2]) for at in edge)
                drawn = drape(tile.ground)
                tops.append([drawn[32, j] for j in range(33)])
                hems.append([top - depth for top in tops[-1]])
                counts.append(len(tile.ground))
            self.assertTrue(counts[0] > counts[1] > counts[2])
            self.assertTrue(all(max(hem) <= min(top) for hem, top in zip(zip(*hems), zip(*tops))))

    def test_textures_lie_on_their_samples(self):
        self.farfell(f"export {LAND} --for gltf --size 17 --grid -o out")
        tile = Tile("out/terrain_x0_y0.glb")
        attributes = tile.json["meshes"][0]["primitives"][0]["attributes"]
        self.assert_close(flat(tile.read(attributes["TEXCOORD_0"])),
                          [(at / 16 + 0.5) / 17 for x, _, z in tile.read(attributes["POSITION"]) for at in (x, z)], 1e-6)
        for image, words in zip(tile.json["images"], ["colour", "normal --bits 8"]):
            self.assert_close(Png(tile.view(image["bufferView"])).values,
                              Png(self.farfell(f"map {LAND} --size 17 --layer {words} --format png -o -")).values, 1)

    def test_water_covers_the_wet_samples_at_its_level(self):
        self.farfell(f"export {LAND} --for gltf --size 65 -o out")
        wet = [at for at, depth in self.layer(65, 65, "water").items() if depth > 0]
        tile = Tile("out/terrain_x0_y0.glb")
        painted = grouped(Png(tile.view(tile.json["images"][0]["bufferView"])).values, 3)
        bare = grouped(self.farfell(f"map {LAND} --size 65 --layer colour --format raw -o -"), 4)
        self.assertEqual([(k % 65, k // 65) for k in range(65 * 65) if painted[k] != bare[k][:3]], wet)
        water = tile.water
        drawn = drape(water)
        self.assert_close([drawn[at] for at in wet], [0] * len(wet), 0.003)
        self.assertTrue(0 < len(water) < len(wet) and len(drawn) < 2 * len(wet))

    def test_splitting_loses_no_triangle(self):
        self.farfell(f"export {LAND} --for gltf --size 257 --grid --split --props 0 -o out")
        tile = Tile("out/terrain_x0_y0.glb")
        counts = [tile.json["accessors"][primitive["attributes"]["POSITION"]]["count"]
                  for primitive in tile.json["meshes"][0]["primitives"]]
        self.assertTrue(len(counts) == 2 and max(counts) <= 65535)
        self.assertEqual(tile.points, {(16 * i, y, 16 * j) for (i, j), y in self.layer(257, 257).items()})
        self.assertEqual((len(set(tile.ground)), {area(*corners) for corners in tile.ground}), (2 * 256 * 256, {128}))

    def check_node(self, node, truth, boxes, bound):
        """Returns the samples that the leaves cover."""
        box, error, covered = node["boundingVolume"]["box"], node["geometricError"], set()
        self.assertLessEqual(error, bound)
        if "content" in node:
            tile = Tile("out/" + node["content"]["uri"])
            for k, axis in enumerate(zip(*((x, -z, y) for x, y, z in flat(tile.ground + tile.water)))):
                self.assertTrue(all(abs(end - outer[k]) <= outer[3 + 4 * k] for end in (min(axis), max(axis)) for outer in [box, *boxes]))
            drawn = drape(tile.ground)
            worst = max(abs(height - truth[at]) for at, height in drawn.items())
            self.assertLessEqual(worst, error + 1e-4)
            if "children" not in node:
                self.assertAlmostEqual(worst, error, delta=0.02)
                covered = set(drawn)
        return covered.union(*(self.check_node(child, truth, [box, *boxes], error) for child in node.get("children", [])))

    def test_a_tilesets_bounds_and_errors_are_true(self):
        for shard in 1, 0:
            self.assertFalse(Path("out/tileset.json").exists())
            self.farfell(f"export {LAND} --for 3dtiles --size 33 --tiles 3x2 --max-error 1 --quantize --shard {shard}/2 -o out")
        tileset, truth = json.loads(Path("out/tileset.json").read_text()), self.layer(97, 65)
        self.assertEqual(tileset["asset"]["version"], "1.1")
        self.assertEqual(self.check_node(tileset["root"], truth, [], tileset["geometricError"]), set(truth))

    def test_the_validator_passes_every_glb(self):
        if not (TOP / "tests/cli/node_modules/gltf-validator").exists():
            self.skipTest("needs npm ci in tests/cli")
        for folder, words in enumerate(["gltf --size 2", "gltf --size 65 --levels 2 --grid", "gltf --size 65 --compress",
                                        "gltf --size 257 --grid --split --quantize", "3dtiles --size 65 --levels 2",
                                        "3dtiles --size 65 --levels 2 --quantize --compress"]):
            self.farfell(f"export {LAND} --props 0 --for {words} -o {folder}")
        files = list(Path().glob("*/*.glb"))
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", *files], capture_output=True, text=True)
        self.assertEqual((len(files), done.returncode, done.stdout), (15, 0, ""), done.stderr)

    def test_a_small_heightmap_with_a_void_just_works(self):
        rows = [[float("nan") if i == j == 5 else i + j for i in range(16)] for j in range(16)]
        self.farfell(f"export {self.save_floats('a.r32', rows)} --for gltf --levels 3 -o out")
        self.assertRegex(self.said, "filled smoothly\n(.|\n)*1 x 1 tiles of 17 samples")

    def test_bad_usage(self):
        for words, hint in [("unity --quantize", "meshes"), ("gltf --size 100 --levels 3", "101"), ("3dtiles --grid", "gltf"),
                            ("gltf --grid --max-error 1", "--grid"), ("gltf --size 1", "from 2"), ("3dtiles --size 100", "65 and 129")]:
            self.refused(f"export {LAND} -o out --for {words}", 2, hint)


if __name__ == "__main__":
    main()
