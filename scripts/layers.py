"""usage: layers.py FILE...
       layers.py --build FOLDER

Run from the top of the tree. Fails if a file includes what its layer may not or, with --build, if an
object that was built there uses a symbol that its layer may not:
- a layer of the core uses itself and the layers before it, and includes the core's public headers;
- src/text, src/io, each program and the examples use their own files and the public API;
- src/io also uses src/text, and the programs use apps/request and the system through src/io/os;
- the Studio also uses the viewer's renderer and the npm package's glue;
- src/scenery uses the core's public API, and is open to the programs and bindings;
- in src/text and src/io, only src/io/os includes headers of the operating system;
- public headers include only each other;
- src/shared, a few headers of inline functions, is open to all but the examples and public headers.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

CORE = [f"src/{name}" for name in "base noise erosion world mesh chunks rail catalog".split()]
PUBLIC = "include/farfell"
SHARED = "src/shared"
TEXT = "src/text"
IO = "src/io"
OS = "src/io/os/"
REQUEST = "apps/request"
SCENERY = "src/scenery"
# The public headers that are not the core's, and the library of each.
UPPER_HEADERS = {f"{PUBLIC}/text.h": TEXT} | {
    f"{PUBLIC}/{name}.h": IO for name in ["disk_cache", "edits_file", "export", "heightmap", "io", "place", "recipe_file"]}
UNRESTRICTED = {"tests", "bench", "fuzz"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
KERNEL_COPY = re.compile(r".*/src/kernels/(.*kernel)_\w+\.c$")  # the build makes one for each instruction set
SYSTEM_HEADER = re.compile(r"(unistd|fcntl|pthread|dlfcn|dirent|strings|poll|spawn|glob|fnmatch|libgen|iconv"
                           r"|langinfo|xlocale|windows|sys/.*)\.h")
API = re.compile(r"^FFL_API [^(;]*?(\w+)\s*\(", re.MULTILINE)


def layer_of(path: str) -> str:
    folders = path.split("/")[:-1]
    return UPPER_HEADERS.get(path) or "/".join(folders[: 2 if path.startswith(("src/", "apps/", "include/")) else 1])


def is_layer(layer: str) -> bool:
    return layer in (*CORE, PUBLIC, SHARED, TEXT, IO, SCENERY, "examples") or layer.startswith(("apps/", "bindings"))


def sees_inside(layer: str, other: str) -> bool:
    if layer in CORE and other in CORE:
        return CORE.index(other) <= CORE.index(layer)
    if other == SCENERY and layer.startswith(("apps/", "bindings")):
        return True
    if layer == "apps/studio" and other in ("apps/viewer", "bindings"):
        return True
    return layer == other or (layer, other) == (IO, TEXT) or (layer.startswith("apps/") and other == REQUEST)


def may_include(layer: str, header: str) -> bool:
    other = layer_of(header)
    if header.startswith(OS) and layer.startswith("apps/"):
        return True
    if other == SHARED:
        return layer not in (PUBLIC, "examples")
    if header in UPPER_HEADERS and (layer in ("examples", "bindings") or layer.startswith("apps/")):
        return True
    return other == PUBLIC or sees_inside(layer, other)


def resolve(source: str, name: str) -> str | None:
    """The file of this tree that `name` stands for, or None for a system or generated header."""
    for folder in (os.path.dirname(source), "src", "include", "apps", "."):
        path = os.path.relpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
    return None


def include_faults(source: str) -> Iterator[str]:
    layer = layer_of(source)
    if layer in UNRESTRICTED:
        return
    if not is_layer(layer):
        yield f"{source}: {layer} is not a layer; give it a place in scripts/layers.py"
        return
    with open(source, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            match = INCLUDE.match(line)
            header = resolve(source, match[1]) if match else None
            if match and layer in (IO, TEXT) and not source.startswith(OS) and SYSTEM_HEADER.fullmatch(match[1]):
                yield f"{source}:{number}: only {IO}/os may include {match[1]}"
            if header and not may_include(layer, header):
                yield f"{source}:{number}: {layer} may not include {header}"


def sources_by_object(build: str) -> dict[str, str]:
    sources = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text(encoding="utf-8")):
        source = os.path.relpath(os.path.realpath(os.path.join(entry["directory"], entry["file"])))
        source = KERNEL_COPY.sub(r"src/\1.c", source)
        if is_layer(layer_of(source)):
            words = shlex.split(entry["command"])
            sources[os.path.join(entry["directory"], words[words.index("-o") + 1])] = source
    return sources


def symbol_faults(build: str) -> Iterator[str]:
    sources = sources_by_object(build)
    # A build may leave out some of the programs, but not the core.
    unbuilt = [source for path, source in sources.items() if layer_of(source) in CORE and not os.path.exists(path)]
    if unbuilt or not sources:
        yield f"{build}: {unbuilt[0] if unbuilt else 'the core'} is not built"
        return
    listing = subprocess.run(["nm", "-A", "-P", "-g", *filter(os.path.exists, sources)],
                             check=True, stdout=subprocess.PIPE, text=True).stdout
    uses: set[tuple[str, str]] = set()
    homes: dict[str, set[str]] = defaultdict(set)
    for line in listing.splitlines():
        path, facts = line.rsplit(": ", 1)
        symbol, kind = facts.split()[:2]
        if kind in "Uvw":
            uses.add((sources[path], symbol))
        else:
            homes[symbol].add(layer_of(sources[path]))
    headers = {name: header.as_posix() for header in Path(PUBLIC).glob("*.h")
               for name in API.findall(header.read_text(encoding="utf-8"))}
    for source, symbol in sorted(uses):
        layer = layer_of(source)
        if not homes[symbol] or any(sees_inside(layer, home) for home in homes[symbol]):
            continue
        if symbol.startswith("ffl_os_") and layer.startswith("apps/"):
            continue
        # Within the core, a public function is no way up: it would be linked into every program.
        if layer in CORE or symbol not in headers or not may_include(layer, headers[symbol]):
            yield f"{source}: {layer} may not use {symbol}, which is in {min(homes[symbol])}"


def main() -> int:
    match sys.argv[1:]:
        case ["--build", build]:
            found = list(symbol_faults(build))
        case paths:
            found = [fault for path in paths for fault in include_faults(os.path.relpath(path))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
