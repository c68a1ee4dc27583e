extends "case.gd"
## Godot is GDScript's linter: run.py makes its warnings errors, and this compiles every script.


func test_scripts_compile() -> void:
	for folder in ["res://addons/farfell", "res://addons/farfell/parts", "res://demo"]:
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				check(load(folder.path_join(file)).can_instantiate(), file)
