"""Which samples of an array are voids. The rules are those for files, in src/io/read/census.c."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import warn

_LARGEST = 1e9
_SURE_MARKS = (-32768, -32767, -9999, -99999)
_OTHER_MARKS = (-999, -999.9, -9999.9, -32766, -999999, 9999, 32767, 32768, 65535, 99999, 999999, -1000000)
_GAP = 0.25  # of a mark's size, between it and all heights


def range_of(heights: NDArray[np.float32]) -> tuple[float, float]:
    return float(np.fmin.reduce(heights, axis=None)), float(np.fmax.reduce(heights, axis=None))


def with_nan_for_voids(given: NDArray[Any], nodata: float | None) -> NDArray[np.float32]:
    """A copy, in rows."""
    values = np.asarray(given)
    masked = isinstance(given, np.ma.MaskedArray) and np.any(given.mask)
    with np.errstate(over="ignore"):
        heights = np.array(values, np.float32, order="C")
        if isinstance(given, np.ma.MaskedArray):
            heights[np.broadcast_to(given.mask, given.shape)] = np.nan
        if nodata is None:
            _clear_marks(heights, values, () if masked else _SURE_MARKS)
        else:
            heights[heights == np.float32(nodata)] = np.nan
    return heights


def _clear_marks(heights: NDArray[np.float32], values: NDArray[Any], sure: tuple[float, ...]) -> None:
    low, high = range_of(heights)
    if max(-low, high) > _LARGEST:
        is_huge = (np.abs(heights) > _LARGEST) & np.isfinite(values)
        if len(np.unique(values[is_huge])) == 1:
            heights[is_huge] = np.nan
    marks = [mark for mark in (*_SURE_MARKS, *_OTHER_MARKS) if low <= np.float32(mark) <= high]
    places = {mark: np.flatnonzero(heights == np.float32(mark)) for mark in marks}
    places = {mark: at for mark, at in places.items() if at.size}
    if not places:
        return
    for at in places.values():
        heights.flat[at] = np.nan
    low, high = range_of(heights)
    for mark, at in places.items():
        # Two values make a mask, which has no voids.
        is_far = low < high and not low - _GAP * abs(mark) <= mark <= high + _GAP * abs(mark)
        if mark in sure or is_far:
            warn(f"the value {mark} was taken for a void; a Heightmap's `nodata` names another, or with NaN none")
        else:
            heights.flat[at] = mark
