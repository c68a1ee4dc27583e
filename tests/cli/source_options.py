"""The options about a source, which both programs share, and sources on which each has an effect."""
import math
import re
import struct

# A source with what it is given first, and options of which each must then change the ground.
SOURCE_OPTIONS = [
    ("hills", ["--seed 7", "--set height.octaves=2"]),
    ("grey.pgm --pixel-size 20", ["--range 0,70", "--normalize 0,40", "--pixel-size 30x20"]),
    ("grey.pgm --pixel-size 20 --range 0,60", ["--deterrace", "--blur 30", "--invert", "--gamma 2"]),
    ("colour.ppm --pixel-size 20 --normalize 0,30", ["--channel green", "--encoding terrain-rgb"]),
    ("whole.raw --pixel-size 20 --raw-type u16le --normalize 0,30 --blur 20", ["--raw-size 32x8", "--raw-type u16be"]),
    ("wave.r32 --pixel-size 20", ["--nodata 20", "--height-unit feet", "--border 40"]),
    ("marks.asc --normalize 0,30 --decimal-mark point", ["--decimal-mark comma"]),
    ("wave.r32 --pixel-size 20 --border 200", ["--border-height 35"]),
    ("placed.asc --centre 3.0024,42.0024 --width 300",
     ["--centre 3.002,42.0024", "--width 240", "--cell 15", "--place 3.001,42.003", "--crs EPSG:32631"]),
    ("placed.asc", ["--bounds 3.0005,42,3.004,42.003"]),
    ("wave.r32 --pixel-size 20", ["--carve", "--carve-depth 2"]),
]


def listed_options(help_text):
    return set(re.findall(r"^  (?:-., )?(--[a-z-]+)", help_text, re.M))


def make_sources(folder):
    wave = [round(20 + 9 * math.sin(x * 0.5) + 7 * math.sin(z * 0.7) * math.cos(x * 0.3)) for z in range(16) for x in range(16)]
    (folder / "wave.r32").write_bytes(struct.pack("<256f", *wave))
    (folder / "void.r32").write_bytes(struct.pack("<256f", *wave[:100], math.nan, *wave[101:]))
    (folder / "whole.raw").write_bytes(struct.pack("<256H", *(37 * value for value in wave)))
    (folder / "grey.pgm").write_bytes(b"P5 16 16 255\n" + bytes(wave))
    (folder / "colour.ppm").write_bytes(b"P6 16 16 255\n" + bytes(v for value in wave for v in (60 + (value > 20), 6 * value, 7)))
    (folder / "marks.asc").write_text("ncols 16\nnrows 16\nxllcorner 0\nyllcorner 0\ncellsize 20\n" +
                                      " ".join("1,200" if value > 20 else "900" for value in wave) + "\n")
    (folder / "placed.asc").write_text("ncols 16\nnrows 16\nxllcorner 3\nyllcorner 42\ncellsize 0.0003\n" +
                                       " ".join(map(str, wave)) + "\n")
    (folder / "flat.yaml").write_text("farfell: 1\nheight: 5\n")
