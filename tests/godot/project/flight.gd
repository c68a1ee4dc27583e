extends "case.gd"
## Prints the main thread's processor time in the terrain, over 3 km at 100 m/s and 60 frames a second.


## The kernel brings this count up to date when the thread sleeps.
func thread_usec() -> float:
	OS.delay_usec(1)
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1000.0


func test_flight() -> void:
	root.disable_3d = true
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	root.content_scale_size = Vector2i(1920, 1080)
	var terrain := add_terrain("", {})
	var camera := Camera3D.new()
	camera.far = 20000
	camera.fov = 60
	scene.add_child(camera)
	terrain.bodies = [camera]
	camera.position.y = terrain.get_height(Vector3.ZERO) + 30
	await until(terrain.is_ground_ready, "the ground is ready")
	terrain.process_mode = Node.PROCESS_MODE_DISABLED
	var costs := []
	var idle := []
	for frame in 1800:
		camera.position.x -= 100.0 / 60
		camera.position.y = maxf(terrain.get_height(camera.position), -terrain.origin_y) + 30
		var before := thread_usec()
		var start := thread_usec()
		terrain._physics_process(1.0 / 60)
		terrain._process(1.0 / 60)
		costs.append(thread_usec() - start)
		idle.append(start - before)
		OS.delay_msec(12)
		await get_tree().process_frame
	costs.sort()
	idle.sort()
	var mean: float = costs.reduce(func(a, b): return a + b) / costs.size()
	print("FLIGHT mean %d, median %d, 99th percentile %d, most %d microseconds" % [mean, costs[900], costs[1782], costs[-1]].map(func(t): return t - idle[900]))
