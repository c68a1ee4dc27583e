// What solid things write for the lighting to read.

layout(location = 0) out vec4 out_colour; // the root of the albedo, and the share of sky that is seen
layout(location = 1) out vec4 out_normal; // and how much light passes through
layout(location = 2) out vec2 out_depths; // along the camera's axis, and of the water overhead

void write_surface(vec3 albedo, float openness, vec3 normal, float translucency, float water)
{
    out_colour = vec4(sqrt(max(albedo, 0.0)), openness);
    out_normal = vec4(normal * 0.5 + 0.5, translucency);
    out_depths = vec2(1.0 / gl_FragCoord.w, water);
}

// A wet bed's normal also tells of its water. Under a stream it gives way to the current, which is in x
// and z with y at its most. Otherwise its length is 0.98 under the sea, and 0.9 under a lake.
vec3 bed_normal(vec3 normal, vec2 current, bool is_fresh)
{
    return dot(current, current) > 1e-3 ? vec3(current.x, 1.0, current.y)
                                        : normal * (is_fresh ? 0.9 : 0.98);
}
