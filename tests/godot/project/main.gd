extends SceneTree


func _initialize() -> void:
	root.add_child(load("res://test/%s.gd" % OS.get_cmdline_user_args()[0]).new())
