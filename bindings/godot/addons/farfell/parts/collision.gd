@tool
extends "tiles.gd"
## Solid ground, props and bridges round the terrain's bodies, which are held still while they have none.

const Models := preload("models.gd")

const CELLS: int = 32
const INSTANCE_FLOATS: int = 16
## Smaller props are walked through.
const SMALLEST_PROP: float = 0.8
## How far above the ground a buried body is put.
const LIFT: float = 1.0

var _terrain: FarfellTerrain
var _models: Models
## The process mode that each held body had, by its instance.
var _held: Dictionary[int, ProcessMode] = {}
var _bodies: Array[Node3D] = []


func _init(terrain: FarfellTerrain, frame: Frame, models: Models) -> void:
	super(frame)
	_terrain = terrain
	_models = models


func _exit_tree() -> void:
	super()
	for id: int in _held.keys():
		_release(id)


## With no world, it only holds the bodies.
func update(world: FarfellWorld, land: FarfellWorld) -> String:
	var places: Array[Vector3] = []
	_bodies = []
	for body: Variant in _terrain.bodies:
		if is_instance_valid(body) and body.is_inside_tree():
			_bodies.append(body)
			places.append(body.global_position)
	if world and land != _land:
		_fit(land.get_info())
	var failure: String = follow(world, land, places, _terrain.collision_distance) if world else ""
	for id: int in _held.keys():
		if not is_instance_id_valid(id) or instance_from_id(id) not in _bodies:
			_release(id)
	for body: Node3D in _bodies:
		if body is PhysicsBody3D:
			_hold_unless(world != null and _nodes.has(cell_at(body.global_position)), body)
	return failure


func is_settled(world: FarfellWorld) -> bool:
	return world == _world and is_complete()


func remodel(get_models: Callable) -> void:
	clear()
	_models = get_models.call()


func _fit(info: Dictionary) -> void:
	if width != CELLS * info.spacing_x or depth != CELLS * info.spacing_z:
		clear()
		width = CELLS * info.spacing_x
		depth = CELLS * info.spacing_z


func _hold_unless(has_ground: bool, body: Node3D) -> void:
	var id: int = body.get_instance_id()
	if has_ground and _held.has(id):
		_lift(body)
		_release(id)
	elif not has_ground and not _held.has(id):
		_held[id] = body.process_mode
		body.process_mode = Node.PROCESS_MODE_DISABLED


func _release(id: int) -> void:
	if is_instance_id_valid(id):
		(instance_from_id(id) as Node).process_mode = _held[id]
	_held.erase(id)


func _lift(body: Node3D) -> void:
	var at: Vector3 = body.global_position
	var ground: float = _world.probe(_frame.x + at.x, _frame.z + at.z).get("height", -INF) - _frame.y
	if at.y < ground - 0.05:
		body.global_position.y = ground + LIFT
		body.reset_physics_interpolation()


func _changed(cell: Vector2i) -> void:
	for body: Variant in _bodies:
		if _nodes.has(cell) and is_instance_valid(body) and cell_at(body.global_position) == cell:
			if body is PhysicsBody3D:
				_lift(body)
			if body is RigidBody3D:
				body.sleeping = false


func _make(view: FarfellWorld, cell: Vector2i) -> Variant:
	var info: Dictionary = view.get_info()
	var x: float = cell.x * width
	var z: float = cell.y * depth
	var side: int = CELLS + 1
	var heights: Variant = view.sample(
		"height", cell.x * CELLS, cell.y * CELLS, side, side, info.spacing_x, info.spacing_z
	)
	if heights == null:
		return null
	# Godot cuts cells along the other diagonal, so the shape is turned by a quarter. It is scaled as
	# a whole to the cells' width, and lies about its middle height, where floats are finest.
	var middle: float = heights[heights.size() >> 1]
	var turned := PackedFloat32Array()
	turned.resize(side * side)
	for j: int in side:
		for i: int in side:
			turned[i * side + CELLS - j] = (heights[j * side + i] - middle) / info.spacing_x
	var axes := Basis(Vector3(0, 0, -info.spacing_z), Vector3(0, info.spacing_x, 0), Vector3(info.spacing_x, 0, 0))
	var options: Dictionary = {"models": _models.counts, "merged": true, "smallest": SMALLEST_PROP}
	var props: Array = view.scatter(x, z, width, depth, options) if _models.shapes else []
	return {
		"heights": turned,
		"pose": Transform3D(axes, Vector3(width / 2, middle, depth / 2)),
		"props": _place_shapes(props[0]) if props else [],
		"bridges": _find_bridges(view, x, z) if view.has_lines() else PackedVector3Array(),
	}


## Their triangles, with three corners each.
func _find_bridges(view: FarfellWorld, x: float, z: float) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for part: Dictionary in view.get_track(x, z, maxf(width, depth), true).get("meshes", []):
		var positions: PackedVector3Array = part.positions
		for index: int in part.indices:
			faces.append(positions[index])
	return faces


## Pairs of a shape and its transform.
func _place_shapes(props: PackedFloat32Array) -> Array[Array]:
	var placed: Array[Array] = []
	for at: int in range(0, props.size(), INSTANCE_FLOATS):
		var p: PackedFloat32Array = props.slice(at, at + INSTANCE_FLOATS)
		var pose := Transform3D(
			Vector3(p[0], 0, p[8]), Vector3(0, p[5], 0), Vector3(p[2], 0, p[10]), Vector3(p[3], p[7], p[11])
		)
		for part: Array in _models.shapes[int(p[12])]:
			placed.append([part[0], pose * (part[1] as Transform3D)])
	return placed


func _build(data: Variant) -> Node3D:
	var ground := HeightMapShape3D.new()
	ground.map_width = CELLS + 1
	ground.map_depth = CELLS + 1
	ground.map_data = data.heights
	var body := StaticBody3D.new()
	body.collision_layer = _terrain.collision_layer
	body.collision_mask = 0
	body.physics_material_override = _terrain.physics_material
	var parts: Array = [[ground, data.pose]] + data.props
	if data.bridges:
		var bridges := ConcavePolygonShape3D.new()
		bridges.set_faces(data.bridges)
		parts.append([bridges, Transform3D()])
	for part: Array in parts:
		var holder: int = body.create_shape_owner(body)
		body.shape_owner_set_transform(holder, part[1])
		body.shape_owner_add_shape(holder, part[0])
	return body
