@tool
extends RefCounted
## Finds a place to start: open, gentle and dry, low among high ground, and near water.

const SIDE: int = 65
const SPACING: float = 192.0
const GRASSLAND: int = 5


## The place's x, y and z, and [param source] as it was given.
static func find(world: FarfellWorld, source: String) -> Dictionary:
	var place: Dictionary = {"x": 0.0, "y": 0.0, "z": 0.0, "source": source}
	var window: Dictionary = world.find_window(SIDE, SPACING)
	if window.is_empty():
		return place
	var spacing: float = maxf(minf(window.size_x, window.size_z) / (SIDE - 1), 0.01)
	var column: int = ceili(window.x / spacing)
	var row: int = ceili(window.z / spacing)
	var layers: Dictionary = {}
	for layer: String in ["height", "slope", "water", "biome"]:
		layers[layer] = world.sample(layer, column, row, SIDE, SIDE, spacing, spacing)
	if layers.values().has(null):
		return place

	var order: Array = range(SIDE * SIDE)
	var sea: float = world.get_info().sea_level
	var relief: float = maxf(Array(layers.height).max() - sea, 1)
	var costs: Array = order.map(
		func(at: int) -> float: return _cost(at, layers) + 25 * maxf(layers.height[at] - sea, 0) / relief
	)
	order.sort_custom(func(a: int, b: int) -> bool: return [costs[a], a] < [costs[b], b])
	# Coarse ground hides streams and crags, so the best places are looked at closely.
	for at: int in order.slice(0, 64) + [order[0]]:
		place.x = roundf((column + at % SIDE) * spacing)
		place.z = roundf((row + floori(float(at) / SIDE)) * spacing)
		if _is_clear(world, place.x, place.z):
			break
	if world.get_failure().is_empty():
		place.y = world.probe(place.x, place.z).get("height", 0.0)
	return place


static func _cost(at: int, layers: Dictionary) -> float:
	var off: float = Vector2(at % SIDE, floori(float(at) / SIDE)).distance_to(Vector2.ONE * (SIDE >> 1))
	if layers.water[at] > 0 or off > SIDE * 0.45:
		return 1e9 + off
	var cost: float = layers.slope[at] + 0.15 * off + (0.0 if layers.biome[at] == GRASSLAND else 6.0)
	for step: int in [-2, 2, -2 * SIDE, 2 * SIDE]:
		cost -= 2.0 if layers.water[at + step] > 0 else 0.12 * layers.slope[at + step]
	return cost


static func _is_clear(world: FarfellWorld, x: float, z: float) -> bool:
	var water: Variant = world.sample("water", int(x) - 4, int(z) - 4, 9, 9, 1, 1)
	if water == null or water.count(0.0) < water.size():
		return false
	var props: Array = world.scatter(x - 5, z - 5, 10, 10, {"merged": true, "smallest": 1.0})
	return props and props[0].is_empty() and world.probe(x, z).get("normal", Vector3.UP).y > 0.9
