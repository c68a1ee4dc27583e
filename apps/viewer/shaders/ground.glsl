// A chunk's maps, and the materials that they call for. Shared by the ground and the grass on it.
#include "palette"

uniform sampler2D shape_map, parent_shape_map;
uniform sampler2DArray cover_map, parent_cover_map;
// The corner and the size; then the quadrant of the parent, the lowest height, and the level.
uniform vec4 place[2];
uniform vec4 corner_morph;
uniform vec2 map_scales; // a texel of this chunk's maps, and of its parent's

struct ground {
    vec4 shape;    // as in src/scenery/chunk_maps.h
    vec4 plants;   // grass, forest, scrub, soil
    vec4 minerals; // sand, scree, rock, snow
    vec4 colour;   // sRGB, and hollowness about 0.5
};

float morph_at(vec2 across)
{
    vec2 edges = mix(corner_morph.xz, corner_morph.yw, across.x);
    return mix(edges.x, edges.y, across.y);
}

ground read_maps(sampler2D shape, sampler2DArray cover, vec2 across, float texel)
{
    vec2 at = across * (1.0 - texel) + 0.5 * texel;
    return ground(textureLod(shape, at, 0.0), textureLod(cover, vec3(at, 0.0), 0.0),
                  textureLod(cover, vec3(at, 1.0), 0.0), textureLod(cover, vec3(at, 2.0), 0.0));
}

// The maps morph to the parent's as the mesh does, so shading has no seams either.
ground ground_at(vec2 across)
{
    ground own = read_maps(shape_map, cover_map, across, map_scales.x);
#if EFFECTS
    float morph = morph_at(across);
    if (morph > 0.0) {
        ground parent = read_maps(parent_shape_map, parent_cover_map, (across + place[1].xy) * 0.5,
                                  map_scales.y);
        // The height gives way to the depth, so that the water's level stays where it is.
        vec3 shape = mix(own.shape.xyz, parent.shape.xyz, morph);
        own = ground(vec4(shape, own.shape.w + own.shape.z - shape.z),
                     mix(own.plants, parent.plants, morph), mix(own.minerals, parent.minerals, morph),
                     mix(own.colour, parent.colour, morph));
    }
#endif
    return own;
}

// The current to the east and south, and how near running water is.
vec3 stream_at(vec2 across)
{
    vec2 at = across * (1.0 - map_scales.x) + 0.5 * map_scales.x;
    vec3 stream = textureLod(cover_map, vec3(at, 3.0), 0.0).xyz;
    return vec3((stream.xy * 255.0 - 128.0) / 127.0, stream.z);
}

// Whether the water stands higher than the sea, by more than the maps' rounding.
bool is_fresh(ground g)
{
    float level = g.shape.w + g.shape.z;
    return place[1].z + level - sea_level > 1.0 + 0.002 * level;
}

vec3 normal_of(ground g)
{
    return vec3(g.shape.x, sqrt(max(1.0 - dot(g.shape.xy, g.shape.xy), 0.001)), g.shape.y);
}

vec3 blend_colours(vec4 weights, int first)
{
    return mat4x3(material_colours[first].rgb, material_colours[first + 1].rgb,
                  material_colours[first + 2].rgb, material_colours[first + 3].rgb) * weights;
}

// What the climate has done to the plants' colours: the world's colour, over the plain blend.
vec3 climate_tint(ground g)
{
    vec3 plain = blend_colours(g.plants, 0) + blend_colours(g.minerals, 4) +
                 (strata_mean - material_colours[6].rgb) * g.minerals.z +
                 ((strata_mean - material_colours[3].rgb) * g.plants.w +
                  (strata_mean - material_colours[5].rgb) * g.minerals.y) * strata_stain;
    float share = dot(g.plants.xyz, vec3(1.0));
    return clamp((g.colour.rgb - plain) / max(share, 0.5), -0.25, 0.25) *
           (1.0 - smoothstep(0.0, 0.3, g.minerals.z));
}

// Weights change slowly across the maps. Noise breaks each change up into patches with clear edges.
void sharpen(inout vec4 plants, inout vec4 minerals, vec4 noise, float hollowness)
{
    float snow = minerals.w;
    plants *= exp2(vec4(noise.x, noise.y, -noise.x, noise.w) * 4.5 +
                   hollowness * vec4(1.0, 1.0, 0.0, 0.0));
    minerals *= exp2(vec4(noise.y * 0.3, noise.z, -noise.w - noise.y, noise.w * 0.5) * 4.5 +
                     hollowness * vec4(0.0, 2.0, -3.0, 4.0));
    // Between rock and snow, the lie of the land decides.
    minerals.z *= exp2((noise.w + noise.y) * 3.6 * saturate(snow * 6.0));
    plants *= plants;
    minerals *= minerals * mix(vec4(1.0), minerals * 2.0, vec4(0.0, 0.0, 0.5, 1.0));
    float total = dot(plants + minerals, vec4(1.0)) + 1e-9;
    plants /= total;
    minerals /= total;
}

// Lush and dry patches, from noise about 0.
vec3 meadow_shade(vec4 broad, vec4 fine, float hollowness)
{
    float dry = broad.x * 1.5 + fine.y * 1.2 - hollowness * 2.5;
    return exp2(dry * vec3(1.0, 0.5, 0.4) + (fine.w + broad.w) * 0.9 - vec3(0.22, 0.36, 0.5));
}
