@tool
extends "case.gd"


func test_the_inspector_and_a_dragged_feature() -> void:
	check(Engine.is_editor_hint(), "this is the editor")
	var terrain := add_terrain("", {"preset": "hills", "start_on_land": false})
	var names := terrain.get_property_list().map(func(p): return p.name)
	for property in ["parameters/height/octaves", "parameters/sea_level", "parameters/scatter/trees"]:
		check(property in names, property)
	var above := terrain.get_property_list().slice(0, names.find("parameters/sea_level"))
	check(above.filter(func(p): return p.usage & PROPERTY_USAGE_GROUP)[-1].name == "Parameters", "they have their own group")
	var before := terrain.get_height(Vector3.ONE)
	var offset: float = terrain.get("parameters/height/offset")
	terrain.set("parameters/height/offset", offset + 10)
	near(terrain.get_height(Vector3.ONE), before + 10, 1e-3, "the raised ground")
	terrain.set("parameters/height/offset", terrain.property_get_revert("parameters/height/offset"))
	check(terrain.settings.is_empty(), "reverting leaves no setting")

	var pad := add_feature(terrain, {"use_height": true})
	for x in [100, 110, 120]:
		pad.position = Vector3(x, x, 0)
		await terrain.rebuilt
		near(terrain.get_height(pad.position), x, 1e-4, "the dragged pad")
	pad.set("parameters/material", "gravel")
	await terrain.failed
	check("gravel" in terrain._get_configuration_warnings()[0], "a warning names the fault")


func test_every_parameter_of_every_preset_can_be_set() -> void:
	for preset: String in FarfellWorld.get_presets():
		var terrain := add_terrain("", {"preset": preset, "start_on_land": false})
		var plain := terrain.get_world()
		var same := {}
		for row: Dictionary in terrain._get_parameters():
			if row.value != null:
				same[row.path] = row.value
		terrain.settings = same
		check(same.size() > 20 and terrain.get_failure() == "", "%s: %s" % [preset, terrain.get_failure()])
		if preset in ["hills", "blocks"]:  # which need no erosion
			for layer in ["height", "colour"]:
				var before: Variant = plain.sample(layer, 0, 0, 64, 64, 16, 16)
				check(terrain.get_world().sample(layer, 0, 0, 64, 64, 16, 16) == before, preset + " is the same with its own values")
		terrain.free()
