// The ground: eight materials with generated patterns, or the user's textures.
shader_type spatial;
render_mode diffuse_lambert;

#include "cover.gdshaderinc"

uniform float bumpiness : hint_range(0.0, 2.0) = 1.0;
uniform float brightness : hint_range(0.25, 2.0) = 1.0;

group_uniforms set_by_the_terrain;
uniform sampler2D farfell_strata : filter_linear_mipmap, repeat_enable;
uniform float farfell_strata_period = 1.0;
uniform float farfell_strata_stain;
uniform bool farfell_has_textures;
uniform sampler2DArray farfell_textures : filter_linear_mipmap_anisotropic, repeat_enable;
uniform vec2 farfell_texture_places[8]; // each material's first layer, and repeats a metre or 0
uniform int farfell_bore_count;
// In pairs, at the height of the rails. The first's w is the radius, and the second's the walls' height.
uniform vec4 farfell_bores[32];
group_uniforms;

const vec3 FOREST_FLOOR = vec3(1.7, 0.95, 0.7); // from the colour of leaves to that of their litter
const vec3 FAR_RIVER = vec3(0.03, 0.075, 0.1);

varying vec3 place; // in the scene
varying float strata_height;

void vertex() {
	FarfellVertex v = farfell_vertex(MODEL_MATRIX, VERTEX);
	VERTEX = v.ground;
	UV = v.across;
	UV2 = v.chunk;
	place = MODEL_MATRIX[3].xyz + VERTEX;
	strata_height = v.strata_height;
}

// A heightfield has no holes, so the ground is left out wherever it is inside a tunnel.
bool is_in_bore(vec3 p) {
	bool inside = false;
	for (int i = 0; i < farfell_bore_count; i++) {
		vec4 from = farfell_bores[2 * i], to = farfell_bores[2 * i + 1];
		vec3 along = to.xyz - from.xyz, off = p - from.xyz;
		off -= along * saturate(dot(off.xz, along.xz) / dot(along.xz, along.xz));
		inside = inside || (off.y > -0.25 && length(vec3(off.xz, max(off.y - to.w, 0.0))) < from.w);
	}
	return inside;
}

// How much a picture from the east, from above and from the south each show, so cliffs are not stretched.
vec3 projections(vec3 normal) {
	vec3 weights = max(abs(normal) - 0.35, vec3(0.0));
	weights *= weights;
	return weights / dot(weights, vec3(1.0));
}

// The slope in x, y and z, and the brightness about 0.
vec4 rock_at(vec3 at, vec3 weights) {
	vec4 east = pattern(at.zy, ROCK), above = pattern(at.xz, ROCK), south = pattern(at.xy, ROCK);
	vec2 a = slope_of(east) * weights.x, b = slope_of(above) * weights.y, c = slope_of(south) * weights.z;
	return vec4(b.x + c.x, a.y + c.y, a.x + b.y, dot(vec3(east.w, above.w, south.w), weights) - 0.5);
}

// Rock looks alike at every size. The smallest has faded out where the largest fades in.
vec4 rock_detail(vec3 at, vec3 weights, float span) {
	float ends = smoothstep(0.0, 1.2, abs(log2(span / 400.0)));
	return rock_at(at / 128.0, weights) * (1.0 - 0.6 * smoothstep(600.0, 3000.0, span)) +
			rock_at(at / (span < 400.0 ? 16.0 : 1024.0), weights) * ends;
}

// The same for the strongest other material, which fades where another is as strong.
vec4 loose_detail(vec4 plants, vec4 minerals, vec2 at) {
	float first = 0.0, second = 0.0, layer = 0.0;
	minerals.z = 0.0;
	for (int m = 0; m < 8; m++) {
		float weight = m < 4 ? plants[m & 3] : minerals[m & 3];
		second = max(second, min(weight, first));
		layer = weight > first ? float(m) : layer;
		first = max(first, weight);
	}
	vec4 small = pattern(at / 4.0, layer), large = pattern(skewed(at) / 64.0, layer);
	float share = layer == SAND ? 0.12 : 0.55;
	vec2 slope = slope_of(small) + unskewed(slope_of(large)) * share;
	return vec4(slope.x, 0.0, slope.y, small.w - 0.5 + (large.w - 0.5) * share) * saturate((first - second) * 4.0);
}

// Bands that are faint up close would line distant mountains like ruled paper, so they fade there.
vec3 strata_colour(float height, float patchiness, float span) {
	vec3 band = texture(farfell_strata, vec2(0.5, height / farfell_strata_period)).rgb;
	float vivid = smoothstep(0.04, 0.08, farfell_strata_mean.w);
	float kept = mix(1.0, saturate(0.22 + patchiness * 1.5), smoothstep(2.0, 16.0, span / farfell_strata_period));
	band = from_srgb(mix(farfell_strata_mean.rgb, band, max(kept, vivid)));
	// Plain rock weathers to grey.
	return mix(band, vec3(dot(band, vec3(0.19, 0.64, 0.06))), saturate(0.55 - patchiness * 2.0) * (1.0 - vivid));
}

// Adds one view of one of the user's textures. `right` and `down` are the picture's axes in the scene.
void add_texture(vec2 spot, vec3 at, mat3 steps, vec3 right, vec3 down, float weight, inout vec3 colour,
		inout vec3 slope) {
	if (weight < 0.004) {
		return;
	}
	vec3 u = right * steps * spot.y, v = down * steps * spot.y;
	vec2 uv = vec2(dot(at, right), dot(at, down)) * spot.y;
	colour += from_srgb(textureGrad(farfell_textures, vec3(uv, spot.x), vec2(u.x, v.x), vec2(u.y, v.y)).rgb) * weight;
	vec2 lean = textureGrad(farfell_textures, vec3(uv, spot.x + 1.0), vec2(u.x, v.x), vec2(u.y, v.y)).xy * 2.0 - 1.0;
	slope += (down * lean.y - right * lean.x) * weight;
}

void fragment() {
	FarfellGround g = farfell_ground(UV, UV2);
	vec3 at = place + farfell_anchor, normal = g.normal, weights = projections(normal);
	float span = length(VERTEX);
	Noises noises = Noises(pattern(skewed(at.xz) / 4096.0, NOISE) - 0.5, pattern(at.xz / 256.0, NOISE) - 0.5,
			pattern(skewed(at.xz) / 32.0, NOISE) - 0.5);
	vec4 broad = noises.broad, fine = noises.fine, rock = rock_detail(at, weights, span);

	// Crags poke through snow on steep slopes and crests, and snow and plants lie on the rock's ledges.
	vec4 plants = g.plants, minerals = g.minerals;
	float crags = minerals.w * saturate((0.84 - normal.y) * 2.6 - g.hollowness * 1.5 - rock.w * 1.5);
	minerals.zw += vec2(crags, -crags) * 0.7;
	float ledge = dot(rock.xyz, normal - vec3(0.0, 1.0, 0.0)) * 0.5 * saturate(g.minerals.z * 3.0);
	sharpen(plants, minerals, noises, g.hollowness, ledge);

	// Woods are single trees up close, over a dark floor, and a pattern of crowns beyond.
	float canopy = plants.y * smoothstep(0.3, 0.85, span / max(farfell_prop_distance, 300.0));
	plants.y -= canopy;
	vec4 crowns = pattern(at.xz / 256.0, CANOPY);
	vec3 colour = leaf_colour() * leaf_tint(0.5 + fine.x * 0.1, at.xz) * crowns.w * (0.7 + crowns.z) * canopy;
	vec3 slope = vec3(slope_of(crowns), 0.0).xzy * canopy;

	mat3 steps = mat3(dFdx(at), dFdy(at), vec3(0.0));
	for (int m = 0; m < (farfell_has_textures ? 8 : 0); m++) {
		vec2 spot = farfell_texture_places[m];
		float weight = (m < 4 ? plants[m & 3] : minerals[m & 3]) * sign(spot.y);
		vec3 shares = weights * weight, own = vec3(0.0);
		add_texture(spot, at, steps, vec3(0.0, 0.0, 1.0), vec3(0.0, -1.0, 0.0), shares.x, own, slope);
		add_texture(spot, at, steps, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), shares.y, own, slope);
		add_texture(spot, at, steps, vec3(1.0, 0.0, 0.0), vec3(0.0, -1.0, 0.0), shares.z, own, slope);
		colour += own * exp2((fine.w + broad.w) * 0.9); // which hides that it repeats
		plants[m & 3] -= m < 4 ? weight : 0.0;
		minerals[m & 3] -= m < 4 ? 0.0 : weight;
	}

	// Hummocks and low shrubs keep open hillsides from looking painted.
	vec4 loose = loose_detail(plants, minerals, at.xz);
	vec4 hummocks = pattern(skewed(at.xz) / 1024.0, SOIL), shrubs = pattern(at.xz / 64.0, SCRUB);
	float wild = dot(plants.xzw, vec3(1.0)) * smoothstep(20.0, 120.0, span);
	float shrubby = wild * saturate(0.15 + broad.w * 2.5 + fine.x * 1.5 + plants.z + (1.0 - normal.y) * 1.5);
	loose.xz += unskewed(slope_of(hummocks)) * 0.4 * (wild + minerals.y) + slope_of(shrubs) * 0.4 * shrubby;
	loose.w += (hummocks.w - 0.5) * 0.5 * (wild + minerals.y) - saturate(shrubs.z * 3.0 - 1.25) * 0.45 * shrubby;

	vec3 band = strata_colour(strata_height + fine.y * 3.0 + rock.w * 2.5, broad.x, span);
	vec3 debris = from_srgb(farfell_colours[3]) * plants.w + from_srgb(farfell_colours[5]) * minerals.y;
	debris = mix(debris, band * (plants.w + minerals.y), farfell_strata_stain) * exp2(fine.w + broad.y - 0.15);
	vec3 sand = from_srgb(farfell_colours[4]) * exp2((fine.w + broad.y) * 0.5 - 0.15) * minerals.x;
	vec3 meadow = meadow_colour(g, plants.xyz, noises) * (plants.x + plants.z + FOREST_FLOOR * plants.y);
	colour += (meadow + (debris + sand) * MINERAL_ALBEDO + from_srgb(farfell_colours[7]) * SNOW_ALBEDO * minerals.w) *
			max(1.0 + loose.w * 2.0, 0.2);
	vec3 weathering = exp2(broad.y * vec3(1.2, 0.95, 0.6) + fine.x * 0.7 - g.hollowness * 0.8 - 0.2);
	colour += band * MINERAL_ALBEDO * weathering * max(1.0 + rock.w * 1.7, 0.2) * minerals.z;
	slope += loose.xyz + rock.xyz * dot(vec4(plants.z, minerals.yzw), vec4(0.2, 0.4, 1.0, 0.3));

	float above_sea = at.y - farfell_sea_level;
	float wet = max(1.0 - smoothstep(0.15, 0.55, above_sea + fine.x * 0.5), smoothstep(-0.25, -0.05, g.water));
	colour *= 1.0 - 0.38 * wet;
	// Far ground may be too coarse to hold a river's surface.
	float river = saturate(g.water * 3.0) * smoothstep(300.0, 900.0, span) * step(0.0, above_sea);
	colour = mix(colour, FAR_RIVER, river);

	normal = normalize(normal - (slope - normal * dot(slope, normal)) * bumpiness * (1.0 - river));
	NORMAL = mat3(VIEW_MATRIX) * normal;
	ALBEDO = to_renderer(colour * brightness);
	AO = saturate(1.0 - g.hollowness * 0.9);
	ROUGHNESS = 1.0 - 0.4 * wet;
	SPECULAR = 0.25 * wet * step(g.water, 0.0);
	if (is_in_bore(place)) {
		discard;
	}
}
