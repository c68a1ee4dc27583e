"""Maps, meshes and exports as files."""
import math
from collections.abc import Sequence
from ctypes import addressof, byref, c_int32
from typing import NamedTuple

from ._abi import (
    ffl_adaptive_options, ffl_export_options, ffl_window, ffl_write_map_options, ffl_write_mesh_options, library,
    options,
)
from ._call import MONITOR, FilePath, Handle, Progress, c_text, call, notes, watch


class Opened(NamedTuple):
    context: Handle
    recipe: Handle
    world: Handle


def _prepare(opened: Opened, path: FilePath) -> Handle:
    call("ffl_output_check", opened.recipe, c_text(path))
    place = Handle("place", opened.recipe)
    call("ffl_place_create", opened.recipe, place.out)
    return place


def write_map(
    opened: Opened, window: ffl_window, path: FilePath, layer: int, value_range: Sequence[float], bits: int | None,
    holes: bool, progress: Progress | None,
) -> None:
    place = _prepare(opened, path)
    low, high = value_range
    with notes() as listener:
        chosen = options(
            ffl_write_map_options, layer=layer, low=low, high=high, bits=bits, holes=int(holes), listener=listener,
            place=library.ffl_place_get_info(place)[0].file,
        )
        arguments = opened.context, opened.world, byref(window), c_text(path), byref(chosen)
        watch("ffl_write_map", *arguments, MONITOR, keep=place, progress=progress)


def write_mesh(
    opened: Opened, window: ffl_window, path: FilePath, adaptive: ffl_adaptive_options | None,
    progress: Progress | None, **fields: object,
) -> None:
    place = _prepare(opened, path)
    chosen = options(ffl_write_mesh_options, place=place.address, adaptive=adaptive and addressof(adaptive), **fields)
    arguments = opened.context, opened.world, byref(window), c_text(path), byref(chosen)
    watch("ffl_write_mesh", *arguments, MONITOR, keep=(place, adaptive), progress=progress)


def tiling(target: str, cover: int, side: int) -> tuple[int, int]:
    """Samples on a tile's side, and from one tile to the next."""
    chosen, step = c_int32(side), c_int32()
    call("ffl_export_tiling", c_text(target), cover, byref(chosen), byref(step))
    return chosen.value, step.value


def write_export(
    opened: Opened, area: ffl_window, target: str, folder: FilePath, tile_size: int, progress: Progress | None,
    **fields: object,
) -> None:
    side, step = tiling(target, max(area.width, area.height), tile_size)
    columns, rows = (max(1, math.ceil((length - 1) / step)) for length in (area.width, area.height))
    first = ffl_window(area.column, area.row, side, side, area.spacing_x, area.spacing_z)
    with notes() as listener:
        chosen = options(ffl_export_options, columns=columns, rows=rows, listener=listener, **fields)
        arguments = opened.context, opened.recipe, c_text(target), byref(first), c_text(folder), byref(chosen)
        watch("ffl_export", *arguments, MONITOR, progress=progress)
