"""usage: blender --background --factory-startup --python-exit-code 1 --python tests/consumers/blender.py -- FARFELL

Blender imports glTF tiles at the right size, with the marker in its corner.
Needs: scripts/install-packages consumers
"""
import math
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy

os.environ["FARFELL_CACHE"] = "off"
setattr(numpy, "bool", bool)  # Blender 3.4's importer uses this name, which NumPy 1.24 dropped

heights = [700 if (i, j) == (59, 3) else 1 + i / 4 + j / 2 for j in range(33) for i in range(65)]
for options in "", "--grid", "--quantize":
    with tempfile.TemporaryDirectory() as work:
        source = Path(work, "marker.r32")
        source.write_bytes(struct.pack(f"<{len(heights)}f", *heights))
        subprocess.run([sys.argv[-1], "export", source, "--raw-size", "65x33", "--pixel-size", "2x3", "--for", "gltf",
                        "--size", "33", "-o", work, *options.split()], check=True)
        bpy.ops.wm.read_factory_settings(use_empty=True)
        for path in Path(work).glob("*.glb"):
            bpy.ops.import_scene.gltf(filepath=str(path))
    bpy.context.view_layer.update()
    points = [tuple(item.matrix_world @ vertex.co) for item in bpy.data.objects for vertex in item.data.vertices]
    assert math.dist([min(axis) for axis in zip(*points)], (0, -96, 1)) < 0.02
    assert math.dist([max(axis) for axis in zip(*points)], (128, 0, 700)) < 0.02
    assert math.dist(sorted(points, key=lambda point: point[2])[-1], (118, -9, 700)) < 0.02
    assert [tuple(image.size) for image in bpy.data.images] == [(33, 33)] * 4
print("Blender", bpy.app.version_string, "imported the tiles at the right size")
