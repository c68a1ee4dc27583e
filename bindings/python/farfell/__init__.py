"""Farfell: endless eroded terrain, from a seed to a mesh.

>>> import farfell
>>> heights = farfell.World("islands", seed=7).sample("height", origin=(0, 0), size=257, spacing=8)
"""
from ._abi import library as _library
from ._context import configure
from ._delatin import Delatin
from ._errors import ArgumentError, Error, FileError, FormatError, LimitError, Note, RecipeError, VersionError
from ._line import Line
from ._mesh import Mesh
from ._recipe import Heightmap
from ._tables import LAYERS, PRESETS, PROP_KINDS, STRUCTURES
from ._window import Window
from ._world import World, carve

__version__: str = _library.ffl_version().decode()
__all__ = [
    "LAYERS", "PRESETS", "PROP_KINDS", "STRUCTURES",
    "ArgumentError", "Error", "FileError", "FormatError", "LimitError", "Note", "RecipeError", "VersionError",
    "Delatin", "Heightmap", "Line", "Mesh", "Window", "World",
    "carve", "configure",
]
