"""The command's disk cache: where it is, its limit, and that nothing in it changes a result.
usage: command.py PROGRAM [TEST...]"""
import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
MAP = "map land.yaml --size 150 --spacing 8 --format r32 -o - -q"
NOBODY = 65534


class Cache(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        self.cache = self.home / ".cache/farfell"
        (self.home / "land.yaml").write_text("farfell: 1\nview_size: 2000\nheight: {type: landmasses, size: 3000}\n")
        self.right = self.farfell(MAP, FARFELL_CACHE="off")
        self.assertEqual(os.listdir(self.home), ["land.yaml"])

    def run_farfell(self, line, before=None, **environment):
        kept = {name: value for name, value in os.environ.items() if "CACHE" not in name}
        return subprocess.run([PROGRAM, *line.split()], cwd=self.home, capture_output=True, timeout=120,
                              env=kept | {"HOME": str(self.home)} | environment, preexec_fn=before)

    def farfell(self, line, before=None, **environment):
        done = self.run_farfell(line, before, **environment)
        self.assertEqual((done.returncode, done.stderr), (0, b""), line)
        return done.stdout

    def entries(self):
        return {path: path.stat().st_ino for path in self.cache.iterdir()}

    def test_it_is_on_by_default_and_a_second_run_writes_nothing(self):
        self.assertEqual(self.farfell(MAP), self.right)
        first = self.entries()
        self.assertGreater(len(first), 2)
        self.assertEqual(self.farfell(MAP), self.right)
        self.assertEqual(self.entries(), first)

    def test_the_environment_moves_it(self):
        self.farfell(MAP, XDG_CACHE_HOME=str(self.home / "xdg"))
        self.farfell(MAP, XDG_CACHE_HOME=str(self.home / "xdg"), FARFELL_CACHE="my own/deep")
        self.assertEqual(sorted(os.listdir(self.home / "xdg/farfell")), sorted(os.listdir(self.home / "my own/deep")))
        self.farfell(MAP, FARFELL_CACHE="OFF")
        self.assertEqual(sorted(os.listdir(self.home)), ["land.yaml", "my own", "xdg"])
        self.assertIn(b"is off", self.farfell("cache", FARFELL_CACHE="off"))
        self.assertIn(b"FARFELL_CACHE_MB is", self.run_farfell(MAP, FARFELL_CACHE_MB="2 GB").stderr)

    def test_the_command_shows_and_clears_only_its_own_files(self):
        self.assertIn(b" 0 entries", self.farfell("cache"))
        self.farfell(MAP)
        shown = self.farfell("cache").decode()
        self.assertIn(str(self.cache), shown)
        self.assertIn(f" {len(self.entries())} entries", shown)
        mine = ["0" * 32 + ".png", "notes.ffl", "thesis.part"]
        for name in mine:
            (self.cache / name).write_text("mine")
        self.assertIn(b" 0 entries", self.farfell("cache --clear"))
        self.assertEqual(sorted(os.listdir(self.cache)), mine)

    def test_the_least_recently_used_go_first_and_the_limit_holds(self):
        self.farfell(MAP)
        favourites = self.entries()
        limit = 2.5 * sum(path.stat().st_size for path in favourites)
        for seed in range(2, 8):
            for line in (MAP, f"{MAP} --seed {seed}"):
                self.farfell(line, FARFELL_CACHE_MB=str(limit / 1e6))
                self.assertLessEqual(sum(path.stat().st_size for path in self.entries()), limit)
        self.assertTrue(self.entries().items() & favourites.items())
        self.assertEqual(self.farfell(MAP, FARFELL_CACHE_MB="0.01"), self.right)

    def test_damaged_entries_are_replaced(self):
        self.farfell(MAP)
        for n, path in enumerate(sorted(self.entries())):
            whole = path.read_bytes()
            path.unlink()
            if n % 6 == 4:
                os.mkfifo(path)
            elif n % 6 == 5:
                path.symlink_to("nowhere")
            else:
                path.write_bytes([b"", whole[:len(whole) // 2], bytes(len(whole)), b"x" + whole][n % 6])
        self.assertEqual(self.farfell(MAP), self.right)
        mended = self.entries()
        self.assertTrue(all(path.is_file() and any(path.read_bytes()) for path in mended))

    def test_a_folder_that_cannot_be_written_is_still_read(self):
        self.farfell(MAP)
        before = self.entries()
        other = self.farfell(f"{MAP} --seed 2", FARFELL_CACHE="off")
        self.home.chmod(0o755)
        self.cache.chmod(0o555)
        self.addCleanup(self.cache.chmod, 0o755)
        program = os.open(PROGRAM, os.O_RDONLY)  # another user may not be able to reach its folder
        self.addCleanup(os.close, program)
        for line, right in ((MAP, self.right), (f"{MAP} --seed 2", other)):
            done = subprocess.run([f"/dev/fd/{program}", *line.split()], cwd=self.home, capture_output=True, timeout=120,
                                  env={"HOME": str(self.home), "ASAN_OPTIONS": "detect_leaks=0"}, pass_fds=[program],
                                  user=NOBODY if os.geteuid() == 0 else None)
            self.assertEqual((done.returncode, done.stderr, done.stdout == right), (0, b"", True))
        self.assertEqual(self.entries(), before)

    def test_a_file_in_place_of_the_folder_or_a_limit_on_file_size_only_costs_time(self):
        self.assertEqual(self.farfell(MAP, FARFELL_CACHE="land.yaml"), self.right)
        self.assertEqual(self.farfell(MAP, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))), self.right)


unittest.main()
