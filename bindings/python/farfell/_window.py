"""Rectangles of samples."""
import math
import operator
from collections.abc import Sequence
from ctypes import byref, c_double
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import ffl_placement, ffl_window
from ._call import MONITOR, Handle, call, warn, watch
from ._errors import ArgumentError

Pair = float | Sequence[float]
Size = int | Sequence[int]


@dataclass(frozen=True)
class Window:
    """Sample [j, i] of its arrays lies at x[i], z[j]: in metres east and south. Pairs are (x, z)."""

    first: tuple[int, int]
    size: tuple[int, int]
    spacing: tuple[float, float]

    @property
    def origin(self) -> tuple[float, float]:
        return self.first[0] * self.spacing[0], self.first[1] * self.spacing[1]

    @property
    def x(self) -> NDArray[np.float64]:
        return np.arange(self.first[0], self.first[0] + self.size[0], dtype=np.float64) * self.spacing[0]

    @property
    def z(self) -> NDArray[np.float64]:
        return np.arange(self.first[1], self.first[1] + self.size[1], dtype=np.float64) * self.spacing[1]


def window_from_c(window: ffl_window) -> Window:
    return Window((window.column, window.row), (window.width, window.height), (window.spacing_x, window.spacing_z))


def _shape(value: Any) -> tuple[int, ...]:
    """NumPy takes long to tell the shape of plain numbers."""
    match value:
        case int() | float():
            return ()
        case (int() | float(), int() | float()):
            return (2,)
    return np.shape(value)


def pair_of(value: Any, name: str) -> tuple[Any, Any]:
    if (shape := _shape(value)) not in ((), (2,)):
        raise ArgumentError(f"`{name}` is one number or a pair, not {value!r}")
    return (value[0], value[1]) if shape else (value, value)


def spacing_of(spacing: Pair) -> tuple[float, float]:
    x, z = map(float, pair_of(spacing, "spacing"))
    if not (0 < x < math.inf and 0 < z < math.inf):
        raise ArgumentError(f"`spacing` must be above 0, not {spacing!r}")
    return x, z


def origin_of(origin: Sequence[float]) -> tuple[float, float]:
    if _shape(origin) != (2,):
        raise ArgumentError(f"`origin` is a pair, (x, z), not {origin!r}")
    return float(origin[0]), float(origin[1])


def choose_window(world: Handle, origin: Sequence[float] | None, size: Size | None, spacing: Pair | None) -> ffl_window:
    window, placed = ffl_window(), ffl_placement()
    if size is not None:
        sides = [operator.index(side) for side in pair_of(size, "size")]
        if not all(0 < side < 2**31 for side in sides):
            raise ArgumentError(f"`size` is out of range: {size!r}")
        window.width, window.height = sides
    if spacing is not None:
        window.spacing_x, window.spacing_z = spacing_of(spacing)
    if origin is None:
        watch("ffl_world_find_window", world, byref(window), MONITOR)
    else:
        call("ffl_world_place_window", world, *map(c_double, origin_of(origin)), byref(window), byref(placed))
    if placed.is_moved:
        warn(f"the origin moved to {window_from_c(window).origin}, the nearest multiple of the spacing")
    if placed.overhang:
        warn("the window reaches past the heightmap, whose edge is repeated there")
    return window
