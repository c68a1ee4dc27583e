// A distant prop as a picture of its mesh that faces the eye, or the sun when it casts a shadow.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert, specular_disabled, skip_vertex_transform;

#include "common.gdshaderinc"

uniform sampler2D farfell_pictures : filter_linear_mipmap, repeat_disable, hint_default_transparent;
uniform int farfell_model_count = 1;
// Each model's middle height, its radius, half the side of its picture, and 1 if it is built in.
uniform vec4 farfell_frames[64];
uniform sampler2D farfell_meshed : filter_nearest;

// As in baker.gd and props.gd.
const float VIEWS = 3.0, VIEW_STEP = 0.55, NEAR_TILES = 16.0;
// A prop this tall is seen to the full distance, and a smaller one less far.
const float FULL_RANGE_SIZE = 9.0;

varying flat vec3 tint;
varying flat float share; // of its pixels, which the mesh has
varying flat float coarsest; // mipmap level: past it a thin model would fade to nothing
varying vec3 normal; // in the camera's axes

void vertex() {
	vec4 frame = farfell_frames[int(round(INSTANCE_CUSTOM.x))];
	vec3 foot = MODEL_MATRIX[3].xyz, eye = MAIN_CAM_INV_VIEW_MATRIX[3].xyz;
	float size = MODEL_MATRIX[1].y, own = INSTANCE_CUSTOM.y, tile = round(INSTANCE_CUSTOM.w);
	// One by one they sink away before the end of their range, into the ground's pattern of crowns.
	float range = farfell_prop_distance * min(size / FULL_RANGE_SIZE, 1.0);
	size *= saturate((1.0 - distance(foot, eye) / range - 0.3 * INSTANCE_CUSTOM.z) * 10.0);
	float meshed = texelFetch(farfell_meshed, ivec2(vec2(mod(tile, NEAR_TILES), floor(tile / NEAR_TILES))), 0).x;
	share = meshed * mesh_share(foot, eye);
	size *= float(share < 1.0);

	vec3 middle = foot + vec3(0.0, frame.x * size, 0.0);
	bool is_parallel = PROJECTION_MATRIX[3][3] != 0.0;
	vec3 towards = is_parallel ? INV_VIEW_MATRIX[2].xyz : normalize(INV_VIEW_MATRIX[3].xyz - middle);
	vec3 right = normalize(vec3(towards.z + 1e-5, 0.0, -towards.x)), up = cross(towards, right);
	float view = clamp(floor(asin(towards.y) / VIEW_STEP + 0.2 + 0.6 * own), 0.0, VIEWS - 1.0);
	vec2 corner = sign(VERTEX.xy), half_size = vec2(min(frame.y, frame.z), frame.z);
	// A picture stands for the near side of a crown, and its shadow starts from the far side.
	vec3 p = middle + (right * corner.x * half_size.x + up * corner.y * half_size.y +
			towards * frame.y * (IN_SHADOW_PASS ? -0.7 : 0.35)) * size;
	VERTEX = (VIEW_MATRIX * vec4(p, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * towards;
	vec2 within = corner * half_size / frame.z * vec2(fract(own * 64.0) < 0.5 ? 0.5 : -0.5, -0.5) + 0.5;
	UV = (vec2(round(INSTANCE_CUSTOM.x), view) + within) / vec2(float(farfell_model_count), VIEWS);
	coarsest = log2(float(textureSize(farfell_pictures, 0).y) / VIEWS * half_size.x / frame.z / 3.0);
	UV2 = within * 0.2 + vec2(own, INSTANCE_CUSTOM.z);
	normal = mat3(VIEW_MATRIX) * (right * corner.x * 1.4 + up * corner.y * 0.9 + towards * 0.45 + vec3(0.0, 0.25, 0.0));
	tint = mix(vec3(1.0), leaf_tint(own, foot.xz + farfell_anchor.xz), frame.w);
}

void fragment() {
	float level = log2(fwidth(UV.y) * float(textureSize(farfell_pictures, 0).y));
	vec4 texel = textureLod(farfell_pictures, UV, min(level, coarsest));
	// The picture has no normals. A ball with lumps on it is lit much as a crown is.
	vec4 lumps = pattern(UV2, CANOPY);
	NORMAL = normalize(normal - vec3(slope_of(lumps) * vec2(0.6, -0.6), 0.0));
	ALBEDO = to_renderer(from_srgb(texel.rgb / max(texel.a, 0.01)) * tint * (0.6 + 0.8 * lumps.z));
	BACKLIGHT = vec3(0.1);
	ROUGHNESS = 1.0;
	ALPHA = texel.a * float(!is_mesh_pixel(FRAGCOORD.xy, share));
	ALPHA_SCISSOR_THRESHOLD = 0.35;
}
