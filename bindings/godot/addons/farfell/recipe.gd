@tool
class_name FarfellRecipe
extends Resource
## A recipe. Any .yaml file in the project loads as one.

## The recipe as YAML.
@export_multiline var text: String:
	set(value):
		text = value
		emit_changed()
