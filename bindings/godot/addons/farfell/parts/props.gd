@tool
extends "tiles.gd"
## Trees and rocks: as meshes in small tiles nearby, or as pictures in large tiles.

signal tile_changed(cell: Vector2i, is_shown: bool)

const Models := preload("models.gd")

const INSTANCE_FLOATS: int = 16
## As in props.c.
const NEAR_METRES: float = 64.0
const FAR_METRES: float = 256.0
## Smaller props have no picture.
const SMALLEST_FAR: float = 1.5

var _meshes: Array[Mesh]
var _options: Dictionary


## One mesh stands for all models if [param is_far].
func _init(frame: Frame, models: Models, meshes: Array[Mesh], is_far: bool) -> void:
	super(frame)
	width = FAR_METRES if is_far else NEAR_METRES
	depth = width
	_meshes = meshes
	_options = {"models": models.counts, "merged": is_far, "smallest": SMALLEST_FAR if is_far else 0.0}


func _make(view: FarfellWorld, cell: Vector2i) -> Variant:
	var info: Dictionary = view.get_info()
	var x: float = cell.x * width
	var z: float = cell.y * depth
	if x > info.east or z > info.south or x + width < info.west or z + depth < info.north:
		return null
	var buffers: Array = view.scatter(x, z, width, depth, _options)
	var low: float = INF
	var high: float = -INF
	var largest: float = 0.0
	for buffer: PackedFloat32Array in buffers:
		for at: int in range(0, buffer.size(), INSTANCE_FLOATS):
			low = minf(low, buffer[at + 7])
			high = maxf(high, buffer[at + 7])
			largest = maxf(largest, buffer[at + 5])
	if largest == 0:
		return null
	return {"buffers": buffers, "bounds": AABB(Vector3(0, low, 0), Vector3(width, high - low, depth)).grow(largest)}


func _build(data: Variant) -> Node3D:
	var tile := Node3D.new()
	for model: int in data.buffers.size():
		var buffer: PackedFloat32Array = data.buffers[model]
		if buffer.is_empty():
			continue
		var copies := MultiMesh.new()
		copies.transform_format = MultiMesh.TRANSFORM_3D
		copies.use_custom_data = true
		copies.custom_aabb = data.bounds
		copies.mesh = _meshes[model]
		@warning_ignore("integer_division")
		copies.instance_count = buffer.size() / INSTANCE_FLOATS
		copies.buffer = buffer
		var node := MultiMeshInstance3D.new()
		node.multimesh = copies
		tile.add_child(node)
	return tile


func _changed(cell: Vector2i) -> void:
	tile_changed.emit(cell, _keys.has(cell))
