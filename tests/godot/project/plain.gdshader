// A user's own material: green on top, and red where a skirt shows.
shader_type spatial;
render_mode unshaded;

#include "res://addons/farfell/shaders/chunk.gdshaderinc"

varying float skirt;

void vertex() {
	vec3 inner = vec3(clamp(VERTEX.x, 1.0, 33.0), 0.0, clamp(VERTEX.z, 1.0, 33.0));
	FarfellVertex v = farfell_vertex(MODEL_MATRIX, VERTEX);
	skirt = farfell_vertex(MODEL_MATRIX, inner).ground.y - v.ground.y;
	VERTEX = v.ground;
	UV = v.across;
	UV2 = v.chunk;
}

void fragment() {
	ALBEDO = skirt > 0.02 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
}
