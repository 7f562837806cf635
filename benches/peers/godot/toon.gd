# Prints the GPU times of Godot's toon frame, with one shadow map and a hull. Its arguments are a model and a view as JSON.
extends SceneTree

const UNTIMED_FRAMES := 8
const TIMED_FRAMES := 11


func point(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func load_with_levels(path: String) -> Node:
	var reader := GLTFDocument.new()
	var contents := GLTFState.new()
	reader.append_from_file(path, contents)
	for entry: GLTFMesh in contents.meshes:
		entry.mesh.generate_lods(60.0, 25.0, [])
	return reader.generate_scene(contents)


# inkpass reads no metalness or roughness, so Godot is spared them too.
func make_toon(node: MeshInstance3D) -> void:
	for index: int in node.mesh.get_surface_count():
		var own := node.get_active_material(index) as BaseMaterial3D
		var toon: BaseMaterial3D = own.duplicate() if own else StandardMaterial3D.new()
		for map: int in [BaseMaterial3D.TEXTURE_METALLIC, BaseMaterial3D.TEXTURE_ROUGHNESS]:
			toon.set_texture(map, null)
		toon.metallic = 0.0
		toon.ao_enabled = false
		toon.specular_mode = BaseMaterial3D.SPECULAR_TOON
		toon.diffuse_mode = BaseMaterial3D.DIFFUSE_TOON
		node.set_surface_override_material(index, toon)


func add_hull(node: MeshInstance3D, width: float) -> void:
	var ink := StandardMaterial3D.new()
	ink.albedo_color = Color.BLACK
	ink.cull_mode = BaseMaterial3D.CULL_FRONT
	ink.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	ink.grow_amount = width / node.global_basis.x.length()
	ink.grow = true
	var hull := MeshInstance3D.new()
	hull.mesh = node.mesh
	hull.skin = node.skin
	hull.skeleton = node.skeleton
	hull.transform = node.transform
	hull.material_override = ink
	hull.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	node.add_sibling(hull)


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var view: Dictionary = JSON.parse_string(arguments[1])
	var picture := SubViewport.new()
	picture.size = Vector2i(view.size[0], view.size[1])
	picture.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	picture.own_world_3d = true
	picture.msaa_3d = Viewport.MSAA_DISABLED if view.msaa == 1 else Viewport.MSAA_4X
	var model := load_with_levels(arguments[0])
	var camera := Camera3D.new()
	var sun := DirectionalLight3D.new()
	for node: Node in [model, camera, sun]:
		picture.add_child(node)
	root.size = Vector2i(64, 64)
	root.add_child(picture)
	await process_frame

	var eye := point(view.position)
	var pixel: float = 2.0 * tan(deg_to_rad(view.fov) / 2.0) * eye.distance_to(point(view.target)) / view.size[1]
	for node: MeshInstance3D in model.find_children("*", "MeshInstance3D", true, false):
		make_toon(node)
		add_hull(node, 2.0 * pixel)
	camera.look_at_from_position(eye, point(view.target))
	# A model may bring cameras of its own.
	camera.make_current()
	camera.fov = view.fov
	camera.far = eye.distance_to(point(view.centre)) + view.radius
	camera.near = maxf(camera.far - 2.0 * view.radius, 0.001 * camera.far)
	sun.look_at_from_position(point(view.light), Vector3.ZERO)
	sun.directional_shadow_max_distance = camera.far
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.shadow_enabled = true

	var times: Array[float] = []
	RenderingServer.viewport_set_measure_render_time(picture.get_viewport_rid(), true)
	while times.size() < UNTIMED_FRAMES + TIMED_FRAMES:
		await RenderingServer.frame_post_draw
		times.append(RenderingServer.viewport_get_measured_render_time_gpu(picture.get_viewport_rid()))
	print(JSON.stringify(times.slice(UNTIMED_FRAMES)))
	quit()
