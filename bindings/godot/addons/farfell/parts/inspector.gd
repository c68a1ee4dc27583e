@tool
extends RefCounted
## Shows the library's parameters as properties, and keeps what is changed in a dictionary of settings.

const PREFIX: String = "parameters/"
const TYPES: Dictionary = {"number": TYPE_FLOAT, "integer": TYPE_INT, "choice": TYPE_STRING}
## A wider range than this makes a useless slider.
const WIDEST_SLIDER: float = 10000.0


static func owns(property: String) -> bool:
	return property.begins_with(PREFIX)


static func path_of(property: String) -> String:
	return property.trim_prefix(PREFIX).replace("/", ".") if owns(property) else ""


static func find(path: String, parameters: Array) -> Dictionary:
	var at: int = parameters.find_custom(func(row: Dictionary) -> bool: return row.path == path)
	return parameters[at] if at >= 0 else {}


static func list(parameters: Array) -> Array[Dictionary]:
	var properties: Array[Dictionary] = [
		{"name": "Parameters", "type": TYPE_NIL, "hint_string": PREFIX, "usage": PROPERTY_USAGE_GROUP}
	]
	for row: Dictionary in parameters:
		var hint: String = "%s,%s,%s" % [row.low, row.high, "1" if row.kind == "integer" else "0.001"]
		if row.kind == "number" and row.low != snappedf(row.low, 0.001):
			hint = "%s,%s,%s" % [row.low, row.high, row.low]
		hint += ",hide_slider" if row.high - row.low > WIDEST_SLIDER else ""
		hint += ",suffix:" + row.unit if row.unit else ""
		var property: Dictionary = {
			"name": PREFIX + row.path.replace(".", "/"),
			"type": TYPES[row.kind],
			"hint": PROPERTY_HINT_ENUM if row.kind == "choice" else PROPERTY_HINT_RANGE,
			"hint_string": ",".join(row.choices) if row.kind == "choice" else hint,
			"usage": PROPERTY_USAGE_EDITOR | (PROPERTY_USAGE_CHECKABLE if row.value == null else 0),
		}
		properties.append(property)
	return properties


static func value_of(property: String, parameters: Array, settings: Dictionary) -> Variant:
	var path: String = path_of(property)
	return settings.get(path, find(path, parameters).get("value")) if path else null


## The settings with one more change. A parameter that is back at the recipe's value has no setting.
static func changed(
	property: String, parameters: Array, settings: Dictionary, value: Variant
) -> Dictionary:
	var result: Dictionary = settings.merged({path_of(property): value}, true)
	if value == null or is_same(value, value_of(property, parameters, {})):
		result.erase(path_of(property))
	return result


## As a setting takes it: a string as it is, and all else as JSON, which is YAML.
static func to_yaml(value: Variant) -> String:
	return value if value is String else JSON.stringify(value, "", false, true)
