// A blue sky with fair-weather clouds.
shader_type sky;

uniform sampler2D clouds : filter_linear_mipmap, repeat_enable;
uniform vec3 zenith : source_color = vec3(0.22, 0.42, 0.76);
uniform vec3 horizon : source_color = vec3(0.7, 0.8, 0.9);

void sky() {
	float up = max(EYEDIR.y, 0.0), sun = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	vec2 at = EYEDIR.xz / (up + 0.12) * 0.09;
	float density = texture(clouds, at).x * 0.85 + texture(clouds, at * 5.3).x * 0.15;
	float sunward = texture(clouds, at + LIGHT0_DIRECTION.xz * 0.006).x * 0.85 + 0.075;
	vec3 cloud = mix(horizon, vec3(1.0), clamp(0.85 + (density - sunward) * 4.0 - (density - 0.6) * 1.5, 0.0, 1.0));
	vec3 clear = mix(zenith, horizon, exp(-up * 5.0)) + LIGHT0_COLOR * (0.2 * pow(sun, 24.0) + step(0.9999, sun));
	COLOR = mix(clear, cloud, smoothstep(0.55, 0.72, density) * smoothstep(0.0, 0.15, up));
}
