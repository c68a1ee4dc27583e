"""Every option that the viewer's help lists is accepted, and has its effect.
usage: options.py PROGRAM [TEST...]"""
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from headless import PROGRAM, Case
from pictures import share_changed, write_png

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from source_options import SOURCE_OPTIONS, listed_options, make_sources

FARFELL = Path(PROGRAM).with_name("farfell")
SMALL = ["--resolution=48x27", "--distance=300"]
OVER_HILLS = "hills --camera 0,+30,0,0,-5"
RIDE = "flat.yaml --show bare --train"

# What the viewer is given first, and options of which each must then change the picture.
PICTURE_OPTIONS = [
    (OVER_HILLS, ["--resolution 40x27", "--fov 90", "--distance 100", "--time 9", "--clouds 1", "--haze 8",
                  "--layer slope", "--camera 0,+30,0,90,-5", "--show wireframe", "--show levels", "--show axes",
                  "--show bare", "--quality medium"]),
    ("flat.yaml --camera 0,9,0,0,-60 --show bare", ["--texture t.png", "--drape t.png", "--edits pit.edits"]),
    ("flat.yaml --camera 0,9,0,0,-60 --show bare --texture t.png", ["--texture-size 3"]),
    ("flat.yaml --camera 0,9,0 --quality medium --samples 1 --layer slope --show wireframe", ["--samples 4"]),
    ("wave.r32 --pixel-size 20 --layer height --camera 150,-60,150,0,80", ["--show back-faces"]),
    (RIDE, ["--look 90,-20,30"]),
]
# Likewise, but they must move the camera, whose place the viewer prints.
PLACE_OPTIONS = [
    ("hills --layer height --size 33 --spacing 64", ["--origin 9000,0", "--size 65", "--spacing 200", "--camera summit"]),
    ("flat.yaml --show bare --size 2", ["--train"]),
    (RIDE, ["--at 900", "--leg 1", "--speed -50", "--camera cab"]),
]


class Options(Case):
    def setUp(self):
        super().setUp()
        make_sources(self.folder)
        shutil.copy(Path(__file__).parents[1] / "edits/first.edits", self.folder / "pit.edits")
        write_png(self.folder / "t.png", [[(255, 0, 90), (0, 200, 90)], [(0, 200, 90), (255, 0, 90)]])

    def picture(self, line):
        return self.shoot(*SMALL, *shlex.split(line))

    def place(self, line):
        self.picture(line)
        return re.findall("--camera=(.*)", self.said)[0]

    def assert_each_changes(self, cases, outcome):
        for start, options in cases:
            plain = outcome(start)
            for option in options:
                with self.subTest(f"{start} {option}"):
                    self.assertTrue(outcome(f"{start} {option}") != plain, "it changes nothing")

    def test_no_option_is_left_untried(self):
        help_text = self.run_viewer("--help").stdout
        self.assertEqual(help_text, subprocess.check_output([FARFELL, "help", "view"], text=True))
        tried = {option.split()[0] for _, options in PICTURE_OPTIONS + PLACE_OPTIONS + SOURCE_OPTIONS for option in options}
        below = {"--screenshot", "--railway", "--threads", "--quiet", "--version", "--help"}
        self.assertEqual(listed_options(help_text), tried | below)

    def test_options_of_the_picture(self):
        self.assert_each_changes(PICTURE_OPTIONS, self.picture)

    def test_options_of_the_place(self):
        self.assert_each_changes(PLACE_OPTIONS, self.place)

    def test_options_about_the_source(self):
        self.assert_each_changes(SOURCE_OPTIONS, lambda line: self.picture(f"{line} --layer normal --camera 150,300,150,0,-90 --fov 90"))

    def test_sizes_with_a_cross_open_what_farfell_opens(self):
        source = "whole.raw --raw-size 32x8 --pixel-size 10x30 --normalize 0,30"
        subprocess.run([FARFELL, "recipe", *source.split(), "-o", "same.yaml"], cwd=self.folder, check=True)
        self.assertTrue(self.picture(f"{source} --layer height") == self.picture("same.yaml --layer height"))

    def test_a_railway_shows_without_a_ride(self):
        view = f"flat.yaml --show bare --camera={self.place(RIDE)}"
        self.assertGreater(share_changed(self.picture(view), self.picture(f"{view} --railway")), 0.005)

    def test_threads_change_nothing_and_quiet_only_what_is_said(self):
        plain = self.picture(OVER_HILLS)
        self.assertIn("terrain triangles", self.said)
        self.assertTrue(self.picture(f"{OVER_HILLS} --threads 3 -q") == plain)
        self.assertEqual(self.said, "")
        self.assertRegex(self.run_viewer("--version").stdout, r"^farfell-view \d+\.\d+\.\d+\n$")


unittest.main()
