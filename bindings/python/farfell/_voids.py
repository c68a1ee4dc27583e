"""Which samples of an array are voids."""
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import library
from ._call import warn


def range_of(heights: NDArray[np.float32]) -> tuple[float, float]:
    return float(np.fmin.reduce(heights, axis=None)), float(np.fmax.reduce(heights, axis=None))


def with_nan_for_voids(given: NDArray[Any], nodata: float | None) -> NDArray[np.float32]:
    """A copy, in rows."""
    mask = given.mask if isinstance(given, np.ma.MaskedArray) else np.False_
    with np.errstate(over="ignore"):
        heights = np.array(np.asarray(given), np.float32, order="C")
        heights[mask] = np.nan
        if nodata is not None:
            heights[heights == np.float32(nodata)] = np.nan
            return heights
    if np.any(np.isinf(np.asarray(given)) & ~mask):
        return heights  # a slip in arithmetic, for the caller to refuse
    mark = library.ffl_clear_voids(c_void_p(heights.ctypes.data), c_size_t(heights.size), int(np.any(mask)))
    if not np.isnan(mark):
        warn(f"the value {mark:.7g} was taken for a void; a Heightmap's `nodata` names another, or with NaN none")
    return heights
