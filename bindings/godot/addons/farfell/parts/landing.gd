@tool
extends RefCounted
## Finds a place to start: open, gentle and green, low among high ground, and by a lake if it can be.

const SIDE: int = 65
const SPACING: float = 192.0
## A world whose first view is this many windows wide is a continent.
const CONTINENT_WINDOWS: float = 32.0
## Spots that are tried round each sample.
const TRIES: int = 25
const MIDDLE_TRY: int = 12
const SEA: int = 0
## What each biome counts against a place, as degrees of slope do.
const BIOME_COSTS: Dictionary[int, float] = {5: 0.0, 6: 1.0, 7: 2.0, 8: 2.0}
const BARREN_COST: float = 8.0
## How much more those count in the choice of a continent's region.
const CLIMATE_WEIGHT: float = 10.0


## The place's x, y and z, and [param source] as it was given.
static func find(world: FarfellWorld, source: String) -> Dictionary:
	var place: Dictionary = {"x": 0.0, "y": 0.0, "z": 0.0, "source": source}
	var window: Dictionary = _find_window(world)
	var spots: Array[Array] = _rank(world, window, 1)
	if spots.is_empty():
		return place
	var spacing: float = _spacing_of(window)
	# Coarse ground hides streams and crags, so the best places are looked at closely.
	for attempt: int in range(32 * TRIES) + [MIDDLE_TRY]:
		var spot: Array = spots[floori(float(attempt) / TRIES)]
		var off: Vector2 = (Vector2(attempt % 5, floori(attempt % TRIES / 5.0)) - Vector2(2, 2)) * spacing / 5
		place.x = roundf(spot[0] + off.x)
		place.z = roundf(spot[1] + off.y)
		if _is_clear(world, place.x, place.z) or world.get_failure():
			break
	if world.get_failure().is_empty():
		place.y = world.probe(place.x, place.z).get("height", 0.0)
	return place


## The land to search. A continent has many climates, so its best region is chosen first.
static func _find_window(world: FarfellWorld) -> Dictionary:
	var near: Dictionary = world.find_window(SIDE, SPACING)
	var whole: Dictionary = world.find_window(0, 0)
	if near.is_empty() or whole.is_empty() or whole.size_x < CONTINENT_WINDOWS * near.size_x:
		return near
	var regions: Array[Array] = _rank(world, whole, CLIMATE_WEIGHT)
	if regions:
		near.x = regions[0][0] - near.size_x / 2
		near.z = regions[0][1] - near.size_z / 2
	return near


static func _spacing_of(window: Dictionary) -> float:
	return maxf(minf(window.size_x, window.size_z) / (SIDE - 1), 0.01)


## The x and z of the window's samples, with the best first.
static func _rank(world: FarfellWorld, window: Dictionary, biome_weight: float) -> Array[Array]:
	if window.is_empty():
		return []
	var spacing: float = _spacing_of(window)
	var column: int = ceili(window.x / spacing)
	var row: int = ceili(window.z / spacing)
	var layers: Dictionary = {}
	for layer: String in ["height", "slope", "water", "biome", "moisture"]:
		layers[layer] = world.sample(layer, column, row, SIDE, SIDE, spacing, spacing)
	if layers.values().has(null):
		return []

	var order: Array = range(SIDE * SIDE)
	var sea: float = world.get_info().sea_level
	var relief: float = maxf(Array(layers.height).max() - sea, 1)
	var costs: Array = order.map(
		func(at: int) -> float:
			var biome: float = BIOME_COSTS.get(layers.biome[at], BARREN_COST)
			return _cost(at, layers) + biome_weight * biome + 25 * maxf(layers.height[at] - sea, 0) / relief
	)
	order.sort_custom(func(a: int, b: int) -> bool: return [costs[a], a] < [costs[b], b])
	var spots: Array[Array] = []
	for at: int in order:
		spots.append([(column + at % SIDE) * spacing, (row + floori(float(at) / SIDE)) * spacing])
	return spots


static func _cost(at: int, layers: Dictionary) -> float:
	var off: float = Vector2(at % SIDE, floori(float(at) / SIDE)).distance_to(Vector2.ONE * (SIDE >> 1))
	if layers.water[at] > 0 or off > SIDE * 0.45:
		return 1e9 + off
	var cost: float = layers.slope[at] + 0.15 * off
	cost -= 20 * minf(layers.moisture[at], 0.6)
	for step: int in [-1, 1, -SIDE, SIDE]:
		var is_by_lake: bool = layers.water[at + step] > 2 and layers.biome[at + step] != SEA
		cost -= (8.0 if is_by_lake else 0.0) + 0.12 * layers.slope[at + 3 * step]
	return cost


static func _is_clear(world: FarfellWorld, x: float, z: float) -> bool:
	var water: Variant = world.sample("water", int(x) - 4, int(z) - 4, 9, 9, 1, 1)
	if water == null or water.count(0.0) < water.size():
		return false
	var props: Array = world.scatter(x - 8, z - 8, 16, 16, {"merged": true, "smallest": 2.0})
	return props and props[0].is_empty() and world.probe(x, z).get("normal", Vector3.UP).y > 0.95
