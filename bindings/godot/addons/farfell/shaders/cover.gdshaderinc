// Where each material lies, and the colour of the plants: shared by the ground and the grass on it.
#include "chunk.gdshaderinc"

// Noises about 0, of three sizes.
struct Noises {
	vec4 broad;
	vec4 fine;
	vec4 close;
};

// Weights change slowly across the maps. Noise breaks each change up into patches with clear edges.
void sharpen(inout vec4 plants, inout vec4 minerals, Noises noises, float hollowness, float ledge) {
	vec4 n = noises.fine * 0.8 + noises.broad * 0.5 + noises.close * 0.6 + vec4(0.0, 0.0, 0.0, ledge);
	plants *= exp2(vec4(n.x, n.y, -n.x, n.w) * 4.5 + hollowness * vec4(1.0, 1.0, 0.0, 0.0));
	minerals *= exp2(vec4(n.y * 0.3, n.z, -n.w - n.y, n.w) * 4.5 + hollowness * vec4(0.0, 2.0, -3.0, 3.0));
	plants *= plants;
	minerals *= minerals * mix(vec4(1.0), minerals * 2.0, vec4(0.0, 0.0, 0.5, 1.0));
	float total = dot(plants + minerals, vec4(1.0)) + 1e-9;
	plants /= total;
	minerals /= total;
}

// What the climate has done to the plants: the world's colour, over the plain blend. It can be told
// only where there is little else.
vec3 climate_tint(FarfellGround g) {
	float growing = dot(g.plants.xyz, vec3(1.0));
	vec3 plain = farfell_colours[0] * g.plants.x + farfell_colours[1] * g.plants.y +
			farfell_colours[2] * g.plants.z + farfell_colours[3] * g.plants.w +
			farfell_colours[4] * g.minerals.x + farfell_colours[5] * g.minerals.y +
			farfell_strata_mean.rgb * g.minerals.z + farfell_colours[7] * g.minerals.w;
	return clamp(g.colour - plain, -0.25, 0.25) * smoothstep(0.3, 0.9, growing);
}

// The albedo of grass, forest floor and scrub in these shares, with lush and dry patches.
vec3 meadow_colour(FarfellGround g, vec3 shares, Noises noises) {
	shares /= dot(shares, vec3(1.0)) + 1e-5;
	vec3 green = mat3(farfell_colours[0], farfell_colours[1], farfell_colours[2]) * shares;
	float dry = noises.broad.x * 1.5 + noises.fine.y * 1.2 + noises.close.x * 0.5 - g.hollowness * 2.5;
	vec3 shade = exp2(dry * vec3(1.0, 0.5, 0.4) + (noises.fine.w + noises.broad.w) * 0.9 - vec3(0.22, 0.36, 0.6));
	return from_srgb(max(green + climate_tint(g), vec3(0.0))) * PLANT_ALBEDO * shade;
}
