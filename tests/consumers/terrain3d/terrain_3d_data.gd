# Stands in for Terrain3DData. It saves each region's maps as raw bytes, for the test to read.
class_name Terrain3DData
extends RefCounted

var region_size: int = 256
var regions: Dictionary[Vector2i, Terrain3DRegion] = {}


func get_region_count() -> int:
	return regions.size()


func change_region_size(size: int) -> void:
	if size in [64, 128, 256, 512, 1024, 2048]:
		region_size = size


func add_region(region: Terrain3DRegion, _update: bool = true) -> Error:
	if not Rect2i(-16, -16, 32, 32).has_point(region.location):
		return FAILED
	regions[region.location] = region
	return OK


func calc_height_range(_recursive: bool = false) -> void:
	pass


func save_directory(directory: String) -> void:
	for at: Vector2i in regions:
		for type: int in Terrain3DRegion.TYPE_MAX if regions[at].modified else 0:
			var path: String = directory.path_join("%d_%d_%d" % [at.x, at.y, type])
			FileAccess.open(path, FileAccess.WRITE).store_buffer(regions[at].maps[type].get_data())
