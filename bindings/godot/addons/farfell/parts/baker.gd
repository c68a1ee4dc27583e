@tool
extends Node
## Draws the generated textures, and then pictures of the props for the distance.

const Look := preload("look.gd")
const Models := preload("models.gd")

const PATTERN_TEXELS: int = 512
const PATTERN_COUNT: int = 14
const PICTURE_TEXELS: int = 128
## As in impostor.gdshader.
const VIEWS: int = 3
const VIEW_STEP: float = 0.55

## The patterns are the same for every terrain.
static var _patterns: WeakRef = weakref(null)

var _look: Look
var _meshes: Array[Mesh]
var _models: Models
var _viewport: SubViewport
var _has_patterns: bool = false
var _has_pictures: bool = false
var _drawn_by: int = 0


func _init(look: Look, models: Models, meshes: Array[Mesh]) -> void:
	_look = look
	_models = models
	_meshes = meshes


func is_done() -> bool:
	return _has_patterns and _has_pictures


func redo_pictures() -> void:
	_has_pictures = false
	if _has_patterns:
		_end_shot()


func update() -> void:
	if not _has_patterns and _patterns.get_ref():
		_look.share("farfell_patterns", _patterns.get_ref())
		_has_patterns = true
		_end_shot()
	_has_pictures = _has_pictures or _meshes.is_empty()
	if is_done():
		return
	if not _viewport:
		_viewport = _stage_props() if _has_patterns else _stage_patterns()
		_drawn_by = Engine.get_frames_drawn() + 2
		add_child(_viewport)
	elif Engine.get_frames_drawn() < _drawn_by:
		# The editor draws a frame only when something has changed.
		RenderingServer.viewport_set_transparent_background(_viewport.get_viewport_rid(), true)
	else:
		var image: Image = _viewport.get_texture().get_image()
		_end_shot()
		if _has_patterns:
			image.generate_mipmaps()
			_look.share("farfell_pictures", ImageTexture.create_from_image(image))
			_has_pictures = true
		else:
			_keep_patterns(image)


static func _make_viewport(size: Vector2i) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = size
	viewport.transparent_bg = true
	viewport.own_world_3d = true
	viewport.positional_shadow_atlas_size = 0
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	return viewport


static func _make_sheet(shader: Shader, source: SubViewport) -> SubViewport:
	var viewport: SubViewport = _make_viewport(Vector2i(1, PATTERN_COUNT) * PATTERN_TEXELS)
	viewport.disable_3d = true
	var material := ShaderMaterial.new()
	material.shader = shader
	var sheet := ColorRect.new()
	sheet.size = viewport.size
	sheet.material = material
	viewport.add_child(sheet)
	if source:
		viewport.add_child(source)
		material.set_shader_parameter("heights", source.get_texture())
	return viewport


func _end_shot() -> void:
	if _viewport:
		_viewport.queue_free()
	_viewport = null


func _stage_patterns() -> SubViewport:
	var heights: SubViewport = _make_sheet(preload("../shaders/pattern_heights.gdshader"), null)
	return _make_sheet(preload("../shaders/pattern_slopes.gdshader"), heights)


func _keep_patterns(image: Image) -> void:
	var layers: Array[Image] = []
	for i: int in PATTERN_COUNT:
		layers.append(image.get_region(Rect2i(0, i * PATTERN_TEXELS, PATTERN_TEXELS, PATTERN_TEXELS)))
		layers[i].generate_mipmaps()
	var array := Texture2DArray.new()
	array.create_from_images(layers)
	_look.share("farfell_patterns", array)
	_patterns = weakref(array)
	_has_patterns = true


## A column for each model and a row for each view, in an even white light that shows their albedo.
func _stage_props() -> SubViewport:
	var viewport: SubViewport = _make_viewport(Vector2i(_meshes.size(), VIEWS) * PICTURE_TEXELS)
	var camera := Camera3D.new()
	camera.set_orthogonal(VIEWS, 1, 3)
	camera.position = Vector3(_meshes.size() / 2.0, -VIEWS / 2.0, 2)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	viewport.add_child(camera)
	var frames := PackedVector4Array()
	for i: int in _meshes.size():
		var bounds: AABB = _meshes[i].get_aabb()
		var widest: Vector3 = bounds.position.abs().max(bounds.end.abs())
		var radius: float = maxf(widest.x, widest.z) * 1.05
		var half: float = maxf(radius, bounds.size.y / 2) * 1.12
		frames.append(Vector4(bounds.get_center().y, radius, half, float(_models.own_meshes[i] == null)))
		for view: int in VIEWS:
			var model := MeshInstance3D.new()
			model.mesh = _meshes[i]
			model.basis = Basis(Vector3.RIGHT, view * VIEW_STEP).scaled(Vector3.ONE / (2 * half))
			model.position = Vector3(i + 0.5, -view - 0.5, 0) - model.basis.y * frames[i].x
			viewport.add_child(model)
	_look.share("farfell_model_count", _meshes.size())
	frames.resize(4 * Models.MOST_OF_A_KIND)
	_look.share("farfell_frames", frames)
	return viewport
