"""usage: seeds.py FOLDER

Writes each fuzz target's first inputs to FOLDER/TARGET, and its dictionary to FOLDER/TARGET.dict.
The comment at the top of each target says how it reads an input.
"""
import json
import random
import re
import shutil
import struct
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
NUMBERS = "0 1 -1 0.5 0,5 1e3 1e9 -1e9 1e-30 1e308 nan -9999 -32768 65535 1048576 4294967296".split()


def quoted_words(*patterns: str) -> list[str]:
    """The words in the short string literals of the sources that match."""
    text = "".join(path.read_text() for pattern in patterns for path in sorted(TOP.glob(pattern)))
    return sorted({word for found in re.findall(r'"([a-z0-9_|/# -]+)"', text)
                   for word in re.split("[ |]", found) if word})


def recipe_texts() -> Iterator[bytes]:
    for preset in sorted(TOP.glob("presets/*.yaml")):
        text = re.sub(r" *#.*", "", preset.read_text())
        if "landmasses" not in text:  # eroded land would make every replay slow
            yield text.encode()
    shared = b"height: {type: add, a: &n {type: noise, name: hum}, b: {<<: *n, scale: 9}}\n"
    picture = b"height: {type: heightmap, file: a.pgm}\n"
    yield shared + b"\0\0--set\nhum.octaves=2\n--seed=0x7\n--layer\nslope\n--size\n3x4\n-o\na.png"
    yield shared + b"\0\1--set\nheight.b={type: radial}\n--attributes\nuv,colors\n--axes\nunity\n-q"
    yield picture + b"\0\4--range\n0,50\n--pixel-size\n2x3\n--tiles\n2x2\n--origin\n1e3,-5\n--\nhills"
    yield b"\xef\xbb\xbf---\r\nseed: '3'\r\nheight: c\r\nclimate:\r\nnodes:\r\n  c:\r\n    type: curve\r\n" \
          b'    source: 1\r\n    name: "c"\r\n    points:\r\n      - [0, 1]\r\n      - [2, 3]\r\n'
    for kind in ("blur", "deterrace", "levels", "border", "terrace", "clamp", "warp"):
        yield f"height:\n  type: {kind}\n  source: {{type: heightmap, file: a.pgm}}\n".encode()


def recipe_words() -> list[str]:
    names = quoted_words("src/world/nodes/*.c", "src/world/surface/*.c", "src/rail/*.c")
    options = re.findall(r'^ *\{"([a-z-]+)"', (TOP / "apps/request/options.c").read_text(), re.MULTILINE)
    return [*names, *(f"\n--{name}\n" for name in options), *NUMBERS, "type: ", "name: ", "nodes:",
            "version: ", "<<: ", "&n ", "*n", "\n  ", "{type: noise}", "\\u2028", "\u00a0", "\u201c"]


def png(depth: int, colour_type: int, interlaced: bool = False) -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    bits = depth * {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour_type]
    widths = [1, 1, 2] if interlaced else [2, 2]  # of the rows of a 2 x 2 picture
    rows = b"".join(b"\0" + bytes(range(1, 1 + (width * bits + 7) // 8)) for width in widths)
    palette = chunk(b"PLTE", bytes(range(12))) + chunk(b"tRNS", b"\0") if colour_type == 3 else b""
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 2, depth, colour_type, 0, 0, interlaced))
            + palette + chunk(b"IDAT", zlib.compress(rows, 0)) + chunk(b"IEND", b""))


def exr(channels: str, kind: int, tiled: bool) -> bytes:
    """Uncompressed, 4 x 2. `kind` is 0 for integers, 1 for halves and 2 for floats."""
    box = struct.pack("<4i", 0, 0, 3, 1)
    listed = b"".join(name.encode() + b"\0" + struct.pack("<4i", kind, 0, 1, 1) for name in channels)
    attributes = {"channels\0chlist": listed + b"\0", "compression\0compression": b"\0",
                  "dataWindow\0box2i": box, "displayWindow\0box2i": box, "lineOrder\0lineOrder": b"\0",
                  "pixelAspectRatio\0float": struct.pack("<f", 1), "screenWindowCenter\0v2f": bytes(8),
                  "screenWindowWidth\0float": struct.pack("<f", 1)}
    if tiled:
        attributes["tiles\0tiledesc"] = struct.pack("<IIB", 2, 2, 0)
    head = b"\x76\x2f\x31\x01" + bytes([2, 2 * tiled, 0, 0]) + b"".join(
        name.encode() + b"\0" + struct.pack("<I", len(value)) + value for name, value in attributes.items())
    pixels = struct.pack("<4" + "Ief"[kind], 3, 1, 4, 9) * len(channels)
    chunks = [(struct.pack("<4i", i, 0, 0, 0) if tiled else struct.pack("<i", i))
              + struct.pack("<i", len(pixels)) + pixels for i in range(2)]
    first = len(head) + 1 + 16
    return head + b"\0" + struct.pack("<2Q", first, first + len(chunks[0])) + b"".join(chunks)


def las(minor: int, form: int, record_bytes: int) -> bytes:
    """Twelve points of several classes, after a record that is passed over."""
    size = 375 if minor == 4 else 227
    note = struct.pack("<H16sHH32s", 0, b"LASF_Projection", 34737, 4, b"") + b"note"
    points = b"".join(struct.pack("<3iH3B", i * 37 % 90, i * 53 % 70, i * i, 0, 17, 2 + 5 * (i == 3), 2).ljust(record_bytes, b"\0")
                      for i in range(12))
    head = struct.pack("<4s20x2B68xHIIBHI20x10d16x", b"LASF", 1, minor, size, size + len(note), 1, form, record_bytes, 12,
                       0.1, 0.1, 0.01, 4e5, 5e6, 0, 4e5 + 9, 4e5, 5e6 + 7, 5e6)
    return head.ljust(size, b"\0") + note + points


def heightmaps() -> Iterator[bytes]:
    def case(name: int, content: bytes, settings: int = 0, sidecar: str = "") -> bytes:
        return bytes([name, settings]) + sidecar.encode() + b"\0" + content

    def sidecar(kind: str) -> str:
        return json.dumps({"farfell": 1, "width": 2, "height": 2, "type": kind, "range": [-5, 90],
                           "spacing": [2, 2], "origin": [8, -4]})

    grid = "ncols 3\nnrows 2\nxllcorner 10\nyllcenter 5\ncellsize 2\nNODATA_value -1\n1 2,5 3\n-1 5 6e1\n"
    points = [(x, y, x * y + 0.5) for x in (0, 2, 4) for y in (10, 12)]
    yield case(0, b"P2\n# note\n3 2\n9\n1 5 2\n9 0 7\n")
    yield case(0, b"P5 2 2 65535\r\n" + bytes(range(8)), 1)
    yield case(1, grid.encode())
    yield case(1, grid.replace("cellsize 2", "dx 0.001 dy 0.002").encode("utf-16"), 9)
    yield case(2, "".join(f"{x} {y} {z}\n" for x, y, z in points[1:]).encode())
    yield case(2, ("title\nlat;lon;z\n" + "".join(f'"{y}";{x};{z}\r\n' for x, y, z in points)).encode())
    yield case(11, ("x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in points)).encode(), 2)
    for depth, colour_type, settings in ((16, 0, 0), (2, 3, 0), (8, 6, 6), (8, 2, 5), (16, 4, 4)):
        yield case(3, png(depth, colour_type, depth == 8), settings)
    yield case(3, png(16, 0), 0, sidecar("u16be"))
    yield case(3, png(8, 2), 0, sidecar("terrarium"))
    for channels, kind, tiled in (("Y", 2, False), ("ABGR", 1, False), ("GR", 0, True), ("Z", 2, True)):
        yield case(4, exr(channels, kind, tiled))
    for name in range(5, 11):
        yield case(name, struct.pack("<4f", 1, 2, -9999, 4) * (2 if name > 7 else 1), 3)
    yield case(5, bytes(range(24)), 11)
    yield case(6, struct.pack(">1024h", *(9 * i - 900 for i in range(1024))), 12)
    yield case(3, png(8, 2), 13)
    yield case(2, 'x,y,z (ft)\n0,0,950\n1,0,"1,200"\n0,1,980\n1,1,"1\u202f050"\n'.encode("utf-8-sig"), 12)
    yield case(7, struct.pack("<4f", 1, 2, 3, 4), 0, sidecar("f32"))
    for minor, form, record_bytes in ((0, 1, 28), (2, 0, 20), (4, 6, 30)):
        yield case(11, las(minor, form, record_bytes), 12)
    scattered = [f"{i * 3.7 % 9.1:.2f},{i * 5.3 % 7.9:.2f},{i}.5,{2 + i % 5 // 4}\n" for i in range(14)]
    yield case(2, "".join(["x,y,z,classification\n", *scattered]).encode(), 8)
    yield case(11, "".join(scattered).replace(",", " ").encode(), 12)


def heightmap_words() -> list[str]:
    return [*quoted_words("src/io/read/ascii_grid.c", "src/io/read/xyz_points.c", "src/io/sample.c"),
            *NUMBERS, "IDAT", "PLTE", "tRNS", "gAMA", "\r\n", "\t", ";"]


def export_edits() -> Iterator[bytes]:
    for file in (0, 1):
        for place, dropped, text in ((0, 0, b" "), (9, 1, b"7"), (40, 9, b'"a"'), (300, 200, b"")):
            yield struct.pack("<BHB", file, place, dropped) + text


def export_words() -> list[str]:
    keys = "farfell tiles name files key clipped pieces crc32".split()
    return [*(f'"{key}":' for key in keys), *NUMBERS, "[]", "{}", "null", "*", "\\u0000"]


def noise_of(length: int) -> Callable[[], Iterator[bytes]]:
    """For targets that make sense of any bytes."""
    return lambda: (random.Random(seed).randbytes(length) for seed in range(12))


TARGETS: dict[str, tuple[Callable[[], Iterable[bytes]], Callable[[], list[str]]]] = {
    "recipe_text": (recipe_texts, recipe_words),
    "heightmap": (heightmaps, heightmap_words),
    "export_folder": (export_edits, export_words),
    "recipe_calls": (noise_of(24), lambda: ["\0\0"]),
    "mesher": (noise_of(120), lambda: ["\0" * 8]),
    "edits": (noise_of(160), lambda: ["\0" * 4]),
    "router": (noise_of(16), lambda: ["\x7f" * 4]),
}


def main() -> None:
    for name, (inputs, words) in TARGETS.items():
        folder = Path(sys.argv[1], name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for number, content in enumerate(inputs()):
            (folder / f"seed-{number:02}").write_bytes(content)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words())
        folder.with_suffix(".dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main()
