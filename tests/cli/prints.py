"""Outlines, tracks and pieces. Each solid is checked from its STL alone: that it is a closed manifold, and its volume."""
import json
import math
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from codecs_by_hand import Glb, decode_stl, grouped
from harness import TOP, Case, main, tool

HILLS = "ridges --origin 0,0 --spacing 50 --size 41x33"  # 2000 x 1600 m


def load(path):
    return [tuple(map(tuple, facet[1:])) for facet in decode_stl(Path(path).read_bytes())]


def plan_area(a, b, c):
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2


def volume(triangles):
    return math.fsum(plan_area(*t) * (t[0][2] + t[1][2] + t[2][2]) / 3 for t in triangles)


def footprint(triangles):
    return -math.fsum(plan_area(*t) for t in triangles if all(z == 0 for _, _, z in t))


def walls(triangles):
    return [t for t in triangles if len({z == 0 for _, _, z in t}) == 2]


def height_at(triangles, x, y):
    for t in triangles:
        weights = [plan_area((x, y), t[k - 2], t[k - 1]) for k in range(3)]
        if min(weights) >= 0 and sum(weights) > 1e-9:
            return sum(w * corner[2] for w, corner in zip(weights, t)) / sum(weights)
    return None


def faults(triangles):
    """In a closed manifold, the triangles round each vertex form one ring."""
    links: dict = defaultdict(dict)
    for t in triangles:
        for k in range(3):
            if t[k - 1] == t[k] or t[k - 2] in links[t[k]]:
                return f"an edge at {t[k]} has no length, or is used twice"
            links[t[k]][t[k - 2]] = t[k - 1]
    for vertex, link in links.items():
        first = at = next(iter(link))
        for steps in range(1, len(link) + 1):
            at = link.get(at)
            if at == first:
                break
        if at != first or steps != len(link):
            return f"it is open or pinched at {vertex}"
    return None


def save_shape(name, kind, coordinates, crs='LOCAL_CS["Farfell world",UNIT["metre",1]]'):
    """By default in a world's own metres east and north."""
    named = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    feature = {"type": "Feature", "properties": {}, "geometry": {"type": kind, "coordinates": coordinates}}
    Path(name).write_text(json.dumps({"type": "FeatureCollection", **named, "features": [feature]}))
    return name


def ring(points):
    return [[x, -z] for x, z in [*points, points[0]]]


def shoelace(points):
    return abs(sum(plan_area((0, 0), points[i - 1], points[i]) for i in range(len(points))))


class Prints(Case):
    def solids(self, words):
        for old in Path().glob("print*.stl"):
            old.unlink()
        self.farfell(f"mesh {words} -o print.stl")
        found = {path.stem: load(path) for path in sorted(Path().glob("print*.stl"))}
        for name, triangles in found.items():
            self.assertIsNone(faults(triangles), f"{words}: {name}")
        return found

    def solid(self, words):
        return self.solids(words)["print"]

    def slope(self):
        """200 x 160 m, rising 0.1 to the east and 0.05 to the south."""
        return self.save_floats("slope.r32", [[100 + i + j / 2 for i in range(21)] for j in range(17)]) + " --pixel-size 10"

    def test_the_check_finds_faults(self):
        box = self.solid(self.slope() + " --print-width 200 --base 2")
        touching = [tuple((x + 200, y - 160, z) for x, y, z in t) for t in box]
        for broken in [box[1:], [box[0][::-1], *box[1:]], box + touching]:
            self.assertIsNotNone(faults(broken))

    def test_a_round_print_is_a_cylinder(self):
        for words in ["", "--max-error 1"]:
            solid = self.solid(f"{self.slope()} --outline round --print-width 80 --base 2 {words}")
            for x, y, _ in (corner for t in walls(solid) for corner in t):
                self.assertAlmostEqual(math.hypot(x - 50, y + 40), 40, delta=0.003)
            middle = 2 + 40 * math.hypot(0.1, 0.05)
            self.assertAlmostEqual(volume(solid) / (math.pi * 40 ** 2 * middle), 1, delta=2e-4)
        hexagon = self.solid(f"{self.slope()} --outline hexagon --print-width 100 --base 2")
        self.assertAlmostEqual(footprint(hexagon), 1.5 * math.sqrt(3) * 50 ** 2, delta=0.01)

    def test_a_cut_leaves_the_surface_as_it_was(self):
        outline = save_shape("a.geojson", "Polygon", [ring([(0, 700), (900, 30), (2000, 900), (1100, 800), (700, 1555)])])
        dice = random.Random(1)
        for words in ["--max-error 0", "--max-error 15"]:
            whole, cut = (self.solid(f"{HILLS} {words} --base 20 {more}") for more in ["", f"--outline {outline}"])
            for x, y in ((dice.uniform(500, 900), -dice.uniform(400, 1000)) for _ in range(40)):
                self.assertAlmostEqual(height_at(cut, x, y), height_at(whole, x, y), delta=1e-3)
            self.assertIsNone(height_at(cut, 1300, -1200))

    def test_polygons_with_holes_islands_and_parts_outside(self):
        outer, lake = [(-50, 20), (150, 20), (150, 90), (90, 90), (90, 400), (-50, 400)], [(31, 52), (67, 41), (44, 83)]
        island = [(150, 90), (200, 90), (200, 133), (150, 133)]  # meets the first at one corner
        for order in [1, -1]:
            save_shape("a.geojson", "MultiPolygon", [[ring(outer[::order]), ring(lake)], [ring(island)]])
            solid = self.solid(f"{self.slope()} --outline a.geojson --print-width 200 --base 2")
            self.assertAlmostEqual(footprint(solid), 150 * 70 + 90 * 70 - shoelace(lake) + 50 * 43, delta=0.05)

    def test_pieces_fit_the_bed_and_each_other(self):
        track = save_shape("t.geojson", "LineString", [[100, -100], [1500, -1400], [1900, -300]])
        for words in ["", "--max-error 10 --outline round", f"--max-error 10 --outline hexagon --track {track}"]:
            words = f"{HILLS} --print-width 300 --base 3 --exaggerate 1.5 {words}"
            whole, pieces = self.solid(words + " --bed 300"), self.solids(words + " --bed 100x170")
            self.assertEqual(set(pieces), {f"print_x{i}_y{j}" for i in range(3) for j in range(2)})
            self.assertIn("6 pieces", self.said)
            self.assertAlmostEqual(sum(map(volume, pieces.values())) / volume(whole), 1, delta=1e-6)
            for name, triangles in pieces.items():
                for axis, room in enumerate([100, 170]):
                    along = [corner[axis] for t in triangles for corner in t]
                    self.assertLessEqual(max(along) - min(along), room + 1e-4, name)
                report = tool(f"admesh {name}.stl")
                self.assertEqual(re.findall(r"^(?:Degenerate|Edges fixed|Facets (?:removed|added|reversed)|Backwards|Total disc).*?: +(\d+)", report, re.M), ["0"] * 7)
            for first, second, axis in [("x0_y0", "x1_y0", 0), ("x1_y1", "x2_y1", 0), ("x1_y1", "x1_y0", 1)]:
                plane = max(corner[axis] for t in pieces["print_" + first] for corner in t)
                faces = [{frozenset(t) for t in pieces["print_" + name] if all(corner[axis] == plane for corner in t)} for name in (first, second)]
                self.assertGreater(len(faces[0]), 4)
                self.assertEqual(faces[0], faces[1])

    def test_a_track_stands_on_the_ground(self):
        save_shape("t.geojson", "MultiLineString", [[[-90, -55], [105, -55], [105, -300]], [[33, -20], [33, -120]]])
        plain = self.solid(f"{self.slope()} --print-width 200 --base 2")
        for words, width, height in [("", 1.2, 0.8), ("--track-width 4 --track-height 3 --max-error 1", 4, 3)]:
            solid = self.solid(f"{self.slope()} --print-width 200 --base 2 --track t.geojson {words}")
            foot = width / 2 + height / 3
            for x, y, lift in [(70, -55, height), (70, -55 + 0.49 * width, height), (33, -55, height), (105, -159, height),
                               (105.2, -54.8, height), (70, -55 - 1.03 * foot, 0), (33, -20 + 1.03 * foot, 0), (150, -55, 0)]:
                self.assertAlmostEqual(height_at(solid, x, y) - height_at(plain, x, y), lift, delta=0.002, msg=(x, y))
            self.assertAlmostEqual((volume(solid) - volume(plain)) / (310 * (width + height / 3) * height), 1, delta=0.02)

    def test_a_gpx_track_and_a_polygon_in_degrees(self):
        rows = "".join(" ".join(str(500 + i) for i in range(41)) + "\n" for _ in range(41))
        Path("a.asc").write_text("ncols 41\nnrows 41\nxllcenter 8\nyllcenter 46\ncellsize 0.001\n" + rows)
        points = "".join(f'<trkpt lat="46.03" lon="{8 + i / 1000}"/>' for i in range(41))
        Path("a.gpx").write_text(f'<?xml version="1.0"?><gpx version="1.1" creator="a"><trk><trkseg>{points}</trkseg></trk></gpx>')
        save_shape("a.geojson", "Polygon", [[[8.01, 46.035], [8.03, 46.035], [8.02, 46.005], [8.01, 46.035]]], crs=None)
        words = "a.asc --outline a.geojson --print-width 100 --base 2"
        plain, solid = self.solid(words), self.solid(words + " --track a.gpx")
        depth = 100 * 1.5 / math.cos(math.radians(46.02))
        self.assertAlmostEqual(footprint(solid) / (100 * depth / 2), 1, delta=0.005)
        y = max(corner[1] for t in solid for corner in t) - depth / 6
        x = min(corner[0] for t in solid for corner in t) + 50
        self.assertAlmostEqual(height_at(solid, x, y) - height_at(plain, x, y), 0.8, delta=0.01)

    def test_holes_stay_open_in_pieces(self):
        rows = [[500 + j if 5 < math.hypot(i - 20, j - 20) < 17 else math.nan for i in range(41)] for j in range(41)]
        words = self.save_floats("a.r32", rows) + " --holes --print-width 100 --base 2"
        whole, pieces = self.solid(words), self.solids(words + " --bed 40")
        self.assertAlmostEqual(sum(map(volume, pieces.values())) / volume(whole), 1, delta=1e-5)

    def test_the_budget_counts_cuts_walls_and_floors(self):
        pieces = self.solids(f"{HILLS} --max-triangles 2000 --print-width 200 --base 2 --bed 70")
        self.assertIn(sum(map(len, pieces.values())), range(1500, 2001))
        self.refused(f"mesh {HILLS} --max-triangles 500 --outline round --base 2 -o a.stl", 1, "--max-triangles")

    def test_other_formats_and_axes(self):
        save_shape("t.geojson", "LineString", [[0, 0], [2000, -1600]])
        words = f"mesh {HILLS} --outline round --track t.geojson"
        kinds = ["", "--skirt 9", "--base 9", "--base 9 --axes unreal", "--base 9 --axes unity", "--base 9 --axes z-up", "--bake --max-error 9"]
        for number, more in enumerate(kinds):
            self.farfell(f"{words} {more} -o {number}.glb")
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", *Path().glob("*.glb")], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        surface, skirted, gltf, unreal, unity, z_up = (Glb(Path(f"{n}.glb").read_bytes()) for n in range(6))
        self.assert_close([v for x, _, z in surface.positions for v in (x / 2000, z / 1600)], [v for uv in surface.attributes["TEXCOORD_0"] for v in uv], 1e-5)
        self.assertAlmostEqual(min(y for _, y, _ in skirted.positions), min(y for x, y, z in surface.positions if math.hypot(x - 1000, z - 800) > 799.9) - 9, delta=1e-3)
        for mesh, scale, more in [(gltf, 1, ""), (unreal, 100, "--axes unreal"), (unity, 1, "--axes unity"), (z_up, 1, "--axes z-up")]:
            box = Glb(self.farfell(f"mesh {HILLS} --base 9 {more} --format glb -o -"))
            own, usual, first = (volume([[m.positions[i] for i in t] for t in grouped(m.indices, 3)]) for m in (mesh, box, gltf))
            self.assertAlmostEqual(math.copysign(first, usual) * scale ** 3 / own, 1, delta=1e-5)

    def test_refusals(self):
        far = save_shape("far.geojson", "Polygon", [ring([(9000, 0), (9100, 0), (9000, 100)])])
        line = save_shape("line.geojson", "LineString", [[9000, 0], [9100, 0]])
        solid = "--print-width 200 --base 2"
        for words, status, *said in [
                ("--outline oval", 2, "round"), (f"--outline {far}", 2, "--outline", "none"), (f"--outline {line}", 1, line, "polygon"),
                (f"--track {far}", 1, far, "no line"), (f"--track {line}", 2, "--track", "crosses"), ("--track-width 2", 2, "--track"),
                (f"--track {line} --track-width 0.001", 2, "--track-width"), ("--bed 100 --base 2", 2, "--print-width"),
                (f"{solid} --bed 2", 1, "--bed", "100 x 80"), (f"{solid} --bed 100 --format stl -o -", 2, "standard output"),
                (f"--track {line} --format stl -o {line}", 2, "input")]:
            self.refused(f"mesh {HILLS} {words}" + " -o a.stl" * ("-o " not in words), status, *said)
        Path("a_x1_y1.stl").mkdir()
        self.refused(f"mesh {HILLS} {solid} --bed 100 -o a.stl", 1, "a_x1_y1.stl")


main()
