// The sea, lakes and rivers. The chunk's map draws the shore, and the screen gives the bed and what is
// mirrored.
shader_type spatial;
render_mode cull_disabled, depth_draw_always, diffuse_lambert;

#include "chunk.gdshaderinc"

uniform vec3 sea_colour : source_color = vec3(0.03, 0.18, 0.29);
uniform vec3 shallow_colour : source_color = vec3(0.09, 0.44, 0.45);
uniform vec3 fresh_colour : source_color = vec3(0.07, 0.21, 0.23);
uniform float clarity : hint_range(0.1, 4.0) = 1.0;
uniform float waves : hint_range(0.0, 3.0) = 1.0;
uniform bool mirrors_the_scene = true;

uniform sampler2D screen : hint_screen_texture, filter_linear, repeat_disable;
uniform highp sampler2D depths : hint_depth_texture, filter_nearest, repeat_disable;

const vec3 SEA_ABSORPTION = vec3(0.36, 0.072, 0.052), FRESH_ABSORPTION = vec3(0.55, 0.24, 0.27); // a metre

varying vec3 place; // in the scene

void vertex() {
	FarfellVertex v = farfell_vertex(MODEL_MATRIX, VERTEX);
	place = MODEL_MATRIX[3].xyz + v.water;
	UV = v.across;
	UV2 = v.chunk;
	// Far water is drawn a little nearer than it is, or it would fight its bed for the depth buffer.
	vec3 to_eye = CAMERA_POSITION_WORLD - place;
	bool is_perspective = PROJECTION_MATRIX[3][3] == 0.0;
	VERTEX = v.water + (is_perspective ? to_eye * min(length(to_eye) * 3e-6, 0.02) : vec3(0.0));
}

// What is drawn at a place on the screen, in the camera's axes.
vec3 seen_at(vec2 uv, mat4 from_screen) {
	float depth = textureLod(depths, uv, 0.0).x;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 2.0 - 1.0;
#endif
	vec4 p = from_screen * vec4(uv * 2.0 - 1.0, depth, 1.0);
	return p.xyz / p.w;
}

vec2 on_screen(vec3 p, mat4 to_screen) {
	vec4 clip = to_screen * vec4(p, 1.0);
	return clip.xy / clip.w * 0.5 + 0.5;
}

// Follows a ray in ever longer steps, then halves the last. Alpha is 0 if it met only sky.
vec4 mirrored(vec3 from, vec3 ray, mat4 to_screen, mat4 from_screen) {
	float before = 0.0, after = 0.3 - 0.01 * from.z;
	bool is_met = false;
	for (int i = 0; i < 24; i++) {
		float along = is_met ? (before + after) * 0.5 : after;
		vec3 p = from + ray * along;
		vec2 uv = on_screen(p, to_screen);
		float depth = -seen_at(uv, from_screen).z;
		// Something nearer than the water only hides the ray; it is not what the ray meets.
		bool is_behind = depth < -p.z && depth > -from.z && abs(uv.y - 0.5) < 0.5 &&
				textureLod(depths, uv, 0.0).x > 0.0;
		before = is_behind ? before : along;
		after = is_behind ? along : is_met ? after : after * 1.55;
		is_met = is_met || is_behind;
	}
	vec2 uv = on_screen(from + ray * after, to_screen);
	float inside = 1.0 - smoothstep(0.44, 0.5, abs(uv.y - 0.5));
	return vec4(from_renderer(textureLod(screen, uv, 0.0).rgb), is_met && ray.z < 0.0 ? inside : 0.0);
}

vec2 wave_slope(vec2 at, float salt, float depth) {
	vec2 phase = at * (TAU / 8192.0);
	// Bending the patterns slowly hides that they repeat.
	vec2 bend = 30.0 * sin(phase.yx * 7.0 + 2.0 * sin(phase * 3.0)) + 9.0 * sin(skewed(phase) * 11.0);
	float gusts = smoothstep(0.3, 0.7, pattern(at * vec2(1.0, 2.0) / 2048.0, NOISE).y);
	float swell = salt * (0.3 + 0.7 * smoothstep(0.0, 6.0, depth));
	vec2 slope = slope_of(pattern((at + TIME * vec2(0.24, 0.12)) / 8.0, WAVES)) * (0.035 + 0.06 * salt);
	slope += unskewed(slope_of(pattern((skewed(at) + bend.yx - TIME * vec2(1.6, 0.48)) / 64.0, WAVES))) *
			(0.02 + 0.11 * swell);
	slope += slope_of(pattern((at + bend + TIME * vec2(1.92, -1.28)) / 256.0, WAVES)) * 0.08 * swell;
	return slope * (0.4 + 0.9 * gusts) * waves;
}

// Breakers that run up the shallows, and lace where they end. From afar the surf is a thin line.
float surf(vec2 at, float depth, float span) {
	vec4 broad = pattern(at / 512.0, NOISE);
	float lace = pattern((at + TIME * 0.12) / 8.0, WAVES).w * 0.6 + pattern(skewed(at) / 16.0, NOISE).w * 0.8 - 0.3;
	float roll = fract(sqrt(depth) * 1.9 + TIME * 0.125 + broad.x * 3.0);
	float breaker = pow(1.0 - roll, 4.0) * smoothstep(0.0, 0.03, roll) * smoothstep(0.35, 0.6, broad.y);
	float amount = max(0.8 * breaker * (1.0 - smoothstep(0.6, 2.6, depth)), 0.7 * exp(-depth * 14.0));
	return mix(smoothstep(0.68, 1.1, amount + lace) * 0.9, 0.5 * exp(-depth * 1.2) * smoothstep(0.3, 0.6, broad.y),
			smoothstep(150.0, 900.0, span));
}

void fragment() {
	float mapped = farfell_ground(UV, UV2).water, span = length(VERTEX);
	vec3 at = place + farfell_anchor;
	float salt = 1.0 - smoothstep(0.05, 0.5, abs(at.y - farfell_sea_level));
	// Up close the depth buffer knows better than the map, and knows what stands in the water too.
	float beyond = max(length(seen_at(SCREEN_UV, INV_PROJECTION_MATRIX)) - span, 0.0);
	float steepness = abs((mat3(INV_VIEW_MATRIX) * VIEW).y);
	float depth = max(mix(min(beyond * steepness, mapped + 0.5), mapped, smoothstep(40.0, 120.0, span)), 0.0);

	vec2 slope = wave_slope(at.xz, salt, depth);
	vec3 normal = mat3(VIEW_MATRIX) * normalize(vec3(-slope.x, 1.0, -slope.y));
	normal = CAMERA_POSITION_WORLD.y < place.y && span < 200.0 ? -normal : normal;
	float unresolved = smoothstep(30.0, 2500.0, span);
	float roughness = mix(0.05, 0.12 + 0.18 * salt, unresolved);
	float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(VIEW, normal) + roughness * 0.4), 5.0);
	float foam = surf(at.xz, depth, span) * salt;

	vec2 bent = SCREEN_UV + slope * min(depth, 1.5) * 0.5 / (span + 2.0);
	bent = seen_at(bent, INV_PROJECTION_MATRIX).z < VERTEX.z ? bent : SCREEN_UV;
	vec3 through = exp(-mix(FRESH_ABSORPTION, SEA_ABSORPTION, salt) * 2.3 * depth / clarity);
	vec3 body = mix(from_renderer(fresh_colour),
			mix(from_renderer(sea_colour), from_renderer(shallow_colour), exp(-depth / 11.0)), salt);
	vec3 light = from_renderer(textureLod(screen, bent, 0.0).rgb) * through * (1.0 - fresnel);

	vec4 scene = vec4(0.0);
	if (mirrors_the_scene && mapped > -0.1 && fresnel > 0.04) {
		scene = mirrored(VERTEX, reflect(-VIEW, normal), PROJECTION_MATRIX, INV_PROJECTION_MATRIX);
		scene.a *= 1.0 - salt * mix(0.5, 0.85, smoothstep(20.0, 200.0, span));
	}
	NORMAL = normal;
	ALBEDO = to_renderer(mix(body * (1.0 - through) * (1.0 - fresnel), vec3(0.8), foam));
	EMISSION = to_renderer((light + scene.rgb * scene.a * fresnel) * (1.0 - foam));
	ROUGHNESS = mix(roughness, 0.8, foam);
	SPECULAR = 0.35 * sqrt(1.0 - scene.a);
	ALPHA = saturate(depth * 12.0) * saturate(mapped * 10.0 + 1.0);
	if (ALPHA <= 0.0) {
		discard;
	}
}
