"""Meshes, written by the library straight into NumPy's arrays."""
from collections.abc import Collection
from ctypes import byref, c_size_t, c_uint64
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import ffl_adaptive_options, ffl_mesh, ffl_window, library, options
from ._call import MONITOR, Handle, Progress, call, index_of, watch
from ._window import Window, window_from_c

AXES = ("gltf", "unity", "unreal", "z-up")
_ATTRIBUTES = {
    "positions": (3, "f4"), "normals": (3, "f4"), "tangents": (4, "f4"), "uvs": (2, "f4"), "colours": (4, "u1"),
}


@dataclass(frozen=True, eq=False)
class Mesh:
    """Each array has a row for each vertex or triangle. Level positions count from the window's origin."""

    window: Window
    error: float  # metres by which it misses a sample, at most
    triangles: NDArray[np.uint32]
    positions: NDArray[np.float32]
    normals: NDArray[np.float32] | None = None
    tangents: NDArray[np.float32] | None = None
    uvs: NDArray[np.float32] | None = None
    colours: NDArray[np.uint8] | None = None


def adaptive_options(
    max_error: float | None, max_triangles: int | None, skirt: float | None, base: float | None
) -> ffl_adaptive_options | None:
    if max_error is max_triangles is skirt is base is None:
        return None
    return options(ffl_adaptive_options, max_error=max_error, max_triangles=max_triangles, skirt=skirt, base=base)


def _make_room(mesh: ffl_mesh, attributes: Collection[str], vertices: int, triangles: int) -> dict[str, Any]:
    arrays: dict[str, Any] = {"triangles": np.empty((triangles, 3), np.uint32)}
    mesh.indices = arrays["triangles"].ctypes.data
    for name in {"positions", *([attributes] if isinstance(attributes, str) else attributes)}:
        index_of(name, tuple(_ATTRIBUTES), "attribute")
        arrays[name] = np.empty((vertices, _ATTRIBUTES[name][0]), _ATTRIBUTES[name][1])
        getattr(mesh, name).data = arrays[name].ctypes.data
    return arrays


def make_mesh(
    world: Handle, window: ffl_window, adaptive: ffl_adaptive_options | None, axes: str,
    attributes: Collection[str], progress: Progress | None,
) -> Mesh:
    mesh = options(ffl_mesh, axes=index_of(axes, AXES, "axes"))
    if adaptive is None:
        vertices, indices = c_size_t(), c_size_t()
        call("ffl_mesh_grid_counts", byref(window), byref(mesh), byref(vertices), byref(indices))
        arrays = _make_room(mesh, attributes, vertices.value, indices.value // 3)
        watch("ffl_mesh_grid", world, byref(window), byref(mesh), MONITOR, keep=arrays, progress=progress)
        return Mesh(window_from_c(window), 0.0, **arrays)
    made = Handle("adaptive", world)
    watch("ffl_adaptive_create", world, byref(window), byref(adaptive), MONITOR, made.out, keep=made, progress=progress)
    info = library.ffl_adaptive_get_info(made)[0]
    arrays = _make_room(mesh, attributes, info.vertex_count, info.triangle_count)
    every_vertex = c_uint64(0), c_size_t(info.vertex_count)
    watch("ffl_adaptive_read_vertices", made, byref(mesh), *every_vertex, MONITOR, keep=arrays)
    call("ffl_adaptive_read_triangles", made, byref(mesh), c_uint64(0), c_size_t(info.triangle_count))
    return Mesh(window_from_c(window), info.error, **arrays)
