# Imports the folder that follows "--" twice, and prints what came of it.
extends SceneTree


func _init() -> void:
	var script: GDScript = load("res://import_terrain3d.gd")
	var terrain: Terrain3D = script.new()
	terrain.data_directory = "res://data"
	terrain.set("export_folder", OS.get_cmdline_user_args()[0])
	var problems: Array[String] = [terrain.call("import_export"), terrain.call("import_export")]
	print("RESULT ", JSON.stringify([problems, terrain.data.region_size, terrain.vertex_spacing]))
	terrain.free()
	quit()
