@tool
@icon("icon.svg")
class_name FarfellFeature
extends Path3D
## A lake, river, pad, peak, road or patch of paint, as a child of a [FarfellTerrain].
##
## With no points in its curve it is a circle round the node. With points, they are its outline or line.
## Hide it to leave it out.

const Inspector := preload("parts/inspector.gd")
## The parameters that the node itself stands for.
const PLACE: PackedStringArray = ["x", "z", "radius", "longitude", "latitude", "height", "level"]

static var _types: Dictionary = FarfellWorld.get_feature_types()

@export var type: String = "pad":
	set(value):
		type = value
		notify_property_list_changed()
		_tell_terrain()
@export_range(1, 2000, 0.1, "or_greater", "exp", "suffix:m") var radius: float = 50.0:
	set(value):
		radius = value
		_tell_terrain()
## Whether the node's height is the pad's height or the lake's level, which otherwise follow the ground.
## A peak's summit is always at the node.
@export var use_height: bool = false:
	set(value):
		use_height = value
		_tell_terrain()
## The feature's other keys, as in a recipe. Assign the whole dictionary to change them.
@export_storage var settings: Dictionary = {}:
	set(value):
		settings = value
		_tell_terrain()


func _init() -> void:
	set_notify_local_transform(true)
	curve_changed.connect(_tell_terrain)
	renamed.connect(_tell_terrain)
	visibility_changed.connect(_tell_terrain)


func _notification(what: int) -> void:
	if what in [NOTIFICATION_LOCAL_TRANSFORM_CHANGED, NOTIFICATION_ENTER_TREE, NOTIFICATION_EXIT_TREE]:
		_tell_terrain()


func _validate_property(property: Dictionary) -> void:
	if property.name == "type":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(_types.keys())


func _get_property_list() -> Array[Dictionary]:
	return Inspector.list(_parameters())


func _get(property: StringName) -> Variant:
	return Inspector.value_of(property, _parameters(), settings)


func _set(property: StringName, value: Variant) -> bool:
	if Inspector.owns(property):
		settings = Inspector.changed(property, _parameters(), settings, value)
	return Inspector.owns(property)


func _property_can_revert(property: StringName) -> bool:
	return settings.has(Inspector.path_of(property))


func _property_get_revert(property: StringName) -> Variant:
	return Inspector.value_of(property, _parameters(), {})


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is FarfellTerrain else ["Make this a child of a FarfellTerrain."]


## The feature as a recipe has it, for a terrain that stands at this place in its world.
func to_recipe(x: float, y: float, z: float) -> Dictionary:
	var keys: Dictionary = {"type": type, "name": String(name)}
	if curve and curve.point_count > 0:
		var points: Array[Array] = []
		for i: int in curve.point_count:
			var point: Vector3 = transform * curve.get_point_position(i)
			points.append([x + point.x, z + point.z])
		keys.points = points
	elif _takes(type, "radius"):
		keys.merge({"x": x + position.x, "z": z + position.z, "radius": radius})
	for key: String in ["height", "level"]:
		if _takes(type, key) and (use_height or type == "peak"):
			keys[key] = y + position.y
	# What was set for another type is kept for a change back.
	for key: String in settings:
		if _takes(type, key) or not _types.keys().any(_takes.bind(key)):
			keys[key] = settings[key]
	return keys


func _takes(of_type: String, key: String) -> bool:
	var rows: Array = _types.get(of_type, [])
	return not Inspector.find(key, rows).is_empty()


func _parameters() -> Array:
	var rows: Array = _types.get(type, [])
	return rows.filter(func(row: Dictionary) -> bool: return row.path not in PLACE)


func _tell_terrain() -> void:
	var terrain := get_parent() as FarfellTerrain
	if terrain:
		terrain.rebuild()
