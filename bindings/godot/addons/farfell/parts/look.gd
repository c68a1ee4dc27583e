@tool
extends RefCounted
## The terrain's materials, and the uniforms that they share.

const Frame := preload("frame.gd")

const MATERIALS: PackedStringArray = ["grass", "forest", "scrub", "soil", "sand", "scree", "rock", "snow"]
## Every pattern repeats within this many metres, so shaders need the world's position only modulo it.
const PERIOD: float = 8192.0
const STRATA_ROWS: int = 256

var ground: ShaderMaterial
var water: ShaderMaterial
var track: Material
var grass: ShaderMaterial = _wrap(preload("../shaders/grass.gdshader"))
var impostor: ShaderMaterial = _wrap(preload("../shaders/impostor.gdshader"))
## For the built-in models of each kind.
var props: Array[Material] = []
var grass_distance: float = 0.0

var _frame: Frame
var _shared: Dictionary[String, Variant] = {}
var _palette: Array = []


func _init(terrain: FarfellTerrain, frame: Frame) -> void:
	ground = terrain.ground_material if terrain.ground_material else _wrap(preload("../shaders/ground.gdshader"))
	water = terrain.water_material if terrain.water_material else _wrap(preload("../shaders/water.gdshader"))
	track = terrain.track_material if terrain.track_material else _wrap(preload("../shaders/track.gdshader"))
	for kind: int in 4:
		props.append(_wrap(preload("../shaders/prop.gdshader")))
		props[kind].set_shader_parameter("kind", kind)
	_frame = frame
	frame.moved.connect(_share_anchor)
	_share_anchor()


## Sets a uniform behind the materials' backs, so that it is not saved with the user's own.
func share(uniform: String, value: Variant) -> void:
	if is_same(_shared.get(uniform), value):
		return
	_shared[uniform] = value
	for material: Material in [ground, water, track, grass, impostor] + props:
		RenderingServer.material_set_param(material.get_rid(), uniform, value.get_rid() if value is Texture else value)


## Returns whether the world's colours are new.
func set_palette(info: Dictionary) -> bool:
	share("farfell_sea_level", info.sea_level)
	share("farfell_strata_period", info.strata_period)
	share("farfell_strata_stain", info.strata_stain)
	if _palette == [info.colours, info.strata]:
		return false
	_palette = [info.colours, info.strata]
	var colours := PackedVector3Array()
	for i: int in MATERIALS.size():
		colours.append(_colour_at(info.colours, i))
	var mean := Vector3.ZERO
	var contrast: float = 0.0
	for i: int in STRATA_ROWS:
		mean += _colour_at(info.strata, i) / STRATA_ROWS
	for i: int in STRATA_ROWS:
		contrast += absf(_colour_at(info.strata, i).y - mean.y) / STRATA_ROWS
	var strata := Image.create_from_data(1, STRATA_ROWS, false, Image.FORMAT_RGBA8, info.strata)
	strata.generate_mipmaps()
	share("farfell_colours", colours)
	share("farfell_strata", ImageTexture.create_from_image(strata))
	share("farfell_strata_mean", Vector4(mean.x, mean.y, mean.z, contrast))
	return true


## Packs the user's pictures into one array: each albedo, then its normal map.
func set_textures(textures: Array[FarfellTexture]) -> void:
	var chosen: Array[FarfellTexture] = textures.filter(
		func(t: FarfellTexture) -> bool: return t and t.albedo and t.material in MATERIALS
	)
	var side: int = 4
	for texture: FarfellTexture in chosen:
		side = maxi(side, texture.albedo.get_width())
	var layers: Array[Image] = []
	var places := PackedVector2Array()
	places.resize(MATERIALS.size())
	for texture: FarfellTexture in chosen:
		places[MATERIALS.find(texture.material)] = Vector2(layers.size(), roundf(PERIOD / texture.size) / PERIOD)
		layers.append_array([_to_layer(texture.albedo, side), _to_layer(texture.normal, side)])
	share("farfell_texture_places", places)
	share("farfell_has_textures", not layers.is_empty())
	if layers:
		var array := Texture2DArray.new()
		array.create_from_images(layers)
		share("farfell_textures", array)


static func _to_layer(texture: Texture2D, side: int) -> Image:
	var image: Image = texture.get_image() if texture else null
	if image:
		image = image.duplicate()
		image.decompress()
		image.clear_mipmaps()
	else:
		image = Image.create_from_data(1, 1, false, Image.FORMAT_RGB8, [128, 128, 255])
	image.convert(Image.FORMAT_RGBA8)
	image.resize(side, side)
	image.generate_mipmaps()
	return image


static func _wrap(shader: Shader) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	return material


static func _colour_at(bytes: PackedByteArray, index: int) -> Vector3:
	return Vector3(bytes[4 * index], bytes[4 * index + 1], bytes[4 * index + 2]) / 255


func _share_anchor() -> void:
	var half: float = PERIOD / 2
	share("farfell_anchor", Vector3(wrapf(_frame.x, -half, half), _frame.y, wrapf(_frame.z, -half, half)))
