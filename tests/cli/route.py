"""farfell route, and the railway in recipes. Grades and radii are worked out from the files."""
import csv
import io
import json
import math
import re
import shutil
import subprocess
from pathlib import Path

from export_meshes import Tile, area
from harness import TOP, Case, main, tool

STRUCTURES = ["at_grade", "cutting", "embankment", "bridge", "tunnel"]
PYRENEES = TOP / "../shared/data/N42E001.hgt.zip"
# Hills with inlets of the sea, and no erosion to wait for.
RECIPE = "farfell: 1\nseed: 5\nheight: {type: noise, scale: 2500, octaves: 4, factor: 130, offset: 35}\n"


def table(text):
    return [{key: value if key == "structure" else float(value) for key, value in row.items()}
            for row in csv.DictReader(io.StringIO(text))]


def level(row):
    return row["x"], row["z"]


def steepest(rows):
    return max(abs(b["y"] - a["y"]) / (b["distance"] - a["distance"]) for a, b in zip(rows, rows[1:]))


def tightest(rows):
    """The least radius of a circle through three rows."""
    bends = []
    for a, b, c in zip(*([level(row) for row in rows[k:]] for k in range(3))):
        twice_area = abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
        bends.append(2 * twice_area / (math.dist(a, b) * math.dist(b, c) * math.dist(a, c)))
    return 1 / max(*bends, 1e-12)


def printed(text):
    return {name: float(value) for name, value in re.findall(r"^([a-z_ ]+?)  +([\d.]+)", text, re.M)}


def rail_heads(tile):
    """The large triangles of rail that face up. The tile keeps nothing else."""
    tile.json["meshes"] = [{"primitives": [part for part in mesh["primitives"] if tile.json["materials"][part["material"]]["name"] == "rail"]}
                           for mesh in tile.json["meshes"]]
    return [corners for corners in tile.triangles("track") if area(*corners) > 0.02]


def check_rails_follow(case, heads, rows, origin):
    case.assertGreater(len(heads), len(rows))
    for corners in heads[::23]:
        x, y, z = (sum(axis) / 3 for axis in zip(*corners))
        at = (x + origin[0], z + origin[1])
        a, b = min(zip(rows, rows[1:]), key=lambda pair: math.dist(level(pair[0]), at) + math.dist(level(pair[1]), at))
        across = ((b["x"] - a["x"]) * (at[1] - a["z"]) - (b["z"] - a["z"]) * (at[0] - a["x"])) / math.dist(level(a), level(b))
        case.assertAlmostEqual(abs(across), 0.75, delta=0.13)
        case.assertAlmostEqual(y, (a["y"] + b["y"]) / 2, delta=0.45)


class Routes(Case):
    def setUp(self):
        super().setUp()
        Path("land.yaml").write_text(RECIPE)

    def route(self, words):
        return table(self.farfell(f"route {words} --format csv -o -").decode())

    def check(self, rows, grade, radius):
        """The rows are even and within the limits, and the summary that was printed is true of them."""
        steps = [b["distance"] - a["distance"] for a, b in zip(rows, rows[1:])]
        self.assertEqual(rows[0]["distance"], 0)
        self.assert_close(steps, [steps[0]] * len(steps), 2e-4)
        self.assertAlmostEqual(steps[0], 10, delta=0.1)
        chord = 2 * radius * math.sin(steps[0] / 2 / radius)
        for a, b in zip(rows, rows[1:]):
            self.assertTrue(chord - 0.005 <= math.dist(level(a), level(b)) <= steps[0] + 0.005, a)
        self.assertLessEqual(steepest(rows), grade + 2e-5)
        self.assertGreaterEqual(tightest(rows), radius * 0.998)
        summary = printed(self.said)
        self.assertAlmostEqual(summary["length"], rows[-1]["distance"], delta=0.06)
        self.assertAlmostEqual(summary["steepest grade"], 100 * steepest(rows), delta=0.1)
        self.assertAlmostEqual(summary["tightest curve"] / tightest(rows), 0.9, delta=0.11)
        for name in STRUCTURES:
            self.assertAlmostEqual(summary[name], 100 * sum(row["structure"] == name for row in rows) / len(rows), delta=2)
        return summary

    def validate(self, *files):
        if not (TOP / "tests/cli/node_modules/gltf-validator").exists():
            self.skipTest("needs npm ci in tests/cli")
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", *files], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)

    def test_the_main_line_keeps_its_limits_across_legs_and_bridges_all_water(self):
        for words, grade, radius in [("", 0.035, 300), ("--max-grade 0.02 --min-radius 600 --leg -3", 0.02, 600)]:
            rows = self.route(f"land.yaml --length 30000 {words}")
            summary = self.check(rows, grade, radius)
            self.assertEqual(len(rows), 3001)
            wet = [row for row in rows if row["ground"] < -0.01]
            self.assertLessEqual({row["structure"] for row in wet}, {"bridge"})
            self.assertAlmostEqual(summary["on land"], 100 - 100 * len(wet) / len(rows), delta=1)

    def test_going_west_retraces_the_leg_before(self):
        east, west = self.route("land.yaml --leg 0"), self.route("land.yaml --leg 1 --west")
        for key in "x", "y", "z", "ground":
            self.assert_close([row[key] for row in west], [row[key] for row in reversed(east)], 2e-4)
        self.assertLess(west[-1]["x"], west[0]["x"])

    def test_a_railway_in_the_recipe_changes_no_line(self):
        self.assertEqual(self.route("land.yaml --length 5000"), self.route("land.yaml --length 5000 --railway"))

    def test_a_route_joins_its_ends_and_gives_the_ground_under_it(self):
        for words, grade, radius in [("", 0.035, 300), ("--way road", 0.1, 15), ("--way road --max-grade 0.04 --min-radius 90", 0.04, 90)]:
            rows = self.route(f"land.yaml --from 400,-800 --to 5200,1600 {words}")
            self.check(rows, grade, radius)
            self.assertEqual((level(rows[0]), level(rows[-1])), ((400, -800), (5200, 1600)))
            self.assertAlmostEqual(rows[-1]["ground"], self.heights("land.yaml --origin 5200,1600 --size 1 --spacing 4")[0], delta=0.01)

    def test_a_road_keeps_its_grade_from_row_to_row_round_hairpins(self):
        rows = self.route("ridges --seed 11 --from 53595,40380 --to 53618,39642 --way road")
        self.assertLess(tightest(rows), 18)
        self.assertLessEqual(max(abs(b["y"] - a["y"]) / math.dist(level(a), level(b)) for a, b in zip(rows, rows[1:])), 0.1)

    def test_a_road_winds_up_a_cone_on_the_ground(self):
        Path("cone.yaml").write_text("farfell: 1\nheight: {type: radial, radius: 600, inside: 400, outside: 10}\n")
        rows = self.route("cone.yaml --from 0,900 --to 0,0 --way road")
        self.assertGreater(sum(abs(row["y"] - row["ground"]) <= 8 for row in rows), 0.9 * len(rows))
        self.assertLess(max(row["y"] - row["ground"] for row in rows), 60)

    def test_the_summary_gives_the_feature_that_builds_the_same_line(self):
        route = "land.yaml --from 400,-800 --via 900,-200 --to 2000,0 --way road --max-grade 0.08"
        feature = re.findall(r"as a feature +\{(.*)\}", self.farfell(f"route {route}").decode())[0]
        Path("built.yaml").write_text(f"{RECIPE}features: [{{name: a, {feature}}}]\n")
        rows = self.route(route)
        self.assertEqual(self.route("built.yaml --feature a"), rows)
        row = max((row for row in rows if row["structure"] in STRUCTURES[:3]), key=lambda row: abs(row["ground"] - row["y"]))
        self.assertGreater(abs(row["y"] - 0.3 - row["ground"]), 0.5)
        bed = self.heights(f"built.yaml --origin {round(row['x'])},{round(row['z'])} --size 1 --spacing 1")[0]
        self.assertAlmostEqual(bed, row["y"] - 0.3, delta=0.1)

    def test_a_train_off_a_summit_needs_a_taller_bridge_and_the_summary_gives_it(self):
        Path("cone.yaml").write_text("farfell: 1\nheight: {type: radial, radius: 700, inside: 260, outside: 10}\n")
        self.refused("route cone.yaml --from 800,100 --to 0,0 -o a.csv", 1, "--max-deck")
        tallest = max(row["y"] - row["ground"] for row in self.route("cone.yaml --from 800,100 --to 0,0 --max-deck 300"))
        self.assertTrue(120 < tallest < 300, tallest)
        self.assertAlmostEqual(printed(self.said)["tallest bridge"], tallest, delta=1)

    def test_with_no_output_the_summary_is_the_data(self):
        summary = printed(self.farfell("route land.yaml --length 2000").decode())
        self.assertEqual((summary["length"], self.said), (2000, ""))
        self.assertAlmostEqual(sum(summary[name] for name in STRUCTURES), 100, delta=0.3)

    def test_geojson_has_each_stretch_and_station(self):
        for words in "--length 26000", "--length 26000 --west":
            rows = self.route(f"land.yaml {words}")
            self.farfell(f"route land.yaml {words} -o line.geojson")
            features = json.loads(Path("line.geojson").read_text())["features"]
            lines = [feature for feature in features if feature["geometry"]["type"] == "LineString"]
            for a, b in zip(lines, lines[1:]):
                self.assert_close(a["geometry"]["coordinates"][-1], b["geometry"]["coordinates"][0], 2e-4)
                self.assertAlmostEqual(a["properties"]["end"], b["properties"]["start"], delta=2e-4)
            self.assertEqual(lines[-1]["geometry"]["coordinates"][-1], [rows[-1]["x"], -rows[-1]["z"], rows[-1]["y"]])
            for facts in (line["properties"] for line in lines):
                within = {row["structure"] for row in rows if facts["start"] + 0.001 < row["distance"] < facts["end"] - 0.001}
                self.assertLessEqual(within, {facts["structure"]})
            stations = [feature["properties"]["start"] for feature in features if feature["geometry"]["type"] == "Point"]
            self.assertTrue(stations and all(b - a > 1000 for a, b in zip(stations, stations[1:])), stations)

    def test_geojson_is_in_a_heightmaps_own_coordinates(self):
        if not shutil.which("ogrinfo"):
            self.skipTest("needs GDAL's tools")
        self.farfell("map land.yaml --origin 0,0 --size 101 --spacing 30 -o plain.tif")
        tool("gdal_translate -a_srs EPSG:32631 -a_ullr 400000 4700000 403030 4696970 plain.tif utm.tif")
        self.farfell("route utm.tif --from 300,600 --to 2700,2400 --way road -o road.geojson")
        features = json.loads(Path("road.geojson").read_text())["features"]
        self.assertEqual(features[0]["geometry"]["coordinates"][0][:2], [400315, 4699385])
        self.assertIn("UTM zone 31N", tool("ogrinfo -al -so road.geojson"))

    def test_between_two_valleys_of_the_pyrenees(self):
        if not PYRENEES.exists():
            self.skipTest(f"there is no {PYRENEES}")
        facts = self.info(PYRENEES)
        cells = facts["width"] - 1

        def place(east, north):
            return f"{(east - 1) * cells * facts['spacing_x']},{(43 - north) * cells * facts['spacing_z']}"

        # From Sort on the Noguera Pallaresa, over the Port del Canto, to Adrall on the Segre.
        ends = f"{PYRENEES} --from {place(1.13, 42.41)} --to {place(1.395, 42.325)}"
        rail = self.route(ends)
        self.assertGreater(self.check(rail, 0.035, 300)["tunnel"], 5)
        self.assertGreater(max(row["ground"] for row in rail), rail[0]["ground"] + 200)
        features = json.loads(self.farfell(f"route {ends} --way road --format geojson -o -"))["features"]
        self.assert_close(features[0]["geometry"]["coordinates"][0][:2] + features[-1]["geometry"]["coordinates"][-1][:2],
                          [1.13, 42.41, 1.395, 42.325], 1e-7)

    def test_a_glb_fits_the_mesh_of_the_same_window(self):
        rows = self.route("land.yaml --length 600")
        for name, window in enumerate(["--size 9", "--origin 1001,-333 --spacing 16 --size 9"]):
            self.farfell(f"route land.yaml --length 600 {window} -o {name}.glb")
            self.farfell(f"mesh land.yaml {window} -o ground.glb")
            ground = Path("ground.glb").read_bytes()
            origin = json.loads(ground[20:20 + int.from_bytes(ground[12:16], "little")])["nodes"][0]["extras"]["origin"]
            check_rails_follow(self, rail_heads(Tile(f"{name}.glb")), rows, origin)
        self.farfell("route land.yaml --length 14000 --west --detail far -o far.glb")
        self.farfell("route land.yaml --from 400,-800 --to 2000,0 --way road -o road.glb")
        self.validate("0.glb", "far.glb", "road.glb")

    def test_a_glb_far_out_counts_from_its_start(self):
        self.farfell("route land.yaml --leg 50000000 --length 400 -o far.glb")
        tile = Tile("far.glb")
        origin = tile.json["scenes"][0]["extras"]["origin"]
        self.assertIn(f"--origin {origin[0]:.15g},{origin[1]:.15g}", self.said)
        self.assertTrue(origin[0] > 1e11 and all(abs(v) < 500 for node in tile.json["nodes"] for v in node["translation"]))
        check_rails_follow(self, rail_heads(tile), self.route("land.yaml --leg 50000000 --length 400"), origin)

    def test_an_impossible_route_names_its_limit(self):
        source = self.save_floats("cliff.r32", [[0] * 10 + [900] * 10] * 20) + " --pixel-size 20"
        self.refused(f"route {source} --from 20,200 --to 360,200 -o a.csv", 1, "--max-grade")

    def test_bad_usage(self):
        for words, status, hint in [("--from 0,0 -o a.csv", 2, "--to"), ("--from 0,0 --to 900,0 --length 5 -o a.csv", 2, "main line"),
                                    ("--way road -o a.csv", 2, "--from"), ("-o a.png", 2, "csv, geojson"), ("-o -", 2, "--format"),
                                    ("--detail far -o a.csv", 2, "glb"), ("--length 0 -o a.csv", 2, "--length"),
                                    ("--max-grade 3.5 -o a.csv", 2, "--max-grade"), ("--length 5e6 -o a.glb", 1, "4000 km"),
                                    ("--length 3e5 --detail near -o a.glb", 1, "200 km")]:
            self.refused(f"route land.yaml {words}", status, hint)

    # ---- The section "railway"

    def test_a_recipe_has_a_railway_only_if_asked(self):
        plain, laid = self.farfell("recipe land.yaml"), self.farfell("recipe land.yaml --railway")
        self.assertNotRegex(plain, rb"(?m)^railway:")
        self.assertRegex(laid, rb"(?m)^railway:.*\n(  .*\n)*  max_grade: 0.035 ")
        for text, saved in [(plain, plain), (laid, laid), (RECIPE.encode() + b"railway:\n", laid), (RECIPE.encode() + b"railway: {}\n", laid)]:
            self.assertEqual(self.farfell("recipe -", input=text), saved)
        eased = self.farfell("recipe land.yaml --set railway.max_grade=0.025")
        self.assertEqual(eased, laid.replace(b"max_grade: 0.035 ", b"max_grade: 0.025 "))
        self.assertEqual(self.farfell("recipe - --railway", input=eased), eased)


if __name__ == "__main__":
    main()
