// Blades of grass on one tile of a chunk, a triangle each. Far ones are fewer and wider.
#include "frame"
#include "ground"

#ifdef VERTEX
uniform vec4 tile; // its corner, its number, and how many blades it has up close
uniform vec4 bed[2]; // a point of the railway; the way across it, and the half width kept clear
out vec3 colour, normal;
out float rise;

const float TILE_METRES = 8.0, FULL_METRES = 5.0;

void main()
{
    int blade = gl_VertexID / 3, corner = gl_VertexID % 3;
    vec4 own = random4(uvec3(blade, tile.z, 1));
    // Blades of one tuft are far apart in number, so tufts thin out evenly.
    vec4 tuft = random4(uvec3(blade % 1500, tile.z, 2));
    vec2 lean = vec2(cos(own.x * 2.0 * PI), sin(own.x * 2.0 * PI));
    vec2 root = tile.xy + fract(tuft.xy + lean * own.y * 0.014) * TILE_METRES,
                near = root + near_anchor;
    vec2 across = (root - place[0].xy) / place[0].zw;
    ground g = read_maps(shape_map, cover_map, across, map_scales.x);
    vec3 p = vec3(root.x, place[1].z + g.shape.w - eye_height, root.y);

    vec4 fine = textureLod(patterns, vec3(near / 256.0, NOISE), 0.0) - 0.5;
    vec4 broad = textureLod(patterns, vec3(skewed(root + far_anchor) / 4096.0, NOISE), 0.0) - 0.5;
    vec4 close = textureLod(patterns, vec3(skewed(near) / 32.0, NOISE), 1.0) - 0.5;
    vec4 plants = g.plants, minerals = g.minerals;
    sharpen(plants, minerals, fine * 0.8 + broad * 0.5 + close * 0.6, g.colour.a - 0.5);

    float span = length(p), kept = pow(FULL_METRES / max(span, FULL_METRES), 2.0);
    float cover = dot(plants, vec4(1.0, 0.12 + 0.5 * smoothstep(-0.05, 0.15, close.w), 0.45, 0.05)) *
                  (1.0 - smoothstep(0.25, 0.5, max(minerals.z, minerals.w)));
    float size = saturate((cover - tuft.z * 0.9) * 5.0) *
                 saturate((1.0 - float(blade) / (tile.w * kept)) * 4.0) *
                 (1.0 - smoothstep(0.6, 1.0, span / grass_metres));
    if (g.shape.z > -0.08 || any(greaterThan(abs(across - 0.5), vec2(0.5))))
        size = 0.0;
    if (abs(p.y - bed[0].y) < 3.0 && bed[1].z > 0.0)
        size *= saturate(abs(dot(root - bed[0].xz, bed[1].xy)) - bed[1].z);
    float height = (0.13 + 0.34 * own.z * own.z) * exp2(close.y * 3.0 + tuft.w - 0.4) * size;
    float width = 0.0075 * pow(kept, -0.45) * step(0.001, size);
    float gust = sin(seconds * PI * 0.5 + (close.x + fine.w) * 14.0);

    rise = float(corner == 2);
    p.xz += corner == 2 ? (lean * (0.15 + 0.6 * own.y) + vec2(0.15, 0.05) * (1.0 + gust)) * height
                        : normalize(vec2(-root.y, root.x) + lean * span * 0.6) * width *
                            float(2 * corner - 1);
    p.y += corner == 2 ? height : -0.03;
    gl_Position = in_clip_space(p);

    vec3 green = mix(material_colours[0].rgb, material_colours[2].rgb, plants.z) + climate_tint(g);
    colour = from_srgb(max(green, 0.0)) * PLANT_ALBEDO * meadow_shade(broad, fine, g.colour.a - 0.5) *
             exp2((own.w - 0.5) * 0.7 + (tuft.w - 0.5) * vec3(0.7, 0.3, 0.2));
    if (own.w > 0.975)
        colour = luminance(colour) * vec3(2.1, 1.6, 0.7);
    normal = normal_of(g) + vec3(lean.x, 0.0, lean.y) * 0.45;
}

#else
#include "surface"
in vec3 colour, normal;
in float rise;

void main()
{
    write_surface(colour * mix(0.8, 1.45, rise), mix(0.6, 1.0, saturate(rise * 1.5)),
                  normalize(normal), 0.67, 0.0);
}
#endif
