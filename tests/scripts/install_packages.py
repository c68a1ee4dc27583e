"""scripts/install-packages, on made-up systems whose apt only records what it is asked."""
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(sys.argv.pop(1)) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2] / "scripts"
# Files in the system's folder hold lines of "NAME VERSION". `offered` is known once there are lists.
TOOLS = {
    "dpkg-query": 'awk -v p="$4" \'$1 == p { print "install ok installed", $2; found = 1 } END { exit !found }\' installed',
    "apt-cache": '[ ! -e lists ] || awk -v p="$2" \'$1 == p { print p ":\\n  Candidate:", $2 }\' offered',
    "apt-get": 'echo "$*" >> asked; touch lists',
    "sudo": 'exec "$@"',
}
NAMES = [line.split()[1] for line in (SCRIPTS / "packages.txt").read_text().splitlines() if line and line[0] != "#"]
RECENT = dict.fromkeys(NAMES, "9.0-1")


def install(offered, installed, lists=True):
    """Returns the finished script, and what it asked of apt-get."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        for tool, body in TOOLS.items():
            (top / tool).write_text(f"#!/bin/sh\n{body}\n")
            (top / tool).chmod(0o755)
        for file, versions in (("offered", offered), ("installed", installed)):
            (top / file).write_text("".join(f"{p} {v}\n" for p, v in versions.items()))
        for file in ["asked", "lists"][:1 + lists]:
            (top / file).touch()
        for file in ("install-packages", "packages.txt"):  # a copy, so that no real install's lock is waited for
            shutil.copy(SCRIPTS / file, top)
        done = subprocess.run([top / "install-packages", "build"], cwd=top, env={"PATH": f"{top}:/usr/bin:/bin"},
                              capture_output=True, text=True)
        return done, (top / "asked").read_text().split()


@unittest.skipUnless(shutil.which("dpkg"), "dpkg compares the versions")
class Installing(unittest.TestCase):
    def test_an_old_system_is_told_so_before_anything_is_installed(self):
        for version in ("2.5.7-1", "1:2.5.7-1", "3.0.5-1"):
            old = RECENT | {"libopenexr-dev": version}
            for installed, lists in (({}, True), ({}, False), (old, True)):
                with self.subTest(version=version, installed=bool(installed), lists=lists):
                    done, asked = install(old, installed, lists)
                    self.assertEqual(done.returncode, 1)
                    self.assertIn(f"libopenexr-dev {version}, and Farfell needs 3.1", done.stderr)
                    self.assertIn("Ubuntu 24.04", done.stderr)
                    self.assertEqual(asked, [] if lists else ["update", "-qq"])

    def test_only_what_is_missing_or_outdated_is_installed(self):
        installed = RECENT | {"libopenexr-dev": "2.5.7-1"}
        del installed["libyaml-dev"], installed["shellcheck"]
        done, asked = install(RECENT | {"libopenexr-dev": "3.1.5-5.1build3"}, installed)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([word for word in asked if word in NAMES], ["libopenexr-dev", "libyaml-dev"])

    def test_a_complete_system_is_left_alone(self):
        done, asked = install(RECENT, RECENT)
        self.assertEqual((done.returncode, done.stderr, asked), (0, "", []))


class Names(unittest.TestCase):
    def test_none_belongs_to_one_release(self):
        versioned = re.compile(r"-\d\d?(-dev|$)|python3\.\d|t64$")
        self.assertEqual([name for name in NAMES if versioned.search(name.replace("x86-64", ""))], [])


if __name__ == "__main__":
    unittest.main()
