"""The layer check, on small trees that keep or break each rule."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "scripts/layers.py"
HEADERS = ["src/base/job.h", "src/world/node.h", "src/io/file.h", "apps/cli/options.h",
           "include/farfell/world.h", "include/farfell/io.h"]


def check(source, included):
    with tempfile.TemporaryDirectory() as top:
        for name, text in [*((h, "") for h in HEADERS), (source, f"\n#include {included}\n")]:
            path = Path(top, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return subprocess.run([sys.executable, CHECK, source], cwd=top, capture_output=True, text=True)


class Layers(unittest.TestCase):
    def test_allowed(self):
        for source, included in [
            ("src/world/nodes/a.c", '"base/job.h"'), ("src/world/a.c", '"world/node.h"'),
            ("src/noise/a.c", '"farfell/world.h"'), ("src/base/a.c", "<math.h>"),
            ("src/io/a.c", '"io/file.h"'), ("src/io/a.c", '"farfell/io.h"'),
            ("apps/cli/a.c", '"options.h"'), ("tests/a.c", '"base/job.h"'),
        ]:
            with self.subTest(source=source, included=included):
                self.assertEqual(check(source, included).returncode, 0)

    def test_refused_with_the_line(self):
        for source, included in [
            ("src/base/a.c", '"world/node.h"'), ("src/noise/a.h", '"../world/node.h"'),
            ("src/erosion/a.c", "<world/node.h>"), ("src/mesh/a.c", '"farfell/io.h"'),
            ("src/mesh/a.c", '"io/file.h"'), ("src/io/a.c", '"base/job.h"'),
            ("apps/cli/a.c", '"io/file.h"'), ("apps/viewer/a.cpp", '"../cli/options.h"'),
            ("examples/a.c", '"world/node.h"'), ("include/farfell/a.h", '"base/job.h"'),
        ]:
            with self.subTest(source=source, included=included):
                run = check(source, included)
                self.assertEqual(run.returncode, 1)
                self.assertIn(f"{source}:2: ", run.stderr)

    def test_a_new_folder_needs_a_place(self):
        run = check("src/weather/a.c", "<math.h>")
        self.assertEqual(run.returncode, 1)
        self.assertIn("not a layer", run.stderr)


unittest.main()
