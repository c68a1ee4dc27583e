@tool
extends RefCounted
## Where the scene lies in the world. World positions are separate floats, which have 64 bits.

signal moved

## The world's position at the scene's origin.
var x: float = 0.0
var y: float = 0.0
var z: float = 0.0


## The scene's position [param at] is this place in the world.
func place(world_x: float, world_y: float, world_z: float, at: Vector3) -> void:
	if world_x - at.x != x or world_y - at.y != y or world_z - at.z != z:
		x = world_x - at.x
		y = world_y - at.y
		z = world_z - at.z
		moved.emit()


func to_scene(world_x: float, world_y: float, world_z: float) -> Vector3:
	return Vector3(world_x - x, world_y - y, world_z - z)
