"""Railways and roads."""
import math
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ffl_line_point, library
from ._call import Handle
from ._errors import ArgumentError


class Line:
    """A railway or a road. Distances along it are measured level, in metres."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        info = library.ffl_line_get_info(handle)[0]
        self.length: float = info.length
        self.steepest_grade: float = info.steepest_grade
        self.tightest_radius: float = info.tightest_radius

    def at(self, distances: ArrayLike) -> NDArray[np.void]:
        """A record for each distance: x, y, z, heading_x, heading_z, grade, curvature, cant, ground, water, and
        structure, which is an index into STRUCTURES."""
        along = np.asarray(distances, np.float64, order="C")
        points: NDArray[Any] = np.empty(along.shape, np.dtype(ffl_line_point))
        library.ffl_python_line_points(
            self._handle, c_void_p(along.ctypes.data), c_size_t(along.size), c_void_p(points.ctypes.data)
        )
        return points

    def points(self, step: float = 5) -> NDArray[np.void]:
        """As at(), from end to end, evenly and at most `step` apart."""
        if not step > 0:
            raise ArgumentError(f"`step` must be above 0, not {step}")
        return self.at(np.linspace(0, self.length, max(math.ceil(self.length / step), 1) + 1))

    def __repr__(self) -> str:
        return f"<farfell.Line of {self.length:.0f} m>"
