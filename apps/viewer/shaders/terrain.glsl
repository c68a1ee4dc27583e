// The ground. CASTER draws only depth, and PLAIN the colours that stand for something else.
#include "frame"
#include "ground"

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in float parent_height;
layout(location = 2) in float strata_shift;
out vec3 p;
out vec2 across, lattice;
out float strata_height, wall;
uniform ivec4 walls; // 1 for each side, from the west round by the north, where a heightmap ends

const int SIDE = 35; // vertices, with the skirt

void main()
{
    across = position.xz / place[0].zw;
    float height = mix(position.y, parent_height, morph_at(across));
    ivec2 vertex = ivec2(gl_VertexID % SIDE, gl_VertexID / SIDE);
    lattice = vec2(vertex);
    wall = min(dot(vec4(walls), vec4(equal(vertex.xyxy, ivec4(0, 0, SIDE - 1, SIDE - 1)))), 1.0);
    height = wall > 0.0 ? base_height : height;
    p = vec3(place[0].x + position.x, height - eye_height, place[0].y + position.z);
    strata_height = height + strata_shift;
    gl_Position = in_clip_space(p);
}

#elif defined(CASTER)
void main() {}

#else
#include "surface"
#include "bores"
in vec3 p;
in vec2 across, lattice;
in float strata_height, wall;

// How much a picture from the east, from above and from the south each show, so cliffs are not
// stretched.
vec3 projection_weights(vec3 normal)
{
    vec3 weights = max(abs(normal) - 0.35, 0.0);
    weights *= weights;
    return weights / dot(weights, vec3(1.0));
}

uniform sampler2D drape;
uniform vec4 drape_place; // its corner from the camera, and its size, which is 0 if there is none

// The albedo of the draped picture times its cover, and that cover.
vec4 drape_here()
{
    if (drape_place.z == 0.0)
        return vec4(0.0);
    vec2 at = (p.xz - drape_place.xy) / drape_place.zw;
    bool is_on = all(lessThanEqual(abs(at - 0.5), vec2(0.5))) && wall == 0.0;
    return texture(drape, at) * vec4(vec3(MINERAL_ALBEDO), 1.0) * float(is_on);
}

#ifdef PLAIN
const int STYLE_LEVELS = 0, STYLE_LAYER = 1, STYLE_TEXTURE = 2, STYLE_WIRE = 3;
uniform int style;
uniform vec3 tile; // the camera's place within the user's texture, and its period
uniform sampler2D user_texture;

void shade()
{
    ground g = ground_at(across);
    vec3 normal = normal_of(g), colour = vec3(0.012);
    vec3 at = (p + vec3(tile.x, eye_height, tile.y)) / tile.z;
    vec3 picture = mat3(texture(user_texture, at.zy * vec2(1.0, -1.0)).rgb,
                        texture(user_texture, at.xz).rgb,
                        texture(user_texture, at.xy * vec2(1.0, -1.0)).rgb) *
                            projection_weights(normal);
    vec4 draped = drape_here();
    vec3 edges = vec3(lattice, lattice.x - lattice.y);
    vec3 pixels_off = abs(edges - round(edges)) / max(abs(dFdx(edges)), abs(dFdy(edges)));
    if (style == STYLE_WIRE && !any(lessThan(pixels_off, vec3(0.5))))
        discard;
    if (style == STYLE_LEVELS)
        colour = 0.45 + 0.35 * cos((place[1].w + morph_at(across)) * 1.1 + vec3(0.0, 2.1, 4.2)) -
                 0.04 * abs(place[1].x - place[1].y);
    else if (style == STYLE_LAYER)
        colour = from_srgb(g.colour.rgb);
    else if (style == STYLE_TEXTURE)
        colour = picture * MINERAL_ALBEDO * (1.0 - draped.a) + draped.rgb;
    write_surface(colour, 1.0, normal, 0.0, g.shape.z);
}

#elif !EFFECTS
// For software rendering, where each lookup costs: the world's own colour, and one pattern over it.
void shade()
{
    vec2 at = across * (1.0 - map_scales.x) + 0.5 * map_scales.x;
    ground g = ground(textureLod(shape_map, at, 0.0), vec4(0.0), vec4(0.0),
                      textureLod(cover_map, vec3(at, 2.0), 0.0));
    vec3 normal = normal_of(g), near = p + vec3(near_anchor.x, eye_height, near_anchor.y);
    bool steep = normal.y < 0.72;
    vec2 projected = !steep ? near.xz : abs(normal.x) > abs(normal.z) ? near.zy : near.xy;
    float grain = texture(patterns, vec3(projected / 16.0, steep ? ROCK : SOIL)).w;
    vec3 colour = g.colour.rgb * g.colour.rgb * mix(0.3, MINERAL_ALBEDO, g.colour.r) *
                  (0.25 + 1.5 * grain);
    vec4 draped = drape_here();
    colour = colour * (1.0 - draped.a) + draped.rgb;
    if (g.shape.z > 0.0)
        normal = bed_normal(normal, stream_at(across).xy, is_fresh(g));
    write_surface(colour, 1.4 - g.colour.a * 0.9, normal, 0.0, g.shape.z);
}

#else
uniform sampler2D strata;

const vec3 FAR_FOREST_FLOOR = vec3(1.9, 0.95, 0.7); // from the colour of leaves
const vec3 LITTER = vec3(0.5, 0.56, 0.5);          // from the colour of soil

// 1 for rock whose bands differ much in colour, which is taken to be sedimentary.
float beddedness() { return smoothstep(0.04, 0.08, strata_contrast); }

vec4 pattern(vec2 at, float layer)
{
    return texture(patterns, vec3(at, layer), lod_bias);
}

// The slope in x, y and z, and the brightness about 0. Bedded rock breaks into flatter blocks.
vec4 rock_at(vec3 at, vec3 weights)
{
    at.y *= 1.3 + 2.0 * beddedness();
    vec4 east = pattern(at.zy, ROCK), above = pattern(at.xz, ROCK), south = pattern(at.xy, ROCK);
    vec2 a = slope_of(east) * weights.x, b = slope_of(above) * weights.y,
             c = slope_of(south) * weights.z;
    return vec4(b.x + c.x, (a.y + c.y) * (1.0 + 0.5 * beddedness()), a.x + b.y,
                dot(vec3(east.w, above.w, south.w), weights) - 0.5);
}

// Rock looks alike at every size, so it takes the two of 2, 16, 128 and 1024 m that suit its distance.
// A size has faded out by the distance where the next but one fades in, so those share a lookup.
vec4 rock_detail(vec3 normal, float span)
{
    const vec2 HANDOVERS = vec2(28.0, 400.0);
    vec3 weights = projection_weights(normal);
    weights *= weights / dot(weights, weights);
    vec3 near = p + vec3(near_anchor.x, eye_height, near_anchor.y);
    vec3 far = p + vec3(far_anchor.x, eye_height, far_anchor.y);
    vec2 shares = smoothstep(0.0, 1.1, abs(log2(span / HANDOVERS)));
    shares.x *= 1.0 - 0.6 * smoothstep(600.0, 3000.0, span);
    // Only cliffs break into the largest blocks.
    shares.y *= span < HANDOVERS.y ? 1.0 : 1.0 - 0.8 * smoothstep(0.8, 0.93, normal.y);
    return rock_at(near / (span < HANDOVERS.x ? 2.0 : 128.0), weights) * shares.x +
           rock_at(span < HANDOVERS.y ? near / 16.0 : far / 1024.0, weights) * shares.y;
}

// Gives a mineral an edge that is crisp from close by. `bias` moves that edge, outwards if above 0.
void outline(inout vec4 plants, inout vec4 minerals, vec4 which, float bias, float span)
{
    float share = dot(minerals, which), blur = mix(0.05, 0.4, smoothstep(10.0, 400.0, span));
    float shown = smoothstep(0.5 - blur, 0.5 + blur, share + bias * 4.0 * share * (1.0 - share));
    float others = (1.0 - shown) / max(1.0 - share, 1e-3);
    plants *= others;
    minerals = mix(minerals * others, vec4(shown), which);
}

// The pattern of the strongest material but rock, which fades where another is as strong.
vec4 loose_detail(vec4 plants, vec4 minerals, vec2 near)
{
    float weights[8] = float[](plants.x, plants.y, plants.z, plants.w, minerals.x, minerals.y, 0.0,
                               minerals.w);
    float first = 0.0, second = 0.0, layer = 0.0;
    for (int m = 0; m < 8; m++) {
        second = max(second, min(weights[m], first));
        layer = weights[m] > first ? float(m) : layer;
        first = max(first, weights[m]);
    }
    vec4 small = pattern(near / 4.0, layer);
    vec2 slope = slope_of(small);
    float brightness = small.w - 0.5;
    vec4 large = pattern(skewed(near) / 64.0, layer);
    float share = layer == SAND ? 0.12 : 0.55;
    slope += unskewed(slope_of(large)) * share;
    brightness += (large.w - 0.5) * share;
    return vec4(slope.x, 0.0, slope.y, brightness) * saturate((first - second) * 4.0);
}

// Bands that are faint up close would line distant mountains like ruled paper, so they fade there.
vec3 strata_colour(float wobble, float patchiness, float span)
{
    vec3 band = texture(strata, vec2(0.5, (strata_height + wobble) / strata_period)).rgb;
    float kept = mix(1.0, saturate(0.22 + patchiness * 1.5),
                     smoothstep(2.0, 16.0, span / strata_period));
    float vivid = beddedness();
    band = mix(from_srgb(strata_mean), band, max(kept, vivid));
    // Plain rock weathers to grey.
    return mix(band, luminance(band) * vec3(0.88, 0.9, 0.86),
               saturate(0.55 - patchiness * 2.0) * (1.0 - vivid));
}

// Fallen leaves, with moss in patches. From afar only the shade between the trees shows.
vec3 forest_floor(vec3 leaves, vec4 close, float span)
{
    vec3 litter = from_srgb(material_colours[3].rgb) * LITTER * exp2(close.x * vec3(1.2, 0.8, 0.5));
    vec3 near = mix(litter, leaves * vec3(3.0, 2.3, 1.3), smoothstep(-0.08, 0.1, close.w));
    return mix(near, leaves * FAR_FOREST_FLOOR, smoothstep(60.0, 260.0, span));
}

// All but rock and crowns, with the weight of each included. `washed` is 1 beside a stream.
vec3 loose_colour(ground g, vec4 plants, vec4 minerals, vec3 band, vec4 broad, vec4 fine, vec4 close,
                  float washed)
{
    float growing = dot(plants.xyz, vec3(1.0)) + 1e-5;
    vec3 green = blend_colours(vec4(plants.xyz / growing, 0.0), 0) + climate_tint(g);
    vec3 colour = from_srgb(max(green, 0.0)) * PLANT_ALBEDO * meadow_shade(broad, fine, g.colour.a - 0.5);
    colour = mix(colour, forest_floor(colour, close, length(p)), plants.y / growing) * growing;
    vec3 debris = from_srgb(material_colours[3].rgb) * plants.w +
                  from_srgb(material_colours[5].rgb) * minerals.y;
    // Level ground has drifted over, and a stream's gravel has come from all the rocks above it.
    float stain = strata_stain * (0.35 + 0.65 * smoothstep(0.0, 0.25, length(g.shape.xy)));
    debris = mix(debris, band * (plants.w + minerals.y), stain * (1.0 - washed)) *
             exp2(fine.w + broad.y - 0.15);
    debris = mix(debris, luminance(debris) * vec3(1.25, 1.1, 0.9), 0.6 * washed);
    vec3 sand = from_srgb(material_colours[4].rgb) * exp2(fine.w * 0.12 + broad.y * 0.4 - 0.1);
    return colour + (debris + sand * minerals.x) * MINERAL_ALBEDO +
           from_srgb(material_colours[7].rgb) * SNOW_ALBEDO * minerals.w;
}

void shade()
{
    ground g = ground_at(across);
    vec3 normal = normal_of(g);
    vec2 near = p.xz + near_anchor, far = p.xz + far_anchor;
    float span = length(p), hollowness = g.colour.a - 0.5;
    vec4 fine = pattern(near / 256.0, NOISE) - 0.5, broad = pattern(skewed(far) / 4096.0, NOISE) - 0.5;
    vec4 rock = rock_detail(normal, span), noise = fine * 0.8 + broad * 0.5;
    vec4 close = pattern(skewed(near) / 32.0, NOISE) - 0.5;
    noise += close * 0.6;
    fine.yw += close.xz * 0.35;
    // Snow and plants lie on the ledges of the rock.
    noise.w += dot(rock.xyz, vec3(normal.x, normal.y - 1.0, normal.z)) * 0.5 *
               saturate(g.minerals.z * 3.0);
    vec4 plants = g.plants, minerals = g.minerals;
    // Crags poke through snow on steep slopes and crests.
    float crags = minerals.w * saturate((0.8 - normal.y) * 2.4 - hollowness * 3.0 - rock.w * 0.8);
    minerals.zw += vec2(crags, -crags) * 0.7;
    sharpen(plants, minerals, noise, hollowness);
    outline(plants, minerals, vec4(0.0, 0.0, 0.0, 1.0), close.w * 0.5, span);
    outline(plants, minerals, vec4(0.0, 0.0, 1.0, 0.0), rock.w * 1.5 + close.w, span);

    // Woods are single trees up close, over a dark floor, and a pattern of crowns beyond.
    float canopy = plants.y * smoothstep(0.35, 0.9, span / max(tree_metres, 1.0));
    plants.y -= canopy;
    vec4 crowns = pattern(far / 256.0, CANOPY), loose = loose_detail(plants, minerals, near);
    // Hummocks and low shrubs, which keep open hillsides from looking painted.
    vec4 hummocks = pattern(skewed(far) / 1024.0, SOIL), shrubs = pattern(near / 64.0, SCRUB);
    // The wind keeps deep sand clean.
    float desert = minerals.x * smoothstep(6.0, 20.0, p.y + eye_height - sea_level) *
                   (1.0 - smoothstep(0.85, 1.0, g.minerals.x));
    float wild = (dot(plants.xzw, vec3(1.0)) + 0.7 * desert) * smoothstep(20.0, 120.0, span);
    float shrubby = wild * saturate(0.15 + broad.w * 2.5 + fine.x * 1.5 + plants.z +
                                    (1.0 - normal.y) * 1.5);
    // Sand that slides keeps no ripples.
    loose *= 1.0 - 0.85 * minerals.x * (1.0 - smoothstep(0.87, 0.93, normal.y));
    loose.xz += unskewed(slope_of(hummocks)) * 0.4 * (wild + minerals.y) +
                slope_of(shrubs) * 0.4 * shrubby;
    loose.w += (hummocks.w - 0.5) * 0.5 * (wild + minerals.y) -
               saturate(shrubs.z * 3.0 - 1.25) * 0.45 * shrubby;
    vec3 band = strata_colour(fine.y * 3.0 + rock.w * 2.5, broad.x, span);
    vec3 stream = stream_at(across);
    float washed = max(saturate(stream.z * 1.6), smoothstep(-1.0, 0.0, g.shape.z));
    vec3 colour = loose_colour(g, plants, minerals, band, broad, fine, close, washed) *
                  max(1.0 + loose.w * 2.0, 0.2);
    colour += leaf_colour(saturate(0.42 + broad.y * 1.2 + fine.x * 0.5 + climate_tint(g).r * 6.0)) *
              crowns.w * 1.45 * canopy;
    vec3 weathering = exp2(broad.y * vec3(1.2, 0.95, 0.6) + fine.x * 0.7 - hollowness * 0.8 - 0.2);
    // Lichen and seeping water darken old faces, and fresh ones are warmer.
    weathering *= mix(vec3(1.06, 1.0, 0.94), vec3(0.56, 0.59, 0.6),
                      smoothstep(-0.12, 0.22, close.w * 0.8 + fine.w * 0.6 - rock.w * 0.7) *
                          (1.0 - 0.5 * beddedness()));
    colour += band * MINERAL_ALBEDO * weathering * max(1.0 + rock.w * 1.7, 0.2) * minerals.z;

    // A picture brings its own detail.
    vec4 draped = drape_here();
    colour = colour * (1.0 - draped.a) + draped.rgb;
    canopy *= 1.0 - draped.a;

    vec2 crown_slope = slope_of(crowns) * canopy;
    vec3 slope = loose.xyz + vec3(crown_slope.x, 0.0, crown_slope.y) +
                 rock.xyz * dot(vec4(plants.z, minerals.yzw), vec4(0.2, 0.4, 1.3, mix(0.03, 0.3, saturate(span / 600.0))));
    normal = normalize(normal - (slope - normal * dot(slope, normal)) * (1.0 - draped.a));

    float above_sea = p.y + eye_height - sea_level;
    float wet = max(1.0 - smoothstep(0.15, 0.55, above_sea + fine.x * 0.5),
                    smoothstep(-0.25, -0.05, g.shape.z));
    float openness = saturate(1.0 - hollowness * 0.9) * mix(1.0, 0.35 + crowns.z, canopy);
    // The maps draw the shore; further out the depth is to the mesh, which keeps the surface level.
    // A far mesh may be too coarse for a river's channel, so there the maps' depth counts for more.
    float least = clamp(length(p) * 0.003, 0.5, max(g.shape.z, 0.5));
    float to_mesh = max(place[1].z + g.shape.w + g.shape.z - eye_height - p.y, least);
    float depth = mix(g.shape.z, to_mesh, smoothstep(0.5, 2.0, g.shape.z));
    vec3 facet = normalize(cross(dFdx(p), dFdy(p)));
    // Light that has come through the leaves reaches the floor of a wood too.
    float leafiness = plants.y > 0.4 && span < 150.0 + 100.0 * close.x ? 0.67 : 0.34 * step(0.5, canopy);
    if (depth > 0.0)
        normal = bed_normal(normal, stream.xy, is_fresh(g));
    if (wall > 0.0)
        write_surface(band * 0.3, 1.0, facet, 0.0, 0.0);
    else
        write_surface(colour * (1.0 - 0.38 * wet), openness, normal, leafiness, depth);
}
#endif

void main()
{
    shade();
    if (is_in_bore(p))
        discard;
}
#endif
