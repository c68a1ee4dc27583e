"""The package as a whole: what it carries, its structs, its manual, and how it lives in a Python program."""
import ctypes
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

import farfell
import numpy as np
from farfell import _abi

TOP = Path(__file__).resolve().parents[2]
HILLS = {"height": {"type": "noise", "scale": 300, "factor": 40, "offset": 50}}
FOREVER = {"origin": (0, 0), "size": 6000, "spacing": 64}  # of islands: minutes of work


def corner_of(world):
    return world.sample(origin=(0, 0), size=300, spacing=2)


class Package(unittest.TestCase):
    def test_its_structs_are_laid_out_as_in_the_headers(self):
        structs = [kind for name, kind in vars(_abi).items() if name.startswith("ffl_")]
        self.assertGreater(len(structs), 20)
        text = "".join(f'#include "{header}"\n' for header in (TOP / "include/farfell").glob("*.h"))
        for kind in structs:
            for name, _ in kind._fields_:
                field, c = getattr(kind, name), kind.__name__
                text += f'_Static_assert(offsetof({c}, {name}) == {field.offset}, "{c}.{name}");\n'
                text += f'_Static_assert(sizeof((({c} *)0)->{name}) == {field.size}, "size of {c}.{name}");\n'
        for kind in (_abi.ffl_error, _abi.ffl_value, _abi.ffl_prop, _abi.ffl_line_point, _abi.ffl_river_point):
            text += f'_Static_assert(sizeof({kind.__name__}) == {ctypes.sizeof(kind)}, "{kind.__name__}");\n'
        for number, name in enumerate(farfell.PROP_KINDS):
            text += f'_Static_assert(FFL_PROP_{name.upper()} == {number}, "{name}");\n'
        compiler = ["cc", "-fsyntax-only", f"-I{TOP}/include", "-xc", "-"]
        subprocess.run(compiler, input=text, text=True, check=True)

    def test_it_carries_the_libraries_that_it_needs(self):
        native = Path(farfell.__file__).parent / "native"
        for file in ("lib/libfarfell.so", "bin/farfell"):
            needed = re.findall(r"(\S+) => (.*) \(", subprocess.check_output(["ldd", native / file], text=True))
            outside = {name.split(".")[0] for name, path in needed if not path.startswith(str(native))}
            self.assertLessEqual(outside, {"libc", "libm", "libz", "libgcc_s", "libstdc++"})
            self.assertGreater(len(needed), len(outside) + 4)

    def test_its_command_gives_the_same_bits(self):
        command = [f"{sys.prefix}/bin/farfell", "map", "-q", "islands", "--seed", "7", "--origin", "-800,160"]
        raw = subprocess.check_output([*command, "--size", "65x33", "--spacing", "8", "--format", "r32", "-o", "-"])
        own = farfell.World("islands", seed=7).sample("height", origin=(-800, 160), size=(65, 33), spacing=8)
        self.assertEqual(own.tobytes(), raw)
        self.assertEqual((own.shape, own.dtype), ((33, 65), np.float32))

    def test_the_manual_runs(self):
        blocks = re.findall(r"^```python\n(.*?)^```", (TOP / "docs/python.md").read_text(), re.DOTALL | re.MULTILINE)
        self.assertGreater(len(blocks), 4)
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_output([sys.executable, "-W", "error::UserWarning", "-c", "".join(blocks)], cwd=folder)

    def test_ctrl_c_stops_the_work_and_leaves_the_world_whole(self):
        world = farfell.World("islands")
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with self.assertRaises(KeyboardInterrupt):
            world.sample(**FOREVER)
        before = time.process_time()
        time.sleep(0.3)
        self.assertLess(time.process_time() - before, 0.1)
        np.testing.assert_array_equal(corner_of(world), corner_of(farfell.World("islands")))

    def test_python_runs_during_the_work_and_progress_can_stop_it(self):
        shares = []

        def progress(share):
            shares.append(share)
            if len(shares) == 3:
                raise StopIteration

        with self.assertRaises(StopIteration):
            farfell.World("islands").sample(**FOREVER, progress=progress)
        self.assertEqual(shares, sorted(shares))
        self.assertLess(shares[-1], 1)

    def test_a_world_goes_to_other_processes(self):
        world = farfell.World(np.random.default_rng(1).random((400, 400)), spacing=2)
        wanted = corner_of(world)
        np.testing.assert_array_equal(corner_of(pickle.loads(pickle.dumps(world))), wanted)
        forks = multiprocessing.get_context("fork")
        results = forks.Queue()
        child = forks.Process(target=lambda: results.put(corner_of(world)))
        child.start()
        np.testing.assert_array_equal(results.get(timeout=120), wanted)
        child.join()

    def test_threads_and_a_disk_cache_change_no_bit(self):
        wanted = corner_of(farfell.World("islands", seed=2))
        self.addCleanup(farfell.configure)
        with tempfile.TemporaryDirectory() as folder:
            for threads in (1, 3):
                farfell.configure(threads=threads, disk_cache=folder)
                np.testing.assert_array_equal(corner_of(farfell.World("islands", seed=2)), wanted)
                self.assertTrue(os.listdir(folder))

    def test_a_notebook_gets_a_picture(self):
        for world in (farfell.World(HILLS), farfell.World(np.eye(30, 60), spacing=5)):
            picture = world._repr_png_()
            self.assertEqual(picture[1:4], b"PNG")
            self.assertIn(int.from_bytes(picture[16:20], "big"), range(700, 769))
