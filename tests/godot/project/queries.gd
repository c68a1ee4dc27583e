extends "case.gd"

const ISLE := "farfell: 1\nseed: 3\nheight: {type: landmasses, size: 6000, height: 400}\n"


func test_heights_are_the_commands() -> void:
	for place: Array in [["near", 0.0], ["far", 1e9]]:
		var terrain := add_terrain("", {"recipe": load("res://test/hills.yaml"), "seed": 7, "origin_x": place[1], "origin_z": -place[1]})
		var expected := FileAccess.get_file_as_bytes("res://test/%s.r32" % place[0]).to_float32_array()
		check(terrain.get_world().sample("height", int(place[1]), -int(place[1]), 17, 17, 1, 1) == expected, "the same bits")
		check(terrain.get_height(Vector3(5, 0, 3)) == expected[3 * 17 + 5], "the same height")
		check(terrain.get_layer("height", Vector3(5.2, 0, 2.9)) == expected[3 * 17 + 5], "the nearest vertex")


func test_a_heightmap_in_the_project() -> void:
	var terrain := add_terrain("", {"recipe": load("res://test/map.yaml"), "start_on_land": false})
	var expected := FileAccess.get_file_as_bytes("res://test/near.r32").to_float32_array()
	near(terrain.get_height(Vector3(5 * 4, 0, 3 * 6)), expected[3 * 17 + 5], 1e-4, "the map's height")
	var wide := add_terrain("farfell: 1\nheight: {type: heightmap, file: test/wide.r32}")
	expected = FileAccess.get_file_as_bytes("res://test/wide.r32").to_float32_array()
	near(wide.get_height(Vector3(300 + 7 * 30, 0, -60 + 3 * 30)), expected[3 * 9 + 7], 1e-4, "the height by the sidecar")
	var own := "farfell: 1\nheight: {type: heightmap, file: 'user://own.r32'}"
	FileAccess.open("user://own.r32", FileAccess.WRITE).store_buffer(PackedFloat32Array([1, 2, 3, 4]).to_byte_array())
	DirAccess.remove_absolute("user://own.r32.json")
	near(add_terrain(own).get_height(Vector3(1, 0, 1)), 4, 1e-4, "the height with no sidecar")
	var sidecar := FileAccess.get_file_as_string("res://test/wide.r32.json")
	for text: String in [sidecar, sidecar.left(60), sidecar.replace("30, 30", '"30", 30')]:
		FileAccess.open("user://own.r32.json", FileAccess.WRITE).store_string(text)
		expect("sidecar")
		check("sidecar" in add_terrain(own).get_failure(), "a sidecar that does not fit is refused")
	for fault: Array in [["file: no.r32", "no file"], ["file: a.png", "convert a.png"], ["file: test/near.r32, range: [0, 9]", "range"], ["file: test/near.r32, raw_size: [4, 4]", "raw_size"]]:
		expect(fault[1])
		check(fault[1] in add_terrain("farfell: 1\nheight: {type: heightmap, %s}" % fault[0]).get_failure(), fault[1])


func test_recipes_as_people_save_them() -> void:
	var clean := add_terrain("", {"recipe": load("res://test/hills.yaml"), "start_on_land": false}).get_height(Vector3.ONE)
	for file in ["bom", "crlf", "utf16le", "utf16be"]:
		var terrain := add_terrain("", {"recipe": load("res://test/%s.yaml" % file), "start_on_land": false})
		check(terrain.get_height(Vector3.ONE) == clean, file)
	expect("zero.yaml")
	check(add_terrain("", {"recipe": load("res://test/zero.yaml")}).get_failure() != "", "a zero is refused")


func test_rays_layers_and_a_moved_node() -> void:
	var terrain := add_terrain()
	var height := terrain.get_height(Vector3(10.3, 0, 20.6))
	var hit := terrain.raycast(Vector3(0, 300, 0), Vector3(20.6, 2 * height - 300, 41.2))
	near(hit.position.distance_to(Vector3(10.3, height, 20.6)), 0, 0.01, "the ray's miss")
	check(hit.normal.dot(terrain.get_normal(hit.position)) > 0.999, "the normals agree")
	check(terrain.raycast(Vector3(0, 300, 0), Vector3(0, 200, 0)).is_empty(), "a short ray meets nothing")
	check(Array(terrain.get_layer("splat", Vector3.ZERO)).reduce(func(a, b): return a + b) == 255, "weights sum to 255")
	check(terrain.get_layer("water", Vector3.ZERO) == 0.0, "dry ground")
	expect("there is no layer")
	check(terrain.get_layer("nonsense", Vector3.ZERO) == null, "no such layer")
	terrain.position = Vector3(100, 5, -50)
	near(terrain.get_height(Vector3(110.3, 0, -29.4)), height + 5, 1e-3, "the moved ground")


func test_on_a_continent_it_starts_in_a_green_region() -> void:
	var patches := "{type: noise, scale: 300000, octaves: 1, factor: 40, offset: -8}"
	var terrain := add_terrain("farfell: 1\nview_size: 1000000\nheight: 50\nclimate: {temperature: %s}" % patches, {})
	check(terrain.get_layer("biome", Vector3.ZERO) in [5, 6, 7, 8], "it is green")
	var first: Dictionary = terrain.get_world().find_window(1, 1)
	check(terrain.get_world().sample("biome", first.x, first.z, 1, 1, 1, 1)[0] > 8, "though the first view is frozen")


func test_it_starts_on_land_with_rivers() -> void:
	var terrain := add_terrain(ISLE, {})
	near(terrain.get_height(Vector3.ZERO), 0, 1e-6, "the ground at the origin")
	check(terrain.get_layer("water", Vector3.ZERO) == 0.0 and terrain.start_on_land, "it is dry")
	var rivers := terrain.get_rivers(Vector3.ZERO, 3000)
	check(not rivers.is_empty(), "there are rivers")
	for river in rivers:
		check(river.points[0].y >= river.points[-1].y and river.widths.size() == river.points.size(), "it runs down")
		var middle: Vector3 = river.points[river.points.size() / 2]
		near(middle.y, terrain.get_height(middle) + terrain.get_layer("water", middle), 4, "the river's level")
	var origin := terrain.origin_x
	var saved := PackedScene.new()
	saved.pack(terrain)
	var loaded: FarfellTerrain = saved.instantiate()
	scene.add_child(loaded)
	loaded.settings = {"height.height": 500}
	loaded.get_world()
	check(loaded.start_on_land and loaded.origin_x == origin, "a setting leaves the origin alone")
	loaded.seed = 4
	loaded.get_world()
	check(loaded.origin_x != origin, "another seed moves it")


func test_features_follow_their_nodes() -> void:
	var terrain := add_terrain(HILLS, {"origin_x": 1e9, "origin_y": 50.0})
	var plain := terrain.get_height(Vector3(100, 0, 0))
	var pad := add_feature(terrain, {"name": "it's {a}, #1 é", "position": Vector3(100, 7, 0), "radius": 10.0, "use_height": true})
	near(terrain.get_height(Vector3(105, 0, 0)), 7, 1e-4, "the pad")
	pad.position.x = 2000
	check(terrain.get_height(Vector3(100, 0, 0)) == plain, "the old place is as it was")
	terrain.shift_origin(Vector3(1990, 2, 0))
	terrain.rebuild()
	near(terrain.get_height(Vector3(10, 0, 0)), 5, 1e-4, "the pad after a shift")
	pad.hide()
	check(absf(terrain.get_height(Vector3(10, 0, 0)) - 5) > 0.01, "a hidden pad is left out")
	pad.free()
	add_feature(terrain, {"type": "lake", "radius": 80.0, "parameters/depth": 6.0})
	near(terrain.get_layer("water", Vector3.ZERO), 4, 2.01, "the lake's depth")


func test_edits() -> void:
	var terrain := add_terrain(HILLS, {"origin_y": 50.0})
	var before := terrain.get_height(Vector3.ZERO)
	check(terrain.edit("lower", Vector3.ZERO, 5, {"height": 2, "material": "sand"}), "it digs")
	near(terrain.get_height(Vector3.ZERO), before - 2, 0.01, "the pit")
	check(terrain.get_layer("splat", Vector3.ZERO)[4] == 255, "it is sand")
	var saved := terrain.save_edits()
	check(terrain.undo_edit() and terrain.get_height(Vector3.ZERO) == before, "it undoes")
	check(terrain.redo_edit() and not terrain.redo_edit(), "it redoes once")
	terrain.edit("flatten", Vector3(40, 3, 0), 8)
	near(terrain.get_height(Vector3(40, 0, 0)), 3, 0.01, "the yard")
	var other := add_terrain(HILLS, {"origin_y": 50.0})
	check(other.load_edits(saved), "it loads")
	expect("ERROR: @Node3D")
	check(not other.load_edits(saved.slice(0, 20)) and not other.edit("melt", Vector3.ZERO, 5), "it refuses")
	other.settings = {"height.offset": 70}
	near(other.get_height(Vector3.ZERO), before + 8, 0.01, "the pit in raised ground")


func test_the_railway_is_a_curve_with_a_train_on_it() -> void:
	var terrain := add_terrain(HILLS.replace("300", "3000"), {"railway": true, "origin_y": 20.0})
	var curve := terrain.get_railway(0)
	var line := terrain.get_world().get_leg(0)
	near(curve.get_baked_length(), line.length, line.length * 0.002, "its length")
	near(curve.get_point_position(curve.point_count - 1).distance_to(terrain.get_railway(1).get_point_position(0)), 0, 0.01, "the gap")
	var sharpest: int = line.cants.find(Array(line.cants).max())
	var pose := curve.sample_baked_with_rotation(curve.get_closest_offset(curve.get_point_position(sharpest)), false, true)
	check(line.cants[sharpest] > 0.02, "there is a banked curve")
	near(pose.basis.x.y, line.cants[sharpest], 0.015, "the bank")
	var train := FarfellTrain.new()
	train.distance = 500
	train.speed = 20
	terrain.add_child(train)
	await until(func(): return train.distance > 520, "the train moves")
	var at := train.vehicles[1].global_transform
	near(at.origin.distance_to(curve.get_closest_point(at.origin)), 0, 0.2, "the train's distance from the line")
	check(at.basis.determinant() > 0.99 and -at.basis.z.dot(train.vehicles[0].global_position - at.origin) > 21, "it faces forward")


func test_a_road() -> void:
	var terrain := add_terrain(HILLS.replace("300", "3000"))
	var road := add_feature(terrain, {"type": "road", "name": "lane", "curve": Curve3D.new()})
	road.curve.add_point(Vector3(10, 0, 10))
	road.curve.add_point(Vector3(200, 0, 100))
	var start := terrain.get_road("lane").get_point_position(0)
	near(start.distance_to(Vector3(10, terrain.get_height(start), 10)), 0, 1, "the road's start")
	check(terrain.get_world().get_track(0, 0, 256, false).meshes.size() == 2, "it has a near and a far mesh")


func test_bad_input_is_a_warning() -> void:
	var terrain := add_terrain()
	var before := terrain.get_height(Vector3.ZERO)
	expect("nois")
	terrain.recipe.text = "farfell: 1\nheight: {type: nois}"
	check(terrain.get_failure().begins_with("recipe:2") and terrain._get_configuration_warnings(), terrain.get_failure())
	check(terrain.get_height(Vector3.ZERO) == before, "the old ground stays")
	terrain.recipe.text = HILLS
	check(terrain.get_failure() == "", "mending it ends the warning")
	expect("no preset")
	expect("the world is not open")
	var lost := add_terrain("", {"preset": "moon"})
	check(is_nan(lost.get_height(Vector3.ZERO)) and lost.get_railway(0) == null and lost.get_rivers(Vector3.ZERO, 100).is_empty(), "no answers")
	check(not lost.edit("raise", Vector3.ZERO, 4) and not lost.undo_edit(), "no edits")
	expect("ERROR")
	var world := terrain.get_world()
	check(world.probe(NAN, 0).is_empty() and world.sample("height", 0, 0, 1 << 40, -1, 1, 1) == null, "bad places")
	check(world.scatter(0, 0, INF, 1).is_empty() and world.get_rivers(0, 0, NAN, 0).is_empty() and world.get_track(NAN, 0, 1, false).is_empty(), "bad areas")
	check(FarfellStream.new().open(null, 256, 2) != "" and FarfellStream.new().update(0, 0, 0, 0).failure != "", "no world")
	check(FarfellTrainMotion.new().update(0, 0, 0, 0).failure != "" and FarfellEdits.new().save().is_empty(), "not opened")


func test_freeing_it_in_mid_work() -> void:
	for frames in [0, 1, 2, 4, 8, 16]:
		var terrain := add_terrain("", {"preset": "alpine", "seed": frames, "railway": true, "start_on_land": frames % 4 == 0})
		var body := Node3D.new()
		terrain.add_child(body)
		terrain.bodies = [body]
		var stream := FarfellStream.new()
		var world := FarfellWorld.new()
		world.open(FarfellWorld.get_presets().alpine, {"settings": ["seed=%d" % frames]})
		stream.open(world, 256, 2)
		world = null
		for i in frames:
			stream.update(0, 0, 0, 0.016)
			await steps(1)
			OS.delay_msec(3)
		check(not terrain.is_ground_ready(), "it was still at work")
		terrain.free()


func test_the_stream_gets_over_an_impossible_feature() -> void:
	var terrain := add_terrain()
	var stream := FarfellStream.new()
	stream.open(terrain.get_world(), 256, 1)
	var update := func(): return stream.update(0, 100, 0, 1, {"distance": 200, "max_error_pixels": 16})
	await until(func(): return update.call().is_settled, "it settles")
	var peak := add_feature(terrain, {"type": "peak", "position": Vector3(0, -10, 0)})
	stream.change_world(terrain.get_world())
	await until(func(): return update.call().failure != "", "it fails")
	peak.position.y = 100
	stream.change_world(terrain.get_world())
	await until(func(): return update.call().is_settled, "it settles again")
