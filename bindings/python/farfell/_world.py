"""The world, and all that can be asked of it."""
import os
import tempfile
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from ctypes import byref, c_char, c_double, c_int64, c_size_t, c_void_p, create_string_buffer, sizeof
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _files
from ._abi import library, options
from ._call import MONITOR, FilePath, Handle, Progress, c_text, call, index_of, watch
from ._context import context
from ._errors import ArgumentError, Note
from ._line import Line
from ._mesh import AXES, Mesh, adaptive_options, make_mesh
from ._recipe import Heightmap, Source, open_recipe, source_from_dict, with_settings
from ._tables import LAYERS, PRESETS
from ._window import Pair, Size, Window, choose_window, spacing_of, window_from_c

Origin = Sequence[float] | None

_POINTS_AT_ONCE = 1 << 18  # between two chances to stop
_PICTURE_SIDE = 768


class World:
    """Ground that never changes, and that many threads may use at once.

    `source` is a preset's name, the path of a recipe or a heightmap, a recipe as a dict, or a 2D array of heights
    whose samples are `spacing` apart. `settings` are overrides, as the command's --set: {"landmasses.land": 0.6}.

    The methods take a window as `origin`, its north-west sample in metres east and south; `size`, in samples; and
    `spacing`, in metres. A size or a spacing is one number or a pair, (x, z). What is left out is chosen for you.
    """

    def __init__(
        self, source: FilePath | Mapping[str, object] | Heightmap | ArrayLike = "islands", *, seed: int | None = None,
        settings: Mapping[str, object] | None = None, spacing: Pair | None = None,
    ) -> None:
        if spacing is not None and isinstance(source, str | os.PathLike | Mapping | Heightmap):
            raise ArgumentError("`spacing` here is only for an array; give a window's to sample()")
        if isinstance(source, str | os.PathLike):
            name = os.fsdecode(source)
            chosen = Source(name=name if isinstance(source, str) and name in PRESETS else _whole_path(name))
        elif isinstance(source, Mapping):
            chosen = source_from_dict(source)
        else:
            ground = source if isinstance(source, Heightmap) else Heightmap(source, 1 if spacing is None else spacing)
            chosen = source_from_dict({"height": ground})
        self.__setstate__(with_settings(chosen, seed, settings))

    @classmethod
    def from_yaml(cls, text: str, *, seed: int | None = None, settings: Mapping[str, object] | None = None) -> "World":
        return cls._of(with_settings(Source(text=text), seed, settings))

    @classmethod
    def _of(cls, source: Source) -> "World":
        world = cls.__new__(cls)
        world.__setstate__(source)
        return world

    def __getstate__(self) -> Source:
        return self._source

    def __setstate__(self, source: Source) -> None:
        shared = context()
        recipe, world = open_recipe(shared, source), Handle("world", shared)
        call("ffl_world_create", recipe, world.out)
        self._source, self._held = source, _files.Opened(shared, recipe, world)

    @property
    def _opened(self) -> _files.Opened:
        if self._held.world.process != os.getpid():
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", Note)
                self.__setstate__(self._source)
        return self._held

    def __repr__(self) -> str:
        return f"<farfell.World of {self._source.name or 'a recipe'}, seed {self.seed}>"

    def _repr_png_(self) -> bytes:
        window = self.window()
        zoom = max(window.size) / _PICTURE_SIDE
        size = [max(1, int((side - 1) / zoom)) for side in window.size]
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", Note)
            picture = Path(folder, "relief.png")
            spacing = [step * zoom for step in window.spacing]
            self.save_map(picture, "relief", origin=window.origin, size=size, spacing=spacing)
            return picture.read_bytes()

    # What it is

    @property
    def seed(self) -> int:
        return int(library.ffl_recipe_get_seed(self._opened.recipe))

    @property
    def sea_level(self) -> float:
        return float(self._info.sea_level)

    @property
    def height_range(self) -> tuple[float, float]:
        """No height anywhere lies outside it."""
        return self._info.low, self._info.high

    @property
    def extent(self) -> Window | None:
        """The samples of its heightmap, or None if it is endless."""
        return window_from_c(self._info.extent) if self._info.extent.width else None

    @property
    def _info(self) -> Any:
        return library.ffl_world_get_info(self._opened.world)[0]

    def to_yaml(self) -> str:
        """The recipe, with every parameter. A world that has arrays in it has no such text."""
        self._refuse_arrays()
        length = c_size_t()
        call("ffl_recipe_print", self._opened.recipe, None, None, c_size_t(0), byref(length))
        text = create_string_buffer(length.value + 1)
        call("ffl_recipe_print", self._opened.recipe, None, text, c_size_t(len(text)), byref(length))
        return text.value.decode(errors="surrogateescape")

    def _refuse_arrays(self) -> None:
        if self._source.heightmaps or any("protect" in keys for keys in self._source.carvings):
            raise ArgumentError("a recipe cannot hold an array; write it with save_map(), and name that file instead")

    def carve(
        self, depth: float | None = None, *, protect: Heightmap | ArrayLike | None = None, **keys: float
    ) -> "World":
        """This ground with gullies, scree and streams, nowhere moved by more than `depth` metres.

        `protect` holds the ground still where it is 1; an array lies on the samples of `extent`.
        `keys` are the other numbers of the carve node.
        """
        given: dict[str, float | Heightmap] = {} if depth is None else {"depth": depth}
        if protect is not None:
            given["protect"] = protect if isinstance(protect, Heightmap) else self._on_extent(protect)
        return self._of(replace(self._source, carvings=(*self._source.carvings, {**given, **keys})))

    def _on_extent(self, protect: ArrayLike) -> Heightmap:
        if not (extent := self.extent):
            raise ArgumentError("on endless ground `protect` must be a Heightmap, which has a place")
        if np.shape(protect) != extent.size[::-1]:
            raise ArgumentError(f"`protect` has the shape {np.shape(protect)}, but the heights {extent.size[::-1]}")
        return Heightmap(protect, extent.spacing, extent.origin)

    # Arrays

    def window(self, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None) -> Window:
        """The window that the other methods use for these arguments."""
        return window_from_c(self._window(origin, size, spacing))

    def _window(self, origin: Origin, size: Size | None, spacing: Pair | None) -> _abi.ffl_window:
        return choose_window(self._opened.world, origin, size, spacing)

    def sample(
        self, layer: str = "height", *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None,
        progress: Progress | None = None,
    ) -> NDArray[Any]:
        """One of LAYERS, as rows from north to south. `progress` gets the share done, ten times a second."""
        return self.layers([layer], origin=origin, size=size, spacing=spacing, progress=progress)[layer]

    def layers(
        self, names: Iterable[str], *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None,
        progress: Progress | None = None,
    ) -> dict[str, NDArray[Any]]:
        """Several layers, which share the work."""
        names = [names] if isinstance(names, str) else names
        numbers = {name: index_of(name, tuple(LAYERS), "layer") for name in names}
        window = self._window(origin, size, spacing)
        arrays: dict[str, NDArray[Any]] = {}
        targets = (_abi.ffl_target * len(numbers))()
        for target, (name, number) in zip(targets, numbers.items(), strict=True):
            info = library.ffl_layer_get_info(number)[0]
            channels = (info.channels,) if info.channels > 1 else ()
            arrays[name] = np.empty((window.height, window.width, *channels), ("f4", "u1")[info.type])
            target.layer, target.data = number, arrays[name].ctypes.data
        arguments = self._opened.world, byref(window), targets, c_size_t(len(targets))
        watch("ffl_world_sample", *arguments, MONITOR, keep=arrays, progress=progress)
        return arrays

    def mask(
        self, name: str, *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None
    ) -> NDArray[np.uint8]:
        """255 on the features with this name, and 0 off them."""
        window = self._window(origin, size, spacing)
        mask = np.empty((window.height, window.width), np.uint8)
        arguments = self._opened.world, c_text(name), byref(window), c_void_p(mask.ctypes.data)
        watch("ffl_world_named_mask", *arguments, MONITOR, keep=mask)
        return mask

    def heights(self, x: ArrayLike, z: ArrayLike, *, spacing: float | None = None) -> NDArray[np.float32]:
        """Heights at scattered places, with the detail of a window of that spacing."""
        east, south = (np.asarray(each, np.float64, order="C") for each in np.broadcast_arrays(x, z))
        heights = np.empty(east.shape, np.float32)
        detail = c_double(self._info.spacing if spacing is None else spacing)
        arrays: list[NDArray[Any]] = [east, south, heights]
        for first in range(0, heights.size, _POINTS_AT_ONCE):
            at = [c_void_p(array.ctypes.data + first * array.itemsize) for array in arrays]
            count = c_size_t(min(_POINTS_AT_ONCE, heights.size - first))
            call("ffl_world_points", self._opened.world, at[0], None, at[1], count, detail, at[2])
        return heights

    def mesh(
        self, *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None,
        max_error: float | None = None, max_triangles: int | None = None, skirt: float | None = None,
        base: float | None = None, axes: str = "gltf", attributes: Collection[str] = (),
        progress: Progress | None = None,
    ) -> Mesh:
        """A full grid, or an adaptive mesh if `max_error`, `max_triangles`, `skirt` or `base` is given.

        `axes` is gltf, unity, unreal or z-up. `attributes` may name normals, tangents, uvs and colours.
        """
        adaptive = adaptive_options(max_error, max_triangles, skirt, base)
        return make_mesh(self._opened.world, self._window(origin, size, spacing), adaptive, axes, attributes, progress)

    def rivers(
        self, *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None,
        progress: Progress | None = None,
    ) -> list[NDArray[np.void]]:
        """Lines that run downstream. Each point is a record of x, z, level, width, catchment and in_lake."""
        lines: list[bytearray] = []
        point = np.dtype(_abi.ffl_river_point)

        def take(_: object, points: int, count: int) -> None:
            lines.append(bytearray((c_char * (count * sizeof(_abi.ffl_river_point))).from_address(points)))

        window = self._window(origin, size, spacing)
        arguments = self._opened.world, byref(window), _abi.RiverVisitor(take), None
        # With `progress` the work is on another thread. On this one, Ctrl-C would be raised in take(), and be lost.
        watch("ffl_world_rivers", *arguments, MONITOR, progress=progress or (lambda _: None))
        return [np.frombuffer(line, point) for line in lines]

    def props(self, west: float, north: float, east: float, south: float, *, share: float = 1) -> NDArray[np.void]:
        """Trees, bushes and rocks, as records of x, y, z, size, turn, rank, dice, and kind: see PROP_KINDS."""
        area = options(_abi.ffl_scatter, west=west, north=north, east=east, south=south, share=share)
        props: NDArray[Any] = np.empty(0, np.dtype(_abi.ffl_prop))
        count = c_size_t(1 << 16)
        while count.value > len(props):
            props = np.empty(count.value, props.dtype)
            room = c_void_p(props.ctypes.data), c_size_t(len(props))
            watch("ffl_world_scatter", self._opened.world, byref(area), *room, byref(count), MONITOR, keep=props)
        return props[: count.value]

    # Railways and roads

    def route(
        self, start: Sequence[float], end: Sequence[float], *, way: str = "rail", via: ArrayLike = (),
        max_grade: float | None = None, min_radius: float | None = None, max_deck: float | None = None,
        progress: Progress | None = None,
    ) -> Line:
        """The cheapest railway, or road, from one (x, z) to another through the rows of `via`."""
        (from_x, from_z), (to_x, to_z) = start, end
        stops = np.asarray(via, np.float64, order="C")
        if stops.size and stops.shape[1:] != (2,):
            raise ArgumentError(f"`via` has rows of x and z, not the shape {stops.shape}")
        chosen = options(
            _abi.ffl_route_options, way=index_of(way, ("rail", "road"), "way"), from_x=from_x, from_z=from_z,
            to_x=to_x, to_z=to_z, max_grade=max_grade, min_radius=min_radius, max_deck=max_deck,
            via=stops.ctypes.data, via_count=stops.size // 2,
        )
        return self._line("ffl_world_route", byref(chosen), progress, stops)

    def road(self, name: str, *, progress: Progress | None = None) -> Line:
        """The road feature with this name."""
        return self._line("ffl_world_road", c_text(name), progress)

    def leg(self, number: int, *, progress: Progress | None = None) -> Line:
        """A leg of the main line. Higher numbers lie east."""
        if abs(number) >= 2**63:
            raise ArgumentError(f"there is no leg {number}")
        return self._line("ffl_world_leg", c_int64(number), progress)

    def _line(self, function: str, which: object, progress: Progress | None, keep: object = None) -> Line:
        line = Handle("line", self._opened.context)
        watch(function, self._opened.world, which, line.out, MONITOR, keep=(line, keep), progress=progress)
        return Line(line)

    # Files. Each appears whole or not at all, and its extension gives its format.

    def save(self, path: FilePath) -> None:
        """Writes the recipe."""
        self._refuse_arrays()
        call("ffl_recipe_save", self._opened.recipe, c_text(path), None)

    def save_map(
        self, path: FilePath, layer: str = "height", *, origin: Origin = None, size: Size | None = None,
        spacing: Pair | None = None, value_range: Sequence[float] = (0, 0), bits: int | None = None,
        holes: bool = False, progress: Progress | None = None,
    ) -> None:
        """`value_range` is what black and white stand for; by default the layer's own range. `holes` keeps voids."""
        number = index_of(layer, tuple(LAYERS), "layer")
        window = self._window(origin, size, spacing)
        _files.write_map(self._opened, window, path, number, value_range, bits, holes, progress)

    def save_mesh(
        self, path: FilePath, *, origin: Origin = None, size: Size | None = None, spacing: Pair | None = None,
        max_error: float | None = None, max_triangles: int | None = None, skirt: float | None = None,
        base: float | None = None, axes: str | None = None, print_width: float | None = None,
        exaggerate: float | None = None, bake: bool = False, holes: bool = False, progress: Progress | None = None,
    ) -> None:
        """As mesh(). `print_width` scales it to so many millimetres, and `bake` gives a GLB textures."""
        adaptive = adaptive_options(max_error, max_triangles, skirt, base)
        if holes and adaptive is None:
            adaptive = adaptive_options(0, None, None, None)
        _files.write_mesh(
            self._opened, self._window(origin, size, spacing), path, adaptive, progress, print_width=print_width,
            exaggerate=exaggerate, bake=int(bake), holes=int(holes),
            axes=None if axes is None else index_of(axes, AXES, "axes"),
        )

    def export(
        self, target: str, folder: FilePath, *, origin: Origin = None, size: Size | None = None,
        spacing: Pair | None = None, tile_size: int = 0, max_error: float | None = None, props: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Covers the window with tiles for unreal, unity, godot, gltf, 3dtiles, quantized-mesh or terrain-rgb.

        By default that is the whole of a heightmap, or one tile of an endless world at its reference spacing.
        """
        if extent := self.extent:
            spacing = min(extent.spacing) if spacing is None and target == "godot" else spacing
        else:
            size = _files.tiling(target, 0, tile_size)[0] if size is None else size
            spacing = spacing_of(self._info.spacing if spacing is None else spacing)
        area = self._window(origin, size, spacing)
        _files.write_export(self._opened, area, target, folder, tile_size, progress, max_error=max_error, props=props)


def _whole_path(name: str) -> str:
    """So that a copy of the world finds it from any folder. A name that is no file is left for the library to judge."""
    return os.path.abspath(name) if os.path.exists(name) else name


def carve(
    heights: ArrayLike, spacing: Pair = 1, *, depth: float | None = None, protect: ArrayLike | None = None,
    zoom: float = 1, seed: int = 0, progress: Progress | None = None, **keys: float,
) -> NDArray[np.float32]:
    """Erodes an array, moving no sample by more than `depth` metres. The result has `zoom` times the resolution.

    `protect` is an array of the same shape that holds the ground still where it is 1.
    """
    ground = Heightmap(heights, spacing)
    if not zoom > 0:
        raise ArgumentError(f"`zoom` must be above 0, not {zoom}")
    carved = World(ground, seed=seed).carve(depth, protect=protect, **keys)
    return carved.sample(spacing=[step / zoom for step in ground.spacing], progress=progress)
