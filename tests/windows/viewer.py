"""farfell-view.exe, which Wine lets draw with Linux's OpenGL."""
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import TOP, Case

sys.path.append(str(TOP / "tests/viewer"))
from pictures import mean, read_png  # noqa: E402

VIEWER = Path(os.environ["FARFELL_WINDOWS_BUILD"], "bin/farfell-view.exe")
SMALL = "--resolution=320x200 --quality=low --distance=300"
RECIPE = "farfell: 1\nseed: 5\nheight: {type: noise, factor: 0, offset: 10}\n"


class Viewer(Case):
    def setUp(self):
        super().setUp()
        Path("моя земля.yaml").write_text(RECIPE)

    def test_the_command_passes_on_its_words_and_the_status(self):
        self.farfell(f"view 'моя земля.yaml' {SMALL} --samples 1 --camera=0,30,0,0,0 --screenshot '.\\a é.png'")
        rows = read_png("a é.png")
        sky, ground = mean(rows[:20]), mean(rows[-20:])
        self.assertGreater(sky[2], sky[0])
        self.assertGreater(ground[1], ground[2])
        self.refused("view --quality 'a \"b\\\" c\\'", 2, 'a "b\\" c\\')

    def x(self, *words):
        return subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=120).stdout.strip()

    def until(self, viewer, condition):
        deadline = time.monotonic() + 300
        while not condition():
            self.assertIsNone(viewer.poll(), "the viewer ended")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    def test_a_window_takes_keys_and_saves(self):
        viewer = self.enterContext(subprocess.Popen(["wine", VIEWER, "моя земля.yaml", *SMALL.split()]))
        self.addCleanup(viewer.kill)
        self.until(viewer, lambda: self.x("search", "--name", "yaml - Farfell"))
        window = self.x("search", "--name", "yaml - Farfell")
        self.x("mousemove", "--window", window, "310", "100", "click", "1", "windowfocus", "--sync", window)
        self.x("key", "n", "ctrl+s")
        self.until(viewer, lambda: Path("моя земля.yaml").read_text() == RECIPE.replace("seed: 5", "seed: 6"))
        self.x("key", "Escape")
        self.assertEqual(viewer.wait(300), 0)
