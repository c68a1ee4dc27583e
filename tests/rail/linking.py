"""usage: linking.py NM FULL LEAN OBJECT...

FULL and LEAN are embedder.c with each way to make a recipe, and the objects are the core's.
"""
import subprocess
import sys
import unittest

NM, FULL, LEAN, *OBJECTS = sys.argv[1:]


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def symbols(*files):
    return {line.split()[0] for line in output(NM, "-P", "--defined-only", *files) if line.startswith("ffl_")}


RAIL = symbols("--extern-only", *(path for path in OBJECTS if "/rail/" in path.rpartition(".dir")[2]))


class Linking(unittest.TestCase):
    def test_a_lean_program_has_nothing_of_the_rail_layer(self):
        self.assertIn("ffl_world_create", symbols(LEAN))
        self.assertEqual(symbols(LEAN) & RAIL, set())

    def test_any_other_has_the_planner(self):
        self.assertIn("ffl_lay_leg", symbols(FULL) & RAIL)

    def test_they_differ_only_in_the_railway(self):
        full, lean = output(FULL), output(LEAN)
        self.assertEqual(full, [lean[0], "railway"])
        self.assertRegex(lean[1], "node type.*'railway'")


unittest.main(argv=sys.argv[:1])
