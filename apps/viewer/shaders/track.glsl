// Track, bridges, tunnels and stations. CASTER draws only depth.
#include "frame"

// ffl_track_material.
const uint BALLAST = 0u, SLEEPER = 1u, RAIL = 2u, PAVING = 3u, MASONRY = 4u, LINING = 5u, PAINT = 6u,
           LAMP = 7u;
const uint ASPHALT = 31u; // a road's paving

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in uvec4 model_colour;
layout(location = 3) in uint model_material;
layout(location = 4) in vec4 model_surroundings;
uniform vec3 corner;
out vec3 p, normal, colour;
out vec4 surroundings; // enclosure, the level of the water, and the place on the lining
flat out uint material;

void main()
{
    p = corner + position;
    normal = model_normal;
    colour = from_srgb(vec3(model_colour.rgb) / 255.0);
    surroundings = model_surroundings;
    material = model_material;
    // Far ground is coarse, and would cover the track here and there. Sliding the track along the ray
    // to the eye keeps it in front without moving it on the screen.
    float slide = casting > 0.0 || surroundings.x > 0.0 ? 0.0
                                                        : 0.006 * smoothstep(100.0, 1500.0, length(p));
    gl_Position = in_clip_space(p * (1.0 - slide));
}

#elif defined(CASTER)
void main() {}

#else
#include "surface"
#include "finish"
in vec3 p, normal, colour;
in vec4 surroundings;
flat in uint material;

// Courses of blocks: a shade for each, and dark joints. Both fade once they are smaller than a pixel.
float blockwork(vec2 at, vec2 size, float pixel)
{
    vec2 cell = at / size;
    cell.x += 0.5 * floor(cell.y);
    vec2 edge = (0.5 - abs(fract(cell) - 0.5)) * size;
    float joint = (1.0 - smoothstep(0.005, 0.02 + pixel, min(edge.x, edge.y))) * 0.03 / (0.03 + pixel);
    float shade = random4(uvec3(ivec2(floor(cell)) & 255, 3)).x - 0.5;
    return (1.0 + shade * 0.3 * (1.0 - smoothstep(0.3, 1.0, pixel / size.y))) * (1.0 - 0.55 * joint);
}

void main()
{
    vec3 n = normalize(normal), near = p + vec3(near_anchor.x, eye_height, near_anchor.y);
    bool level = abs(n.y) > 0.7;
    vec2 at = level ? near.xz : abs(n.x) > abs(n.z) ? near.zy : near.xy;
    at = material == LINING ? surroundings.zw : at;
    level = level && material != LINING;
    float pixel = length(p) * pixel_angle, depth = surroundings.y - eye_height - p.y;
    vec4 stones = texture(patterns, vec3(at * (material == BALLAST ? 1.0 : 0.5),
                                         material == BALLAST ? SCREE : SOIL), lod_bias);
    vec4 stains = texture(patterns, vec3(at / (level ? vec2(16.0) : vec2(8.0, 64.0)), NOISE)) - 0.5;
    vec3 albedo = colour * 0.72;
    float openness = 1.0, bumps = 0.0;
    finish f = finish(0.0, 0.0, surroundings.x, false, false);

    if (material == BALLAST) {
        albedo *= max(stones.w * 2.6 - 0.3, 0.15) * exp2(stains.x * vec3(1.0, 0.7, 0.5));
        openness = 0.55 + 0.7 * stones.z;
        bumps = 0.6;
    } else if (material == RAIL) {
        f.metal = n.y > 0.8;
        f.gloss = f.metal ? 0.6 : 0.0;
    } else if (material == LAMP) {
        albedo = colour;
        f.glow = 0.9;
    } else if (material == ASPHALT) {
        albedo *= (0.9 + 0.3 * stones.w) * exp2((stains.x + stains.z) * 0.5);
        bumps = 0.04;
    } else if (material == PAINT) {
        albedo *= exp2(stains.y * 0.3);
        f.gloss = 0.15;
    } else {
        albedo *= (0.55 + 0.55 * stones.w) * exp2((stains.x + stains.z) * vec3(1.1, 1.2, 1.3));
        bumps = 0.12;
        if (material != SLEEPER && (material == PAVING || !level))
            albedo *= blockwork(at, level ? vec2(1.0) : vec2(1.0, 0.5), pixel);
        // Weed and wet stone where the water reaches.
        albedo *= mix(vec3(0.3, 0.33, 0.22), vec3(1.0), smoothstep(0.3, 1.5, stains.y - depth));
    }
    // Water takes its colour from the depth of what it covers, so a pier must soon give way to the bed.
    if (depth > (EFFECTS == 1 ? 2.5 * pow(dither(gl_FragCoord.xy), 2.0) : 0.3))
        discard;
    vec2 slope = slope_of(stones) * bumps;
    n = normalize(n - (level ? vec3(slope.x, 0.0, slope.y) : vec3(0.0, slope.y, 0.0)));
    write_surface(albedo, saturate(openness), n, 0.0, depth > 0.0 ? depth : packed_finish(f));
}
#endif
