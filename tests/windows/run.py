"""usage: run.py [--quick] BUILD_FOLDER [PATTERN...]

Tests a build for Windows under Wine: the files here, and then the command's own tests in tests/cli. A pattern
chooses tests by name. --quick runs only a few of those in tests/cli, and needs no build for Linux.
"""
import argparse
import contextlib
import importlib
import os
import shlex
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

HERE = Path(__file__).resolve().parent
CLI = HERE.parent / "cli"
QUICK = ["same_bits.Hashes", "paths", "replacing", "text_files"]
HELPERS = {"codecs_by_hand", "harness", "run", "source_options"}
# Tests of what only POSIX has. replacing.py has Windows' side of the matter.
POSIX_ONLY = {
    "limits": "Wine cannot start under a cap on memory",
}


@contextlib.contextmanager
def wine(prefix):
    """One server for every test, since each start of it takes seconds."""
    prefix.mkdir(parents=True, exist_ok=True)
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8",
                      WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
    os.environ.pop("DISPLAY", None)
    subprocess.run(["wineserver", "--persistent"], check=True)
    try:
        subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)


def skip_what_needs_gdal(case):
    run_program = case.run_program

    def run_or_skip(self, *arguments, **options):
        done = run_program(self, *arguments, **options)
        if done.returncode and "needs GDAL" in self.said and not hasattr(self, "EXPECTS_NO_GDAL"):
            self.skipTest("it needs GDAL")
        return done

    case.run_program = run_or_skip


def flatten(suite):
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def load(patterns):
    names = [path.stem for folder in (HERE, CLI) for path in sorted(folder.glob("*.py")) if path.stem not in HELPERS]
    for name in names:
        if patterns and not any(pattern.split(".")[0] == name for pattern in patterns):
            continue
        try:
            with mock.patch("harness.main"):
                module = importlib.import_module(name)
        except SystemExit:  # it has said why it is skipped
            continue
        for test in flatten(unittest.defaultTestLoader.loadTestsFromModule(module)):
            why = POSIX_ONLY.get(name) or POSIX_ONLY.get(test.id().split(".")[-1])
            if why:
                setattr(test, "setUp", lambda test=test, why=why: test.skipTest(why))
            if not patterns or any(test.id().startswith(pattern) for pattern in patterns):
                yield test


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("build", type=lambda name: Path(name).resolve())
    parser.add_argument("patterns", nargs="*")
    given = parser.parse_args()

    launcher = given.build / "farfell-under-wine"
    launcher.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(given.build / "bin/farfell.exe"))} "$@"\n')
    launcher.chmod(0o755)
    os.environ.update(FARFELL=str(launcher), FARFELL_WINDOWS_BUILD=str(given.build))
    sys.path.append(str(CLI))
    skip_what_needs_gdal(importlib.import_module("harness").Case)
    with wine(given.build.parent / "wine"):
        tests = list(load(given.patterns or (QUICK if given.quick else [])))
        result = unittest.TextTestRunner(verbosity=2).run(unittest.TestSuite(tests))
    return 0 if tests and result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
