@tool
extends Node3D
## Square tiles of something, kept round a few places. A job finds which are wanted and makes their
## data; the main thread only turns that into nodes, a little in each frame. A tile is made again when
## an edit or a feature has changed its ground.

const Frame := preload("frame.gd")
const Job := preload("job.gd")

## How long a job goes on before it hands over what it has.
const BATCH_MSEC: int = 40
const LEAST_SHOWING_USEC: int = 150
## The share of a slow frame that may go to showing tiles.
const SHOWING_SHARE: float = 0.01
## About the most that a Vector2i holds.
const FARTHEST_CELL: float = 2e9

## Of a tile, east to west and north to south.
var width: float = 64.0
var depth: float = 64.0

var _frame: Frame
var _world: FarfellWorld
var _land: FarfellWorld
var _job: Job
var _centres: Array[Vector2i] = []
var _reach: float = 0.0
var _is_complete: bool = false
var _keys: Dictionary[Vector2i, int] = {}
var _nodes: Dictionary[Vector2i, Node3D] = {}
## Cell, key and data; or only a cell, which is to go. The next is last.
var _queue: Array[Array] = []


func _init(frame: Frame) -> void:
	top_level = true
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_frame = frame
	frame.moved.connect(_place_all)


func _exit_tree() -> void:
	_job = null
	_is_complete = false


## Keeps tiles within [param reach] of the scene's [param places]. [param land] is the world without
## its edits. Returns why a tile could not be made, or "".
func follow(world: FarfellWorld, land: FarfellWorld, places: Array[Vector3], reach: float) -> String:
	var centres: Array[Vector2i] = []
	for place: Vector3 in places:
		if reach > 0 and is_in_range(place):
			centres.append(cell_at(place))
	if _job and land != _land:
		_job.abandon()
	if world != _world or centres != _centres or reach != _reach:
		_is_complete = false
	var failure: String = ""
	if _job and _job.is_done():
		var result: Dictionary = _job.take()
		_job = null
		if land == _land:
			failure = result.failure
			_queue = result.changes
			_is_complete = result.is_complete and world == _world and centres == _centres and reach == _reach
	_show_some()
	if not _job and not _is_complete and _queue.is_empty():
		_world = world
		_land = land
		_centres = centres
		_reach = reach
		_job = Job.new(world, _work.bind(_keys.duplicate(), centres, reach, land.get_instance_id()))
	return failure


func is_complete() -> bool:
	return _is_complete and _queue.is_empty() and _land.get_instance_id() not in _keys.values()


func is_in_range(place: Vector3) -> bool:
	return absf(_frame.x + place.x) / width + absf(_frame.z + place.z) / depth < FARTHEST_CELL


func cell_at(place: Vector3) -> Vector2i:
	return Vector2i(floori((_frame.x + place.x) / width), floori((_frame.z + place.z) / depth))


func clear() -> void:
	_job = null
	_queue = []
	_is_complete = false
	for cell: Vector2i in _keys.keys():
		_change([cell])


## On the job's thread: the data of the tile, or null if it has nothing.
func _make(_view: FarfellWorld, _cell: Vector2i) -> Variant:
	return null


## The tile's node, with its origin at the tile's corner and the world's height 0.
func _build(_data: Variant) -> Node3D:
	return null


## Called after a tile has come, changed or gone.
func _changed(_cell: Vector2i) -> void:
	pass


## A tile that fails gets [param failed_key], so it is tried again only on other land.
func _work(
	view: FarfellWorld, keys: Dictionary, centres: Array[Vector2i], reach: float, failed_key: int
) -> Dictionary:
	var spans: Dictionary[Vector2i, float] = _find_spans(centres, reach)
	var changes: Array[Array] = []
	# One tile's width of slack keeps a tile from coming and going at the edge.
	var kept: Dictionary[Vector2i, float] = _find_spans(centres, reach + width)
	for cell: Vector2i in keys:
		if not kept.has(cell):
			changes.append([cell])
		else:
			spans[cell] = kept[cell]
	var cells: Array[Vector2i] = spans.keys()
	cells.sort_custom(func(a: Vector2i, b: Vector2i) -> bool: return spans[a] < spans[b])
	var result: Dictionary = {"changes": changes, "is_complete": true, "failure": ""}
	var deadline: int = Time.get_ticks_msec() + BATCH_MSEC
	for cell: Vector2i in cells:
		var key: int = view.get_area_key(cell.x * width, cell.y * depth, width, depth)
		if keys.get(cell) in [key, failed_key]:
			continue
		var data: Variant = _make(view, cell)
		result.failure = view.get_failure()
		changes.append([cell, failed_key, null] if result.failure else [cell, key, data])
		if result.failure or Time.get_ticks_msec() > deadline:
			result.is_complete = false
			break
	changes.reverse()
	return result


## The cells that may be within reach of a place in one of the centres, and how far each is.
func _find_spans(centres: Array[Vector2i], reach: float) -> Dictionary[Vector2i, float]:
	var spans: Dictionary[Vector2i, float] = {}
	var size := Vector2(width, depth)
	var most := Vector2i((Vector2(reach, reach) / size).ceil())
	for centre: Vector2i in centres:
		for j: int in range(-most.y, most.y + 1):
			for i: int in range(-most.x, most.x + 1):
				if ((Vector2(i, j).abs() - Vector2.ONE).maxf(0) * size).length() < reach:
					var cell: Vector2i = centre + Vector2i(i, j)
					spans[cell] = minf(spans.get(cell, INF), Vector2(i, j).length())
	return spans


func _show_some() -> void:
	var allowed: int = maxi(LEAST_SHOWING_USEC, int(get_process_delta_time() * 1e6 * SHOWING_SHARE))
	var deadline: int = Time.get_ticks_usec() + allowed
	while not _queue.is_empty() and Time.get_ticks_usec() < deadline:
		_change(_queue.pop_back())


func _change(change: Array) -> void:
	var cell: Vector2i = change[0]
	if _nodes.has(cell):
		_nodes[cell].free()
	_nodes.erase(cell)
	_keys.erase(cell)
	if change.size() > 1:
		_keys[cell] = change[1]
		if change[2] != null:
			_nodes[cell] = _build(change[2])
			_place(cell)
			add_child(_nodes[cell])
	_changed(cell)


func _place(cell: Vector2i) -> void:
	_nodes[cell].position = _frame.to_scene(cell.x * width, 0, cell.y * depth)


func _place_all() -> void:
	for cell: Vector2i in _nodes:
		_place(cell)
