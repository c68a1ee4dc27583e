@tool
extends RefCounted
## The props' meshes and collision shapes: the user's scenes, or the built-in ones. Each is one unit in
## size, which is a plant's height and a rock's width.

enum Kind { BROADLEAF, CONIFER, BUSH, ROCK }

const MOST_OF_A_KIND: int = 16

## How many models each kind has. The other arrays have them all, kind after kind.
var counts: Array[int] = []
var kinds: Array[Kind] = []
## The user's meshes, and null for a built-in one.
var own_meshes: Array[Mesh] = []
## For each model, pairs of a shape and its transform.
var shapes: Array[Array] = []


func _init(scenes_by_kind: Array[Array], is_wanted: bool) -> void:
	for kind: Kind in Kind.values():
		var before: int = kinds.size()
		for scene: PackedScene in scenes_by_kind[kind].slice(0, MOST_OF_A_KIND if is_wanted else 0):
			if scene:
				_add_scene(scene, kind)
		if is_wanted and kinds.size() == before:
			for variant: int in FarfellWorld.get_models(kind).size():
				_add(kind, null, _built_in_shapes(kind))
		counts.append(kinds.size() - before)


## All the meshes. Built-in ones get their kind's material.
func make_meshes(materials: Array[Material]) -> Array[Mesh]:
	var meshes: Array[Mesh] = own_meshes.duplicate()
	for i: int in meshes.size():
		if not meshes[i]:
			meshes[i] = _built_in_mesh(FarfellWorld.get_models(kinds[i])[i - kinds.find(kinds[i])])
			meshes[i].surface_set_material(0, materials[kinds[i]])
	return meshes


static func _built_in_mesh(model: Dictionary) -> ArrayMesh:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = model.positions
	arrays[Mesh.ARRAY_NORMAL] = model.normals
	arrays[Mesh.ARRAY_CUSTOM0] = model.paint
	var mesh := ArrayMesh.new()
	var format: int = Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, format)
	return mesh


static func _built_in_shapes(kind: Kind) -> Array[Array]:
	if kind == Kind.BUSH:
		return []
	if kind == Kind.ROCK:
		var boulder := SphereShape3D.new()
		boulder.radius = 0.38
		return [[boulder, Transform3D()]]
	var trunk := CapsuleShape3D.new()
	trunk.radius = 0.02
	trunk.height = 0.6
	return [[trunk, Transform3D(Basis(), Vector3(0, 0.2, 0))]]


## Pairs of each node and its transform within the scene.
static func _flatten(node: Node, pose: Transform3D) -> Array[Array]:
	if node is Node3D:
		pose *= (node as Node3D).transform
	var found: Array[Array] = [[node, pose]]
	for child: Node in node.get_children():
		if child is not Node3D or (child as Node3D).visible:
			found.append_array(_flatten(child, pose))
	return found


func _add(kind: Kind, mesh: Mesh, parts: Array[Array]) -> void:
	kinds.append(kind)
	own_meshes.append(mesh)
	shapes.append(parts)


func _add_scene(scene: PackedScene, kind: Kind) -> void:
	var root: Node = scene.instantiate()
	var nodes: Array[Array] = _flatten(root, Transform3D())
	# Of a scene with its own levels of detail, only the nearest is taken.
	var seen: Array[Array] = nodes.filter(
		func(n: Array) -> bool: return n[0] is MeshInstance3D and n[0].mesh and not n[0].visibility_range_begin
	)
	var bounds := AABB()
	for part: Array in seen:
		bounds = bounds.merge(part[1] * part[0].get_aabb())
	var size: float = maxf(bounds.size.x, bounds.size.z) if kind == Kind.ROCK else bounds.end.y
	if size > 0:
		var to_unit := Transform3D().scaled(Vector3.ONE / size)
		var parts: Array[Array] = []
		for part: Array in nodes:
			if part[0] is CollisionShape3D and part[0].shape and not part[0].disabled:
				if part[0].get_parent() is PhysicsBody3D:
					parts.append([part[0].shape, to_unit * part[1]])
		_add(kind, _merge(seen, to_unit), parts)
	else:
		push_warning("The prop %s has no mesh above its origin, and is left out." % scene.resource_path)
	root.free()


static func _merge(parts: Array[Array], to_unit: Transform3D) -> ArrayMesh:
	var merged := ArrayMesh.new()
	for part: Array in parts:
		var node: MeshInstance3D = part[0]
		for surface: int in node.mesh.get_surface_count():
			var builder := SurfaceTool.new()
			builder.append_from(node.mesh, surface, to_unit * part[1])
			builder.set_material(node.get_active_material(surface))
			builder.commit(merged)
	return merged
