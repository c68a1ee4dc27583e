# Imports a Farfell export into the Terrain3D node that this script is attached to.
# Choose the node's Data Directory, set Export Folder, and press Import. Then the script can go.
@tool
extends Terrain3D

## The folder that holds manifest.json. If this is empty, it is the script's own folder.
@export_global_dir var export_folder: String = ""
## Terrain3D multiplies its textures by the colour map. Turn this off if yours have their own colours.
@export var import_colours: bool = true
@export_tool_button("Import") var import_button: Callable = _on_import_pressed


func _on_import_pressed() -> void:
	var problem: String = import_export()
	if problem.is_empty():
		print("Imported %d regions into %s" % [data.get_region_count(), data_directory])
	else:
		push_error("Nothing was imported: " + problem)


## Returns what is wrong, or "" once the regions are saved. After a problem the terrain is as it was.
func import_export() -> String:
	if data_directory.is_empty():
		return "choose a Data Directory for this terrain first"
	if data.get_region_count() > 0:
		return "this terrain already has regions; choose an empty Data Directory"
	var script: Script = get_script()
	var folder: String = ProjectSettings.globalize_path(
			export_folder if export_folder else script.resource_path.get_base_dir())
	var manifest: Dictionary = _read_manifest(folder)
	if manifest.get("target") != "godot":
		return "%s holds no export for Godot; set Export Folder" % folder

	var size: int = manifest["import"]["region_size"]
	var spacing: float = manifest["import"]["vertex_spacing"]
	var regions: Array[Terrain3DRegion] = []
	for tile: Dictionary in manifest["tiles"]:
		var maps: Array[Image] = _read_maps(folder, tile["name"], size)
		if maps.is_empty():
			return "tile %s is missing or damaged; run the export again" % tile["name"]
		# Regions are placed by number, since a position in 32-bit metres can round into the next one.
		var corner: Array = tile["position"]
		var region: Terrain3DRegion = Terrain3DRegion.new()
		region.set_location(Vector2i(roundi(corner[0] / (size * spacing)), roundi(corner[2] / (size * spacing))))
		region.set_vertex_spacing(spacing)
		region.set_maps(maps)
		region.set_modified(true)
		regions.append(region)

	data.change_region_size(size)
	vertex_spacing = spacing
	for region: Terrain3DRegion in regions:
		data.add_region(region, region == regions.back())
	data.calc_height_range(true)
	data.save_directory(data_directory)
	if import_colours and assets.get_texture_count() == 0:
		material.show_checkered = false
		material.show_colormap = true
	return ""


func _read_manifest(folder: String) -> Dictionary:
	var path: String = folder.path_join("manifest.json")
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(path)) if FileAccess.file_exists(path) else null
	return parsed if parsed is Dictionary else {}


## The height, control and colour maps, in Terrain3D's order and formats; none if one cannot be used.
func _read_maps(folder: String, tile: String, size: int) -> Array[Image]:
	var maps: Array[Image] = []
	for pattern: String in ["height_%s.exr", "control_%s.exr", "colour_%s.png"]:
		var path: String = folder.path_join(pattern % tile)
		var map: Image = Image.load_from_file(path) if FileAccess.file_exists(path) else null
		if map == null or map.get_size() != Vector2i(size, size):
			return []
		map.convert(Image.FORMAT_RF if pattern.ends_with(".exr") else Image.FORMAT_RGBA8)
		maps.append(map)
	var colours: Image = maps[Terrain3DRegion.TYPE_COLOR]
	if not import_colours:
		colours.fill(Color(1.0, 1.0, 1.0, 0.5))
	colours.generate_mipmaps()
	return maps
