extends "case.gd"

const RADIUS := 0.25


func add_ball(terrain: FarfellTerrain, at: Vector3) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = RADIUS
	ball.add_child(shape)
	ball.position = at
	ball.lock_rotation = true
	ball.continuous_cd = true
	scene.add_child(ball)
	terrain.bodies.append(ball)
	return ball


func check_rest(terrain: FarfellTerrain, ball: RigidBody3D) -> void:
	await steps(200)
	near(ball.linear_velocity.length(), 0, 0.05, "the ball's speed")
	near(ball.position.y - RADIUS / terrain.get_normal(ball.position).y, terrain.get_height(ball.position), 0.04, "the ball's foot")


func cast(x: float, z: float) -> float:
	var query := PhysicsRayQueryParameters3D.create(Vector3(x, 100, z), Vector3(x, -100, z))
	return scene.get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.INF).y


func test_a_dropped_body_rests_at_the_librarys_height() -> void:
	for origin in [0.0, 1e9]:
		var terrain := add_terrain(HILLS, {"origin_x": origin, "origin_z": -origin, "origin_y": 60.0, "prop_distance": 0.0})
		var dropped := add_ball(terrain, Vector3(3.3, terrain.get_height(Vector3(3.3, 0, -7.6)) + 3, -7.6))
		var buried := add_ball(terrain, Vector3(900.5, -500, 40))
		var readies := []
		terrain.ground_ready.connect(func(): readies.append(true))
		await until(func(): return readies.size() > 0, "the signal")
		await check_rest(terrain, dropped)
		await check_rest(terrain, buried)
		var before := dropped.position.y
		for change: Array in [["lower", -2], ["raise", 1]]:
			terrain.edit(change[0], dropped.position, 12, {"height": 2 if change[1] < 0 else 3})
			await until(terrain.is_ground_ready, "the edit is solid")
			await check_rest(terrain, dropped)
			near(dropped.position.y, before + change[1], 0.5, "the ball after an edit")
		check(readies.size() == 1, "one signal for one world")
		terrain.free()
		dropped.free()
		buried.free()


func test_collision_has_the_librarys_triangles() -> void:
	var rough := "farfell: 1\nheight: {type: noise, scale: 9, octaves: 3, factor: 4, offset: 20}\n"
	for properties: Dictionary in [{}, {"vertex_spacing": 2.5}, {"recipe": load("res://test/map.yaml")}]:
		var terrain := add_terrain(rough, properties.merged({"origin_y": 20.0, "prop_distance": 0.0}))
		var place := Node3D.new()
		terrain.add_child(place)
		terrain.bodies = [place]
		await until(terrain.is_ground_ready, "the ground is solid")
		await steps(2)
		seed(1)
		for i in 100:
			var at := Vector3(randf_range(-30, 45), 0, randf_range(-30, 45))
			near(cast(at.x, at.z), terrain.get_height(at), 0.02, "the solid ground of %s" % properties)
		terrain.free()


func test_a_body_rests_on_a_bridge() -> void:
	var terrain := add_terrain("farfell: 1\nheight: 60", {"origin_y": 60.0, "prop_distance": 0.0})
	add_feature(terrain, {"type": "lake", "radius": 40.0, "settings": {"depth": 8, "outflow": "none"}})
	var road := add_feature(terrain, {"type": "road", "name": "lane", "curve": Curve3D.new()})
	for x: float in [-300, 0, 300]:
		road.curve.add_point(Vector3(x, 0, 0))
	var deck := terrain.get_road("lane").get_closest_point(Vector3.ZERO)
	check(deck.y > terrain.get_height(deck) + 5, "the road is over the lake")
	var ball := add_ball(terrain, deck + Vector3(0, 2, 0))
	await until(terrain.is_ground_ready, "the bridge is solid")
	await steps(200)
	near(ball.position.y - RADIUS, deck.y, 0.1, "the ball's foot")


func test_a_users_prop_is_solid() -> void:
	var post: Array[PackedScene] = [load("res://test/post.tscn")]
	var terrain := add_terrain(HILLS, {"origin_y": 60.0, "broadleaves": post, "conifers": post})
	add_feature(terrain, {"type": "paint", "radius": 200.0, "settings": {"props": "trees"}})
	var place := Node3D.new()
	terrain.add_child(place)
	terrain.bodies = [place]
	await until(terrain.is_ground_ready, "the ground is solid")
	await steps(2)
	var trees: PackedFloat32Array = terrain.get_world().scatter(0, 0, 30, 30, {"merged": true})[0]
	check(trees.size() > 0, "there are trees")
	for at in range(0, trees.size(), 16):
		near(cast(trees[at + 3], trees[at + 11]), trees[at + 7] + trees[at + 5] - 60, 0.05, "a post's top")


func test_an_impossible_feature_is_a_warning() -> void:
	var terrain := add_terrain()
	add_feature(terrain, {"type": "peak", "name": "ben", "position": Vector3(0, -10, 0)})
	var ball := add_ball(terrain, Vector3(0, 200, 0))
	expect("ben")
	await until(func(): return "ben" in terrain.get_failure(), "the warning")
	await steps(10)
	check(ball.position.y == 200, "the ball is held")
	terrain.free()
	check(ball.process_mode == Node.PROCESS_MODE_INHERIT, "and let go at the end")
