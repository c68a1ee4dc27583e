// The ground. CASTER draws only depth, and PLAIN the colours that stand for something else.
#include "frame"
#include "ground"

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in float parent_height;
layout(location = 2) in float strata_shift;
out vec3 p;
out vec2 across;
out float strata_height;

void main()
{
    across = position.xz / place[0].zw;
    float height = mix(position.y, parent_height, morph_at(across));
    p = vec3(place[0].x + position.x, height - eye_height, place[0].y + position.z);
    strata_height = height + strata_shift;
    gl_Position = to_clip * vec4(p, 1.0);
}

#elif defined(CASTER)
void main() {}

#else
#include "surface"
in vec3 p;
in vec2 across;
in float strata_height;

// How much a picture from the east, from above and from the south each show, so cliffs are not stretched.
vec3 projection_weights(vec3 normal)
{
    vec3 weights = max(abs(normal) - 0.35, 0.0);
    weights *= weights;
    return weights / dot(weights, vec3(1.0));
}

#ifdef PLAIN
const int STYLE_LEVELS = 0, STYLE_LAYER = 1, STYLE_TEXTURE = 2;
uniform int style;
uniform vec3 tile; // the camera's place within the user's texture, and its period
uniform sampler2D user_texture;

void main()
{
    ground g = ground_at(across);
    vec3 normal = normal_of(g), colour = vec3(0.012);
    vec3 at = (p + vec3(tile.x, eye_height, tile.y)) / tile.z;
    vec3 picture = mat3(texture(user_texture, at.zy * vec2(1.0, -1.0)).rgb, texture(user_texture, at.xz).rgb,
                        texture(user_texture, at.xy * vec2(1.0, -1.0)).rgb) * projection_weights(normal);
    if (style == STYLE_LEVELS)
        colour = 0.45 + 0.35 * cos((place[1].w + morph_at(across)) * 1.1 + vec3(0.0, 2.1, 4.2)) -
                 0.04 * abs(place[1].x - place[1].y);
    else if (style == STYLE_LAYER)
        colour = from_srgb(g.colour.rgb);
    else if (style == STYLE_TEXTURE)
        colour = picture * MINERAL_ALBEDO;
    write_surface(colour, 1.0, normal, 0.0, g.shape.z);
}

#else
uniform sampler2D strata;

vec4 pattern(vec2 at, float layer)
{
    return texture(patterns, vec3(at, layer), lod_bias);
}

// The slope in x, y and z, and the brightness about 0.
vec4 rock_at(vec3 at, vec3 weights)
{
    vec4 east = pattern(at.zy, ROCK), above = pattern(at.xz, ROCK), south = pattern(at.xy, ROCK);
    vec2 a = slope_of(east) * weights.x, b = slope_of(above) * weights.y, c = slope_of(south) * weights.z;
    return vec4(b.x + c.x, a.y + c.y, a.x + b.y, dot(vec3(east.w, above.w, south.w), weights) - 0.5);
}

// Rock looks alike at every size, so it takes the two sizes that suit its distance.
vec4 rock_detail(vec3 normal, float span)
{
    vec3 weights = projection_weights(normal);
#if EFFECTS
    vec3 near = p + vec3(near_anchor.x, eye_height, near_anchor.y);
    vec3 far = p + vec3(far_anchor.x, eye_height, far_anchor.y);
    float distant = smoothstep(150.0, 500.0, span);
    vec4 small = rock_at(near / 8.0, weights) * (1.0 - distant);
    return small + rock_at(near / 64.0, weights) * 0.9 + rock_at(far / 512.0, weights) * (0.25 + 0.6 * distant);
#else
    return rock_at((p + vec3(near_anchor.x, eye_height, near_anchor.y)) / 128.0, weights);
#endif
}

// The pattern of the strongest material but rock, which fades where another is as strong.
vec4 loose_detail(vec4 plants, vec4 minerals, vec2 near)
{
    float weights[8] = float[](plants.x, plants.y, plants.z, plants.w, minerals.x, minerals.y, 0.0, minerals.w);
    float first = 0.0, second = 0.0, layer = 0.0;
    for (int m = 0; m < 8; m++) {
        second = max(second, min(weights[m], first));
        layer = weights[m] > first ? float(m) : layer;
        first = max(first, weights[m]);
    }
    vec4 small = pattern(near / 4.0, layer);
    vec2 slope = slope_of(small);
    float brightness = small.w - 0.5;
#if EFFECTS
    vec4 large = pattern(skewed(near) / 64.0, layer);
    float share = layer == SAND ? 0.12 : 0.55;
    slope += unskewed(slope_of(large)) * share;
    brightness += (large.w - 0.5) * share;
#endif
    return vec4(slope.x, 0.0, slope.y, brightness) * saturate((first - second) * 4.0);
}

void main()
{
    ground g = ground_at(across);
    vec3 normal = normal_of(g);
    vec2 near = p.xz + near_anchor, far = p.xz + far_anchor;
    float span = length(p), hollowness = g.colour.a - 0.5;
    vec4 fine = pattern(near / 256.0, NOISE) - 0.5, broad = pattern(skewed(far) / 4096.0, NOISE) - 0.5;
    vec4 rock = rock_detail(normal, span), noise = fine * 0.8 + broad * 0.5;
#if EFFECTS
    noise += (pattern(skewed(near) / 32.0, NOISE) - 0.5) * 0.6;
    // Snow and plants lie on the ledges of the rock.
    noise.w += dot(rock.xyz, vec3(normal.x, normal.y - 1.0, normal.z)) * 0.5 * saturate(g.minerals.z * 3.0);
#endif
    vec4 plants = g.plants, minerals = g.minerals;
    sharpen(plants, minerals, noise, hollowness);

    // Woods are single trees up close, over a dark floor, and a pattern of crowns beyond.
    float crowned = smoothstep(0.35, 0.9, span / max(tree_metres, 1.0));
    float canopy = plants.y * crowned;
    vec4 crowns = pattern(far / 256.0, CANOPY), loose = loose_detail(plants, minerals, near);
    vec3 tint = climate_tint(g) * dot(plants.xyz, vec3(1.0));
    vec4 open = vec4(plants.x, plants.y - canopy, plants.zw);
    float share = dot(open, vec4(1.0)) + 1e-5, loose_share = minerals.x + minerals.y + minerals.w + 1e-5;
    vec3 green = from_srgb(max(blend_colours(open / share, 0) + tint, 0.0));
    vec3 colour = green * PLANT_ALBEDO * meadow_shade(broad, fine) * share;
    colour += from_srgb(blend_colours(vec4(minerals.xy, 0.0, minerals.w) / loose_share, 4)) * MINERAL_ALBEDO *
              (1.0 + (fine.w + broad.y) * 0.7 * (1.0 - minerals.w)) * loose_share;
    colour *= max(1.0 + loose.w * 2.0, 0.2);
    colour += leaf_colour(saturate(0.4 + broad.y * 1.2 + fine.x * 0.5)) * PLANT_ALBEDO * crowns.w * 1.7 * canopy;

    vec4 band = texture(strata, vec2(0.5, (strata_height + fine.y * 3.0 + rock.w * 2.5) / strata_period));
    vec3 stain = exp2(broad.y * vec3(0.9, 0.7, 0.45) + fine.x * 0.5);
    colour += band.rgb * MINERAL_ALBEDO * stain * max(1.0 + rock.w * 1.7, 0.2) * minerals.z;

    vec2 crown_slope = slope_of(crowns) * canopy;
    vec3 slope = loose.xyz * (1.0 - canopy) + rock.xyz * (minerals.z + 0.25 * minerals.y + 0.08 * minerals.w) +
                 vec3(crown_slope.x, 0.0, crown_slope.y);
    normal = normalize(normal - (slope - normal * dot(slope, normal)));

    float above_sea = p.y + eye_height - sea_level;
    float wet = max(1.0 - smoothstep(0.15, 0.55, above_sea + fine.x * 0.5), smoothstep(-0.25, -0.05, g.shape.z));
    float openness = saturate(1.0 - hollowness * 0.9) * mix(1.0, 0.35 + crowns.z, canopy);
    write_surface(colour * (1.0 - 0.38 * wet), openness, normal, 0.34 * step(0.5, canopy), g.shape.z);
}
#endif
#endif
