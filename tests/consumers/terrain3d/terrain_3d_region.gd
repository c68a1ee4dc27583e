# Stands in for Terrain3DRegion.
class_name Terrain3DRegion
extends Resource

enum { TYPE_HEIGHT, TYPE_CONTROL, TYPE_COLOR, TYPE_MAX }

var location: Vector2i = Vector2i.MAX
var modified: bool = false
var vertex_spacing: float = 1.0
var maps: Array[Image] = []


func set_location(at: Vector2i) -> void:
	location = at


func set_modified(is_modified: bool) -> void:
	modified = is_modified


func set_vertex_spacing(spacing: float) -> void:
	vertex_spacing = spacing


func set_maps(images: Array[Image]) -> void:
	assert(images.size() == TYPE_MAX)
	maps = images
	for type: int in TYPE_MAX:
		maps[type].convert(Image.FORMAT_RGBA8 if type == TYPE_COLOR else Image.FORMAT_RF)
