"""The C structs and functions that the package uses. A struct that may grow stops at the last field it needs."""
from collections.abc import Sequence
from ctypes import (
    CDLL, CFUNCTYPE, POINTER, Structure, byref, c_char, c_char_p, c_double, c_float, c_int32, c_int64, c_size_t,
    c_uint32, c_uint64, c_void_p, sizeof,
)
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

library = CDLL(str(Path(__file__).parent / "native" / "lib" / "libfarfell.so"))


def _of(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class ffl_error(Structure):
    _fields_ = [*_of(c_int32, "status node"), ("field", c_char * 64), ("message", c_char * 952)]


class ffl_monitor(Structure):
    _fields_ = _of(c_void_p, "report user")


class Watch(Structure):
    _fields_ = _of(c_int32, "thousandths is_cancelled")


NoteTaker = CFUNCTYPE(None, c_void_p, c_char_p)
RiverVisitor = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)


class ffl_listener(Structure):
    _fields_ = [("note", NoteTaker), ("user", c_void_p)]


class ffl_context_options(Structure):
    _fields_ = [
        *_of(c_uint32, "size threads"), ("cache_bytes", c_uint64),
        *_of(c_void_p, "allocate release allocator_user submit submit_user simd"),
        *_of(c_void_p, "store_get store_put store_claim store_user"),
    ]


class ffl_open_options(Structure):
    _fields_ = [
        *_of(c_uint32, "size setting_count"), ("settings", POINTER(c_char_p)), ("listener", ffl_listener),
        *_of(c_int32, "partial unchecked"), *_of(c_void_p, "setting_labels label folder load load_user"),
    ]


class ffl_preset(Structure):
    _fields_ = _of(c_char_p, "name summary text")


class ffl_layer_info(Structure):
    _fields_ = [*_of(c_char_p, "name help"), *_of(c_int32, "type channels")]


class ffl_value(Structure):
    _fields_ = [
        ("number", c_double), ("info", c_void_p), ("text", c_char_p), ("list", c_void_p), ("count", c_size_t),
        *_of(c_int32, "source is_set"),
    ]


class ffl_raster(Structure):
    _fields_ = [
        *_of(c_int32, "size width height reserved"), *_of(c_int64, "column row"),
        *_of(c_double, "spacing_x spacing_z low high"), *_of(c_void_p, "heights read release user"),
    ]


class ffl_window(Structure):
    _fields_ = [*_of(c_int64, "column row"), *_of(c_int32, "width height"), *_of(c_double, "spacing_x spacing_z")]


class ffl_placement(Structure):
    _fields_ = _of(c_int32, "is_moved overhang")


class ffl_world_info(Structure):
    _fields_ = [*_of(c_double, "low high sea_level spacing"), ("key", c_uint64), ("extent", ffl_window)]


class ffl_place_info(Structure):
    _fields_ = [("crs", c_char_p), ("transform", c_double * 6), ("file", c_void_p)]


class ffl_target(Structure):
    _fields_ = [*_of(c_int32, "layer reserved"), ("data", c_void_p), ("row_stride", c_size_t)]


class ffl_river_point(Structure):
    _fields_ = [*_of(c_double, "x z"), *_of(c_float, "level width catchment"), ("in_lake", c_int32)]


class ffl_scatter(Structure):
    _fields_ = [*_of(c_uint32, "size reserved"), *_of(c_double, "west north east south share spacing")]


class ffl_prop(Structure):
    _fields_ = [*_of(c_double, "x z"), *_of(c_float, "y size turn rank"), ("kind", c_int32), ("dice", c_uint32)]


class ffl_attribute(Structure):
    _fields_ = [("data", c_void_p), ("stride", c_size_t)]


class ffl_mesh(Structure):
    _fields_ = [
        *_of(c_int32, "size topology winding diagonal axes index_bytes"), *_of(c_double, "scale uv_repeat"),
        *_of(c_int32, "first_row row_count"), *_of(ffl_attribute, "positions normals tangents uvs colours"),
        *_of(c_void_p, "indices reserved_pointer"),
    ]


class ffl_adaptive_options(Structure):
    _fields_ = [
        *_of(c_int32, "size effort"), ("max_error", c_double), ("max_triangles", c_uint64),
        *_of(c_double, "skirt base"), *_of(c_void_p, "find_holes holes_user"),
    ]


class ffl_adaptive_info(Structure):
    _fields_ = [*_of(c_uint64, "vertex_count triangle_count"), ("error", c_double)]


class ffl_route_options(Structure):
    _fields_ = [
        *_of(c_int32, "size way"), *_of(c_double, "from_x from_z to_x to_z max_grade min_radius max_deck"),
        ("via", c_void_p), ("via_count", c_size_t),
    ]


class ffl_line_info(Structure):
    _fields_ = _of(c_double, "length steepest_grade tightest_radius")


class ffl_line_point(Structure):
    _fields_ = [
        *_of(c_double, "x y z heading_x heading_z grade curvature cant ground water"),
        *_of(c_int32, "structure reserved"),
    ]


class ffl_write_map_options(Structure):
    _fields_ = [
        *_of(c_int32, "size layer"), *_of(c_double, "low high"), *_of(c_int32, "bits holes"),
        *_of(c_void_p, "format place"), ("listener", ffl_listener),
    ]


class ffl_write_mesh_options(Structure):
    _fields_ = [
        *_of(c_int32, "size attributes topology winding diagonal axes"),
        *_of(c_double, "uv_repeat print_width exaggerate"), *_of(c_int32, "holes bake"),
        *_of(c_void_p, "format adaptive summary reserved_pointer place"),
    ]


class ffl_export_options(Structure):
    _fields_ = [
        *_of(c_int32, "size columns rows shard shard_count levels grid split quantize compress"),
        *_of(c_double, "max_error low high props"), ("summary", c_void_p), ("listener", ffl_listener),
        ("reserved_pointer", c_void_p),
    ]


Options = TypeVar("Options", bound=Structure)


def options(kind: type[Options], **fields: object) -> Options:
    """The struct with its defaults, and then each of the fields that is not None."""
    made = kind()
    getattr(library, f"{kind.__name__}_init")(byref(made), c_size_t(sizeof(made)))
    for name, value in fields.items():
        if value is not None:
            setattr(made, name, value)
            if isinstance(value, Integral) and getattr(made, name) != value and isinstance(getattr(made, name), int):
                raise OverflowError(f"{name} is out of range: {value}")
    return made


def _returns(kind: Any, names: Sequence[str]) -> None:
    for name in names:
        getattr(library, name).restype = kind


_returns(c_char_p, ["ffl_version", "ffl_structure_name"])
_returns(c_float, ["ffl_clear_voids"])
_returns(c_void_p, ["ffl_recipe_get_type"])
_returns(c_uint64, ["ffl_recipe_get_seed"])
_returns(POINTER(ffl_preset), ["ffl_preset_at"])
for _info in (ffl_layer_info, ffl_world_info, ffl_place_info, ffl_adaptive_info, ffl_line_info):
    _returns(POINTER(_info), [_info.__name__.replace("_info", "_get_info")])
