"""usage: layers.py FILE...

Run from the top of the tree. Fails if a file includes what its layer may not:
- a layer of the core includes itself, the layers before it, and the core's public headers;
- src/io, each program and the examples include their own files and the public headers;
- public headers include only each other;
- src/shared, a few headers of inline functions, is open to all but the examples and public headers.
"""
import os
import re
import sys
from collections.abc import Iterator

CORE = [f"src/{name}" for name in "base noise erosion world mesh chunks rail catalog".split()]
PUBLIC = "include/farfell"
SHARED = "src/shared"
IO_HEADERS = [f"{PUBLIC}/{name}.h" for name in ("io", "export", "heightmap", "text")]
UNRESTRICTED = {"tests", "bench", "fuzz"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: str) -> str:
    folders = path.split("/")[:-1]
    if path in IO_HEADERS:
        return "src/io"
    return "/".join(folders[: 2 if path.startswith(("src/", "apps/", "include/")) else 1])


def resolve(source: str, name: str) -> str | None:
    """The file of this tree that `name` stands for, or None for a system or generated header."""
    for folder in (os.path.dirname(source), "src", "include", "apps", "."):
        path = os.path.relpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
    return None


def may_include(layer: str, header: str) -> bool:
    other = layer_of(header)
    if header in IO_HEADERS:
        return layer not in (*CORE, PUBLIC, SHARED)
    if other == SHARED:
        return layer not in (PUBLIC, "examples")
    if layer in CORE and other in CORE:
        return CORE.index(other) <= CORE.index(layer)
    return other in (layer, PUBLIC)


def faults(source: str) -> Iterator[str]:
    layer = layer_of(source)
    if layer in UNRESTRICTED:
        return
    if layer not in (*CORE, PUBLIC, SHARED, "src/io", "examples") and not layer.startswith("apps/"):
        yield f"{source}: {layer} is not a layer; give it a place in scripts/layers.py"
        return
    with open(source, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            match = INCLUDE.match(line)
            header = resolve(source, match[1]) if match else None
            if header and not may_include(layer, header):
                yield f"{source}:{number}: {layer} may not include {header}"


def main() -> int:
    found = [fault for path in sys.argv[1:] for fault in faults(os.path.relpath(path))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
