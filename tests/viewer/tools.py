"""Brushes and dragged features, in a real window.
usage: tools.py PROGRAM [TEST...]"""
import json
import re
import signal
import subprocess
import unittest
from pathlib import Path

from on_screen import PATIENCE, PROGRAM, RECIPE, OnScreen

# The camera looks straight down from 40 m over the ground, so a metre is 8 pixels.
MIDDLE, ABOVE = (240, 150), "--camera=0,50,0,0,-90"
FEATURES = """features:
  - {type: pad, name: yard, x: 0, z: 0, radius: 4, height: 10}  # by the gate
  - {type: paint, material: sand, points: [[-20, -10], [-10, -10], [-10, 10], [-20, 10]]}
"""


class Tools(OnScreen):
    def open(self, *options):
        self.start("land.yaml", ABOVE, *options)
        self.x("key", "Tab")

    def heights(self, edits):
        facts = subprocess.run([Path(PROGRAM).with_name("farfell"), "info", "land.yaml", "--edits", edits, "--json",
                                "--origin=-50,-50", "--size=101", "--spacing=1"],
                               cwd=self.folder, capture_output=True, text=True, check=True)
        return [json.loads(facts.stdout)[end] for end in ("min", "max")]

    def drag_until_changed(self, start, *moves):
        """A tool does nothing until the ground under it has loaded."""
        def changed():
            self.drag(start, *moves)
            return "*" in self.x("getwindowname", self.window)
        self.until(changed)

    def save(self):
        self.x("key", "ctrl+s")
        self.until_title("land.yaml")

    def test_a_stroke_is_one_step_of_undo_and_is_saved_beside_the_recipe(self):
        self.open()
        self.x("key", "b", "b")
        self.drag_until_changed(MIDDLE, (20, 0), (20, 0))
        self.x("key", "ctrl+z")
        self.until_title("land.yaml")
        self.x("key", "ctrl+y")
        self.until_title("land.yaml*")
        self.save()
        low, high = self.heights("land.edits")
        self.assertTrue(low < 9.5 and high == 10, (low, high))
        self.assertEqual(self.file.read_text(), RECIPE % 10)

        self.x("key", "shift+b")
        self.drag_until_changed((100, 100))
        self.viewer.send_signal(signal.SIGTERM)
        self.viewer.wait(PATIENCE)
        self.assertEqual(self.heights("land.edits"), [low, high])
        self.assertGreater(self.heights("land.unsaved-1.edits")[1], 10)

    def test_edits_that_were_not_read_are_replaced_only_when_the_user_agrees(self):
        theirs = Path(__file__).parents[1].joinpath("edits/first.edits").read_bytes()
        (self.folder / "land.edits").write_bytes(theirs)
        self.open()
        self.x("key", "b")
        self.drag_until_changed(MIDDLE)
        self.x("key", "ctrl+s")
        self.until_title("land.yaml* (waiting for an answer)")
        self.assertEqual((self.folder / "land.edits").read_bytes(), theirs)
        self.x("key", "Return")
        self.until_title("land.yaml")
        self.assertEqual(self.heights("land.edits")[0], 10)

    def test_dragging_a_feature_and_one_corner_of_another(self):
        self.file.write_text(RECIPE % 10 + FEATURES)
        self.open()
        self.x("key", "m")
        self.drag_until_changed(MIDDLE, (40, 0), (40, 40))
        self.x("key", "ctrl+z")
        self.until_title("land.yaml")
        self.x("key", "ctrl+y")
        self.drag((120, 150))
        self.drag((160, 70), (16, 0))
        self.save()
        self.assertEqual(re.sub(r"\s", "", self.file.read_text()), re.sub(r"\s", "", RECIPE % 10 + FEATURES.replace(
            "x: 0, z: 0", "x: 10, z: 5").replace("[-10, -10]", "[-8, -10]")))


unittest.main()
