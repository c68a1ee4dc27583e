// Blades of grass on one of the finest chunks, a triangle each. Far ones are fewer and wider.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert, specular_disabled;

#include "cover.gdshaderinc"

uniform float farfell_grass_distance = 1.0;
uniform bool farfell_has_textures;
uniform sampler2DArray farfell_textures : filter_linear_mipmap, repeat_enable;
uniform vec2 farfell_texture_places[8];

const float BLADES = 60000.0; // as in ground.gd
const uint TUFTS = 12000u;
const float FULL_METRES = 9.0; // beyond this, blades thin out

varying vec3 colour;
varying vec3 normal;
varying float rise;

// The ground's height, in the instance's space, on the triangle that is drawn.
float ground_height(mat4 model, vec2 across) {
	vec2 cell = floor(across * CELLS), f = across * CELLS - cell;
	vec3 first = vec3(cell.x + 1.0, 0.0, cell.y + 1.0);
	float a = farfell_vertex(model, first).ground.y;
	float b = farfell_vertex(model, first + (f.x > f.y ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0))).ground.y;
	float c = farfell_vertex(model, first + vec3(1.0, 0.0, 1.0)).ground.y;
	return a + (b - a) * max(f.x, f.y) + (c - b) * min(f.x, f.y);
}

vec4 noise_at(vec2 at) {
	return textureLod(farfell_patterns, vec3(at, NOISE), 0.0) - 0.5;
}

void vertex() {
	uint blade = uint(VERTEX_ID / 3);
	int corner = VERTEX_ID % 3;
	float slot = round(MODEL_MATRIX[3].y);
	vec2 size = texelFetch(farfell_table, ivec2(1, int(slot)), 0).xy;
	// Blades of one tuft are far apart in number, so tufts thin out evenly.
	vec4 own = random4(uvec3(blade, 0u, 1u)), tuft = random4(uvec3(blade % TUFTS, 0u, 2u));
	vec2 lean = vec2(cos(own.x * TAU), sin(own.x * TAU));
	vec2 across = fract(tuft.xy + lean * own.y * 0.003), root = across * size;
	vec2 from_eye = MODEL_MATRIX[3].xz + root - CAMERA_POSITION_WORLD.xz;
	float kept = pow(FULL_METRES / max(length(from_eye), FULL_METRES), 1.6);
	float growth = saturate((1.0 - float(blade) / (BLADES * kept)) * 4.0);
	VERTEX = vec3(0.0);
	if (growth > 0.0) {
		float ground = ground_height(MODEL_MATRIX, across);
		float span = length(vec3(from_eye, ground + slot - CAMERA_POSITION_WORLD.y));
		vec2 at = MODEL_MATRIX[3].xz + root + farfell_anchor.xz;
		FarfellGround g = farfell_ground(across, vec2(slot, 0.0));
		Noises noises = Noises(noise_at(skewed(at) / 4096.0), noise_at(at / 256.0), noise_at(skewed(at) / 32.0));
		vec4 plants = g.plants, minerals = g.minerals;
		sharpen(plants, minerals, noises, g.hollowness, 0.0);
		growth *= saturate((dot(plants, vec4(1.0, 0.3, 0.45, 0.0)) - 0.05 - tuft.z * 0.85) * 5.0) *
				(1.0 - smoothstep(0.6, 1.0, span / farfell_grass_distance)) * step(g.water, -0.08);
		float height = (0.15 + 0.25 * own.z * own.z) * exp2(noises.close.y * 3.0 + tuft.w - 0.4) * growth;
		float width = 0.02 * pow(kept, -0.5) * step(0.001, growth);
		float gust = sin(TIME * PI * 0.5 + (noises.close.x + noises.fine.w) * 14.0);
		rise = float(corner == 2);
		root += corner == 2 ? (lean * (0.15 + 0.6 * own.y) + vec2(0.15, 0.05) * (1.0 + gust)) * height
				: normalize(vec2(-from_eye.y, from_eye.x) + lean * span * 0.6) * width * float(2 * corner - 1);
		VERTEX = vec3(root.x, ground + (corner == 2 ? height : -0.03), root.y);

		colour = meadow_colour(g, vec3(1.0 - plants.z, 0.0, plants.z), noises);
		if (farfell_has_textures && farfell_texture_places[0].y > 0.0) {
			colour = from_srgb(textureLod(farfell_textures, vec3(0.0, 0.0, farfell_texture_places[0].x), 16.0).rgb);
		}
		colour *= exp2((own.w - 0.5) * 0.6 + (tuft.w - 0.5) * vec3(0.7, 0.3, 0.2));
		colour = own.w > 0.985 ? colour.g * vec3(1.4, 1.2, 0.5) : colour;
		normal = g.normal + vec3(lean.x, 0.0, lean.y) * 0.35;
	}
}

void fragment() {
	NORMAL = mat3(VIEW_MATRIX) * normalize(normal);
	ALBEDO = to_renderer(colour * mix(0.55, 1.7, rise));
	ROUGHNESS = 1.0;
}
