"""usage: run.py [--quick] BUILD_FOLDER [PATTERN...]

Tests a build for Windows under Wine: the files here, and then the command's own tests in tests/cli. A pattern
is FILE[.CLASS[.TEST]]. --quick runs only a few of those in tests/cli, and needs no viewer or build for Linux.
"""
import argparse
import contextlib
import importlib
import io
import os
import shlex
import subprocess
import sys
import unittest
from multiprocessing import Pool
from pathlib import Path
from unittest import mock

HERE = Path(__file__).resolve().parent
CLI = HERE.parent / "cli"
QUICK = ["same_bits.Hashes.test_the_core", "paths", "replacing", "text_files"]
HELPERS = {"codecs_by_hand", "harness", "run", "source_options"}
NO_LINKS = "Wine hides symbolic links, and removes what one points to"
# Where Windows has its own side of the matter, the files here test that.
NOT_FOR_WINE = {
    "limits": "Wine cannot start under a cap on memory",
    "test_a_write_that_runs_out_of_room_changes_nothing": "it sets a limit on file size, and uses /dev/full",
    "test_an_interrupt_changes_nothing": "it sends POSIX signals",
    "test_view_starts_the_program_beside_it": "its viewer is a shell script",
    "test_redirections": "Wine cannot tell which file Linux has redirected",
    "test_no_input_is_written_over": NO_LINKS,
    "test_every_local_format": "it needs GDAL",
    "test_one_raster_among_several": "it needs GDAL",
    "test_names_do_not_matter": "Windows forbids its names; paths.py has others",
    "test_links_and_modes_are_kept": NO_LINKS,
    "test_a_map_written_through_a_link_has_its_scale_by_either_name": NO_LINKS,
    "test_a_shared_sidecar_stays_with_its_other_map": NO_LINKS,
}


@contextlib.contextmanager
def wine(prefix):
    """One server for every test, since each start of it takes seconds."""
    prefix.mkdir(parents=True, exist_ok=True)
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8",
                      WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winebus.sys=")
    subprocess.run(["wineserver", "--persistent"], check=True)
    try:
        subprocess.run(["wine", "wineboot"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)


@contextlib.contextmanager
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            server.terminate()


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


def run_file(pattern):
    """Gives the report, and the counts of tests that passed, were skipped and failed."""
    name = pattern.split(".")[0]
    try:
        with mock.patch("harness.main"):
            importlib.import_module(name)
    except SystemExit:  # it has said why it is skipped
        return "", [0, 0, 0]
    suite = unittest.defaultTestLoader.loadTestsFromName(pattern)
    for test in flatten(suite):
        why = NOT_FOR_WINE.get(name) or NOT_FOR_WINE.get(test.id().split(".")[-1])
        if why:
            test.setUp = lambda test=test, why=why: test.skipTest(why)
    report = io.StringIO()
    result = unittest.TextTestRunner(report, verbosity=2).run(suite)
    failed, skipped = len(result.failures + result.errors), len(result.skipped)
    return report.getvalue(), [max(0, result.testsRun - failed - skipped), skipped, failed]


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("build", type=lambda name: Path(name).resolve())
    parser.add_argument("patterns", nargs="*")
    given = parser.parse_args()

    os.environ.pop("DISPLAY", None)
    os.environ["TMPDIR"] = "/dev/shm"  # Wine's server stops every program while one waits for a disk
    launcher = given.build / "farfell-under-wine"
    launcher.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(given.build / "bin/farfell.exe"))} "$@"\n')
    launcher.chmod(0o755)
    os.environ.update(FARFELL=str(launcher), FARFELL_WINDOWS_BUILD=str(given.build))
    sys.path.append(str(CLI))
    skip_what_needs_gdal(importlib.import_module("harness").Case)
    every = [path.stem for folder in (HERE, CLI) for path in sorted(folder.glob("*.py")) if path.stem not in HELPERS]
    totals = [0, 0, 0]
    with contextlib.nullcontext() if given.quick else display(), wine(given.build.parent / "wine"), Pool() as pool:
        for report, counts in pool.imap_unordered(run_file, given.patterns or (QUICK if given.quick else every)):
            print(report, flush=True)
            totals = [total + count for total, count in zip(totals, counts)]
    print("Under Wine: {} passed, {} skipped, {} failed".format(*totals))
    return 0 if totals[0] and not totals[2] else 1


if __name__ == "__main__":
    sys.exit(main())
