@tool
extends Node3D
## Draws the stream's chunks. Each is an instance of one flat grid, which the shader lifts by the
## chunk's layer in three texture arrays, so all share one material. Water and grass are drawn alike.

enum Part { GROUND, WATER, GRASS }

const Frame := preload("frame.gd")
const Look := preload("look.gd")

const CELLS: int = 32
const BLADES: int = 60000
## Grass grows on chunks up to this wide.
const WIDEST_MEADOW: float = 40.0
## These bound the uploads in a frame: until the ground first settles, and from then on.
const FIRST_ARRIVALS_A_SECOND: float = 480.0
const ARRIVALS_A_SECOND: float = 200.0

var is_settled: bool = false

var _frame: Frame
var _look: Look
var _stream := FarfellStream.new()
var _world: FarfellWorld
var _task: int = -1
var _news: Dictionary
var _eye: Vector3
var _seconds: float = 0.0
var _arrivals_a_second: float = FIRST_ARRIVALS_A_SECOND
var _table: ImageTexture
var _arrays: Dictionary[String, Texture2DArray] = {}
var _meshes: Array[Mesh] = []
## By slot: the chunk without its images, and an instance for each part while it is drawn.
var _chunks: Array[Dictionary] = []
var _instances: Dictionary[int, Array] = {}


func _init(frame: Frame, look: Look) -> void:
	_frame = frame
	_look = look
	_meshes = [_make_grid(0), _make_grid(1), _make_meadow()]
	for part: Part in Part.values():
		_meshes[part].surface_set_material(0, [look.ground, look.water, look.grass][part])
	frame.moved.connect(_place_all)
	visibility_changed.connect(_place_all)


func _exit_tree() -> void:
	_end_task()
	for slot: int in _instances.keys():
		_hide(slot)


func open(world: FarfellWorld, slots: int, detail: int) -> String:
	var failure: String = _stream.open(world, slots, detail)
	if failure:
		return failure
	_world = world
	_chunks.resize(slots)
	var side: int = CELLS * detail + 1
	_add_array("vertices", Image.create_empty(CELLS + 3, CELLS + 3, false, Image.FORMAT_RGBAF))
	_add_array("shape", Image.create_empty(side, side, false, Image.FORMAT_RGBAH))
	_add_array("cover", Image.create_empty(side, 3 * side, false, Image.FORMAT_RGBA8))
	_table = ImageTexture.create_from_image(Image.create_empty(3, slots, false, Image.FORMAT_RGBAF))
	_look.share("farfell_table", _table)
	return ""


## [param view] is as FarfellStream takes it. Returns why a chunk could not be made, or "".
## The stream chooses its chunks between frames, on another thread, so its news is a frame old.
func update(world: FarfellWorld, eye: Vector3, delta: float, view: Dictionary) -> String:
	_seconds += delta
	is_settled = is_settled and world == _world and eye.distance_to(_eye) < CELLS
	if not _world or (_task >= 0 and not WorkerThreadPool.is_task_completed(_task)):
		return ""
	var failure: String = ""
	if _task >= 0:
		_end_task()
		failure = _apply(_news)
		is_settled = _news.get("is_settled", false) and world == _world and eye.distance_to(_eye) < CELLS
	if world != _world:
		_world = world
		_stream.change_world(world)
	_arrivals_a_second = ARRIVALS_A_SECOND if is_settled else _arrivals_a_second
	view.max_arrivals = clampi(int(_seconds * _arrivals_a_second), 3, 64)
	var ask: Callable = _ask.bind(_frame.x + eye.x, _frame.y + eye.y, _frame.z + eye.z, _seconds, view)
	_task = WorkerThreadPool.add_task(ask, true)
	_eye = eye
	_seconds = 0.0
	return failure


func _ask(x: float, y: float, z: float, seconds: float, view: Dictionary) -> void:
	_news = _stream.update(x, y, z, seconds, view)


func _end_task() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1


func _apply(news: Dictionary) -> String:
	for slot: int in news.get("hidden", []):
		_hide(slot)
	for chunk: Dictionary in news.get("arrived", []):
		for image: String in _arrays:
			_arrays[image].update_layer(chunk[image], chunk.slot)
			chunk.erase(image)
		_chunks[chunk.slot] = chunk
	for slot: int in news.get("shown", []):
		_show(slot)
	if news.has("table"):
		_table.update(Image.create_from_data(3, _chunks.size(), false, Image.FORMAT_RGBAF, news.table))
	return news.failure


## The chunks' grid, without [param margin] rings of its edge. A vertex holds its column and row.
static func _make_grid(margin: int) -> ArrayMesh:
	var side: int = CELLS + 3
	var vertices := PackedVector3Array()
	var indices := PackedInt32Array()
	for j: int in side:
		for i: int in side:
			var at: int = vertices.size()
			vertices.append(Vector3(i, 0, j))
			if mini(i, j) >= margin and maxi(i, j) < side - 1 - margin:
				indices.append_array([at, at + 1, at + side + 1, at, at + side + 1, at + side])
	return _make_mesh(vertices, indices)


## The shader makes each blade from the number of its vertices.
static func _make_meadow() -> ArrayMesh:
	var vertices := PackedVector3Array()
	vertices.resize(3 * BLADES)
	return _make_mesh(vertices, null)


static func _make_mesh(vertices: PackedVector3Array, indices: Variant) -> ArrayMesh:
	var normals: PackedVector3Array = vertices.duplicate()
	normals.fill(Vector3.UP)
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


func _add_array(image: String, blank: Image) -> void:
	var layers: Array[Image] = []
	layers.resize(_chunks.size())
	layers.fill(blank)
	_arrays[image] = Texture2DArray.new()
	_arrays[image].create_from_images(layers)
	_look.share("farfell_" + image, _arrays[image])


func _show(slot: int) -> void:
	var chunk: Dictionary = _chunks[slot]
	var parts: Array[Part] = [Part.GROUND]
	if chunk.has_water:
		parts.append(Part.WATER)
	if chunk.has_grass and maxf(chunk.size_x, chunk.size_z) <= WIDEST_MEADOW and _look.grass_distance > 0:
		parts.append(Part.GRASS)
	var instances: Array[RID] = []
	for part: Part in parts:
		var instance: RID = RenderingServer.instance_create2(_meshes[part].get_rid(), get_world_3d().scenario)
		if part != Part.GROUND:
			RenderingServer.instance_geometry_set_cast_shadows_setting(
				instance, RenderingServer.SHADOW_CASTING_SETTING_OFF
			)
		if part == Part.GRASS:
			RenderingServer.instance_geometry_set_visibility_range(
				instance, 0, _look.grass_distance + chunk.size_x, 0, 0, RenderingServer.VISIBILITY_RANGE_FADE_DISABLED
			)
		instances.append(instance)
	_instances[slot] = instances
	_place(slot)


func _hide(slot: int) -> void:
	for instance: RID in _instances.get(slot, []):
		RenderingServer.free_rid(instance)
	_instances.erase(slot)


## An instance's own height tells the shader its slot: uniforms for each instance are too few in the
## Compatibility renderer.
func _place(slot: int) -> void:
	var chunk: Dictionary = _chunks[slot]
	var corner: Vector3 = _frame.to_scene(chunk.x, chunk.low, chunk.z)
	var bounds := AABB(Vector3(0, corner.y - slot, 0), Vector3(chunk.size_x, chunk.high - chunk.low + 1, chunk.size_z))
	for instance: RID in _instances[slot]:
		RenderingServer.instance_set_transform(instance, Transform3D(Basis(), Vector3(corner.x, slot, corner.z)))
		RenderingServer.instance_set_custom_aabb(instance, bounds)
		RenderingServer.instance_set_visible(instance, is_visible_in_tree())


func _place_all() -> void:
	for slot: int in _instances:
		_place(slot)
