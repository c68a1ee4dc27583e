"""No output, named or implied, replaces an input or an unrelated file, or leaves a false scale behind."""
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import PROGRAM, Case, main, tool

WINDOW = "hills --origin 0,0 --spacing 8 --size 17"
USAGE = 2
COMMANDS = ["map {} --layer hillshade --format png", "map {} --format r32", "mesh {} --format glb",
            "recipe {} --format yaml", "route {} --from 8,8 --to 100,8 --format csv"]


class Overwrites(Case):
    def recipe(self, name, *files):
        height = "0"
        for file in files:
            height = f"{{type: add, a: {height}, b: {{type: heightmap, file: {file}}}}}"
        Path(name).write_text(f"# mine\nfarfell: 1\nheight: {height}\n")

    def each_refuses(self, source, output, **options):
        for command in COMMANDS:
            self.refused(f"{command.format(source)} -o {output}", USAGE, output, "input", **options)

    def test_the_source_by_any_name(self):
        self.farfell(f"map {WINDOW} -o dem.tif")
        os.symlink("dem.tif", "soft.tif")
        os.link("dem.tif", "hard.tif")
        os.symlink(".", "here")
        for output in ["dem.tif", "here/dem.tif", "soft.tif", "hard.tif"]:
            self.each_refuses("dem.tif", output)
        self.each_refuses("soft.tif", "dem.tif")

    def test_all_that_a_recipe_reads(self):
        for name in ["a.png", "b.png", "member.tif"]:
            self.farfell(f"map {WINDOW} -o {name}")
        tool("gdalbuildvrt -q c.vrt member.tif")
        self.recipe("r.yaml", "a.png", "b.png", "c.vrt")
        for output in ["r.yaml", "a.png", "b.png", "b.png.json", "c.vrt", "member.tif"]:
            self.each_refuses("r.yaml", output)
        self.farfell("map r.yaml -o other.png")

    def test_redirections(self):
        self.farfell(f"map {WINDOW} -o a.png")
        self.recipe("r.yaml", "a.png")
        with open("r.yaml") as recipe:
            self.refused("recipe - -o r.yaml", USAGE, "standard input", stdin=recipe)
        before = self.files()
        for command in [*(f"{command.format('r.yaml')} -o -" for command in COMMANDS), "recipe r.yaml"]:
            for name in ["a.png", "r.yaml"]:
                with open(name, "ab") as output:
                    done = subprocess.run([PROGRAM, *shlex.split(command)], stdout=output, stderr=subprocess.PIPE)
                self.assertEqual((done.returncode, self.files()), (USAGE, before), command)
                self.assertIn(b"standard output", done.stderr)

    def test_an_implied_output_that_is_an_input(self):
        self.farfell(f"map {WINDOW} --layer splat -o w.png")
        self.refused("map w_2.png --layer splat -o w.png", USAGE, "w_2.png", "input")
        self.farfell(f"map {WINDOW} -o a.png")
        os.symlink("a.png.json", "b.png.json")
        self.refused("map a.png -o b.png", USAGE, "b.png.json", "input")
        self.farfell(f"map {WINDOW} -o c.tif")
        os.rename("c.tif", "c.tif.ovr")
        self.refused("map c.tif.ovr -o c.tif", USAGE, "c.tif.ovr", "input")

    def test_a_second_part_replaces_only_a_second_part(self):
        splat = f"map {WINDOW} --layer splat -o w.png"
        self.farfell(f"map {WINDOW} --layer relief -o w_2.png")
        self.refused(splat, USAGE, "w_2.png")
        self.farfell(f"map {WINDOW} --layer relief -o w.png")
        self.refused(splat, USAGE, "w_2.png")
        os.remove("w_2.png")
        self.farfell(splat)
        self.farfell(f"{splat} --size 9")
        tool("gdal_translate -q -of PNG w_2.png painted.png")
        os.replace("painted.png", "w_2.png")
        self.refused(splat, USAGE, "w_2.png")

    def test_a_sidecar_replaces_only_a_sidecar(self):
        for text in ['{"author": "me"}', "notes", '{"farfell": 1, "height": {"type": "noise"}}']:
            Path("a.png.json").write_text(text)
            self.refused(f"map {WINDOW} -o a.png", USAGE, "a.png.json")
            self.farfell(f"map {WINDOW} --layer relief -o a.png")
            self.assertEqual(Path("a.png.json").read_text(), text)
        Path("a.png.json").write_text("")
        self.farfell(f"map {WINDOW} -o a.png")
        self.assertEqual(self.info("a.png")["spacing_x"], 8)

    def test_what_described_the_old_file_goes(self):
        self.farfell(f"map {WINDOW} -o a.png")
        self.farfell(f"map {WINDOW} --layer relief -o a.png")
        self.farfell(f"map {WINDOW} -o a.tif")
        tool("gdalinfo -stats a.tif")
        tool("gdaladdo -q -ro a.tif 2")
        self.assertEqual(len(self.files()), 4)
        self.farfell(f"map {WINDOW} --seed 5 -o a.tif")
        self.assertEqual(set(self.files()), {Path("a.png"), Path("a.tif")})

    def test_a_map_written_through_a_link_has_its_scale_by_either_name(self):
        self.farfell(f"map {WINDOW} --out-range=-900,900 -o real.png")
        os.symlink("real.png", "link.png")
        self.assertEqual(self.heights("link.png"), self.heights("real.png"))
        shutil.copy("real.png.json", "link.png.json")
        for output in ["-o link.png", "--out-range=-600,600 -o real.png"]:
            self.farfell(f"map {WINDOW} {output}")
            for name in ["real.png", "link.png"]:
                self.assert_close(self.heights(name), self.heights(WINDOW), 0.01)

    def test_a_shared_sidecar_stays_with_its_other_map(self):
        self.farfell(f"map {WINDOW} -o a.png")
        os.symlink("a.png.json", "b.png.json")
        self.farfell(f"map {WINDOW} --out-range=-900,900 -o b.png")
        for name in ["a.png", "b.png"]:
            self.assert_close(self.heights(name), self.heights(WINDOW), 0.02)

    def test_a_painted_map_keeps_its_scale(self):
        self.farfell(f"map {WINDOW} --out-range 0,10 -o a.png")
        self.farfell(f"map {WINDOW} --out-range=-500,500 -o a.png")
        self.farfell(f"map {WINDOW} --seed 9 --out-range=-500,500 -o painted.png")
        shutil.copy("painted.png", "a.png")
        self.assertEqual(self.heights("a.png"), self.heights("painted.png"))
        self.assertEqual(json.loads(Path("a.png.json").read_text())["range"], [-500, 500])


if __name__ == "__main__":
    main()
