"""The railway in exports: its rows, its track, and the ground that is fitted to it."""
import json
import math
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from export_meshes import Tile, area, drape
from harness import TOP, Case, flat, main
from route import RECIPE, check_rails_follow, level, table

# Steep enough for tunnels, viaducts and tight bends within a few kilometres.
STEEP = "farfell: 1\nseed: 5\nheight: {type: noise, scale: 500, octaves: 4, factor: 200, offset: 90}\nrailway: {}\n"


def rail_heads(tile):
    """The large triangles of rail that face up. The tile keeps nothing else."""
    tile.json["meshes"] = [{"primitives": [part for part in mesh["primitives"] if tile.json["materials"][part["material"]]["name"] == "rail"]}
                           for mesh in tile.json["meshes"]]
    return [corners for corners in tile.triangles("track") if area(*corners) > 0.02]


class Ground:
    """Triangles, found by place."""

    def __init__(self, triangles, rows):
        wanted = {(row["x"] // 32 + i, row["z"] // 32 + j) for row in rows for i in (-1, 0, 1) for j in (-1, 0, 1)}
        self.squares = defaultdict(list)
        for corners in triangles:
            across, down = (range(int(min(axis) // 32), int(max(axis) // 32) + 1) for axis in list(zip(*corners))[::2])
            for square in wanted.intersection((i, j) for i in across for j in down):
                self.squares[square].append(corners)

    def heights(self, x, z):
        at = (x, 0, z)
        for a, b, c in self.squares[x // 32, z // 32]:
            shares = area(at, b, c), area(a, at, c), area(a, b, at)
            if min(shares) >= 0 and sum(shares) > 1e-9:
                yield sum(share * corner[1] for share, corner in zip(shares, (a, b, c))) / sum(shares)

    def blocks(self, start, end):
        """Whether a triangle crosses the straight way between two points."""
        def side(a, b, c, d):
            u, v, w = ([p - q for p, q in zip(point, a)] for point in (b, c, d))
            return sum(u[k] * (v[k - 2] * w[k - 1] - v[k - 1] * w[k - 2]) for k in range(3)) > 0

        return any(side(a, b, c, start) != side(a, b, c, end) and side(start, end, a, b) == side(start, end, b, c) == side(start, end, c, a)
                   for at in (start, end) for a, b, c in self.squares[at[0] // 32, at[2] // 32])


def beside(a, b, share, right, up=0.0):
    x, y, z = (a[k] + share * (b[k] - a[k]) for k in "xyz")
    length = math.dist(level(a), level(b))
    return x - right * (b["z"] - a["z"]) / length, y + up, z + right * (b["x"] - a["x"]) / length


class Fitting(Case):
    def export(self, spacing, words, crossed="tunnel"):
        """Makes two tiles whose shared edge crosses the line's first such structure, and gives the line's steps."""
        Path("steep.yaml").write_text(STEEP)
        rows = table(self.farfell("route steep.yaml --length 1000 --format csv -o -").decode())
        inside = [row for row in rows if row["structure"] == crossed][5]
        origin = ",".join(str(spacing * (round(inside[k] / spacing) - cells)) for k, cells in (("x", 32), ("z", 12)))
        self.out = Path(f"out{spacing}")
        self.farfell(f"export steep.yaml --origin {origin} --spacing {spacing} --size 33 --tiles 2x1 {words} -o {self.out}")
        self.rows = [row for path in self.out.glob("rails_*.csv") for row in table(path.read_text())]
        for row in self.rows if "3dtiles" in words else ():
            row["y"], row["z"] = row["z"], -row["y"]
        return [(a, b) for a, b in zip(self.rows, self.rows[1:]) if abs(b["distance"] - a["distance"] - 10) < 1
                and 4 < min(a["x"], b["x"], a["z"], b["z"]) and max(a["x"] / 2, b["x"] / 2, a["z"], b["z"]) < 32 * spacing - 4]

    def check_way(self, files, steps):
        tiles = [Tile(path) for path in files]
        ground = Ground([corners for tile in tiles for corners in tile.ground], self.rows)
        water = Ground([corners for tile in tiles for corners in tile.water], self.rows)
        portal = next(k for k, (a, b) in enumerate(steps) if a["structure"] != "tunnel" == b["structure"])
        for a, b in steps[max(portal - 20, 0):][:200]:
            for right, up in (0, 5.5), (-2, 0.5), (2, 3):
                ends = beside(a, b, 0, right, up), beside(a, b, 1, right, up)
                self.assertFalse(ground.blocks(*ends) or water.blocks(*ends), (files, a))
            kinds = {a["structure"], b["structure"]}
            for right in (-1.7, 1.7) if "tunnel" not in kinds else ():
                x, y, z = beside(a, b, 0.5, right)
                top = max(ground.heights(x, z))
                self.assertLess(top, y - 0.3, (files, a))
                self.checked[bool(top > y - 1.3)] += "bridge" not in kinds
        beds = [tile.json["accessors"][part["attributes"]["POSITION"]]["min"][1] for tile in tiles for mesh in tile.json["meshes"]
                for part in mesh["primitives"] if tile.json["materials"][part["material"]]["name"] == "ballast"]
        self.assertLess(min(beds), min(row["y"] for row in self.rows))

    def test_the_track_lies_on_its_bed_and_runs_through_its_tunnels(self):
        for spacing, words in (4, ""), (8, ""), (16, "--grid"), (40, "--quantize"), (100, ""):
            steps = self.export(spacing, f"--for gltf --levels 3 --props 0 {words}")
            for name in "terrain", "lod1", "lod2":
                self.checked: Counter = Counter()
                self.check_way([self.out / f"{name}_x{x}_y0.glb" for x in (0, 1)], steps)
                # Next to a bridge the ground falls away, and the track's own core of earth carries it.
                self.assertLessEqual(self.checked[False], 0.15 * self.checked[True], (spacing, name, self.checked))

    def test_a_tileset_is_fitted_at_every_depth(self):
        steps = self.export(16, "--for 3dtiles --props 0")
        for depth in range(3):
            self.checked = Counter()
            self.check_way(list(self.out.glob(f"terrain_x?_y0_{depth}_*.glb")), steps)

    def test_fitted_tiles_have_no_opening_but_the_portals(self):
        for spacing in 16, 70:
            self.export(spacing, "--for gltf --props 0")
            triangles = [corners for x in (0, 1) for corners in Tile(self.out / f"terrain_x{x}_y0.glb").ground]
            edges = {(corners[k - 1], corners[k]) for corners in triangles for k in range(3)}
            mouths = [a for a, b in zip(self.rows, self.rows[1:]) if (a["structure"] == "tunnel") != (b["structure"] == "tunnel")]
            rims = [a for a, b in edges if (b, a) not in edges and 0 < a[0] < 64 * spacing and 0 < a[2] < 32 * spacing]
            self.assertTrue(rims)
            self.assertLess(max(min(math.dist(at[::2], level(mouth)) for mouth in mouths) for at in rims), 22)

    def test_skirts_close_the_gap_between_fitted_levels(self):
        self.export(8, "--for gltf --levels 3 --grid --props 0", "cutting")
        tops, hems = [], []
        for tile in (Tile(self.out / f"{name}_x{x}_y0.glb") for x in (0, 1) for name in ("terrain", "lod1", "lod2")):
            ground = Ground(tile.ground, [{"x": 256, "z": z} for z in range(0, 256, 32)])
            tops += [max(ground.heights(256, z)) for z in range(1, 256)]
            edge = [at for at in tile.points if at[0] == 256]
            hems += [min(y for _, y, z in edge if z == at[2]) for at in edge]
        self.assertLess(max(hems), min(tops))

    def test_a_map_too_small_for_a_line_is_refused_before_any_work(self):
        self.refused(f"export {self.save_floats('a.r32', [[1, 2], [3, 4]])} --railway --for gltf -o out", 1, "min_radius")
        self.assertFalse(Path("out").exists())

    def test_props_stand_on_the_fitted_ground(self):
        self.export(16, "--for gltf --grid")
        ground = Ground([corners for x in (0, 1) for corners in Tile(self.out / f"terrain_x{x}_y0.glb").ground], self.rows)
        open_track = [level(row) for row in self.rows if row["structure"] in ("cutting", "embankment")]
        props = [[float(number) for number in line.split(",")[1:4]] for line in (self.out / "props_x1_y0.csv").read_text().splitlines()[1:]]
        gaps = sorted(abs(y - max(ground.heights(x, z))) for x, y, z in props if any(math.dist((x, z), at) < 18 for at in open_track))
        self.assertLess(gaps[len(gaps) * 3 // 4], 0.5)


class Sharing(Case):
    def setUp(self):
        super().setUp()
        Path("land.yaml").write_text(RECIPE)

    def route(self, words):
        return table(self.farfell(f"route {words} --format csv -o -").decode())

    def validate(self, *files):
        if not (TOP / "tests/cli/node_modules/gltf-validator").exists():
            self.skipTest("needs npm ci in tests/cli")
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", *files], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)

    def window_on_line(self, cells):
        """Words for tiles round the point 1500 m along the line, their origin, and the rows near them."""
        rows = self.route("land.yaml --length 3000")
        origin = [4 * round(at / 4) - 2 * cells for at in level(rows[150])]
        return f"land.yaml --railway --origin {origin[0]},{origin[1]} --spacing 4 --props 0", origin, rows

    def test_every_target_gets_the_line_in_its_own_axes(self):
        source, origin, rows = self.window_on_line(128)
        undo = {"unreal": lambda x, y, z: (x / 100, z / 100, y / 100), "unity": lambda x, y, z: (x, y, 512 - z),
                "godot": lambda x, y, z: (x, y, z), "gltf": lambda x, y, z: (x, y, z), "3dtiles": lambda x, y, z: (x, z, -y)}
        for target, size in zip(undo, ["127", "65 --tiles 2x2", "64 --tiles 2x2", "65 --tiles 2x2", "65 --tiles 2x2"]):
            self.farfell(f"export {source} --for {target} --size {size} -o {target}")
            self.farfell(f"check {target}")
            steps = []
            for points in (table(path.read_text()) for path in Path(target).glob("rails_*.csv")):
                unit = 100 if target == "unreal" else 1
                steps += [(a["distance"] / unit, b["distance"] / unit) for a, b in zip(points, points[1:]) if a["line"] == b["line"]]
                for point in points:
                    index, share = divmod(point["distance"] / unit / 10, 1)
                    expected = [(1 - share) * rows[int(index)][key] + share * rows[int(index) + 1][key] for key in "xyz"]
                    x, y, z = undo[target](point["x"], point["y"], point["z"])
                    self.assert_close([x + origin[0], y, z + origin[1]], expected, 0.05)
            steps.sort()
            self.assertGreater(len(steps), 45)
            self.assertEqual([end for _, end in steps[:-1]], [start for start, _ in steps[1:]])
        self.farfell(f"export {source.replace('--railway', '')} --for gltf --size 9 -o bare")
        self.assertEqual(list(Path("bare").glob("rails*")), [])

    def test_tiles_and_shards_share_the_track_out_and_the_ground_stays_under_it(self):
        source, origin, rows = self.window_on_line(64)
        self.farfell(f"export {source} --for gltf --size 65 -o one")
        for shard in range(3):
            self.farfell(f"export {source} --for gltf --size 33 --tiles 2x2 --compress --shard {shard}/3 -o four")
        whole, parts = Tile("one/terrain_x0_y0.glb"), [Tile(path) for path in Path("four").glob("terrain_*.glb")]
        self.assertAlmostEqual(sum(abs(area(*corners)) for part in parts for corners in part.triangles("track")),
                               sum(abs(area(*corners)) for corners in whole.triangles("track")), delta=1)
        drawn = drape(whole.ground, 4)
        inside = [row for row in rows if all(0 < at - start < 256 for at, start in zip(level(row), origin))]
        check_rails_follow(self, rail_heads(whole), rows, origin)
        for row in (row for row in inside if row["structure"] != "tunnel"):
            self.assertLess(drawn[tuple(round((at - start) / 4) for at, start in zip(level(row), origin))], row["y"] - 0.2)

    def test_a_tilesets_boxes_hold_its_track(self):
        source, _, _ = self.window_on_line(64)
        self.farfell(f"export {source} --for 3dtiles --size 33 --tiles 2x2 --levels 2 --quantize --compress -o web")
        nodes: list[tuple[dict, list]] = [(json.loads(Path("web/tileset.json").read_text())["root"], [])]
        with_track = 0
        for node, outer in nodes:
            boxes = [node["boundingVolume"]["box"], *outer]
            nodes += [(child, boxes) for child in node.get("children", [])]
            points = flat(Tile("web/" + node["content"]["uri"]).triangles("track")) if "content" in node else []
            with_track += bool(points)
            for k, axis in enumerate(zip(*((x, -z, y) for x, y, z in points))):
                self.assertTrue(all(abs(end - box[k]) <= box[3 + 4 * k] for end in (min(axis), max(axis)) for box in boxes))
        self.assertGreaterEqual(with_track, 5)
        self.validate(*Path("web").glob("*.glb"))


if __name__ == "__main__":
    main()
