"""usage: python3 tests/consumers/godot.py FARFELL TERRAIN3D

Headless Godot runs an export's own script, with the add-on whose folder addons/terrain_3d is TERRAIN3D.
Every region must arrive in its place, with the world's heights to the bit, and its materials.
"""
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["FARFELL_CACHE"] = "off"
farfell, terrain3d = sys.argv[1:]
GODOT = str(Path(__file__).resolve().parents[2] / "scripts/godot")
SIDE, COLUMNS, ROWS, SPACING = 64, 18, 2, 12.3
WORLD = ["hills", "--origin", "0,0", "--spacing", str(SPACING)]


def layer(name: str, form: str) -> bytes:
    return subprocess.check_output([farfell, "map", *WORLD, "--size", f"{SIDE * COLUMNS}x{SIDE * ROWS}", "--layer", name,
                                    "--format", form, "--quiet", "-o", "-"])


def cut(whole: bytes, stride: int, column: int, row: int) -> bytes:
    starts = (stride * SIDE * ((SIDE * row + j) * COLUMNS + column) for j in range(SIDE))
    return b"".join(whole[start:start + stride * SIDE] for start in starts)


with tempfile.TemporaryDirectory() as work:
    export, project = Path(work, 'it\'s "100%s" é'), Path(work, "project")
    subprocess.run([farfell, "export", *WORLD, "--for", "godot", "--size", str(SIDE), "--tiles", f"{COLUMNS}x{ROWS}",
                    "--props", "0", "-o", export], check=True)
    shutil.copytree(Path(__file__).parent / "terrain3d", project)
    shutil.copy(export / "import_terrain3d.gd", project)
    shutil.copytree(terrain3d, project / "addons/terrain_3d")
    for folder in "data", "bytes", ".godot":
        (project / folder).mkdir()
    (project / ".godot/extension_list.cfg").write_text("res://addons/terrain_3d/terrain.gdextension\n")
    said = subprocess.check_output([GODOT, "--headless", "--path", project, "--quit-after", "9", "--script", "run.gd", "--", str(export)],
                                   stderr=subprocess.STDOUT, text=True, timeout=300)
    assert "ERROR" not in said and "WARNING" not in said, said
    (first, second), size, spacing, height = json.loads(said.split("RESULT ")[1].splitlines()[0])
    assert (first, size) == ("", SIDE) and abs(spacing - SPACING) < 1e-6 and "already has regions" in second, said
    assert len(list((project / "data").iterdir())) == COLUMNS * ROWS

    heights, splat, colours = layer("height", "r32"), layer("splat", "raw"), layer("colour", "raw")
    assert abs(height - struct.unpack_from("f", heights, 4 * SIDE * (70 * COLUMNS + COLUMNS - 16) + 4 * 5)[0]) < 0.01, said
    for column, row in ((column, row) for column in range(COLUMNS) for row in range(ROWS)):
        saved = [(project / f"bytes/{column + 16 - COLUMNS}_{row}_{kind}").read_bytes() for kind in range(3)]
        assert saved[0] == cut(heights, 4, column, row)
        assert all(saved[2][k:4 * SIDE * SIDE:4] == cut(colours, 4, column, row)[k::4] for k in range(3))
        for (control,), weights in zip(struct.iter_unpack("<I", saved[1]), struct.iter_unpack("8B", cut(splat, 8, column, row))):
            most, next_most = sorted(weights)[:-3:-1]
            assert (weights[control >> 27], weights[control >> 22 & 31], control & 0x3fff) == (most, next_most or most, 0)
            assert abs((control >> 14 & 255) - 255 * next_most / (most + next_most)) < 0.501
print(f"Godot imported {COLUMNS * ROWS} regions")
