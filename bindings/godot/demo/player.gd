extends CharacterBody3D
## Walks, flies, digs and rides the train.

enum Mode { WALKING, FLYING, RIDING }

const HELP: Dictionary[Mode, String] = {
	Mode.WALKING: "WASD walk, Shift run, Space jump, click dig, right click heap, Z undo, F fly, T train",
	Mode.FLYING: "WASD fly, Shift faster, click dig, right click heap, F walk, T train",
	Mode.RIDING: "W faster, S slower, T get off",
}
const SPEEDS: Dictionary[Mode, float] = {Mode.WALKING: 4.0, Mode.FLYING: 100.0}
const JUMP_SPEED: float = 5.0
const REACH: float = 200.0
## Just ahead of the driver's window.
const SEAT := Vector3(0, 1.2, -10.9)
## Past this distance the player is brought back to the scene's origin, where floats are fine.
const FARTHEST: float = 4096.0

@export var terrain: FarfellTerrain
@export var train: FarfellTrain

var mode: Mode = Mode.WALKING

var _look := Vector2.ZERO

@onready var _camera: Camera3D = $Camera
@onready var _help: Label = $Help


func _ready() -> void:
	_help.text = "Eroding the island..."
	await terrain.ground_ready
	set_mode(mode)


func _unhandled_input(event: InputEvent) -> void:
	var is_captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouseMotion and is_captured:
		_look -= (event as InputEventMouseMotion).screen_relative * 0.003
		_look.y = clampf(_look.y, -1.5, 1.5)
	elif event is InputEventMouseButton and event.is_pressed():
		var button: MouseButton = (event as InputEventMouseButton).button_index
		if is_captured and button in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
			dig("lower" if button == MOUSE_BUTTON_LEFT else "raise")
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		match (event as InputEventKey).physical_keycode:
			KEY_ESCAPE:
				Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
			KEY_Z:
				terrain.undo_edit()
			KEY_F:
				set_mode(Mode.FLYING if mode != Mode.FLYING else Mode.WALKING)
			KEY_T:
				set_mode(Mode.RIDING if mode != Mode.RIDING else Mode.WALKING)


func _process(delta: float) -> void:
	var is_aboard: bool = mode == Mode.RIDING and train.vehicles[0].visible
	global_basis = (train.vehicles[0].global_basis if is_aboard else Basis()) * Basis(Vector3.UP, _look.x)
	_camera.rotation.x = _look.y
	if is_aboard:
		global_position = train.vehicles[0].global_transform * SEAT
		train.cruise = clampf(train.cruise - _steering().z * 10 * delta, 0, 80)
	elif mode == Mode.FLYING:
		global_position += _camera.global_basis * _steering() * _speed() * delta
	if global_position.length() > FARTHEST:
		var offset: Vector3 = global_position.round()
		terrain.shift_origin(offset)
		global_position -= offset


func _physics_process(delta: float) -> void:
	if mode != Mode.WALKING:
		return
	var rise: float = velocity.y + get_gravity().y * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		rise = JUMP_SPEED
	velocity = global_basis * _steering() * _speed() + Vector3.UP * rise
	move_and_slide()


func set_mode(new_mode: Mode) -> void:
	if new_mode == Mode.RIDING:
		_look = Vector2.ZERO
	if new_mode == Mode.WALKING:
		global_position.y = maxf(global_position.y, terrain.get_height(global_position))
	train.cruise = 30.0 if new_mode == Mode.RIDING else 0.0
	velocity = Vector3.ZERO
	mode = new_mode
	_help.text = HELP[mode]
	# Nobody needs solid ground under a train or in the air.
	terrain.bodies.assign([self] if mode == Mode.WALKING else [])


func dig(kind: String) -> void:
	var eye: Vector3 = _camera.global_position
	var hit: Dictionary = terrain.raycast(eye, eye - _camera.global_basis.z * REACH)
	if hit:
		terrain.edit(kind, hit.position, 3.0, {"height": 1.0, "material": "soil"})


func _speed() -> float:
	return SPEEDS[mode] * (3 if Input.is_physical_key_pressed(KEY_SHIFT) else 1)


func _steering() -> Vector3:
	var right: int = int(Input.is_physical_key_pressed(KEY_D)) - int(Input.is_physical_key_pressed(KEY_A))
	var back: int = int(Input.is_physical_key_pressed(KEY_S)) - int(Input.is_physical_key_pressed(KEY_W))
	return Vector3(right, 0, back).normalized()
