"""The layer check, on small trees that keep or break each rule."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "scripts/layers.py"
HEADERS = ["src/base/job.h", "src/world/node.h", "src/io/file.h", "apps/cli/options.h",
           "include/farfell/world.h", "include/farfell/io.h", "include/farfell/text.h",
           "src/text/tree.h", "apps/request/table.h"]


def check(source, included):
    with tempfile.TemporaryDirectory() as top:
        for name, text in [*((h, "") for h in HEADERS), (source, f"\n#include {included}\n")]:
            path = Path(top, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return subprocess.run([sys.executable, CHECK, source], cwd=top, capture_output=True, text=True)


def check_build(user, home, symbol, compiled=True):
    """`user` declares and reads a symbol that `home` defines, with no include."""
    texts = {user: f"extern int {symbol}(void); int use(void) {{ return {symbol}(); }}",
             home: f"int {symbol}(void) {{ return 1; }}",
             "include/farfell/world.h": "FFL_API int ffl_core(void);", "include/farfell/io.h": "FFL_API int ffl_file(void);"}
    with tempfile.TemporaryDirectory() as top:
        for name, text in texts.items():
            Path(top, name).parent.mkdir(parents=True, exist_ok=True)
            Path(top, name).write_text(text)
        commands = [{"directory": top, "file": name, "command": f"cc -c {name} -o {n}.o"} for n, name in enumerate([user, home])]
        Path(top, "compile_commands.json").write_text(json.dumps(commands))
        for entry in commands[:1 + compiled]:
            subprocess.run(entry["command"].split(), cwd=top, check=True)
        return subprocess.run([sys.executable, CHECK, "--build", "."], cwd=top, capture_output=True, text=True)


class Symbols(unittest.TestCase):
    def test_allowed(self):
        for case in [("src/rail/a.c", "src/world/b.c", "inner"), ("src/io/a.c", "src/text/b.c", "inner"),
                     ("src/io/a.c", "src/world/b.c", "ffl_core"), ("apps/cli/a.c", "src/io/b.c", "ffl_file"),
                     ("apps/cli/a.c", "apps/request/b.c", "inner"), ("tests/a.c", "src/base/b.c", "inner")]:
            with self.subTest(case=case):
                self.assertEqual(check_build(*case).stderr, "")

    def test_an_extern_may_not_reach_up_or_past_the_public_api(self):
        for user, home, symbol in [("src/world/types.c", "src/rail/b.c", "inner"), ("src/world/a.c", "src/catalog/b.c", "ffl_core"),
                                   ("src/io/a.c", "src/base/b.c", "inner"), ("src/text/a.c", "src/io/b.c", "ffl_file"),
                                   ("apps/viewer/a.c", "apps/cli/b.c", "inner")]:
            with self.subTest(user=user, home=home):
                run = check_build(user, home, symbol)
                self.assertEqual(run.returncode, 1)
                self.assertRegex(run.stderr, f"^{user}: .* may not use {symbol}, which is in {Path(home).parent}")

    def test_a_kernel_is_known_by_its_copy_in_the_build(self):
        run = check_build("build/src/kernels/noise/grid_kernel_avx2.c", "src/world/b.c", "inner")
        self.assertRegex(run.stderr, "^src/noise/grid_kernel.c: src/noise may not use inner")

    def test_a_core_that_is_not_built_does_not_pass(self):
        run = check_build("src/world/a.c", "src/rail/b.c", "inner", compiled=False)
        self.assertEqual((run.returncode, run.stderr), (1, ".: src/rail/b.c is not built\n"))


class Includes(unittest.TestCase):
    def test_allowed(self):
        for source, included in [
            ("src/world/nodes/a.c", '"base/job.h"'), ("src/world/a.c", '"world/node.h"'),
            ("src/noise/a.c", '"farfell/world.h"'), ("src/base/a.c", "<math.h>"),
            ("src/io/a.c", '"io/file.h"'), ("src/io/a.c", '"farfell/io.h"'),
            ("apps/cli/a.c", '"options.h"'), ("tests/a.c", '"base/job.h"'),
            ("src/text/a.c", '"farfell/text.h"'), ("src/io/os/a.c", "<unistd.h>"), ("src/io/a.c", '"text/tree.h"'),
            ("apps/viewer/a.c", '"request/table.h"'), ("apps/request/a.c", '"farfell/io.h"'),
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
            ("src/text/a.c", '"farfell/io.h"'), ("src/text/a.c", '"io/file.h"'), ("src/world/a.c", '"farfell/text.h"'),
            ("src/io/read/a.c", "<unistd.h>"), ("src/text/a.c", "<sys/stat.h>"),
            ("apps/cli/a.c", '"text/tree.h"'), ("apps/request/a.c", '"cli/options.h"'), ("src/io/a.c", '"request/table.h"'),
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
