# Stands in for Terrain3D 1.0: the members that an import uses, with the limits that the add-on has.
class_name Terrain3D
extends Node3D


class Look:
	var show_checkered: bool = true
	var show_colormap: bool = false


class Assets:
	func get_texture_count() -> int:
		return 0


var data_directory: String = ""
var data: Terrain3DData = Terrain3DData.new()
var material: Look = Look.new()
var assets: Assets = Assets.new()
var vertex_spacing: float = 1.0:
	set(spacing):
		vertex_spacing = clampf(spacing, 0.25, 100.0)
