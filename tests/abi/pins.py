"""usage: pins.py check|renew|reset BUILD_FOLDER

check   fails unless pins.txt has every fact of this build, and no other
renew   adds new facts to pins.txt; refuses if one that is there was removed or changed
reset   writes pins.txt and the frozen header afresh: only for a new major version
"""
import re
import sys
from pathlib import Path

from facts import gather, parse, run

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
PINS, FROZEN, PROGRAM = HERE / "pins.txt", HERE / "frozen_api.h", HERE / "frozen_program.c"
HEADING = "# What later releases keep; see docs/platforms.md. Three numbers are for 64-bit, i386 and wasm32.\n"


def keeps(name: str, old: str, new: str) -> bool:
    """A parameter's range may widen, and a node type may gain versions."""
    if name.startswith("range "):
        (old_low, old_high), (low, high) = (map(float, text.split(" to ")) for text in (old, new))
        return low <= old_low and high >= old_high
    return int(new) >= int(old) if name.startswith("version ") else new == old


def breaches(pinned: dict[str, str], now: dict[str, str]) -> list[str]:
    return [f"CHANGED {name}: was '{old}', is '{now[name]}'" if name in now else f"REMOVED {name}"
            for name, old in pinned.items() if name not in now or not keeps(name, old, now[name])]


def freeze_headers() -> str:
    """The public headers as one, each after those that it includes, without their comments."""
    parts: dict[str, str] = {}

    def add(name: str) -> None:
        text = (TOP / "include" / name).read_text()
        for included in re.findall(r'#include "(.*)"', text):
            add(included)
        text = re.sub(r"#ifdef __cplusplus.*?#endif|/\*.*?\*/", "", text, flags=re.DOTALL)
        lines = [line.rstrip() for line in text.splitlines() if line.strip() and '#include "' not in line]
        if body := lines[2:-1]:  # within the include guard
            parts[name] = f"\n/* {name} */\n" + "\n".join(body) + "\n"

    for path in sorted(TOP.glob("include/farfell/*.h")):
        add(f"farfell/{path.name}")
    return run("clang-format", f"--assume-filename={FROZEN}",
               source="/* The API as it was released, written by pins.py. Never edit it. */\n"
                      f"#ifndef TESTS_FROZEN_API_H\n#define TESTS_FROZEN_API_H\n{''.join(parts.values())}\n#endif\n")


def untouched_headers() -> list[str]:
    used = set(re.findall(r"\w+", PROGRAM.read_text()))
    return [name for name, body in re.findall(r"/\* (farfell/\S+) \*/([^/]*)", FROZEN.read_text())
            if not used & set(re.findall(r"(ffl_\w+)\(", body))]


def main(action: str, build: str) -> str | None:
    now = gather(TOP, Path(build))
    pinned = {} if action == "reset" else parse(PINS.read_text())
    if broken := breaches(pinned, now):
        return "\n".join(broken) + "\nPrograms, scripts or recipes of an earlier release need these. Put them back."
    if action != "check":
        PINS.write_text(HEADING + "".join(f"{name}: {value}\n" for name, value in now.items()))
    elif added := [f"NEW {name}: {value}" for name, value in now.items() if pinned.get(name) != value]:
        return "\n".join(added) + "\nTo keep these for good, run: cmake --build build/check --target renew_pins"
    if action == "reset":
        FROZEN.write_text(freeze_headers())
    if untouched := untouched_headers():
        return f"{PROGRAM.name} calls nothing of {', '.join(untouched)}"
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
