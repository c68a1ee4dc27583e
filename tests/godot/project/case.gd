@tool
extends Node
## Runs each method of a subclass that starts with test_, or those named after "--" and the script.

const HILLS := "farfell: 1\nheight: {type: noise, scale: 300, octaves: 6, factor: 40, offset: 60}\n"

var scene: Node3D
var _faults := 0

@onready var root := get_tree().root


func _ready() -> void:
	await get_tree().process_frame
	var chosen := OS.get_cmdline_user_args().slice(1)
	for method in get_method_list():
		if method.name.begins_with("test_") and (chosen.is_empty() or method.name in chosen):
			scene = Node3D.new()
			root.add_child(scene)
			await call(method.name)
			# A test may have ended within a signal of a node that is about to go.
			await get_tree().process_frame
			scene.free()
			print("ran ", method.name)
	print("FINISHED")
	get_tree().quit(1 if _faults else 0)


func check(holds: bool, what: String) -> void:
	if not holds:
		_faults += 1
		print("FAULT ", what)


func near(value: float, expected: float, within: float, what: String) -> void:
	check(absf(value - expected) <= within, "%s is %s, not %s" % [what, value, expected])


## The runner requires an error or a warning with these words, and allows no others.
func expect(words: String) -> void:
	print("EXPECT ", words)


func until(holds: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + 400000
	while not holds.call():
		if Time.get_ticks_msec() > deadline:
			check(false, "it never happened: " + what)
			return
		await get_tree().process_frame
		OS.delay_msec(2)


func steps(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func add_terrain(text: String = HILLS, properties: Dictionary = {"start_on_land": false}) -> FarfellTerrain:
	var terrain := FarfellTerrain.new()
	if text:
		terrain.recipe = FarfellRecipe.new()
		terrain.recipe.text = text
	for property in properties:
		terrain.set(property, properties[property])
	scene.add_child(terrain)
	return terrain


func add_feature(terrain: FarfellTerrain, properties: Dictionary) -> FarfellFeature:
	var feature := FarfellFeature.new()
	for property in properties:
		feature.set(property, properties[property])
	terrain.add_child(feature)
	return feature
