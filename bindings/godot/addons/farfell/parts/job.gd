@tool
extends RefCounted
## Work on a world, on a thread of its own: in Godot's pool, a wait for erosion would hold up physics.
## Letting go of a job cancels it.

var _thread := Thread.new()
var _world := FarfellWorld.new()


## [param work] is called with the job's view of the world.
func _init(world: FarfellWorld, work: Callable) -> void:
	_world.borrow(world)
	_thread.start(work.bind(_world), Thread.PRIORITY_LOW)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _thread.is_started():
		_world.cancel()
		_thread.wait_to_finish()


func is_done() -> bool:
	return not _thread.is_alive()


## Asks the work to stop, without waiting.
func abandon() -> void:
	_world.cancel()


## Waits for the result.
func take() -> Variant:
	return _thread.wait_to_finish()
