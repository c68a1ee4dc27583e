@tool
class_name FarfellLoader
extends ResourceFormatLoader
## Loads recipes and the heightmaps that they name. Being resources, they go into an exported game.

const RECIPES: PackedStringArray = ["yaml", "yml"]


## A new project is scanned before Godot makes this loader, so its recipes pass for plain text, which
## exports leave out. They are claimed at once, since an export may follow in the same frame.
func _init() -> void:
	if not Engine.is_editor_hint() or not Engine.has_singleton(&"EditorInterface"):
		return
	var files: Object = Engine.get_singleton(&"EditorInterface").get_resource_filesystem()
	if files and files.get_filesystem():
		ResourceLoader.add_resource_format_loader(self)
		for path: String in _find_unclaimed(files.get_filesystem()):
			files.update_file(path)
		ResourceLoader.remove_resource_format_loader(self)


## The heightmap [param file] of a recipe in [param folder], as heightmaps.h has it, or why there is none.
static func read_heights(file: String, folder: String) -> Variant:
	var path: String = file if file.is_absolute_path() else folder.path_join(file)
	if path.get_extension().to_lower() != "r32":
		return "Godot reads heightmaps as .r32; convert %s with farfell map" % file
	if not FileAccess.file_exists(path):
		return "there is no file %s" % path
	var map: Variant = _read_sidecar(path + ".json")
	if map is Dictionary:
		map.bytes = FileAccess.get_file_as_bytes(path)
	return map


## The size, spacing and origin that farfell map writes beside a heightmap, or why they cannot be used.
static func _read_sidecar(path: String) -> Variant:
	if not FileAccess.file_exists(path):
		return {}
	var json := JSON.new()
	var damaged: String = "%s is no sidecar of a map of floats; write the map again, or delete it" % path
	if json.parse(_decode(FileAccess.get_file_as_bytes(path))) != OK:
		return damaged
	if json.data is not Dictionary or not json.data.has("farfell"):
		return {}
	var stated: Dictionary = json.data
	var map: Dictionary = {"width": stated.get("width"), "height": stated.get("height")}
	for key: String in ["spacing", "origin"]:
		if stated.get(key) is not Array or stated[key].size() != 2:
			return damaged
		map.merge({key + "_x": stated[key][0], key + "_z": stated[key][1]})
	if not is_same(stated.farfell, 1.0) or not is_same(stated.get("type"), "f32"):
		return damaged
	if map.values().any(func(value: Variant) -> bool: return value is not float):
		return damaged
	return map


static func _decode(bytes: PackedByteArray) -> String:
	if bytes.size() >= 2 and bytes.decode_u16(0) in [0xFEFF, 0xFFFE]:
		return bytes.get_string_from_utf16()
	# Godot would end the text at a zero. YAML refuses what stands in for it.
	if bytes.has(0):
		bytes[bytes.find(0)] = 1
	return bytes.get_string_from_utf8()


func _get_recognized_extensions() -> PackedStringArray:
	return ["yaml", "yml", "r32"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension().to_lower() in _get_recognized_extensions() else ""


func _get_resource_script_class(path: String) -> String:
	return "FarfellRecipe" if path.get_extension().to_lower() in RECIPES else ""


func _load(path: String, _original: String, _threaded: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	if _get_resource_script_class(path).is_empty():
		return Resource.new()
	var recipe := FarfellRecipe.new()
	recipe.text = _decode(FileAccess.get_file_as_bytes(path))
	return recipe


func _find_unclaimed(folder: Object) -> PackedStringArray:
	var paths: PackedStringArray = []
	if not DirAccess.dir_exists_absolute(folder.get_path()):
		return paths
	for file: String in DirAccess.get_files_at(folder.get_path()):
		var at: int = folder.find_file_index(file)
		if _get_resource_type(file) and (at < 0 or folder.get_file_type(at) != &"Resource"):
			paths.append(folder.get_path().path_join(file))
	for i: int in folder.get_subdir_count():
		paths.append_array(_find_unclaimed(folder.get_subdir(i)))
	return paths
