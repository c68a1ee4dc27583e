"""farfell export for the globe: the files read by other code, against where PROJ puts the ground."""
import json
import math
import struct
import subprocess
from itertools import accumulate, product
from pathlib import Path

from codecs_by_hand import Png, encode_png, grouped, pack
from export import table
from export_folder import tree
from export_meshes import Tile, area
from harness import TOP, Case, flat, main, tool

WIDTH, HEIGHT, CELL, WEST, NORTH = 90, 70, 600, 700000, 5150000
UTM = "EPSG:32632"


def project(points, source, target):
    lines = "".join(" ".join(map(repr, point)) + "\n" for point in points)
    done = subprocess.run(["gdaltransform", "-s_srs", source, "-t_srs", target], input=lines, capture_output=True, text=True, check=True)
    return [tuple(map(float, line.split())) for line in done.stdout.splitlines()]


def waves(i, j):
    return 900 + 300 * math.sin(i / 9) * math.cos(j / 7) + 2 * i


def save(name, height=waves, crs=UTM, corner=(WEST, NORTH), cell=CELL):
    Path("grid.bin").write_bytes(pack("<f", [height(i, j) for j in range(HEIGHT) for i in range(WIDTH)]))
    Path("grid.hdr").write_text(f"ENVI\nsamples = {WIDTH}\nlines = {HEIGHT}\nbands = 1\ndata type = 4\nbyte order = 0\n")
    tool(f"gdal_translate -q -a_srs {crs} -a_ullr {corner[0]} {corner[1]} {corner[0] + WIDTH * cell} {corner[1] - HEIGHT * cell} grid.bin {name}")
    return name


def sample_at(east, north):
    return (east - WEST) / CELL - 0.5, (NORTH - north) / CELL - 0.5


def nodes(node):
    return [node, *(below for child in node.get("children", []) for below in nodes(child))]


class Tileset:
    def __init__(self, folder):
        self.root = json.loads(Path(folder, "tileset.json").read_text())["root"]
        self.tiles = {node["content"]["uri"]: Tile(Path(folder, node["content"]["uri"])) for node in nodes(self.root)}
        self.leaves = [self.tiles[node["content"]["uri"]] for node in nodes(self.root) if "children" not in node]

    def locate(self, points, crs):
        """From the GLBs' axes."""
        m = self.root["transform"]
        return project([tuple(m[k] * x - m[4 + k] * z + m[8 + k] * y + m[12 + k] for k in range(3)) for x, y, z in points], "EPSG:4978", crs)

    def tops(self, crs=f"{UTM}+5773"):
        """The leaves' highest vertex at each place, which leaves out the skirts."""
        found = self.locate({point for tile in self.leaves for point in tile.points}, crs)
        return {tuple(round(at, 3) for at in sample_at(east, north)): up for east, north, up in sorted(found, key=lambda at: at[2])}


class Tilesets(Case):
    def test_vertices_lie_where_proj_puts_their_samples(self):
        self.farfell(f"export {save('a.tif')} --for 3dtiles --size 33 --levels 2 --set scatter.cell_size=500 --props 1 -o out")
        tileset = Tileset("out")
        tops = tileset.tops()
        self.assertEqual([(min(axis), max(axis)) for axis in zip(*tops)], [(0, WIDTH - 1), (0, HEIGHT - 1)])
        self.assert_close(flat(tops), [round(at) for at in flat(tops)], 0)
        self.assert_close(list(tops.values()), [waves(*at) for at in tops], 0.05)
        for i in 15, 43:  # two summits, which the error of 150 m would let a mesh cut off
            self.assertIn(max(((u, v) for u in range(i - 9, i + 9) for v in range(12, 55)), key=lambda at: waves(*at)), tops)
        props = [(float(row["x"]), float(row["z"]), -float(row["y"])) for path in Path("out").glob("props_*.csv") for row in table(path)]
        places = [(sample_at(east, north), up) for east, north, up in tileset.locate(props, f"{UTM}+5773")]
        self.assertGreater(len(places), 100)
        self.assertTrue(all(0 <= i <= WIDTH - 1 and 0 <= j <= HEIGHT - 1 and abs(up - waves(i, j)) < 3 for (i, j), up in places))

    def test_a_wide_cut_of_files_in_degrees_keeps_their_own_samples(self):
        for k in range(2):
            save(f"{k}.tif", lambda i, j: waves(i + k * WIDTH, j), "EPSG:4326", (10 + k * WIDTH * 0.02, 61), 0.02)
        self.farfell("export 0.tif 1.tif --bounds 11,59.8,12.7,60.9 --for 3dtiles --levels 1 --props 0 --no-masks -o out")
        tileset = Tileset("out")
        found = sorted(tileset.locate(tileset.leaves[0].points, "EPSG:4326+5773"), key=lambda at: at[2])
        tops = {(round((east - 10) / 0.02 - 0.5, 3), round((61 - north) / 0.02 - 0.5, 3)): up for east, north, up in found}
        self.assert_close(flat(tops), [round(at) for at in flat(tops)], 0)
        self.assert_close(list(tops.values()), [waves(*at) for at in tops], 0.05)
        self.assertIn(max(((i, j) for i in range(90, 108) for j in range(12, 35)), key=lambda at: waves(*at)), tops)
        self.assertEqual(self.info("out/recipe.yaml")["crs"], self.info("0.tif --centre 11,60 --width 2000")["crs"])

    def test_heights_may_count_from_the_ellipsoid(self):
        for folder, source in enumerate([f"{save('a.tif')} --ellipsoid-heights", save("b.tif", crs="EPSG:4979", corner=(9, 46), cell=0.001)]):
            self.farfell(f"export {source} --for 3dtiles --levels 1 --props 0 --no-masks -o {folder}")
            highest = max(Tileset(str(folder)).tops("EPSG:4979").values())
            self.assertAlmostEqual(highest, max(waves(i, j) for i in range(WIDTH) for j in range(HEIGHT)), delta=0.02)

    def test_a_plain_and_its_sea_follow_the_curve_of_the_earth(self):
        self.farfell(f"export {save('a.tif', lambda i, j: -20)} --for 3dtiles --levels 1 --max-error 2 --props 0 -o out")
        tileset = Tileset("out")
        for triangles, level in (tileset.leaves[0].ground, -20), (tileset.leaves[0].water, 0):
            middles = tileset.locate([tuple(sum(axis) / 3 for axis in zip(*corners)) for corners in triangles], f"{UTM}+5773")
            self.assert_close([up for _, _, up in middles], [level] * len(triangles), 2.3)

    def test_the_tree_has_one_root_and_true_boxes_and_passes_the_validator(self):
        self.farfell(f"export {save('a.tif')} --for 3dtiles --size 33 --levels 2 --quantize --props 0 -o out")
        tileset = Tileset("out")
        self.assertEqual(tileset.root["content"]["uri"], "overview2_x0_y0.glb")
        self.assertEqual(set(tileset.tiles), {path.name for path in Path("out").glob("*.glb")})
        for node in nodes(tileset.root):
            box = node["boundingVolume"]["box"]
            for below in nodes(node):
                self.assertLessEqual(below["geometricError"], node["geometricError"])
                for k, axis in enumerate(zip(*((x, -z, y) for x, y, z in tileset.tiles[below["content"]["uri"]].points))):
                    self.assertTrue(box[k] - box[3 + 4 * k] <= min(axis) and max(axis) <= box[k] + box[3 + 4 * k])
        top = tileset.locate(tileset.tiles["overview2_x0_y0.glb"].points, f"{UTM}+5773")
        self.assert_close([up for _, _, up in top], [waves(*sample_at(east, north)) for east, north, _ in top], 0.05)
        if not (TOP / "tests/cli/node_modules/gltf-validator").exists():
            self.skipTest("needs npm ci in tests/cli")
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", *Path("out").glob("*_0_0*.glb")], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)

    def test_voids_round_the_ground_are_cut_away_and_those_within_it_filled(self):
        rows = [[math.nan if i < 12 or abs(i - 40) + abs(j - 20) < 5 else 50 + i % 7 for i in range(70)] for j in range(40)]
        self.farfell(f"export {self.save_floats('a.r32', rows)} --pixel-size 1 --for 3dtiles --size 65 --props 0 -o out")
        tileset = Tileset("out")
        self.assertNotIn("transform", tileset.root)
        self.assertEqual(sum(area(*corners) for tile in tileset.leaves for corners in tile.ground), (69 - 12) * 39)

    def test_a_generated_world_takes_a_place_and_a_road_goes_with_it(self):
        Path("a.yaml").write_text("farfell: 1\nheight: 30\nfeatures: [{type: road, points: [[-900, 800], [700, -600]]}]\n")
        land = "a.yaml --origin -1024,-1024 --spacing 64 --for 3dtiles --size 33 --levels 1 --props 0 --no-masks"
        self.farfell(f"export {land} --place=-70.5,-33 --ellipsoid-heights -o placed")
        self.farfell(f"export {land} -o flat")
        placed, level = Tileset("placed"), Tileset("flat")
        track = [flat(tileset.leaves[0].triangles("track"))[::7] for tileset in (placed, level)]
        self.assertGreater(len(track[0]), 10)
        found = placed.locate(track[0], "+proj=stere +lon_0=-70.5 +lat_0=-33 +datum=WGS84")
        self.assert_close(flat(found), flat((x - 1024, 1024 - z, y) for x, y, z in track[1]), 0.01)

    def test_a_tileset_of_the_moon_stays_flat(self):
        self.farfell(f"export {save('a.tif', crs='ESRI:104903', corner=(9, 46), cell=0.01)} --for 3dtiles --levels 1 --props 0 -o out")
        self.assertIn("flat and has no place", self.said)
        self.refused("export a.tif --for quantized-mesh -o terrain", 2, "cannot be put on the Earth")


class Terrain:
    """A quantized-mesh tile."""

    def __init__(self, path):
        self.data, self.at = Path(path).read_bytes(), 0
        zoom, x, y = (int(part) for part in Path(path).with_suffix("").parts[-3:])
        *self.centre, low, high = self.take("3d2f")
        self.sphere, self.horizon, (count,) = self.take("4d"), self.take("3d"), self.take("I")
        self.codes = list(zip(*[list(accumulate(code >> 1 ^ -(code & 1) for code in self.take(f"{count}H"))) for _ in "uvh"]))
        side, kind = 180 / 2 ** zoom, "I" if count > 65536 else "H"
        self.points = [((x + u / 32767) * side - 180, (y + v / 32767) * side - 90, low + (high - low) * h / 32767) for u, v, h in self.codes]
        self.at += -self.at % struct.calcsize(kind)
        indices, highest = [], 0
        for code in self.take(f"{3 * self.take('I')[0]}{kind}"):
            indices.append(highest - code)
            highest += code == 0
        self.triangles = grouped(indices, 3)
        self.sides = [self.take(f"{self.take('I')[0]}{kind}") for _ in "wsen"]
        assert self.take("BI") == (1, 2 * count)
        self.normals = grouped(self.take(f"{2 * count}B"), 2)
        assert self.at == len(self.data)

    def take(self, kind):
        values = struct.unpack_from("<" + kind, self.data, self.at)
        self.at += struct.calcsize("<" + kind)
        return values

    def side(self, index):
        return sorted((self.codes[k][1 - index % 2], self.points[k][2]) for k in self.sides[index])

    def read(self, places):
        """The heights at these steps east and north, as Cesium's sampleTerrain finds them."""
        near: dict[tuple, list] = {}
        found = []
        for corners in self.triangles:
            us, vs = ([self.codes[k][axis] >> 9 for k in corners] for axis in range(2))
            for square in product(range(min(us), max(us) + 1), range(min(vs), max(vs) + 1)):
                near.setdefault(square, []).append(corners)
        for u, v in places:
            for corners in near[int(u) >> 9, int(v) >> 9]:
                a, b, c = ((self.codes[k][0] - u, self.codes[k][1] - v) for k in corners)
                shares = [p[0] * q[1] - p[1] * q[0] for p, q in ((b, c), (c, a), (a, b))]
                if min(shares) >= -1e-6:
                    found.append(sum(share * self.points[k][2] for share, k in zip(shares, corners)) / sum(shares))
                    break
        return found

    def normal(self, index):
        x, y = (code / 127.5 - 1 for code in self.normals[index])
        z = 1 - abs(x) - abs(y)
        x, y = (x, y) if z >= 0 else (math.copysign(1 - abs(y), x), math.copysign(1 - abs(x), y))
        return [part / math.hypot(x, y, z) for part in (x, y, z)]


class WebTerrain(Case):
    def read_pyramid(self, folder):
        """Checks that the list of tiles is true, that each is covered once, and that neighbours meet."""
        layer = json.loads(Path(folder, "layer.json").read_text())
        listed = {(zoom, x, y) for zoom, ranges in enumerate(layer["available"]) for part in ranges
                  for x in range(part["startX"], part["endX"] + 1) for y in range(part["startY"], part["endY"] + 1)}
        self.assertEqual({Path(folder, f"{zoom}/{x}/{y}.terrain") for zoom, x, y in listed}, set(Path(folder).rglob("*.terrain")))
        tiles = {(zoom, x, y): Terrain(f"{folder}/{zoom}/{x}/{y}.terrain") for zoom, x, y in listed}
        for (zoom, x, y), tile in tiles.items():
            self.assertIn((zoom - 1, x // 2, y // 2) if zoom else (0, 1 - x, 0), tiles)
            areas = [area(*((tile.codes[k][0], 0, -tile.codes[k][1]) for k in corners)) for corners in tile.triangles]
            self.assertEqual((sum(areas), min(areas) > 0), (32767 ** 2, True))
            for side, beyond in (2, (zoom, (x + 1) % (2 << zoom), y)), (3, (zoom, x, y + 1)):
                if beyond in tiles:
                    self.assertEqual(tile.side(side), tiles[beyond].side(side - 2))
        return [tile for (zoom, _, _), tile in tiles.items() if zoom == layer["maxzoom"]]

    def test_quantized_mesh_keeps_its_error_with_true_normals_and_bounds(self):
        self.farfell(f"export {save('a.tif')} --for quantized-mesh --size 65 --max-error 5 -o out")
        tiles = self.read_pyramid("out")
        self.assertGreater(len(tiles), 3)
        points = [point for tile in tiles for point in tile.points]
        middles = [tuple(sum(tile.points[k][axis] for k in corners) / 3 for axis in range(3)) for tile in tiles for corners in tile.triangles]
        within = [point for tile in tiles for point, (u, v, _) in zip(tile.points, tile.codes) if u % 32767 and v % 32767]
        for places, most in (within, 0.6), (points, 7), (middles, 7):
            found = [(sample_at(east, north), up) for east, north, up in project(places, "EPSG:4979", f"{UTM}+5773")]
            misses = [up - waves(i, j) for (i, j), up in found if 3 < i < WIDTH - 4 and 3 < j < HEIGHT - 4]
            self.assertGreater(len(misses), 300)
            self.assert_close(misses, [0] * len(misses), most)
        outside = [up for east, _, up in project(points, "EPSG:4979", f"{UTM}+5773") if WEST - 4 * CELL < east < WEST - 1.49 * CELL]
        self.assertTrue(outside and max(abs(up) for up in outside) < 2)

        tile = max(tiles, key=lambda tile: min(up for _, _, up in tile.points))
        centred, grid = project(tile.points, "EPSG:4979", "EPSG:4978"), project(tile.points, "EPSG:4979", f"{UTM}+5773")
        self.assertTrue(0.99 < max(math.dist(at, tile.sphere[:3]) for at in centred) / tile.sphere[3] <= 1)
        self.assertTrue(1.0001 < math.hypot(*tile.horizon) < 1.002)
        inland = [k for k, (east, north, _) in enumerate(grid) if all(4 < at < HEIGHT - 5 for at in sample_at(east, north))]
        ground = project([(*grid[k][:2], waves(*sample_at(*grid[k][:2]))) for k in inland], f"{UTM}+5773", "EPSG:4978")
        for east, north in (50, 0), (0, 50):  # a step along the ground is square to the normal
            steps = [(grid[k][0] + east, grid[k][1] + north) for k in inland]
            ahead = project([(*at, waves(*sample_at(*at))) for at in steps], f"{UTM}+5773", "EPSG:4978")
            tilts = [sum(n * (b - a) for n, a, b in zip(tile.normal(k), at, to)) / 50 for k, at, to in zip(inland, ground, ahead)]
            self.assert_close(tilts, [0] * max(len(tilts), 20), 0.025)

    def test_quantized_mesh_keeps_its_error_at_every_sample_of_rough_ground(self):
        def rough(i, j):
            return waves(i, j) / 4 + (i * i * 7 + j * j * 13 + i * j) % 19

        # The second has samples on the tiles' sides, and one at the corner of four.
        for name, crs, (west, north), cell in ("a", UTM, (WEST, NORTH), 30), ("b", "EPSG:4326", (-40.5 / 3600, 45 + 30.5 / 3600), 1 / 3600):
            self.farfell(f"export {save(name + '.tif', rough, crs, (west, north), cell)} --for quantized-mesh --size 65 --max-error 2 -o {name}")
            self.read_pyramid(name)
            zoom = json.loads(Path(name, "layer.json").read_text())["maxzoom"]
            samples = [(west + (i + 0.5) * cell, north - (j + 0.5) * cell, rough(i, j)) for i in range(WIDTH) for j in range(HEIGHT)]
            tiles: dict[str, list] = {}
            for longitude, latitude, up in project(samples, f"{crs}+5773", "EPSG:4979"):
                (x, u), (y, v) = (divmod(at / 180 * 2 ** zoom, 1) for at in (longitude + 180, latitude + 90))
                tiles.setdefault(f"{name}/{zoom}/{x:.0f}/{y:.0f}.terrain", []).append(((u * 32767, v * 32767), up))
            for path, held in tiles.items():
                places, heights = zip(*held)
                self.assert_close(Terrain(path).read(places), heights, 2.1)

    def test_quantized_mesh_crosses_the_180th_meridian_and_the_pole(self):
        for name, crs, corner in ("date", "EPSG:32760", (790000, 8130000)), ("pole", "EPSG:3031", (-9e5, 7e5)):
            source = save(f"{name}.tif", lambda i, j: 700, crs, corner, CELL if name == "date" else 20000)
            self.farfell(f"export {source} --for quantized-mesh --size 65 --ellipsoid-heights -o {name}")
            high = [point for tile in self.read_pyramid(name) for point in tile.points if point[2] == 700]
            self.assertLessEqual({-180, 180}, {longitude for longitude, _, _ in high})
            self.assertEqual(min(latitude for _, latitude, _ in high) == -90, name == "pole")

    def test_a_tile_may_have_more_vertices_than_16_bits_count(self):
        self.farfell("export hills --place 10.5,0.2 --origin 0,0 --spacing 32 --tiles 1 --size 513 --max-error 0 --for quantized-mesh -o out")
        tile = Terrain(max(Path("out").rglob("*.terrain"), key=lambda path: path.stat().st_size))
        self.assertEqual((len(tile.points) > 65536, max(flat(tile.triangles))), (True, len(tile.points) - 1))

    def test_terrain_rgb_has_the_heights_of_its_pixels_middles(self):
        self.farfell(f"export {save('a.tif')} --for terrain-rgb --size 256 -o out")
        index = json.loads(Path("out/tiles.json").read_text())
        self.assertEqual((index["maxzoom"], index["tileSize"], {path.name for path in Path("out").glob("?")}), (8, 256, set("012345678")))
        places, heights, half = [], [], math.pi * 6378137
        for path in Path("out/8").glob("*/*.png"):
            values = Png(path.read_bytes()).values
            for k in range(0, 256 * 256, 23):
                places.append((((int(path.parent.name) * 256 + k % 256 + 0.5) / 2 ** 15 - 1) * half,
                               (1 - (int(path.stem) * 256 + k // 256 + 0.5) / 2 ** 15) * half))
                heights.append(-10000 + 0.1 * (65536 * values[3 * k] + 256 * values[3 * k + 1] + values[3 * k + 2]))
        found = [(sample_at(east, north), up) for (east, north, _), up in zip(project(places, "EPSG:3857", UTM), heights)]
        misses = [up - waves(i, j) for (i, j), up in found if 1 < i < WIDTH - 2 and 1 < j < HEIGHT - 2]
        self.assert_close(misses, [0] * max(len(misses), 400), 0.1)
        self.assertEqual({up for (i, _), up in found if not -1.1 < i < WIDTH + 0.1}, {0})

    def test_shards_check_and_mending(self):
        save("a.tif")
        for target, pattern in ("quantized-mesh --size 65", "9/*/*"), ("terrain-rgb --size 256", "8/*/*"), ("3dtiles --size 33 --levels 1 --props 0", "overview*"):
            name = target.split()[0]
            command = f"export a.tif --for {target} -o {name}"
            self.farfell(f"{command}-whole --threads 1")
            self.farfell(f"{command} --shard 1/2")
            self.assertIn(b"missing: tile ", self.run_program(f"check {name}").stdout)
            self.farfell(f"{command} --shard 0/2")
            whole = tree(f"{name}-whole")
            self.assertEqual(tree(name), whole)
            edited = min(Path(name).glob(pattern)).relative_to(name)
            Path(name, edited).write_bytes(b"mine")
            self.assertEqual(self.run_program(f"check {name}").stdout.decode(), f"changed: {edited}\n")
            self.farfell(command)
            self.assertEqual(tree(name), whole | {str(edited.with_name("saved_" + edited.name)): b"mine"})
        self.refused(f"{command} --ellipsoid-heights", 1, "other settings", "globe")

    def test_bad_usage(self):
        for words, hint in [("quantized-mesh", "--place"), ("terrain-rgb --place 0,88", "85 degrees"), ("terrain-rgb --max-error 1", "meshes"),
                            ("quantized-mesh --levels 2", "only --max-error"), ("unity --ellipsoid-heights", "3dtiles"),
                            ("terrain-rgb --props 1", "only heights"), ("terrain-rgb --size 257", "256 and 512")]:
            self.refused(f"export hills --origin 0,0 -o out --for {words}", 2, hint)
            self.assertFalse(Path("out").exists())
        Path("0").mkdir()
        self.refused("export hills --origin 0,0 --place 0,0 --for terrain-rgb -o .", 1, "./0 is not this export's")


class Cuts(Case):
    def test_godot_gets_square_cells_over_a_box_of_a_file_in_degrees(self):
        self.farfell(f"export {save('a.tif', crs='EPSG:4326', corner=(10, 46), cell=0.0005)} --bounds 10.01,45.98,10.03,45.99 --for godot --props 0 --no-masks -o out")
        self.assertIn("1 x 1 tiles of 64 samples 38.7", self.said)


class Drapes(Case):
    def test_a_picture_lies_where_its_georeferencing_says(self):
        def is_red(i, j):
            return (i // 8 + j // 8) % 2

        # Four pixels to a cell, from sample 10, 20 to sample 42, 52.
        Path("p.png").write_bytes(encode_png([flat((255, 0, 0) if is_red(i // 4, j // 4) else (0, 0, 255) for i in range(128)) for j in range(128)], colour_type=2, size=(128, 128)))
        west, north = WEST + 10.5 * CELL, NORTH - 20.5 * CELL
        tool(f"gdal_translate -q -a_srs {UTM} -a_ullr {west} {north} {west + 32 * CELL} {north - 32 * CELL} p.png p.tif")
        command = f"export {save('a.tif')} --props 0 --no-masks --for"
        self.farfell(f"{command} 3dtiles --size 65 --levels 2 --drape p.tif -o web")
        self.farfell(f"{command} unreal --drape p.tif -o draped")
        self.farfell(f"{command} unreal -o bare")
        draped, bare = (grouped(Png(Path(name, "colour_x0_y0.png").read_bytes()).values, 3) for name in ("draped", "bare"))
        self.assertEqual(draped[:127 * 19], bare[:127 * 19])
        inner = [(i, j) for i in range(32) for j in range(32) if 1 < i % 8 < 7 and 1 < j % 8 < 7]
        self.assert_close([draped[127 * (20 + j) + 10 + i][0] for i, j in inner], [255 * is_red(*at) for at in inner], 2)
        for name, first, stride in ("terrain_x0_y0_0_0_0", 0, 2), ("terrain_x0_y0_1_0_1", 32, 1):
            tile = Tile(f"web/{name}.glb")
            Path("t.jpg").write_bytes(tile.view(tile.json["images"][0]["bufferView"]))
            tool("gdal_translate -q t.jpg t.png")
            texture = Png(Path("t.png").read_bytes()).values
            side = math.isqrt(len(texture) // 3)
            self.assertAlmostEqual(side, 4 * 33, delta=1)
            seen = [(i, j) for i, j in inner if 10 + i <= 32 * stride and 20 + j >= first]
            reds = [texture[3 * (side * int(((20 + j - first) / stride + 0.5) / 33 * side) + int(((10 + i) / stride + 0.5) / 33 * side))] for i, j in seen]
            self.assert_close(reds, [255 * is_red(*at) for at in seen], 30)
        self.refused(f"{command} unreal -o draped", 1, "other settings", "drape")
        self.refused(f"{command} unreal --drape p.png -o draped", 1, "other settings", "drape")


if __name__ == "__main__":
    main()
