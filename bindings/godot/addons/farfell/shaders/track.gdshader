// Track, roads, bridges and tunnels. A vertex's colour is sRGB, and its alpha is its material in 255ths.
shader_type spatial;

#include "common.gdshaderinc"

const float BALLAST = 0.0, RAIL = 2.0, LINING = 5.0, PAINT = 6.0, LAMP = 7.0;

varying vec3 at;
varying vec3 facing;

void vertex() {
	at = MODEL_MATRIX[3].xyz + VERTEX + farfell_anchor;
	facing = abs(NORMAL);
}

void fragment() {
	float material = round(COLOR.a * 255.0);
	vec2 flat_at = facing.y > 0.6 ? at.xz : facing.x > facing.z ? at.zy : at.xy;
	float grain = pattern(flat_at / (material == BALLAST ? 2.0 : 8.0), material == BALLAST ? SCREE : SOIL).w;
	vec3 colour = from_srgb(COLOR.rgb) * (material == RAIL || material >= PAINT ? 0.8 : grain * 1.5);
	ALBEDO = to_renderer(colour);
	METALLIC = material == RAIL ? 0.8 : 0.0;
	ROUGHNESS = material == RAIL ? 0.4 : 0.95;
	SPECULAR = material == RAIL ? 0.5 : 0.1;
	AO = material == LINING ? 0.25 : 1.0;
	EMISSION = to_renderer(material == LAMP ? colour * 3.0 : vec3(0.0));
}
