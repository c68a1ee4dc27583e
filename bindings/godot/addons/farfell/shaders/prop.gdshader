// The built-in trees, bushes and boulders.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert, specular_disabled;

#include "common.gdshaderinc"

uniform int kind; // broadleaf, conifer, bush or rock

const vec3 BARK = vec3(0.085, 0.065, 0.042);

varying vec4 paint; // u and v, the pattern, and the openness
varying vec3 normal;
varying flat vec3 colour;
varying flat float share;

void vertex() {
	paint = CUSTOM0;
	normal = mat3(MODEL_MATRIX) * NORMAL;
	// A model that is drawn for its picture is no instance, and has no tint.
	bool is_planted = PROJECTION_MATRIX[3][3] == 0.0 || IN_SHADOW_PASS;
	share = is_planted ? mesh_share(MODEL_MATRIX[3].xyz, MAIN_CAM_INV_VIEW_MATRIX[3].xyz) : 1.0;
	vec3 leaf = leaf_colour() * (is_planted ? leaf_tint(INSTANCE_CUSTOM.y, MODEL_MATRIX[3].xz + farfell_anchor.xz) : vec3(1.0));
	colour = kind == 0 ? leaf
			: kind == 1 ? leaf * vec3(0.52, 0.66, 0.95)
			: kind == 2 ? mix(leaf, from_srgb(farfell_colours[2]) * 0.55, 0.35)
			: from_srgb(mix(farfell_strata_mean.rgb, farfell_colours[5], 0.5)) * MINERAL_ALBEDO;
	float sway = sin(TIME * PI * 0.375 + INSTANCE_CUSTOM.y * 20.0 + VERTEX.x * 4.0) * step(LEAVES, paint.z);
	VERTEX.xz += sway * VERTEX.y * 0.004;
	VERTEX *= sign(share);
}

void fragment() {
	float layer = round(paint.z);
	vec4 texel = pattern(paint.xy * (layer == SOIL ? vec2(1.0, 0.6) : vec2(1.0)), layer == SOIL ? ROCK : layer);
	bool is_leaf = layer >= LEAVES;
	vec3 bump = is_leaf ? vec3(0.0, -0.35, 0.0) : vec3(slope_of(texel), 0.0).xzy * 0.7;
	vec3 albedo = (layer == SOIL ? BARK : colour) * texel.w * 2.2 * (is_leaf ? 0.25 + 0.85 * paint.w * paint.w : 0.4 + 0.6 * paint.w);
	NORMAL = mat3(VIEW_MATRIX) * normalize(normalize(normal) - bump);
	ALBEDO = to_renderer(albedo);
	BACKLIGHT = vec3(is_leaf ? 0.3 : 0.0);
	ROUGHNESS = 1.0;
	ALPHA = (is_leaf ? texel.z : 1.0) * float(is_mesh_pixel(FRAGCOORD.xy, share));
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
