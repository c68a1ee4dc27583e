@tool
extends Node3D
## All that a terrain draws, kept round the camera. A server has none of it.

const Baker := preload("baker.gd")
const Frame := preload("frame.gd")
const Ground := preload("ground.gd")
const Lines := preload("lines.gd")
const Look := preload("look.gd")
const Models := preload("models.gd")
const Props := preload("props.gd")

## As in props.c and impostor.gdshader.
const NEAR_TILES: int = 16
const LINE_METRES: float = 2000.0
## Once the ground has taken this share of a frame, props and lines wait for a later one, but only so often.
const BUSY_SHARE: float = 0.015
const MOST_WAITS: int = 3

var _terrain: FarfellTerrain
var _frame: Frame
var _look: Look
var _baker: Baker
var _ground: Ground
var _near: Props
var _far: Props
var _lines: Lines
var _world: FarfellWorld
var _land: FarfellWorld
var _lattice: Array = []
var _has_camera: bool = false
var _waits: int = 0
var _has_new_textures: bool = true
## Which near tiles have meshes, so that their props' pictures are left out. It wraps round.
var _meshed := Image.create_empty(NEAR_TILES, NEAR_TILES, false, Image.FORMAT_R8)
var _meshed_texture := ImageTexture.create_from_image(_meshed)
var _meshed_by: Dictionary[Vector2i, Vector2i] = {}


func _init(terrain: FarfellTerrain, frame: Frame, models: Models) -> void:
	_terrain = terrain
	_frame = frame
	_look = Look.new(terrain, frame)
	_look.share("farfell_meshed", _meshed_texture)
	var meshes: Array[Mesh] = models.make_meshes(_look.props)
	var picture := QuadMesh.new()
	picture.material = _look.impostor
	_baker = Baker.new(_look, models, meshes)
	_near = Props.new(frame, models, meshes, false)
	_far = Props.new(frame, models, [picture], true)
	_lines = Lines.new(frame, _look.track)
	_near.tile_changed.connect(_mark_meshed)
	for part: Node in [_baker, _near, _far, _lines]:
		add_child(part)
	for texture: FarfellTexture in terrain.textures:
		if texture and not texture.changed.is_connected(_repaint):
			texture.changed.connect(_repaint)


## Goes at the end of the frame. It may be called while the terrain leaves the tree.
func retire() -> void:
	hide()
	queue_free()


func is_settled(world: FarfellWorld) -> bool:
	if not _has_camera or world != _world:
		return world == _world
	return _ground.is_settled and _baker.is_done() and [_near, _far, _lines].all(_is_complete)


## Returns why something could not be made, or "".
func update(world: FarfellWorld, land: FarfellWorld, delta: float) -> String:
	var failure: String = _adopt(world, land) if land != _land else ""
	_waits = _waits if world == _world else MOST_WAITS
	_world = world
	var camera: Camera3D = _find_camera()
	_has_camera = camera != null
	if not camera:
		return failure
	if _has_new_textures:
		_has_new_textures = false
		_look.set_textures(_terrain.textures)
	_baker.update()
	var eye: Vector3 = camera.global_position
	var distance: float = minf(_terrain.view_distance, camera.far)
	var props: float = minf(_terrain.prop_distance, distance)
	var meshes: float = minf(_terrain.mesh_distance, minf(props, 350))
	_look.grass_distance = _terrain.grass_distance
	_look.share("farfell_grass_distance", _terrain.grass_distance)
	_look.share("farfell_prop_distance", props)
	_look.share("farfell_mesh_distance", meshes)
	var pixels: float = camera.get_viewport().get_visible_rect().size.y
	var view: Dictionary = {
		"distance": distance,
		"focal_pixels": maxf(pixels, 1) / (2 * tan(deg_to_rad(camera.fov) / 2)),
		"max_error_pixels": _terrain.max_error,
		"finest_within": _terrain.grass_distance,
	}
	var start: int = Time.get_ticks_usec()
	var failures: PackedStringArray = [_ground.update(world, eye, delta, view)]
	_waits += 1
	if _waits > MOST_WAITS or Time.get_ticks_usec() - start < delta * 1e6 * BUSY_SHARE:
		_waits = 0
		failures += _follow(world, land, eye, [meshes, props, minf(LINE_METRES, distance)])
	for other: String in failures:
		failure = other if other else failure
	return failure


func _follow(world: FarfellWorld, land: FarfellWorld, eye: Vector3, reaches: Array[float]) -> PackedStringArray:
	var failures: PackedStringArray = [
		_near.follow(world, land, [eye], reaches[0]),
		_far.follow(world, land, [eye], reaches[1]),
		_lines.follow(land, land, [eye], reaches[2] if land.has_lines() else 0.0),
	]
	var bores: Variant = _lines.find_bores(eye)
	if bores != null:
		_look.share("farfell_bore_count", bores.size() >> 1)
		bores.resize(2 * Lines.MOST_BORES)
		_look.share("farfell_bores", bores)
	return failures


static func _is_complete(tiles: Node) -> bool:
	return tiles.is_complete()


func _find_camera() -> Camera3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()


func _adopt(world: FarfellWorld, land: FarfellWorld) -> String:
	# Far from all features, a key changes only with the land itself. Old props cannot stand on that.
	if _land and land.get_area_key(1e12, 1e12, 1, 1) != _land.get_area_key(1e12, 1e12, 1, 1):
		for tiles: Node in [_near, _far, _lines]:
			tiles.clear()
	_land = land
	var info: Dictionary = land.get_info()
	if _look.set_palette(info):
		_baker.redo_pictures()
	var lattice: Array = [info.spacing_x, info.spacing_z, info.west, info.north, info.east, info.south]
	if lattice == _lattice:
		return ""
	_lattice = lattice
	if _ground:
		_ground.free()
	_ground = Ground.new(_frame, _look)
	add_child(_ground)
	return _ground.open(world, _terrain.max_chunks, _terrain.map_detail)


func _repaint() -> void:
	_has_new_textures = true


func _mark_meshed(cell: Vector2i, is_shown: bool) -> void:
	var texel := Vector2i(cell.x & (NEAR_TILES - 1), cell.y & (NEAR_TILES - 1))
	if is_shown or _meshed_by.get(texel) == cell:
		_meshed_by[texel] = cell
		_meshed.set_pixelv(texel, Color.RED if is_shown else Color.BLACK)
		_meshed_texture.update(_meshed)
