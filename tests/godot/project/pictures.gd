extends "case.gd"

const SMALL := {"origin_y": 60.0, "view_distance": 500.0, "max_chunks": 256, "prop_distance": 0.0, "grass_distance": 0.0}

var camera: Camera3D


func set_stage(at: Vector3, target: Vector3) -> void:
	root.msaa_3d = Viewport.MSAA_DISABLED
	camera = Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.MAGENTA
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	scene.add_child(camera)
	camera.look_at_from_position(at, target, Vector3.FORWARD)


func shoot() -> Image:
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func settle(terrain: FarfellTerrain) -> Image:
	root.disable_3d = true
	await steps(3)
	await until(func(): return terrain.is_ground_ready() or terrain.get_failure() != "", "the ground is drawn")
	root.disable_3d = false
	return await shoot()


func count(image: Image, is_it: Callable) -> int:
	var found := 0
	for y in image.get_height():
		for x in image.get_width():
			found += int(is_it.call(image.get_pixel(x, y)))
	return found


func colour_at(image: Image, place: Vector3) -> Color:
	return image.get_pixelv(camera.unproject_position(place))


func test_a_users_material_shows_no_crack_in_flight_and_the_ground_where_it_is() -> void:
	var material := ShaderMaterial.new()
	material.shader = load("res://test/plain.gdshader")
	var far := {"origin_x": 1e9, "origin_z": -1e9, "ground_material": material, "max_error": 0.5}
	var terrain := add_terrain(HILLS.replace("60", "160"), SMALL.merged(far).merged({"origin_y": 160.0}, true))
	set_stage(Vector3(0, 50, 0), Vector3(0, 0, -5))
	await settle(terrain)
	var flaws := 0
	for i in 24:
		camera.position.x += 12
		if i == 12:
			terrain.shift_origin(camera.position)
			camera.position = Vector3.ZERO
		await steps(1)
		flaws += count(await shoot(), func(c): return c.r > 0.5)
	check(flaws == 0, "%d pixels of sky or skirt show" % flaws)

	camera.position.y = terrain.get_height(camera.position) + 15
	camera.basis = Basis()
	camera.far = 400
	var image := await settle(terrain)
	var wrong := 0
	for at in range(0, 256 * 144, 37):
		var pixel := Vector2(at % 256, at / 256)
		var hit := terrain.raycast(camera.position, camera.project_position(pixel + Vector2(0.5, 0.5), 400))
		wrong += int(hit.is_empty() != (image.get_pixelv(pixel).r > 0.5))
	check(wrong < 10, "%d of 1,000 pixels disagree with a ray cast" % wrong)


func test_water_grass_textures_and_props() -> void:
	var yellow := FarfellTexture.new()
	yellow.material = "snow"
	yellow.albedo = GradientTexture2D.new()
	yellow.albedo.gradient = Gradient.new()
	yellow.albedo.gradient.colors = [Color.YELLOW, Color.YELLOW]
	var textures: Array[FarfellTexture] = [yellow]
	var post: Array[PackedScene] = [load("res://test/post.tscn")]
	var own := {"textures": textures, "broadleaves": post, "conifers": post, "prop_distance": 400.0, "mesh_distance": 0.0, "grass_distance": 10.0}
	var terrain := add_terrain("farfell: 1\nheight: 60", own.merged(SMALL))
	add_feature(terrain, {"type": "paint", "radius": 500.0, "settings": {"material": "grass", "props": "none"}})
	add_feature(terrain, {"type": "lake", "position": Vector3(-70, 0, 0), "radius": 30.0, "settings": {"depth": 8, "outflow": "none"}})
	add_feature(terrain, {"type": "paint", "position": Vector3(70, 0, 0), "radius": 20.0, "settings": {"material": "snow"}})
	add_feature(terrain, {"type": "paint", "position": Vector3(0, 0, -200), "radius": 40.0, "settings": {"props": "trees"}})
	set_stage(Vector3(0, 50, 60), Vector3(0, 0, -30))
	camera.rotation = Vector3(-0.5, 0, 0)
	var image := await settle(terrain)
	var lake := colour_at(image, Vector3(-70, 0, 0))
	var grass := colour_at(image, Vector3.ZERO)
	var snow := colour_at(image, Vector3(70, 0, 0))
	check(lake.b > lake.r * 1.5, "the lake is %s" % lake)
	check(grass.g > grass.r and grass.g > grass.b * 1.3, "the grass is %s" % grass)
	check(snow.r > 0.7 and snow.g > 0.7 and snow.b < 0.2, "the user's snow is %s" % snow)
	var is_post := func(c): return c.r > 0.5 and c.g < 0.2 and c.b < 0.2
	var pictures := count(image, is_post)
	terrain.mesh_distance = 300
	var meshes := count(await settle(terrain), is_post)
	check(meshes > 20 and pictures > meshes * 0.6 and pictures < meshes * 1.6, "posts cover %d and %d pixels" % [pictures, meshes])
