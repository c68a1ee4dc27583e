"""usage: install.py BUILD | --git

Installs the package in a new environment, and runs its tests there. With a CMake build it packs a wheel from that.
With --git it lets pip build the last commit, which takes some minutes.
"""
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]

with tempfile.TemporaryDirectory() as folder:
    wanted = f"git+{TOP.as_uri()}"
    if sys.argv[1] != "--git":
        pack = [sys.executable, str(TOP / "bindings/python/backend/farfell_build.py"), folder, sys.argv[1]]
        wanted = subprocess.check_output(pack, text=True).strip()
    venv.create(f"{folder}/with space", system_site_packages=True, with_pip=True)
    python = f"{folder}/with space/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-index", wanted], check=True)
    tests = [python, "-B", "-W", "error::UserWarning", "-m", "unittest", "discover", "-s", str(HERE), "-p", "test_*.py"]
    sys.exit(subprocess.run(tests, cwd=folder).returncode)
