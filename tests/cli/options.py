"""Every option that a command's help lists is accepted, and has its effect."""
import re
import shutil
from pathlib import Path

from harness import TOP, Case, main
from source_options import SOURCE_OPTIONS, listed_options, make_sources

# How each command is run on a source, so that what it gives depends on the ground.
ON_A_SOURCE = {
    "map": "--format r32 -o -",
    "mesh": "--format ply --attributes none -o -",
    "export": "--for gltf --grid --size 9 --props 0 -o out",
    "route": "--from 0,0 --to 200,20 --way road --max-grade 0.5 --format csv -o -",
    "info": "--json",
    "recipe": "",
}
LINE = "flat.yaml --length 300"
ROAD = "hills --from 0,0 --to 900,300"
TILE = "hills --size 33 --spacing 8 -o out"
LIGHT = "hills --size 17 --spacing 32 --format glb -o -"
PRINT = "wave.r32 --pixel-size 20 --print-width 60 --base 2 -o a.stl"
EDITS = f"--edits {TOP}/tests/edits/first.edits"
AT_EDITS = "hills --origin -64,-64 --spacing 4 --size 33"
SURVEYED = "placed.asc --size 65 -o out"

# For each command: what it is given first, and options of which each must then change what it gives.
OWN_OPTIONS: dict[str, list[tuple[str, list[str]]]] = {
    "map": [("hills --size 5 -o a.png", ["--output b.png", "--format pgm", "--layer slope", "--out-range -900,900",
                                          "--bits 8", "--origin 640,0", "--size 6", "--spacing 3"]),
            ("void.r32 --format r32 -o -", ["--holes"]), (f"{AT_EDITS} -o a.png", [EDITS])],
    "mesh": [(LIGHT, ["--output b.glb", "--format obj", "--origin 640,0", "--size 6", "--spacing 3",
                      "--topology strip", "--winding cw", "--diagonal ne-sw", "--axes unity", "--attributes colour",
                      "--uv-repeat 4", "--exaggerate 2", "--bake", "--print-width 50"]),
             (f"{LIGHT} --max-error 1", ["--max-error 9", "--max-triangles 8", "--skirt 5", "--base 5"]),
             (f"{LIGHT} --size 65 --max-error 9", ["--effort high"]),
             ("void.r32 --max-error 0 --format obj -o -", ["--holes"]),
             (f"{AT_EDITS} -o a.glb", [EDITS, "--drape colour.ppm"]),
             (PRINT, ["--outline round", "--track line.geojson", "--bed 40"]),
             (f"{PRINT} --track line.geojson", ["--track-width 3", "--track-height 3"])],
    "export": [(f"{TILE} --for unity", ["--output other", "--for gltf", "--props 0", "--out-range -900,900",
                                        "--tiles 2x1", "--size 65", "--origin 640,0", "--spacing 3"]),
               (f"{TILE} --for unity --tiles 2x1", ["--shard 0/2"]),
               (f"{TILE} --for gltf", ["--max-error 30", "--grid", "--levels 2", "--quantize", "--compress"]),
               ("flat.yaml --size 257 --for gltf --grid --props 0 -o out", ["--split"]),
               (f"{AT_EDITS} --for gltf -o out", [EDITS, "--drape colour.ppm"]),
               ("road.yaml --for unity --origin 0,0 --size 33 -o out", ["--no-masks"]),
               (f"{SURVEYED} --for quantized-mesh", ["--ellipsoid-heights"])],
    "route": [(f"{ROAD} --format csv -o -", ["--output b.csv", "--format geojson", "--from 50,0", "--to 900,0",
                                            "--way road", "--max-grade 0.005", "--max-deck 15"]),
              (f"{ROAD} --way road --format csv -o -", ["--min-radius 200", "--via 400,500"]),
              ("road.yaml --format csv -o -", ["--feature lane", "--along line.geojson --way road"]),
              (f"{LINE} --format csv -o -", ["--length 200", "--leg 1", "--west"]),
              (f"{LINE} --length 20 --format glb -o -", ["--detail far", "--origin 64,0", "--size 9", "--spacing 3"])],
    "info": [("hills --size 5", ["--json", "--origin 640,0", "--size 6", "--spacing 3"]), (AT_EDITS, [EDITS])],
    "recipe": [("hills", ["--output b.yaml", "--format c"])],
    "check": [],
}
GENERAL = {"--threads", "--quiet", "--help"}


class Effects(Case):
    def setUp(self):
        super().setUp()
        make_sources(Path())
        Path("line.geojson").write_text(
            '{"type": "LineString", "coordinates": [[30, -40], [250, -200]], "crs": {"type": "name", "properties": '
            '{"name": "LOCAL_CS[\\"Farfell world\\",UNIT[\\"metre\\",1]]"}}}')
        Path("road.yaml").write_text("farfell: 1\nheight: 5\nfeatures:\n- {type: road, name: lane, points: [[0, 9], [200, 30]]}\n")
        self.sources = set(Path().iterdir())

    def outcome(self, command):
        """Standard output, and each file that was made. The files are then removed."""
        output = self.farfell(command)
        made = set(Path().iterdir()) - self.sources
        paths = [path for top in made for path in (top.rglob("*") if top.is_dir() else [top]) if path.is_file()]
        # An export's manifest and instructions repeat its options, whether or not they did anything.
        files = {path: path.read_bytes() for path in paths if path.parent == Path() or path.suffix not in (".json", ".txt")}
        for path in made:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        return output, files

    def assert_each_changes(self, command, options):
        plain = self.outcome(command)
        self.assertTrue(self.outcome(command) == plain, f"{command} should give the same twice")
        for option in options:
            with self.subTest(f"{command} {option}"):
                self.assertTrue(self.outcome(f"{command} {option}") != plain, "it changes nothing")

    def test_no_option_is_left_untried(self):
        commands = re.findall(r"^  ([a-z]+) ", self.farfell("--help").decode().split("Examples:")[0], re.M)
        self.assertEqual(set(commands), {"view", "cache", *OWN_OPTIONS})  # in tests/viewer and tests/cache
        for command, cases in OWN_OPTIONS.items():
            cases = cases + SOURCE_OPTIONS * (command in ON_A_SOURCE)
            tried = {option.split()[0] for _, options in cases for option in options} | GENERAL | {"--railway"}
            self.assertEqual(listed_options(self.farfell(f"help {command}").decode()) - tried, set(), command)

    def test_the_options_of_each_command(self):
        for command, cases in OWN_OPTIONS.items():
            for start, options in cases:
                self.assert_each_changes(f"{command} {start}", options)

    def test_the_options_about_a_source_with_each_command(self):
        for command, rest in ON_A_SOURCE.items():
            for source, options in SOURCE_OPTIONS:
                window = "--size 9" * (source == "hills" and command in ("map", "mesh", "info"))
                self.assert_each_changes(f"{command} {source} {window} {rest}", options)

    def test_a_railway_shapes_the_ground_for_each_command(self):
        header, first = self.farfell("route hills --length 10 --format csv -o -").decode().splitlines()[:2]
        start = dict(zip(header.split(","), first.split(",")))
        x, z = (round(float(start[axis])) for axis in "xz")
        window = f"--origin {x - 8},{z - 8} --spacing 2 --size 9"
        for command, rest in ON_A_SOURCE.items():
            if command != "route":  # which plans over the ground as it is without the railway
                self.assert_each_changes(f"{command} hills {rest} {window * (command != 'recipe')}", ["--railway"])
        self.farfell(f"route {ROAD} --railway")

    def test_threads_change_nothing_and_quiet_only_what_is_said(self):
        for command, rest in ON_A_SOURCE.items():
            line = f"{command} grey.pgm --range 0,50 --pixel-size 20 --deterrace {rest}"
            plain = self.outcome(line)
            self.assertTrue(re.search("^(?!farfell: note).", self.said, re.M) or command in ("info", "recipe"), command)
            self.assertTrue(self.outcome(f"{line} --threads 3 --quiet") == plain, command)
            self.assertEqual([said for said in self.said.splitlines() if "note:" not in said], [], command)
        self.farfell(f"export {TILE} --for unity")
        self.farfell("check out -q")
        self.assertEqual(self.said, "")


main()
