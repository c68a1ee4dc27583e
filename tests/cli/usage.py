"""Options, help, windows, and what happens to an output when things go wrong."""
import os
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, TOP, Case, main, marked
from source_options import listed_options

COMMANDS = ["map", "mesh", "export", "check", "route", "info", "recipe"]


class Options(Case):
    def test_version_and_help(self):
        self.assertRegex(self.farfell("--version").decode(), r"^farfell \d+\.\d+\.\d+\n$")
        for command in COMMANDS:
            self.assertIn(f"  farfell {command}", self.farfell("--help").decode())
            self.assertEqual(self.farfell(f"{command} -h"), self.farfell(f"help {command}"))
        self.assertEqual(self.run_program("").returncode, 2)

    def test_the_manual_names_every_option(self):
        manual = (TOP / "docs/command-line.md").read_text()
        own_pages = dict.fromkeys(COMMANDS, "") | {
            "route": (TOP / "docs/route.md").read_text(),
            "view": (TOP / "docs/viewer.md").read_text() + (TOP / "docs/train.md").read_text()}
        for command in own_pages:
            options = listed_options(self.farfell(f"help {command}").decode())
            self.assertIn("--help", options)
            self.assertEqual([name for name in options if not re.search(f"{name}[ `]", manual + own_pages[command])], [])

    def test_both_spellings_of_an_option(self):
        spaced = self.farfell("map hills --origin -8,-4 --size 9x5 --layer colour --format raw -o -")
        self.assertEqual(spaced, self.farfell("map --origin=-8,-4 --size=9X5 --layer=color --format=RAW --output=- hills"))
        self.assertEqual(len(spaced), 9 * 5 * 4)

    def test_bad_usage_names_the_cause(self):
        for command, *words in [
            ("mpa hills", '"map"'),
            ("map hills", "-o"),
            ("map hills a.png", "one source", "-o"),
            ("map hills -o", "needs a value"),
            ("map hills --size --seed 3 -o a.png", "--size needs a value"),
            ("map hills -o a.png --sise 5", "--size?"),
            ("map hills -o a.png --max-error 5", "map has no option --max-error"),
            ("map hills -o a.png --quiet=1", "takes no value"),
            ("map hills -o a.png --size 0", "--size", "limits"),
            ("map hills -o a.png --size 2.5", "--size", "whole"),
            ("map hills -o a.png --size 99999999999", "--size", "1048576"),
            ("map hills -o a.png --spacing nan", "--spacing"),
            ("map hills -o a.png --spacing 0,5", "--spacing"),
            ("map hills -o a.png --origin 5", "X,Z"),
            ("map hills -o a.png --seed -1", "--seed -1", "whole number"),
            ("map hills -o a.png --seed 18446744073709551616", "--seed"),
            ("map hills -o a.png --layer hieght", "height, normal"),
            ("map hills -o a.png --set height.octavs=2", "--set height.octavs=2", '"octaves"'),
            ("map hills -o a.png --set height.scale=0", "--set height.scale=0", "scale"),
            ("map hills -o a.png --set octaves", "PATH=VALUE"),
            ("map hills -o a.png --range 0,1", "--range", "no heightmap"),
            ("map hills -o a.png --encoding terrarium", "--encoding", "--format"),
            ("map hills -o a.png --out-range 5,5", "--out-range"),
            ("map hills -o a.r32 --out-range 0,5", "--out-range", "r32"),
            ("map hills -o a.pgm --layer relief", "pgm", "relief"),
            ("map hills -o a.glb", "png"),
            ("map hills -o -", "--format"),
            ("mesh hills -o a.png", "glb"),
            ("mesh hills -o a.glb --size 1", "2"),
            ("mesh hills -o a.glb --winding up", "ccw|cw"),
            ("mesh hills -o a.obj --topology strip", "strip"),
            ("mesh hills -o a.stl --bake", "glb"),
            ("mesh hills -o a.stl --base 0", "--base"),
        ]:
            with self.subTest(command):
                self.refused(command, 2, *words)
                self.assertNotIn("`", self.said, "a parameter of the library should be shown as its option")

    def test_messages_name_the_options_that_the_command_has(self):
        Path("odd.r16").write_bytes(bytes(30))
        self.refused("info odd.r16", 1, "--raw-size", "--raw-type")
        Path("odd.yaml").write_text("farfell: 1\nheight: {type: heightmap, file: odd.r16}\n")
        self.refused("info odd.yaml", 1, "odd.yaml:2", '"raw_size"')

        source = self.save_floats("void.r32", [[1, 2, 3], [4, float("nan"), 6], [7, 8, 9]])
        self.farfell(f"map {source} -o a.r32")
        self.assertRegex(self.said, "no data.*; --holes")
        self.farfell(f"map {source} -o a.r32 --holes")
        self.assertNotIn("note", self.said)
        self.farfell(f"recipe {source}")
        self.assertRegex(self.said, "no data[^;]*$")
        self.assertIn("--holes", self.info(source)["notes"][0])

    def test_recipe_ignores_no_option_for_want_of_a_source(self):
        self.assertIn(b"type: invert", self.farfell("recipe --invert"))

    def test_absurd_sizes_are_refused(self):
        self.refused("map hills --size 1000000 -o a.png", 1, "limit")
        self.refused("info hills --size 1000000", 1, "limit")
        self.refused("mesh hills --size 100000 -o a.stl", 1, "limit")
        self.refused("mesh hills --size 10000 -o a.glb", 1, "4 GB")

    def test_missing_sources(self):
        self.refused("info hils", 1, '"hills"')
        self.refused("info nowhere.png", 1, "nowhere.png", "No such file")
        self.refused("info .", 1, "directory")

    def test_view_starts_the_program_beside_it(self):
        alone = shutil.copy(PROGRAM, "farfell")
        missing = subprocess.run([f"./{alone}", "view"], capture_output=True, text=True)
        self.assertEqual(missing.returncode, 1)
        self.assertIn("farfell-view", missing.stderr)
        Path("farfell-view").write_text('#!/bin/sh\nprintf "[%s]" "$@"')
        os.chmod("farfell-view", 0o755)
        self.assertEqual(subprocess.check_output([f"./{alone}", "view", "a b", "--seed=3"]), b"[a b][--seed=3]")


class Windows(Case):
    def test_an_origin_snaps_with_a_note(self):
        found = self.info("hills --origin 7,-9 --spacing 4 --size 3")
        self.assertEqual((found["origin_x"], found["origin_z"]), (8, -8))
        self.assertIn("8,-8", self.said)
        self.info("hills --origin 0.3,1e9 --spacing 0.1 --size 3")
        self.assertEqual(self.said, "")

    def test_an_origin_changes_no_other_default(self):
        windows = [self.info("hills"), self.info("hills --origin 0,0")]
        for key in ["width", "height", "spacing_x", "spacing_z"]:
            self.assertEqual(*(found[key] for found in windows))

    def test_windows_of_a_heightmap(self):
        rows = marked()
        source = self.save_floats("a.r32", rows) + " --pixel-size 10"
        self.assertEqual(self.heights(f"{source} --origin 20,30 --size 2x1"), rows[3][2:4])
        self.assertEqual(self.heights(f"{source} --origin 50,40"), rows[4][5:])
        self.assertEqual(self.heights(f"{source} --origin 60,40 --size 2x1"), [rows[4][6]] * 2)
        self.assertIn("past the heightmap", self.said)
        self.refused(f"info {source} --origin 70,0", 2, "outside", "0 to 60")
        finer = self.info(f"{source} --spacing 5")
        self.assertEqual((finer["width"], finer["height"]), (13, 9))

    def test_statistics_are_those_of_the_map(self):
        window = "ridges --seed 18446744073709551615 --size 40x300"
        heights, found = self.heights(window), self.info(window)
        self.assertEqual((found["min"], found["max"], found["nodata_count"]), (min(heights), max(heights), 0))
        self.assertAlmostEqual(found["mean"], sum(heights) / len(heights))
        self.assertEqual(found["seed"], "18446744073709551615")


class Outputs(Case):
    NAMES = ["a.png", "a.r32", "a.exr", "a.tif", "a.glb", "a.obj", "a.stl"]

    def command_for(self, name, size):
        return f"{'mesh' if name in self.NAMES[4:] else 'map'} hills --size {size} -o {name}"

    def test_a_write_that_runs_out_of_room_changes_nothing(self):
        def leave_little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        for name in self.NAMES:
            self.farfell(self.command_for(name, 5))
            self.refused(self.command_for(name, 300), 1, "cannot write", name, "File too large", preexec_fn=leave_little_room)
        self.refused("map hills --size 50 --format png -o /dev/full", 1, "No space")
        self.refused("map hills --size 50 -o nowhere/a.png", 1, "nowhere/a.png", "folder")
        with open("/dev/full", "w") as full:
            for command in ["recipe", "recipe hills", "info hills --size 2"]:
                self.assertEqual(subprocess.run([PROGRAM, *command.split()], stdout=full, stderr=subprocess.PIPE).returncode, 1)

    def wait_until_writing(self, process):
        while process.poll() is None:
            if int(re.findall(r"wchar: (\d+)", Path(f"/proc/{process.pid}/io").read_text())[0]) > 10000:
                return
            time.sleep(0.005)

    def test_an_interrupt_changes_nothing(self):
        for name, number in [("a.png", signal.SIGINT), ("a.tif", signal.SIGTERM), ("a.glb", signal.SIGKILL),
                             ("a.tif", signal.SIGKILL)]:
            self.farfell(self.command_for(name, 5))
            before = self.files()
            process = subprocess.Popen([PROGRAM, *self.command_for(name, "2000x20000").split()], stderr=subprocess.DEVNULL,
                                       preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            self.wait_until_writing(process)
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            self.assertEqual(self.files(), before)

    def test_standard_output_gets_the_bytes_of_the_file(self):
        for name in self.NAMES:
            self.assertEqual(self.farfell(self.command_for(name, 9) + " --quiet"), b"")
            self.assertEqual(self.said, "")
            self.assertEqual(self.farfell(f"{self.command_for(name, 9)} --format {name[2:]} -o -"), Path(name).read_bytes())

    def test_links_and_modes_are_kept(self):
        Path("real.png").write_text("old")
        os.chmod("real.png", 0o640)
        os.symlink("real.png", "link.png")
        self.farfell("map hills --size 4 -o link.png")
        self.assertTrue(Path("link.png").is_symlink())
        self.assertEqual(Path("real.png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual(os.stat("real.png").st_mode & 0o777, 0o640)


main()
