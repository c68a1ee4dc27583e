extends "case.gd"


func press(key: Key, is_down := true) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	await steps(2)


func test_walk_dig_and_ride() -> void:
	var main: Node = load("res://demo/main.tscn").instantiate()
	var terrain: FarfellTerrain = main.get_node("Terrain")
	var player: CharacterBody3D = main.get_node("Player")
	var train: FarfellTrain = main.get_node("Terrain/Train")
	scene.add_child(main)
	await until(terrain.is_ground_ready, "the ground is ready")
	await press(KEY_W)
	await steps(60)
	await press(KEY_W, false)
	check(player.position.length() > 2 and player.is_on_floor(), "the player walks")
	near(player.position.y, terrain.get_height(player.position), 0.15, "the feet")

	var before := player.position.y
	player._look.y = -1.5
	await steps(2)
	player.dig("lower")
	await until(terrain.is_ground_ready, "the pit is solid")
	await steps(60)
	near(player.position.y, before - 1, 0.3, "the feet in the pit")

	await press(KEY_T)
	await until(func(): return train.speed > 5, "the train goes")
	check(player.global_position.distance_to(train.vehicles[0].global_position) < 12, "the player is aboard")
	check(player.global_position.length() < player.FARTHEST, "and near the scene's origin")
