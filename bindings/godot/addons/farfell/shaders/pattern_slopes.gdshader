// Turns what pattern_heights.gdshader drew into the layout of farfell_patterns.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

uniform sampler2D heights : filter_nearest;

// Each pattern's full height, as a share of its period.
const float RELIEF[13] = {0.016, 0.03, 0.05, 0.025, 0.02, 0.035, 0.085, 0.035, 0.03, 0.09, 0.0, 0.0, 0.0};

vec4 texel_at(ivec2 texel, int layer, int side) {
	return texelFetch(heights, (texel & ivec2(side - 1)) + ivec2(0, layer * side), 0);
}

float height_of(vec4 texel) {
	return texel.x + texel.y / 255.0;
}

void fragment() {
	ivec2 size = textureSize(heights, 0), at = ivec2(UV * vec2(size));
	int side = size.x, layer = at.y / side;
	vec4 own = texel_at(at, layer, side);
	vec2 rise = vec2(
			height_of(texel_at(at + ivec2(1, 0), layer, side)) - height_of(texel_at(at - ivec2(1, 0), layer, side)),
			height_of(texel_at(at + ivec2(0, 1), layer, side)) - height_of(texel_at(at - ivec2(0, 1), layer, side)));
	COLOR = layer == 13 ? own : vec4(rise * 0.125 * float(side) * RELIEF[min(layer, 12)] + 0.5, height_of(own), own.z);
}
