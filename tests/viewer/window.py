"""farfell-view in a window of its own X server, with real keys and a real mouse.
usage: window.py PROGRAM [TEST...]"""
import re
import signal
import unittest

from on_screen import PATIENCE, RECIPE, OnScreen
from pictures import read_png, write_png

# Pixels of the panel.
SCALE_SLIDER, RANGE_BRANCH, RANGE_HIGH = (120, 204), (60, 178), (160, 198)
HEIGHT_BRANCH = (60, 138)
RAILWAY_BRANCH, RAILWAY_SWITCH = (60, 146), (36, 166)  # when it is scrolled to the end


class Window(OnScreen):
    def setUp(self):
        super().setUp()
        self.start("land.yaml")

    def test_flying_looking_walking_and_orbiting(self):
        self.x("keydown", "w")
        self.until(lambda: self.camera()[2] < -5)
        self.x("keyup", "w")
        self.assertEqual(self.camera()[:2], [0, 50])

        self.drag((400, 200), (40, 60))
        _, _, _, heading, pitch = self.camera()
        self.assertTrue(3 < heading < 12 and -15 < pitch < -5, (heading, pitch))

        self.x("key", "o", "click", 4)
        self.until(lambda: 11 < self.camera()[1] < 45)
        self.x("key", "g")
        self.until(lambda: self.camera()[1] == 11.7)

        self.x("key", "F12")
        self.until((self.folder / "farfell-0001.png").exists)
        self.assertEqual(len(read_png(self.folder / "farfell-0001.png")), 300)
        self.x("key", "Escape")
        self.assertEqual(self.viewer.wait(PATIENCE), 0)

    def test_a_shortcut_does_not_steer_when_control_is_let_go_first(self):
        before = self.camera()
        self.x("keydown", "ctrl", "keydown", "s", "keyup", "ctrl")
        self.assertEqual([self.camera() for _ in range(3)], [before] * 3)
        self.x("keyup", "s", "keydown", "s")
        self.until(lambda: self.camera()[2] > before[2])
        self.x("keyup", "s")

    def test_boarding_driving_and_stepping_off(self):
        def speed():
            return float(self.ride()["speed"])

        self.x("key", "t")
        self.until(self.ride)
        self.until(lambda: speed() > 3)
        self.x("key", "space")
        self.until(lambda: speed() == 0)
        stopped = self.ride()
        self.assertEqual(self.x("getwindowname", self.window), "land.yaml - Farfell")

        self.x("key", "r", "c", "keydown", "w")
        self.until(lambda: speed() < -2)
        self.x("keyup", "w")
        self.assertEqual((stopped["camera"], self.ride()["camera"]), ("chase", "cab"))
        self.x("keydown", "s")
        self.until(lambda: speed() == 0)
        self.x("keyup", "s")
        self.assertLess(float(self.ride()["at"]), float(stopped["at"]))

        # The train goes on in an edited world, and the railway that it was lent is not saved.
        self.x("key", "r", "d", "n", "ctrl+s")
        self.until(lambda: "seed: 6" in self.file.read_text())
        self.assertNotRegex(self.file.read_text(), "(?m)^railway:")
        self.until(lambda: float((self.ride() or {"speed": 0})["speed"]) > 3)
        self.x("key", "t")
        self.assertIsNone(self.ride())

    def test_a_slider_edits_and_one_undo_takes_back_the_drag(self):
        self.drag(SCALE_SLIDER, (20, 0), (20, 0))
        self.until_title("land.yaml*")
        self.x("key", "ctrl+z")
        self.until_title("land.yaml")
        self.x("key", "ctrl+y", "ctrl+s")
        self.until(lambda: "scale:" in self.file.read_text())
        self.until_title("land.yaml")
        self.assertGreater(float(re.findall(r" scale: ([\d.]+)", self.file.read_text())[0]), 600)

        self.x("key", "ctrl+e")
        self.until((self.folder / "terrain.glb").exists)
        self.x("key", "ctrl+e")
        self.until_title("land.yaml (waiting for an answer)")

    def test_the_railway_is_switched_in_and_out_of_the_recipe(self):
        self.drag(HEIGHT_BRANCH)
        self.x("click", "--repeat", 4, 5)
        for _ in range(8):
            self.camera()
        self.drag(RAILWAY_BRANCH)
        for present in (True, False):
            self.drag(RAILWAY_SWITCH)
            self.until_title("land.yaml*")
            self.x("key", "ctrl+s")
            self.until_title("land.yaml")
            self.assertEqual("\nrailway:" in self.file.read_text(), present)

    def test_a_heightmap_is_read_again_when_its_facts_are_edited(self):
        write_png(self.folder / "flat.png", [[(255, 255, 255)] * 8] * 8)
        self.x("key", "g")
        self.file.write_text("farfell: 1\nheight: {type: heightmap, file: flat.png, range: [0, 100]}\n")
        self.until(lambda: self.camera()[1] == 101.7)
        self.drag(RANGE_BRANCH)
        self.drag(RANGE_HIGH, (30, 0))
        self.until(lambda: self.camera()[1] > 105)

    def test_the_file_reloads_and_an_error_keeps_the_last_world(self):
        self.x("key", "g")
        self.file.write_text(RECIPE % 200)
        self.until(lambda: self.camera()[1] == 201.7)
        self.file.write_text(RECIPE % "high")
        self.until_title("land.yaml (error)")
        self.assertEqual(self.camera()[1], 201.7)
        self.file.write_text(RECIPE % 30)
        self.until(lambda: self.camera()[1] == 31.7)
        self.until_title("land.yaml")

    def test_unsaved_edits_survive_a_reload_a_quit_and_a_signal(self):
        self.x("key", "n")
        self.until_title("land.yaml*")
        self.file.write_text(RECIPE % 200)
        self.until_title("land.yaml* (changed on disk)")
        for key in ("ctrl+s", "Escape"):
            self.x("key", key)
            self.until_title("land.yaml* (changed on disk) (waiting for an answer)")
            self.x("key", "Escape")
            self.until_title("land.yaml* (changed on disk)")
        self.viewer.send_signal(signal.SIGTERM)
        self.viewer.wait(PATIENCE)
        self.assertIn("seed: 6", (self.folder / "land.unsaved-1.yaml").read_text())
        self.assertEqual(self.file.read_text(), RECIPE % 200)


unittest.main()
