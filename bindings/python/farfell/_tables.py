"""The library's own lists."""
from collections.abc import Iterator
from ctypes import c_size_t
from itertools import count, takewhile
from typing import Any

from ._abi import library


def _rows(function: str) -> Iterator[Any]:
    return takewhile(bool, (getattr(library, function)(c_size_t(index)) for index in count()))


PRESETS: dict[str, str] = {row[0].name.decode(): row[0].summary.decode() for row in _rows("ffl_preset_at")}
LAYERS: dict[str, str] = {row[0].name.decode(): row[0].help.decode() for row in _rows("ffl_layer_get_info")}
STRUCTURES: tuple[str, ...] = tuple(name.decode() for name in _rows("ffl_structure_name"))
PROP_KINDS: tuple[str, ...] = ("broadleaf", "conifer", "bush", "rock")
