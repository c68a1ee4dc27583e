"""usage: tidy.py BUILD_FOLDER ANALYSER_STEPS FILE...

Runs clang-tidy once on each file, on all cores. A kernel file is checked through its scalar and AVX2
copies, or the 128-bit one where there is no AVX2. A file that this build leaves out borrows the flags
of its nearest neighbour, except an example or the Godot add-on, which need their engine.
"""
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLAGS_BY_NAME = {"windows": ["--target=x86_64-w64-mingw32"], "_none.c": ["-DFFL_NO_THREADS"]}
STUDIO_FLAGS = [f"-I{Path(folder).resolve()}" for folder in ("apps", "apps/viewer", "bindings/js/native", "include", "src")]


def units_of(source: Path, build: Path) -> list[Path]:
    kernels = build / "src/kernels" / os.path.relpath(source.parent, "src")
    scalar, *vectors = (kernels / f"{source.stem}_{name}.c" for name in ("scalar", "avx2", "v128"))
    if not scalar.exists():
        return [source]
    return [scalar] + [copy for copy in vectors if copy.exists()][:1]


def write_commands(build: Path) -> tuple[Path, set[Path]]:
    """Keeps one command for each file: clang-tidy would check it once for every target it is in."""
    commands = json.loads((build / "compile_commands.json").read_text())
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    for command in commands:  # clang refuses gcc's scheduling flags
        command["command"] = re.sub(r" -fsched\S*", "", command["command"])
    unique = {command["file"]: command for command in commands}
    (folder / "compile_commands.json").write_text(json.dumps(list(unique.values())))
    return folder, {Path(name).resolve() for name in unique}


def passes(unit: Path, commands: Path, analyser_steps: int) -> bool:
    flags = [flag for part, more in FLAGS_BY_NAME.items() if part in unit.name for flag in more]
    flags += STUDIO_FLAGS if "apps/studio/" in unit.as_posix() else []
    flags += ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={analyser_steps}"]
    command = ["clang-tidy", "--quiet", "-p", str(commands), str(unit)]
    run = subprocess.run(command + [f"--extra-arg={flag}" for flag in flags], text=True,
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if run.returncode:
        print(run.stdout, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    build, analyser_steps = Path(sys.argv[1]), int(sys.argv[2])
    commands, built = write_commands(build)
    units = []
    for name in sys.argv[3:]:
        if name.startswith(("examples/", "bindings/godot/")) and Path(name).resolve() not in built:
            print(f"Skipping {name}, which this build leaves out")
        else:
            units += units_of(Path(name), build)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: passes(unit, commands, analyser_steps), units))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
