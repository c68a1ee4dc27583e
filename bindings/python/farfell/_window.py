"""Rectangles of samples."""
import math
import operator
from collections.abc import Sequence
from ctypes import byref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import ffl_window, library
from ._call import MONITOR, Handle, call, warn, watch
from ._errors import ArgumentError, LimitError

Pair = float | Sequence[float]
Size = int | Sequence[int]

_DEFAULT_SIDE = 1025
_ROUNDING = 1e-6  # of a sample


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


def pair_of(value: Any, name: str) -> tuple[Any, Any]:
    if np.shape(value) not in ((), (2,)):
        raise ArgumentError(f"`{name}` is one number or a pair, not {value!r}")
    return (value[0], value[1]) if np.shape(value) else (value, value)


def spacing_of(spacing: Pair) -> tuple[float, float]:
    x, z = map(float, pair_of(spacing, "spacing"))
    if not (0 < x < math.inf and 0 < z < math.inf):
        raise ArgumentError(f"`spacing` must be above 0, not {spacing!r}")
    return x, z


def first_sample(origin: Sequence[float], spacing: tuple[float, float]) -> tuple[int, int]:
    """Samples lie on multiples of the spacing, so that windows agree."""
    if np.shape(origin) != (2,):
        raise ArgumentError(f"`origin` is a pair, (x, z), not {origin!r}")
    x, z = (float(place) / step for place, step in zip(origin, spacing, strict=True))
    if not (abs(x) < 2**62 and abs(z) < 2**62):
        raise LimitError(f"`origin` is out of range: {origin!r}")
    column, row = (int(math.copysign(math.floor(abs(each) + 0.5), each)) for each in (x, z))
    if max(abs(x - column), abs(z - row)) > _ROUNDING + 2**-51 * max(abs(x), abs(z)):
        warn(f"the origin moved to {column * spacing[0]}, {row * spacing[1]}, the nearest multiple of the spacing")
    return column, row


def choose_window(
    world: Handle, view_size: float, origin: Sequence[float] | None, size: Size | None, spacing: Pair | None
) -> ffl_window:
    """What is left out is chosen as the command chooses it."""
    window = ffl_window()
    if size is not None:
        sides = [operator.index(side) for side in pair_of(size, "size")]
        if not all(0 < side < 2**31 for side in sides):
            raise ArgumentError(f"`size` is out of range: {size!r}")
        window.width, window.height = sides
    if spacing is not None:
        window.spacing_x, window.spacing_z = spacing_of(spacing)
    if origin is None:
        watch("ffl_world_find_window", world, byref(window), MONITOR)
        return window
    whole = library.ffl_world_get_info(world)[0].extent
    if spacing is None:
        window.spacing_x = whole.spacing_x if whole.width else view_size / (_DEFAULT_SIDE - 1)
        window.spacing_z = whole.spacing_z if whole.width else window.spacing_x
    window.column, window.row = first_sample(origin, (window.spacing_x, window.spacing_z))
    if whole.width:
        _place_on_heightmap(window, window_from_c(whole))
    elif size is None:
        window.width = window.height = _DEFAULT_SIDE
    call("ffl_window_check", byref(window))
    return window


def _place_on_heightmap(window: ffl_window, whole: Window) -> None:
    own = window_from_c(window)
    sides, overhangs = [], False
    for axis in range(2):
        start, end = ((whole.first[axis] + k) * whole.spacing[axis] for k in (0, whole.size[axis] - 1))
        before = math.ceil(start / own.spacing[axis] - _ROUNDING) - own.first[axis]
        room = math.floor(end / own.spacing[axis] + _ROUNDING) - own.first[axis] + 1
        sides.append(own.size[axis] or min(room, 2**31 - 1))
        if room < 1 or before >= sides[axis]:
            raise ArgumentError(
                f"`origin` puts the window outside the heightmap, whose {'xz'[axis]} runs from {start} to {end} m"
            )
        overhangs |= before > 0 or sides[axis] > room
    window.width, window.height = sides
    if overhangs:
        warn("the window reaches past the heightmap, whose edge is repeated there")
