// Draws the patterns one under another: the height in red and green, and the brightness in blue.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "numbers.gdshaderinc"
#include "patterns.gdshaderinc"

vec4 pattern_of(int layer, vec2 at) {
	switch (layer) {
		case 0: return grass(at);
		case 1: return forest(at);
		case 2: return scrub(at);
		case 3: return soil(at);
		case 4: return sand(at);
		case 5: return scree(at);
		case 6: return rock(at);
		case 7: return snow(at);
		case 8: return canopy(at);
		case 9: return waves(at);
		case 10: return leaves(at);
		case 11: return needles(at);
		case 12: return frond(at);
	}
	return noises(at);
}

void fragment() {
	int layer = int(UV.y * 14.0);
	vec4 own = clamp(pattern_of(layer, vec2(UV.x, fract(UV.y * 14.0))), 0.0, 1.0);
	COLOR = layer == 13 ? own : vec4(floor(own.x * 255.0) / 255.0, fract(own.x * 255.0), own.y, 1.0);
}
