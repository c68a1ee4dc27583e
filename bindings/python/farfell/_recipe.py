"""From what a user gives to a recipe of the library."""
import json
import os
from collections.abc import Mapping, Sequence
from ctypes import byref, c_char_p, c_double, c_int32, c_size_t
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ffl_open_options, ffl_raster, ffl_value, library, options
from ._call import Handle, c_text, call, notes
from ._errors import ArgumentError
from ._voids import range_of, with_nan_for_voids
from ._window import Pair, origin_of, spacing_of

ROOT, NO_NODE = 0, -1


class Heightmap:
    """An array as a node of a recipe: rows from north to south, in metres. NaN and masked values are voids.

    So is `nodata`; without it, the usual marks such as -32768 are, as in a file.
    The array is copied, so later changes to it change no world.
    """

    def __init__(
        self, heights: ArrayLike, spacing: Pair = 1, origin: Sequence[float] = (0, 0), *, nodata: float | None = None
    ) -> None:
        given = np.asanyarray(heights)
        if given.ndim != 2 or given.size == 0 or given.dtype.kind not in "buif":
            raise ArgumentError(f"a heightmap is a 2D array of numbers, not one of {given.dtype} in {given.shape}")
        self.heights: NDArray[np.float32] = with_nan_for_voids(given, nodata)
        self.heights.flags.writeable = False
        self.low, self.high = range_of(self.heights)
        if np.isnan(self.low):
            raise ArgumentError("every sample of the array is a void")
        if not -1e30 < self.low <= self.high < 1e30:
            raise ArgumentError(f"the heights run from {self.low} to {self.high}; mark the voids, and only those, NaN")
        self.spacing = spacing_of(spacing)
        first = np.divide(origin_of(origin), self.spacing)
        if not np.all(np.abs(first - np.round(first)) < 1e-6):
            raise ArgumentError(f"a heightmap's `origin` must be a multiple of its spacing, not {origin!r}")
        self.first = [round(each) for each in first]


@dataclass(frozen=True)
class Source:
    """All that it takes to make a recipe again, in another process."""

    name: str | None = None  # of a preset or a file
    text: str | None = None
    heightmaps: dict[str, Heightmap] = field(default_factory=dict)  # by the names of their nodes
    settings: tuple[str, ...] = ()
    carvings: tuple[dict[str, float | Heightmap], ...] = ()


def _as_yaml(value: object, heightmaps: dict[str, Heightmap] | None) -> str:
    def plain(item: Any) -> object:
        if isinstance(item, Heightmap) and heightmaps is not None:
            name = f"array-{len(heightmaps)}"
            heightmaps[name] = item
            return {"type": "heightmap", "name": name}
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        if isinstance(item, Mapping):
            return dict(item)
        raise TypeError(f"a {type(item).__name__} cannot be a value here")

    # YAML reads JSON, but for escaped surrogates and for these characters, which JSON leaves bare.
    text = json.dumps(value, default=plain, ensure_ascii=False, allow_nan=False)
    return text.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, 0xFEFF)})


def source_from_dict(recipe: Mapping[str, object]) -> Source:
    heightmaps: dict[str, Heightmap] = {}
    whole: dict[str, object] = {"farfell": 1, **recipe}
    return Source(text=_as_yaml(whole, heightmaps), heightmaps=heightmaps)


def with_settings(source: Source, seed: int | None, settings: Mapping[str, object] | None) -> Source:
    every = {**(settings or {}), **({} if seed is None else {"seed": seed})}
    return replace(source, settings=tuple(f"{key}={_as_yaml(value, None)}" for key, value in every.items()))


def value_of(recipe: Handle, node: int, name: str) -> ffl_value:
    value = ffl_value()
    call("ffl_recipe_get", recipe, node, c_text(name), byref(value))
    return value


def _attach(recipe: Handle, node: int, given: Heightmap) -> None:
    raster = options(
        ffl_raster, height=given.heights.shape[0], width=given.heights.shape[1], heights=given.heights.ctypes.data,
        column=given.first[0], row=given.first[1], spacing_x=given.spacing[0], spacing_z=given.spacing[1],
        low=given.low, high=given.high,
    )
    call("ffl_recipe_set_raster", recipe, node, byref(raster))


def _add(recipe: Handle, kind: bytes) -> int:
    node = c_int32()
    call("ffl_recipe_add", recipe, kind, byref(node))
    return node.value


def _carve(recipe: Handle, keys: dict[str, float | Heightmap]) -> None:
    ground, node = value_of(recipe, ROOT, "height"), _add(recipe, b"carve")
    if ground.source == NO_NODE:
        keys = {"source": ground.number, **keys}
    else:
        call("ffl_recipe_connect", recipe, node, b"source", ground.source)
    for name, value in keys.items():
        if isinstance(value, Heightmap):
            mask = _add(recipe, b"heightmap")
            _attach(recipe, mask, value)
            call("ffl_recipe_connect", recipe, node, c_text(name), mask)
        else:
            call("ffl_recipe_set_number", recipe, node, c_text(name), c_double(value))
    call("ffl_recipe_connect", recipe, ROOT, b"height", node)


def open_recipe(context: Handle, source: Source) -> Handle:
    recipe = Handle("recipe", context)
    settings = (c_char_p * len(source.settings))(*map(c_text, source.settings))
    with notes() as listener:
        chosen = options(
            ffl_open_options, settings=settings, setting_count=len(settings), listener=listener,
            unchecked=int(bool(source.heightmaps)),
        )
        if source.name is not None:
            call("ffl_recipe_open", context, c_text(source.name), byref(chosen), recipe.out)
        else:
            text = (source.text or "").encode(errors="surrogateescape")
            call("ffl_recipe_parse", context, text, c_size_t(len(text)), byref(chosen), recipe.out)
    for node in count(1):
        if not source.heightmaps or not library.ffl_recipe_get_type(recipe, node):
            break
        if given := source.heightmaps.get(value_of(recipe, node, "name").text.decode(errors="replace")):
            _attach(recipe, node, given)
    for keys in source.carvings:
        _carve(recipe, keys)
    return recipe
