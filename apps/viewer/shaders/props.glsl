// What the meshes of trees and rocks share with their pictures.
#include "frame"
#include "palette"

const int BROADLEAF = 0, CONIFER = 1, BUSH = 2, BOULDER = 3, FERN = 4, STONE = 5, MODELS_PER_KIND = 2;
const int VIEWS = 4; // from level up to 75 degrees
const float VIEW_STEP = 0.436, FULL_RANGE_SIZE = 10.0;

// The height of the middle of a kind's pictures, and their half width and half height.
vec3 picture_frame(int kind, float elevation)
{
    if (kind == CONIFER)
        return vec3(0.47, 0.28, mix(0.55, 0.3, pow(sin(elevation), 2.0)));
    return kind == BROADLEAF ? vec3(0.48, 0.5, 0.55) : kind == BUSH ? vec3(0.35, 0.85, 0.7) :
           vec3(0.08, 0.55, 0.55);
}

#ifdef VERTEX
layout(location = 3) in vec4 placement; // x and z from the grove's corner or the camera, height, size
layout(location = 4) in vec4 variety;   // model, turn, tint; a picture's rank, or a mesh's water

vec3 prop_colour(vec3 foot)
{
    int kind = int(variety.x) / MODELS_PER_KIND;
    vec4 broad = textureLod(patterns, vec3(skewed(foot.xz + far_anchor) / 4096.0, NOISE), 0.0) - 0.5;
    if (kind == BOULDER || kind == STONE) {
        vec3 stone = from_srgb(mix(strata_mean, material_colours[5].rgb, variety.z)) * MINERAL_ALBEDO;
        return mix(stone, vec3(luminance(stone)), 0.3) * exp2(fract(variety.z * 16.0) * 0.8 - 0.55);
    }
    vec3 leaf = leaf_colour(saturate(0.4 + broad.y * 1.2 + (variety.z - 0.5) * 0.8)) *
                exp2(fract(variety.z * 16.0) * 0.6 - 0.3);
    if (kind == FERN)
        return leaf * vec3(1.45, 1.35, 1.0);
    if (kind == CONIFER)
        return leaf * vec3(0.5, 0.6, 0.85);
    return kind == BUSH ? mix(leaf, from_srgb(material_colours[2].rgb) * 0.55, 0.45) :
           leaf * vec3(0.88, 0.85, 0.8);
}

// Some trees are stouter than others.
float girth() { return 0.9 + 0.35 * fract(variety.z * 64.0); }

#elif !defined(CASTER) && !defined(BAKE)
#include "surface"

const vec3 BARK = vec3(0.115, 0.1, 0.078);

// `shading` is the brightness, the share that is leaf or stone, and the openness.
void write_prop(vec3 colour, vec3 shading, vec3 normal, bool stone)
{
    write_surface(mix(BARK, colour, shading.y) * shading.x * 2.0, 0.3 + 0.7 * shading.z,
                  normalize(normal),
                  stone ? 0.0 : 0.34 + shading.y * 0.33, 0.0);
}
#endif
