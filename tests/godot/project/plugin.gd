@tool
extends EditorPlugin


func _ready() -> void:
	if OS.get_cmdline_user_args().has("editor"):
		await get_tree().create_timer(1).timeout
		while EditorInterface.get_resource_filesystem().is_scanning():
			await get_tree().process_frame
		add_child(load("res://test/editor.gd").new())
