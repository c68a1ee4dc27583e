// The world's own colours, and how they drift from place to place.

// Mirrors `palette` in render/terrain.c. Colours are sRGB.
layout(std140) uniform Palette {
    vec4 material_colours[8];
    vec3 strata_mean;   float strata_period;
    float strata_stain; float strata_contrast;  float base_height; // of the block under a heightmap
};

// A recipe's colours are chosen to look right unlit on a map. Real plants reflect much less.
const float PLANT_ALBEDO = 0.52, MINERAL_ALBEDO = 0.66, SNOW_ALBEDO = 0.72;

vec3 leaf_colour(float patchiness)
{
    return from_srgb(material_colours[1].rgb) *
           mix(vec3(0.7, 0.62, 0.55), vec3(1.75, 1.08, 0.42), patchiness);
}
