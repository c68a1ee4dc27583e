@tool
extends "tiles.gd"
## The railway and the roads: their track, bridges, tunnels and stations.

const TILE_METRES: float = 256.0
## Sleepers are drawn within this distance of the middle of their stretch.
const NEAR_METRES: float = 320.0
## As in ground.gdshader.
const MOST_BORES: int = 16

var _material: Material
var _has_new_bores: bool = false
var _bores_eye := Vector3.INF


func _init(frame: Frame, material: Material) -> void:
	super(frame)
	width = TILE_METRES
	depth = TILE_METRES
	_material = material
	frame.moved.connect(_changed.bind(Vector2i()))


## A line of FarfellWorld as a curve in the scene, or null.
static func to_curve(line: Dictionary, frame: Frame) -> Curve3D:
	if line.is_empty():
		return null
	var curve := Curve3D.new()
	curve.bake_interval = 2.0
	var start: Vector3 = frame.to_scene(line.x, 0, line.z)
	var count: int = line.points.size()
	for i: int in count:
		var handle: Vector3 = line.directions[i] * line.length / (count - 1) / 3
		curve.add_point(start + line.points[i], -handle, handle)
		curve.set_point_tilt(i, -atan(line.cants[i]))
	return curve


## The nearest pieces of tunnel that may break the ground, as pairs of ends; or null if the last answer
## still holds.
func find_bores(eye: Vector3) -> Variant:
	if not _has_new_bores and eye.distance_to(_bores_eye) < 16:
		return null
	_has_new_bores = false
	_bores_eye = eye
	var pieces: Array[Array] = []
	for tile: Node3D in _nodes.values():
		var ends: Array = tile.get_meta(&"bores")
		var corner := Vector4(tile.position.x, tile.position.y, tile.position.z, 0)
		for i: int in range(0, ends.size(), 2):
			var from: Vector4 = ends[i] + corner
			pieces.append([eye.distance_to(Vector3(from.x, from.y, from.z)), from, ends[i + 1] + corner])
	pieces.sort()
	var bores := PackedVector4Array()
	for piece: Array in pieces.slice(0, MOST_BORES):
		bores.append_array(piece.slice(1))
	return bores


func _make(view: FarfellWorld, cell: Vector2i) -> Variant:
	var track: Dictionary = view.get_track(cell.x * width, cell.y * depth, width, false)
	if not track.get("meshes"):
		return null
	return track


func _build(data: Variant) -> Node3D:
	var tile := Node3D.new()
	tile.set_meta(&"bores", data.bores)
	var bounds := AABB(data.meshes[0].positions[0], Vector3.ZERO)
	for part: Dictionary in data.meshes:
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = part.positions
		arrays[Mesh.ARRAY_NORMAL] = part.normals
		arrays[Mesh.ARRAY_COLOR] = part.colours
		arrays[Mesh.ARRAY_INDEX] = part.indices
		var node := MeshInstance3D.new()
		node.mesh = ArrayMesh.new()
		node.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		node.material_override = _material
		node.visibility_range_begin = 0.0 if part.is_near else NEAR_METRES
		node.visibility_range_end = NEAR_METRES if part.is_near else 0.0
		bounds = bounds.merge(node.mesh.get_aabb())
		tile.add_child(node)
	# With the same bounds, one detail appears exactly as the other goes.
	for node: MeshInstance3D in tile.get_children():
		node.custom_aabb = bounds
	return tile


func _changed(_cell: Vector2i) -> void:
	_has_new_bores = true
