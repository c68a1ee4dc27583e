@tool
@icon("icon.svg")
class_name FarfellTerrain
extends Node3D
## Endless eroded ground, with its water, trees, railway and collision.
##
## Positions here are the scene's. The node may be moved, but not turned or scaled. A query gives the
## same answer whatever is loaded, and waits if it is the first on its landmass.

## The ground is in place: drawn in full detail, and solid under the bodies. It is emitted once for
## each new world.
signal ground_ready
## The recipe, a setting or a feature has changed, and [method get_world] gives the new world.
signal rebuilt
## The recipe or a feature was refused. Any older ground stays.
signal failed(message: String)

const Collision := preload("parts/collision.gd")
const Frame := preload("parts/frame.gd")
const Inspector := preload("parts/inspector.gd")
const Job := preload("parts/job.gd")
const Landing := preload("parts/landing.gd")
const Lines := preload("parts/lines.gd")
const Models := preload("parts/models.gd")
const Scenery := preload("parts/scenery.gd")

## Used unless there is a [member recipe].
@export var preset: String = "islands":
	set(value):
		preset = value
		_change_source()
@export var recipe: FarfellRecipe:
	set(value):
		if recipe:
			recipe.changed.disconnect(_change_source)
		recipe = value
		if recipe:
			recipe.changed.connect(_change_source)
		_change_source()
## -1 keeps the recipe's own.
@warning_ignore("shadowed_global_identifier")
@export var seed: int = -1:
	set(value):
		seed = value
		rebuild()
## Builds the main line into the ground.
@export var railway: bool = false:
	set(value):
		railway = value
		rebuild()
## Changes to the recipe, such as [code]{"height.land": 0.5}[/code]. The inspector's Parameters are
## kept here. Assign the whole dictionary to change them.
@export var settings: Dictionary = {}:
	set(value):
		settings = value
		rebuild()

@export_group("Origin")
## The place in the world at which this node stands, in metres. Setting it ends [member start_on_land].
@export var origin_x: float = 0.0:
	set(value):
		origin_x = value
		_move_origin()
@export var origin_y: float = 0.0:
	set(value):
		origin_y = value
		_move_origin()
@export var origin_z: float = 0.0:
	set(value):
		origin_z = value
		_move_origin()
## Moves the origin to open, dry ground whenever the preset, the recipe or the seed is another.
@export var start_on_land: bool = true:
	set(value):
		start_on_land = value
		_landed_for = ""
		rebuild()
@export_storage var _landed_for: String = "":
	set(value):
		_landed_for = value
		if value and not start_on_land:
			start_on_land = true
			_landed_for = value

@export_group("Collision")
## The ground is solid round these. A physics body among them is held still until it is.
@export var bodies: Array[Node3D] = []
@export_range(8, 512, 1, "suffix:m") var collision_distance: float = 48.0
@export_flags_3d_physics var collision_layer: int = 1
@export var physics_material: PhysicsMaterial

@export_group("Detail")
## The camera's far plane limits this too.
@export_range(100, 100000, 1, "exp", "suffix:m") var view_distance: float = 20000.0
## How far the drawn ground may be from the true one.
@export_range(0.5, 16, 0.1, "suffix:px") var max_error: float = 2.0
## The most chunks to keep, of 2,312 triangles each.
@export_range(256, 2048) var max_chunks: int = 1536:
	set(value):
		max_chunks = value
		_redraw()
## Texels to a cell in the maps of normals, water and materials.
@export_enum("1:1", "2:2", "4:4") var map_detail: int = 2:
	set(value):
		map_detail = value
		_redraw()
## Between the finest vertices, and those of collision. 0 is 1 m, or a heightmap's own.
@export_range(0, 16, 0.25, "suffix:m") var vertex_spacing: float = 0.0:
	set(value):
		vertex_spacing = value
		rebuild()

@export_group("Materials")
## Pictures in place of the built-in look of grass, rock and the rest.
@export var textures: Array[FarfellTexture] = []:
	set(value):
		textures = value
		_redraw()
## Its shader must include shaders/chunk.gdshaderinc, as shaders/ground.gdshader does.
@export var ground_material: ShaderMaterial:
	set(value):
		ground_material = value
		_redraw()
## The same holds for this; see shaders/water.gdshader.
@export var water_material: ShaderMaterial:
	set(value):
		water_material = value
		_redraw()
@export var track_material: Material:
	set(value):
		track_material = value
		_redraw()

@export_group("Props")
## Scenes in place of the built-in models, up to 16 of each kind. Their meshes and collision shapes are
## used, scaled to each prop's size.
@export var broadleaves: Array[PackedScene] = []:
	set(value):
		broadleaves = value
		_remodel()
@export var conifers: Array[PackedScene] = []:
	set(value):
		conifers = value
		_remodel()
@export var bushes: Array[PackedScene] = []:
	set(value):
		bushes = value
		_remodel()
@export var rocks: Array[PackedScene] = []:
	set(value):
		rocks = value
		_remodel()
## How far trees are seen. 0 leaves out all props, and their collision.
@export_range(0, 4000, 1, "suffix:m") var prop_distance: float = 1500.0:
	set(value):
		if (value > 0) != (prop_distance > 0):
			_remodel()
		prop_distance = value
## How far props are meshes. Towards there they fade into pictures of their meshes.
@export_range(0, 350, 1, "suffix:m") var mesh_distance: float = 100.0
@export_range(0, 100, 1, "suffix:m") var grass_distance: float = 40.0

var _world: FarfellWorld
var _unedited: FarfellWorld
var _edits := FarfellEdits.new()
var _parameters: Array = []
var _feature_order: Array = []
var _failure: String
var _is_refused: bool = false
var _is_stale: bool = true
var _is_announced: bool = false
var _landing: Job
var _frame := Frame.new()
var _models: Models
var _collision: Collision
var _scenery: Scenery


func _init() -> void:
	# Bodies are held before they can move, and the ground follows a camera that has moved.
	process_physics_priority = -100
	process_priority = 100
	child_order_changed.connect(_reorder)


func _exit_tree() -> void:
	_is_stale = _is_stale or _landing != null
	_landing = null
	_redraw()


func _process(delta: float) -> void:
	_open(false)
	if not _world:
		return
	_follow_transform()
	if not _scenery and DisplayServer.get_name() != "headless":
		_scenery = Scenery.new(self, _frame, _get_models())
		add_child(_scenery, false, INTERNAL_MODE_BACK)
	if _scenery:
		_fail(_scenery.update(_world, _unedited, delta))
	if not _is_announced and is_ground_ready():
		_is_announced = true
		# Work on an earlier world may have failed after this one was built.
		if not _is_refused:
			_failure = ""
			update_configuration_warnings()
		ground_ready.emit()


func _physics_process(_delta: float) -> void:
	if Engine.is_editor_hint():
		return
	if not _collision:
		_collision = Collision.new(self, _frame, _get_models())
		add_child(_collision, false, INTERNAL_MODE_BACK)
	_open(false)
	_follow_transform()
	_fail(_collision.update(null if _landing else _world, _unedited))


# ---- The world


## Makes the world again before it is next used. Changing a property or a feature does this itself.
func rebuild() -> void:
	_is_stale = true


## Whether [method get_world] would answer without waiting, and with a world.
func is_built() -> bool:
	return _world != null and not _is_stale and not _landing


func is_ground_ready() -> bool:
	if not is_built():
		return false
	var is_drawn: bool = _scenery.is_settled(_world) if _scenery else DisplayServer.get_name() == "headless"
	var is_solid: bool = _collision.is_settled(_world) if _collision else Engine.is_editor_hint()
	return is_drawn and is_solid


## Why the recipe or a feature was refused, or "".
func get_failure() -> String:
	_open(false)
	return _failure


## The world with its edits, which takes the world's own positions. It never changes, so other threads
## may use it. If no recipe has been accepted, its queries fail.
func get_world() -> FarfellWorld:
	_open(true)
	_follow_transform()
	return _world if _world else FarfellWorld.new()


## Moves the origin by [param offset], and leaves the features where they are in the world. Move all
## else by minus that, and a player who has gone far is near the scene's origin again. Whole metres
## move exactly.
func shift_origin(offset: Vector3) -> void:
	_open(true)
	for feature: FarfellFeature in _get_features():
		feature.position -= offset
	origin_x += offset.x
	origin_y += offset.y
	origin_z += offset.z
	_is_stale = false
	_follow_transform()


# ---- Queries


## The height of the ground straight above or below [param at]; under water, of the bed.
func get_height(at: Vector3) -> float:
	var world: FarfellWorld = get_world()
	return world.probe(_frame.x + at.x, _frame.z + at.z).get("height", NAN) - _frame.y


func get_normal(at: Vector3) -> Vector3:
	var world: FarfellWorld = get_world()
	return world.probe(_frame.x + at.x, _frame.z + at.z).get("normal", Vector3.UP)


## The first ground between two points, as "position" and "normal"; or an empty dictionary.
func raycast(from: Vector3, to: Vector3) -> Dictionary:
	if from == to:
		return {}
	var world: FarfellWorld = get_world()
	var hit: Dictionary = world.raycast(
		_frame.x + from.x, _frame.y + from.y, _frame.z + from.z, to - from, from.distance_to(to)
	)
	return {"position": from.move_toward(to, hit.distance), "normal": hit.normal} if hit else {}


## A layer such as "water", "biome" or "splat" at the vertex nearest to [param at]: a number, or a
## packed array if the layer has several channels.
func get_layer(layer: String, at: Vector3) -> Variant:
	var world: FarfellWorld = get_world()
	var info: Dictionary = world.get_info()
	var dx: float = info.get("spacing_x", 1.0)
	var dz: float = info.get("spacing_z", 1.0)
	var column: int = roundi((_frame.x + at.x) / dx)
	var values: Variant = world.sample(layer, column, roundi((_frame.z + at.z) / dz), 1, 1, dx, dz)
	return values[0] if values and len(values) == 1 else values


## The rivers in a square round [param centre], each as "points" on its water from the top down, and
## their "widths".
func get_rivers(centre: Vector3, size: float, spacing: float = 8.0) -> Array[Dictionary]:
	var world: FarfellWorld = get_world()
	var x: float = _frame.x + centre.x - size / 2
	var z: float = _frame.z + centre.z - size / 2
	var rivers: Array[Dictionary] = []
	for river: Dictionary in world.get_rivers(x, z, size, spacing):
		river.points = Transform3D(Basis(), _frame.to_scene(x, 0, z)) * (river.points as PackedVector3Array)
		rivers.append(river)
	return rivers


## The number of a leg of the main line near [param at].
func find_leg(at: Vector3) -> int:
	var world: FarfellWorld = get_world()
	return world.find_legs(_frame.x + at.x, _frame.z + at.z, 1).get("first", 0)


## One leg of the main line, mostly 10 to 30 km long, along the top of its rails; or null.
func get_railway(leg: int) -> Curve3D:
	return Lines.to_curve(get_world().get_leg(leg), _frame)


## The middle of the road with this name; or null.
func get_road(road: String) -> Curve3D:
	return Lines.to_curve(get_world().get_road(road), _frame)


# ---- Edits


## One dab of a brush: "raise", "lower", "flatten", "smooth", "paint" or "restore". The options are
## "height", "core", "strength", "material" and "joins". Flattening is to the height of [param at].
func edit(kind: String, at: Vector3, radius: float, options: Dictionary = {}) -> bool:
	if get_world().get_info().is_empty():
		return _show_edits("the world is not open")
	if kind == "flatten":
		options = options.merged({"height": _frame.y + options.get("height", at.y)}, true)
	return _show_edits(_edits.apply(kind, _frame.x + at.x, _frame.z + at.z, radius, options))


func undo_edit() -> bool:
	return _edits.undo() and _show_edits("")


func redo_edit() -> bool:
	return _edits.redo() and _show_edits("")


## All edits so far, for a saved game or another player.
func save_edits() -> PackedByteArray:
	get_world()
	return _edits.save()


## Replaces all edits. Damaged bytes change nothing.
func load_edits(bytes: PackedByteArray) -> bool:
	return _show_edits(_edits.load(get_world(), bytes))


func _show_edits(failure: String) -> bool:
	var edited := FarfellWorld.new()
	if failure.is_empty():
		failure = _edits.make_world(edited)
	if failure:
		push_error("%s: %s" % [name, failure])
	else:
		_world = edited
	return failure.is_empty()


# ---- Opening


func _open(waits: bool) -> void:
	var source: String = "%s %d" % [recipe.resource_path if recipe else preset, seed] if _is_stale else ""
	if _is_stale:
		_is_stale = false
		if _landing:
			_landing.abandon()
		if start_on_land and (source != _landed_for or _landing):
			var land: FarfellWorld = _read(settings, [])
			_is_refused = not land
			_landing = Job.new(land, Landing.find.bind(source)) if land else null
		else:
			_landing = null
			_build()
	if _landing and (waits or _landing.is_done()):
		var place: Dictionary = _landing.take()
		_landing = null
		origin_x = place.x
		origin_y = place.y
		origin_z = place.z
		_landed_for = place.source
		_is_stale = false
		_build()


func _build() -> void:
	var built: FarfellWorld = _read(settings, _get_features())
	if built and railway and not built.get_info().has_railway:
		built = _read(settings.merged({"railway": {}}), _get_features())
	_is_refused = not built
	if not built:
		return
	_failure = ""
	update_configuration_warnings()
	_unedited = built
	_is_announced = false
	_show_edits(_edits.set_world(built))
	rebuilt.emit()


func _read(changes: Dictionary, features: Array[FarfellFeature]) -> FarfellWorld:
	var presets: Dictionary = FarfellWorld.get_presets()
	if not recipe and not presets.has(preset):
		_fail('there is no preset "%s"; there are %s' % [preset, ", ".join(presets.keys())])
		return null
	var options: Dictionary = {"settings": [], "labels": [], "spacing": vertex_spacing, "name": preset}
	if recipe:
		var path: String = recipe.resource_path.get_slice("::", 0)
		options.name = path if path else "recipe"
		options.loader = FarfellLoader.read_heights.bind(path.get_base_dir() if path else "res://")
	changes = changes if seed == -1 else changes.merged({"seed": seed})
	for path: String in changes:
		options.settings.append("%s=%s" % [path, Inspector.to_yaml(changes[path])])
		options.labels.append(path)
	for feature: FarfellFeature in features.filter(func(f: Node3D) -> bool: return f.visible):
		var keys: Dictionary = feature.to_recipe(origin_x, origin_y, origin_z)
		options.settings.append("features.+=" + Inspector.to_yaml(keys))
		options.labels.append(feature.name)
	var made := FarfellWorld.new()
	var failure: String = made.open(recipe.text if recipe else presets[preset], options)
	_fail(failure)
	return null if failure else made


func _get_features() -> Array[FarfellFeature]:
	var features: Array[FarfellFeature] = []
	features.assign(get_children().filter(func(child: Node) -> bool: return child is FarfellFeature))
	return features


func _reorder() -> void:
	var order: Array = _get_features().map(func(f: Node) -> int: return f.get_instance_id())
	if order != _feature_order:
		_feature_order = order
		rebuild()


func _fail(message: String) -> void:
	if message.is_empty() or message == _failure:
		return
	_failure = message
	update_configuration_warnings()
	if not Engine.is_editor_hint():
		push_warning("%s: %s" % [name, message])
	failed.emit(message)


func _change_source() -> void:
	_parameters = []
	notify_property_list_changed()
	rebuild()


func _move_origin() -> void:
	start_on_land = false


func _follow_transform() -> void:
	if is_inside_tree() and not global_basis.is_equal_approx(Basis()):
		global_basis = Basis()
	_frame.place(origin_x, origin_y, origin_z, global_position if is_inside_tree() else position)


func _get_models() -> Models:
	if not _models:
		_models = Models.new([broadleaves, conifers, bushes, rocks], prop_distance > 0)
	return _models


func _redraw() -> void:
	if _scenery:
		_scenery.retire()
	_scenery = null


func _remodel() -> void:
	_models = null
	if _collision:
		_collision.remodel.call_deferred(_get_models)
	_redraw()


# ---- The inspector


func _get_parameters() -> Array:
	if _parameters.is_empty():
		var plain: FarfellWorld = _read({}, [])
		_parameters = plain.get_parameters() if plain else []
	return _parameters


func _validate_property(property: Dictionary) -> void:
	if property.name == "preset":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(FarfellWorld.get_presets().keys())
	elif property.name in ["rotation", "scale", "quaternion", "basis"]:
		property.usage = PROPERTY_USAGE_NONE


func _get_property_list() -> Array[Dictionary]:
	return Inspector.list(_get_parameters() if Engine.is_editor_hint() else [])


func _get(property: StringName) -> Variant:
	return Inspector.value_of(property, _get_parameters(), settings) if Inspector.owns(property) else null


func _set(property: StringName, value: Variant) -> bool:
	if Inspector.owns(property):
		settings = Inspector.changed(property, _get_parameters(), settings, value)
	return Inspector.owns(property)


func _property_can_revert(property: StringName) -> bool:
	return settings.has(Inspector.path_of(property))


func _property_get_revert(property: StringName) -> Variant:
	return Inspector.value_of(property, _get_parameters(), {}) if Inspector.owns(property) else null


func _get_configuration_warnings() -> PackedStringArray:
	return [_failure] if _failure else []
