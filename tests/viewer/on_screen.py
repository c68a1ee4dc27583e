"""Runs farfell-view on land.yaml in a window of its own X server. The program is the first argument."""
import os
import select
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
SKIPPED = 77
PATIENCE = 120  # seconds; only a failing test waits this long
RECIPE = "farfell: 1\nseed: 5\nheight: {type: noise, factor: 0, offset: %s}\n"


class OnScreen(unittest.TestCase):
    environment: dict[str, str]

    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "480x300x24", "-nolisten", "tcp",
                                   "-noreset"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        assert server.stdout
        cls.environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip(),
                           "SDL_VIDEODRIVER": "x11", "FARFELL_CACHE": "off"}

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.file = self.folder / "land.yaml"
        self.file.write_text(RECIPE % 10)

    def start(self, source, *options, **environment):
        self.viewer = subprocess.Popen([PROGRAM, source, "--resolution=480x300", "--quality=low", "--distance=100",
                                        "--show=levels", "--camera=0,50,0,0,0", *options],
                                       cwd=self.folder, env=self.environment | environment, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.viewer.communicate)
        self.addCleanup(self.viewer.kill)
        self.until(lambda: self.x("search", "--name", source))
        self.window = self.x("search", "--name", source)
        self.x("mousemove", 400, 200, "windowfocus", "--sync", self.window)

    def x(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, capture_output=True,
                              text=True, timeout=PATIENCE).stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertIsNone(self.viewer.poll(), "the viewer ended")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def until_title(self, title):
        self.until(lambda: self.x("getwindowname", self.window) == f"{title} - Farfell")

    def camera(self):
        """X, Y, Z, heading and pitch. The answer also shows that a frame has passed."""
        self.x("key", "p")
        self.assertTrue(select.select([self.viewer.stdout], [], [], PATIENCE)[0])
        assert self.viewer.stdout
        return [float(v) for v in self.viewer.stdout.readline().removeprefix("--camera=").split(",")]

    def ride(self):
        """The options that P prints aboard the train, or None."""
        self.x("key", "p")
        self.assertTrue(select.select([self.viewer.stdout], [], [], PATIENCE)[0])
        assert self.viewer.stdout
        found = dict(word.removeprefix("--").split("=") for word in self.viewer.stdout.readline().split())
        return found if "speed" in found else None

    def drag(self, start, *moves):
        for action in (("mousemove", *start), ("mousedown", 1), *(("mousemove_relative", "--", *m) for m in moves),
                       ("mouseup", 1)):
            self.x(*action)
            self.camera()
            self.camera()


if not (shutil.which("Xvfb") and shutil.which("xdotool")):
    print("skipped: needs Xvfb and xdotool")
    sys.exit(SKIPPED)
