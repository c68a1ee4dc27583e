"""Adaptive meshes with the names and axes that pydelatin uses."""
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError
from ._mesh import Mesh
from ._recipe import Heightmap
from ._world import World


class Delatin:
    """A mesh of an array. x is the column, y counts up from the last row, and z is the value times both scales.

    `max_error` and `error` are in the array's own units. A flat array needs `width` and `height`.
    """

    def __init__(
        self, arr: ArrayLike, *, height: int | None = None, width: int | None = None, z_scale: float = 1,
        z_exag: float = 1, max_error: float = 0.001, max_triangles: int | None = None,
        max_points: int | None = None, base_height: float = 0,
    ) -> None:
        heights = np.asanyarray(arr)
        if heights.ndim == 1 and height and width:
            heights = heights.reshape(height, width)
        if not z_scale * z_exag > 0:
            raise ArgumentError("`z_scale` and `z_exag` must be above 0")
        ground = Heightmap(heights)
        world = World(ground)
        base = ground.low + base_height if base_height > 0 else None
        if base is not None and base <= 0:
            raise ArgumentError("the floor, at the value -`base_height`, must lie under the lowest value")

        def mesh_of(most: int | None) -> Mesh:
            return world.mesh(max_error=max_error, max_triangles=most or None, base=base, axes="z-up")

        mesh = mesh_of(min(filter(None, (max_triangles, 2 * (max_points or 0))), default=None))
        while max_points and len(mesh.positions) > max_points:
            mesh = mesh_of(max(len(mesh.triangles) - 2 * (len(mesh.positions) - max_points), 1))
        self.vertices: NDArray[np.float32] = mesh.positions
        self.vertices[:, 1] += heights.shape[0] - 1
        self.vertices[:, 2] *= z_scale * z_exag
        self.triangles: NDArray[np.uint32] = mesh.triangles
        self.error: float = mesh.error
