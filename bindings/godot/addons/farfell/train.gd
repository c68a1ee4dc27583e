@icon("icon.svg")
class_name FarfellTrain
extends Node3D
## A train on the main line, as a child of a [FarfellTerrain] that has its railway on.

## The first vehicle, and each of the others. They face -Z, with their middle over the origin and their
## wheels on it.
@export var locomotive: PackedScene
@export var carriage: PackedScene
@export_range(1, 200) var vehicle_count: int = 4
@export_range(1, 100, 0.1, "suffix:m") var vehicle_length: float = 22.0
## The leg on which it starts, and how far along that.
@export var leg: int = 0
@export var distance: float = 0.0
## The speed to hold. Below 0 it backs, and at 0 it brakes.
@export_range(-80, 80, 0.1, "suffix:m/s") var cruise: float = 25.0

## From the front. They are hidden until there is track under them.
var vehicles: Array[Node3D] = []
var speed: float = 0.0

var _motion: FarfellTrainMotion
var _failure: String

@onready var _terrain := get_parent() as FarfellTerrain


func _ready() -> void:
	if not _terrain:
		push_error("A FarfellTrain must be a child of a FarfellTerrain.")
		set_process(false)
		return
	for i: int in vehicle_count:
		var scene: PackedScene = locomotive if i == 0 else carriage
		vehicles.append(scene.instantiate() if scene else Node3D.new())
		vehicles[i].hide()
		add_child(vehicles[i])
	_terrain.rebuilt.connect(_start)
	if _terrain.is_built():
		_start()


func _process(delta: float) -> void:
	if not _motion:
		return
	var state: Dictionary = _motion.update(
		delta, _terrain.origin_x, _terrain.origin_y, _terrain.origin_z, {"cruise": cruise}
	)
	_complain(state.failure)
	var poses: Array = state.poses
	for i: int in poses.size():
		vehicles[i].global_transform = _terrain.global_transform * (poses[i] as Transform3D)
		vehicles[i].show()
	if not poses.is_empty():
		leg = state.leg
		distance = state.distance
		speed = state.speed


func _start() -> void:
	var options: Dictionary = {
		"vehicles": vehicle_count, "vehicle_length": vehicle_length, "distance": distance, "speed": speed
	}
	_motion = FarfellTrainMotion.new()
	var failure: String = "turn on the terrain's railway"
	if _terrain.get_world().get_info().has_railway:
		failure = _motion.open(_terrain.get_world(), leg, options)
	_complain(failure)
	if failure:
		_motion = null


func _complain(failure: String) -> void:
	if failure and failure != _failure:
		push_warning("%s: %s" % [name, failure])
		_failure = failure
