"""Builds the wheel, as pip's backend or as: farfell_build.py FOLDER [BUILD]

It needs no other Python package, so it works with no network. BUILD is a CMake build to use.
"""
import base64
import csv
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]
TOP = HERE.parents[1]
VERSION = re.findall(r'define FFL_VERSION "(.*)"', (TOP / "include/farfell/context.h").read_text("utf-8"))[0]
METADATA = f"""Metadata-Version: 2.1
Name: farfell
Version: {VERSION}
Summary: Endless eroded terrain, from a seed to a mesh
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.23
Description-Content-Type: text/markdown

"""


def compile_into(stage: Path, build: Path) -> None:
    if not (build / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "-S", TOP, "-B", build, "-DFARFELL_VIEWER=OFF"], check=True, stdout=sys.stderr)
    steps: list[list[str | Path]] = [
        ["cmake", "--build", build, "--target", "farfell_python", "--parallel", str(os.cpu_count() or 1)],
        ["cmake", "--install", build, "--component", "python", "--prefix", stage, "--strip"],
    ]
    for step in steps:
        subprocess.run(step, check=True, stdout=sys.stderr)


def native_files(stage: Path) -> Iterator[Path]:
    """A wheel holds no links, so a library goes in under the name of the link that leads to it."""
    files = sorted(path for path in stage.rglob("*") if path.is_file())
    linked = {path.resolve() for path in files if path.is_symlink()}
    return (path for path in files if path not in linked)


def licences(stage: Path) -> dict[str, Path]:
    found = {"farfell": TOP / "LICENSE"}
    carried = [f"*/{path.name}" for path in native_files(stage) if re.search(r"\.so\.\d", path.name)]
    if carried and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *carried], capture_output=True, text=True, check=False)
        for package in re.findall(r"^[^:]+", owners.stdout, re.MULTILINE):
            found[package] = Path("/usr/share/doc", package, "copyright")
    return {name: path for name, path in found.items() if path.exists()}


def write_wheel(folder: Path, stage: Path) -> str:
    library, version = platform.libc_ver()
    system = "manylinux_" + version.replace(".", "_") if library == "glibc" else "linux"
    tag = f"py3-none-{system}_{platform.machine()}"
    about = f"farfell-{VERSION}.dist-info"
    files = {f"farfell/{path.name}": path for path in sorted((HERE / "farfell").iterdir()) if path.is_file()}
    files["farfell_command.py"] = HERE / "farfell_command.py"
    files |= {f"farfell/native/{path.relative_to(stage)}": path for path in native_files(stage)}
    files |= {f"{about}/licenses/{name}": path for name, path in licences(stage).items()}
    contents = {name: path.read_bytes() for name, path in files.items()} | {
        f"{about}/METADATA": METADATA.encode() + (TOP / "docs/python.md").read_bytes(),
        f"{about}/WHEEL": f"Wheel-Version: 1.0\nGenerator: farfell\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        f"{about}/entry_points.txt": b"[console_scripts]\nfarfell = farfell_command:main\n",
    }
    record = io.StringIO()
    rows = csv.writer(record)
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    rows.writerow([f"{about}/RECORD", "", ""])
    contents[f"{about}/RECORD"] = record.getvalue().encode()
    wheel = f"farfell-{VERSION}-{tag}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.startswith("farfell/native/") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    if sys.platform != "linux":
        raise RuntimeError("Farfell's Python package can be built only on Linux")
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch).resolve() / "stage"
        compile_into(stage, Path((config_settings or {}).get("build", Path(scratch, "build"))))
        return write_wheel(Path(wheel_directory), stage)


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    name = f"farfell-{VERSION}"
    archive = Path(sdist_directory).resolve() / f"{name}.tar.gz"
    about = f"--add-virtual-file={name}/PKG-INFO:{METADATA}"
    subprocess.run(["git", "-C", TOP, "archive", f"--prefix={name}/", about, "-o", archive, "HEAD"], check=True)
    return archive.name


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1], {"build": sys.argv[2]} if sys.argv[2:] else None)))
