// What all of Farfell's shaders share. The terrain sets every uniform whose name starts with farfell_.

// The layers of farfell_patterns. The first eight are also the materials, in the order of the weights.
const float GRASS = 0.0, FOREST = 1.0, SCRUB = 2.0, SOIL = 3.0, SAND = 4.0, SCREE = 5.0, ROCK = 6.0;
const float SNOW = 7.0, CANOPY = 8.0, WAVES = 9.0, LEAVES = 10.0, NEEDLES = 11.0, NOISE = 13.0;
// A recipe's colours are chosen to look right unlit on a map. Real ground reflects less.
const float PLANT_ALBEDO = 0.6, MINERAL_ALBEDO = 0.66, SNOW_ALBEDO = 0.75;

group_uniforms set_by_the_terrain;
// A slope in x and y, a height, and a brightness. NOISE is four unrelated noises.
uniform sampler2DArray farfell_patterns : filter_linear_mipmap_anisotropic, repeat_enable;
// Added to the scene's position, gives the world's, but for whole multiples of 8,192 m in x and z.
uniform vec3 farfell_anchor;
uniform vec3 farfell_colours[8]; // sRGB
uniform vec4 farfell_strata_mean; // sRGB, and the bands' contrast
uniform float farfell_sea_level;
uniform float farfell_prop_distance;
uniform float farfell_mesh_distance;
group_uniforms;

#include "numbers.gdshaderinc"

vec3 from_srgb(vec3 c) {
	return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

// The Compatibility renderer takes ALBEDO and EMISSION, and gives the screen, in sRGB.
vec3 to_renderer(vec3 linear) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(max(linear, vec3(0.0)), vec3(1.0 / 2.4)) - 0.055, vec3(0.0));
#else
	return max(linear, vec3(0.0));
#endif
}

vec3 from_renderer(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return from_srgb(colour);
#else
	return colour;
#endif
}

vec4 pattern(vec2 at, float layer) {
	return texture(farfell_patterns, vec3(at, layer));
}

vec2 slope_of(vec4 texel) {
	return (texel.xy - 0.5) * 4.0;
}

// Turns by 27 degrees and shrinks by 2.2, yet keeps a texture's period.
vec2 skewed(vec2 p) {
	return vec2(2.0 * p.x + p.y, 2.0 * p.y - p.x);
}

vec2 unskewed(vec2 slope) {
	return vec2(2.0 * slope.x - slope.y, 2.0 * slope.y + slope.x) * 0.447;
}

// A prop's mesh gives way to its picture over the last fifth of its range, a pixel at a time.
float mesh_share(vec3 foot, vec3 eye) {
	return saturate((1.0 - distance(foot.xz, eye.xz) / max(farfell_mesh_distance, 1e-3)) * 5.0);
}

bool is_mesh_pixel(vec2 pixel, float share) {
	return fract(dot(pixel, vec2(0.7548777, 0.5698403))) < share;
}

vec3 leaf_colour() {
	return from_srgb(farfell_colours[1]) * vec3(1.0, 0.7, 0.38);
}

// How one plant's leaves differ from the rest: by its own number, 0 to 1, and in drifts over the land.
vec3 leaf_tint(float own, vec2 at) {
	float drift = textureLod(farfell_patterns, vec3(skewed(at) / 4096.0, NOISE), 2.0).y - 0.5;
	return exp2((drift * 1.6 + (own - 0.5) * 1.1) * vec3(1.1, 0.55, -0.2) + fract(own * 16.0) * 0.7 - 0.35);
}
