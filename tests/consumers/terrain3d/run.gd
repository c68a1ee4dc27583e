# Imports the folder that follows "--" twice. Then another terrain loads what was saved, and writes its maps as bytes.
extends SceneTree


func _initialize() -> void:
	root.add_child(Camera3D.new())
	var terrain: Terrain3D = await _add(load("res://import_terrain3d.gd").new())
	terrain.set("export_folder", OS.get_cmdline_user_args()[0])
	var problems: Array[String] = [terrain.call("import_export"), terrain.call("import_export")]
	var loaded: Terrain3D = Terrain3D.new()
	loaded.vertex_spacing = terrain.vertex_spacing
	await _add(loaded)
	for at: Vector2i in loaded.data.get_region_locations():
		for type: int in Terrain3DRegion.TYPE_MAX:
			var file: FileAccess = FileAccess.open("res://bytes/%d_%d_%d" % [at.x, at.y, type], FileAccess.WRITE)
			file.store_buffer(loaded.data.get_region(at).get_map(type).get_data())
	var height: float = loaded.data.get_height(Vector3(5, 0, 70) * terrain.vertex_spacing)
	print("RESULT ", JSON.stringify([problems, loaded.region_size, terrain.vertex_spacing, height]))
	quit()


func _add(terrain: Terrain3D) -> Terrain3D:
	terrain.free_editor_textures = false  # which needs a saved scene
	terrain.data_directory = "res://data"
	root.add_child(terrain)
	await process_frame
	return terrain
