@tool
class_name FarfellTexture
extends Resource
## Your own pictures for one of the ground's eight materials.

@export_enum("grass", "forest", "scrub", "soil", "sand", "scree", "rock", "snow")
var material: String = "grass":
	set(value):
		material = value
		emit_changed()
@export var albedo: Texture2D:
	set(value):
		albedo = value
		emit_changed()
## Optional. Green is up, as elsewhere in Godot.
@export var normal: Texture2D:
	set(value):
		normal = value
		emit_changed()
## The width of ground that the pictures cover.
@export_range(0.1, 256, 0.1, "suffix:m") var size: float = 4.0:
	set(value):
		size = value
		emit_changed()
