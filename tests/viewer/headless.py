"""Runs farfell-view with no display, each test in an empty folder. The program is the first argument."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pictures import read_png

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
os.environ["FARFELL_CACHE"] = str(Path(PROGRAM).parents[1] / "land-cache")
HEADLESS = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_viewer(self, *arguments, **environment):
        return subprocess.run([PROGRAM, *arguments], cwd=self.folder, env={**HEADLESS, **environment},
                              capture_output=True, text=True, timeout=300)

    def shoot(self, *arguments, **environment):
        done = self.run_viewer("--quality=low", "--resolution=160x90", "--screenshot=s.png", *arguments, **environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.said = done.stderr
        return read_png(self.folder / "s.png")

    def recipe(self, height):
        (self.folder / "r.yaml").write_text(f"farfell: 1\nheight: {height}\n")
        return "r.yaml"
