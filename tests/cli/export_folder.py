"""farfell export and farfell check: the care of the folder."""
import json
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

from export import SMALL
from harness import PROGRAM, TOP, Case, main


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


class Folder(Case):
    def test_shards_at_once_give_the_files_of_one_run(self):
        self.farfell(f"{SMALL} --threads 1 -o one")
        shards = [subprocess.Popen([PROGRAM, *shlex.split(f"{SMALL} --quiet --shard {k}/4 -o many")]) for k in range(4)]
        self.assertEqual([shard.wait() for shard in shards], [0] * 4)
        self.assertEqual(tree("many"), tree("one"))

    def test_a_shard_is_compact_and_check_lists_the_rest(self):
        self.farfell("export hills --for godot --size 64 --tiles 4 --shard 0/4 -o out")
        self.assertEqual({path.stem[7:] for path in Path("out").glob("height_*.exr")}, {"x0_y0", "x1_y0", "x0_y1", "x1_y1"})
        done = self.run_program("check out")
        lines = done.stdout.decode().splitlines()
        self.assertEqual((done.returncode, len(lines)), (1, 14))
        self.assertLess({"missing: tile x3_y2", "missing: preview.png", "missing: lakes.json"}, set(lines))

    def test_a_second_run_mends_only_what_is_lost(self):
        self.farfell(f"{SMALL} -o out")
        whole, kept = tree("out"), Path("out/height_0_0.raw").stat()
        Path("out/splat0_1_1.png").unlink()
        Path("out/height_2_0.raw").write_bytes(bytes(2 * 33 * 33))
        self.assertEqual(self.run_program("check out").stdout, b"missing: splat0_1_1.png\nchanged: height_2_0.raw\n")
        self.farfell(f"{SMALL} -o out")
        self.assertIn("2 made, 13 kept", self.said)
        self.assertEqual((tree("out"), Path("out/height_0_0.raw").stat().st_ino), (whole | {"saved_height_2_0.raw": bytes(2 * 33 * 33)}, kept.st_ino))
        self.assertEqual(self.farfell("check out"), b"")

    def test_every_edit_outlives_a_second_run_and_is_told_of(self):
        command = "export hills --for 3dtiles --size 33 --levels 1 --tiles 2x1 --origin 0,0 -o out"
        self.farfell(command)
        whole = tree("out")
        texts, made = ["IMPORT.txt", "recipe.yaml"], ["terrain_x0_y0_0_0_0.glb", "rivers_x1_y0.csv", "preview.png", "tileset.json"]
        expected = dict(whole)
        for prefix in "saved_", "saved2_":
            for name in texts + made:
                expected[name if name in texts else prefix + name] = whole[name] + f"# {prefix}".encode()
                Path("out", name).write_bytes(whole[name] + f"# {prefix}".encode())
            done = self.run_program("check out")
            self.assertEqual((done.returncode, "saved_" in self.said), (1, True))
            self.assertEqual({line.split(",")[0] for line in done.stdout.decode().splitlines()},
                             {f"edited: {name}" for name in texts} | {f"changed: {name}" for name in made})
            self.farfell(command)
            self.assertEqual(tree("out"), expected)
            for name in texts + made:
                self.assertRegex(self.said, f"note: {name} .*" + ("left as it is" if name in texts else prefix + name))
            self.assertNotIn(b"changed", self.farfell("check out"))

    def test_an_edit_to_an_unfinished_tile_is_kept_too(self):
        self.farfell(f"{SMALL} -o out")
        whole = tree("out")
        Path("out/records/1_1.json").unlink()
        Path("out/colour_1_1.png").write_bytes(b"mine")
        self.farfell(f"{SMALL} -o out")
        self.assertEqual(tree("out"), whole | {"saved_colour_1_1.png": b"mine"})

    def test_no_input_is_written_over(self):
        source = self.save_floats("a.r32", [[1, 2], [3, 4]])
        before, command = Path("a.r32").read_bytes(), f"export {source} --for unity -o out"
        self.farfell(command)
        for name in "height_0_0.raw", "records/0_0.png":
            Path("out", name).unlink()
            Path("out", name).symlink_to(Path("a.r32").resolve())
        self.farfell(command)
        self.assertEqual((Path("a.r32").read_bytes(), self.farfell("check out")), (before, b""))
        whole = tree("out")
        self.refused("export out/height_0_0.raw --raw-size 33x33 --raw-type u16le --for unity -o out", 1, "other settings")
        self.assertEqual(tree("out"), whole)

    def test_a_large_heightmap_is_known_by_every_file_behind_it(self):
        def mosaic(name, side):
            Path(f"{name}.vrt").write_text(
                f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><VRTRasterBand dataType="Byte" band="1"><SimpleSource>'
                f'<SourceFilename relativeToVRT="1">{name}.pgm</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>')
            Path(f"{name}.pgm").write_bytes(b"P5 2 2 255\n\0\1\2\xff")
            return f"{{type: heightmap, file: {name}.vrt, range: [0, 255]}}"

        Path("two.yaml").write_text(f"farfell: 1\nheight: {{type: max, a: {mosaic('a', 4300)}, b: {mosaic('b', 16400)}}}\n")
        command = "export two.yaml --for unity --size 33 --tiles 2 --props 0 --shard 0/5 -o out"
        self.farfell(command)
        for member in Path("a.pgm"), Path("b.pgm"):
            before = member.read_bytes()
            member.write_bytes(before.replace(b"\1", b"\7"))
            self.refused(command, 1, "heightmap_files")
            member.write_bytes(before)
        Path("a.pgm.aux.xml").write_text('<PAMDataset><Metadata><MDI key="STATISTICS_MEAN">9</MDI></Metadata></PAMDataset>')
        Path("two.yaml").write_text(Path("two.yaml").read_text() + "# only a comment\n")
        self.farfell(command)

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


class Release1(Case):
    """exports-1.0 holds what release 1.0 wrote for these two commands."""
    UNITY = "export land.yaml --for unity --size 33 --tiles 2x1 --origin 0,0 --spacing 8 --props 0"
    GODOT = "export godot/ramp.pgm --for godot --size 64 --props 0"

    def setUp(self):
        super().setUp()
        shutil.copytree(TOP / "tests/cli/exports-1.0", ".", dirs_exist_ok=True)

    def test_it_is_checked_and_no_other_export_takes_its_folder(self):
        before = tree("unity")
        self.assertEqual(self.farfell("check unity") + self.farfell("check godot"), b"")
        for words in "--seed 4", "--set height.octaves=3", "--out-range 0,99", "--railway":
            self.refused(f"{self.UNITY} {words} -o unity", 1, "other settings")
        self.assertEqual(tree("unity"), before)

    def test_it_is_brought_up_to_date_with_its_edits_kept(self):
        old = tree("unity")
        Path("unity/splat0_1_0.png").write_bytes(b"mine")
        for shard in 0, 1:
            self.farfell(f"{self.UNITY} --shard {shard}/2 -o unity")
        self.farfell(f"{self.UNITY} -o fresh")
        now = tree("unity")
        now.pop("saved_preview.png", None)
        self.assertEqual(now, tree("fresh") | {"saved_splat0_1_0.png": b"mine", "saved_IMPORT.txt": old["IMPORT.txt"],
                                               "records/manifest-1.0.json": old["manifest.json"]})
        self.assertEqual(self.farfell("check unity"), b"")

    def test_godot_gains_its_script_and_loses_no_file(self):
        old = tree("godot")
        self.farfell(f"{self.GODOT} -o godot")
        self.assertEqual(self.farfell("check godot"), b"")
        self.assertLessEqual({*old, "control_x0_y0.exr", "import_terrain3d.gd"}, set(tree("godot")))


if __name__ == "__main__":
    main()
