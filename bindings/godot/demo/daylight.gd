extends WorldEnvironment
## The sky and the sun.


func _ready() -> void:
	# This renderer adds a light that casts shadows after it has turned to sRGB, which is far brighter.
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		($Sun as DirectionalLight3D).light_energy *= 0.33
		environment = environment.duplicate()
		environment.fog_density *= 0.6
