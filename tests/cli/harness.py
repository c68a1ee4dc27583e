"""Runs the farfell program as a user does, each test in an empty folder."""
import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from codecs_by_hand import floats, pack

PROGRAM = os.environ["FARFELL"]
os.environ["FARFELL_CACHE"] = "off"
TOP = Path(__file__).resolve().parents[2]


def main():
    unittest.main(verbosity=2)


def skip_all(why):
    print(f"skipped: {why}")
    sys.exit(77)


def tool(command, input=None):
    return subprocess.run(shlex.split(command), input=input, check=True, capture_output=True, text=True).stdout


def marked(width=7, height=5):
    """Rows of whole numbers with no symmetry, so that any flip or turn shows."""
    return [[10 + 3 * i + 29 * j + (i * j) % 4 for i in range(width)] for j in range(height)]


def flat(rows):
    return [value for row in rows for value in row]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, TOP)
        os.chdir(folder.name)

    def run_program(self, command, **options):
        done = subprocess.run([PROGRAM, *shlex.split(command)], capture_output=True, timeout=120, **options)
        self.said = done.stderr.decode()
        return done

    def farfell(self, command, **options):
        done = self.run_program(command, **options)
        self.assertEqual(done.returncode, 0, f"{command}\n{self.said}")
        return done.stdout

    def refused(self, command, status, *words, **options):
        """The command fails with one line that holds the words, and changes no file."""
        before = self.files()
        done = self.run_program(command, **options)
        self.assertEqual((done.returncode, done.stdout), (status, b""), f"{command}\n{self.said}")
        *notes, message = self.said.splitlines()
        self.assertTrue(all(line.startswith("farfell: note:") for line in notes), self.said)
        for word in words:
            self.assertIn(word, message)
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}

    def info(self, source):
        return json.loads(self.farfell(f"info {source} --json"))

    def heights(self, source):
        return floats(self.farfell(f"map {source} --format r32 -o -"))

    def save_floats(self, name, rows):
        """Writes a headerless file, and gives the words that open it."""
        Path(name).write_bytes(pack("<f", flat(rows)))
        return f"{name} --raw-size {len(rows[0])}x{len(rows)}"

    def assert_close(self, actual, expected, tolerance):
        self.assertEqual(len(actual), len(expected))
        pairs = enumerate(zip(actual, expected))
        self.assertEqual([(i, a, b) for i, (a, b) in pairs if not abs(a - b) <= tolerance][:5], [])
