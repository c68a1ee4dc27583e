// Seas, lakes and rivers have no mesh. A ray that ends on a wet bed crossed the surface on its way,
// and the bed knows how far overhead that is, so shorelines are exact at every pixel.

uniform sampler2D lit_scene;

// A metre.
const vec3 SEA_ABSORPTION = vec3(0.36, 0.072, 0.052), FRESH_ABSORPTION = vec3(0.55, 0.24, 0.27);
const vec3 SEA_ALBEDO = vec3(0.003, 0.022, 0.050), FRESH_ALBEDO = vec3(0.008, 0.036, 0.040);
const vec3 SHALLOW_ALBEDO = vec3(0.010, 0.135, 0.140);
const vec3 AERATED_ALBEDO = vec3(0.07, 0.15, 0.15);
const float OPEN_SEA_DEPTH = 1000.0;

struct water_point {
    vec3 p;
    float depth;     // straight down to the bed
    float path;      // along the ray to the bed
    float salt;      // 1 for the sea
    float footprint; // metres that a pixel covers
    vec2 current;    // as in src/scenery/chunk_maps.h
};

vec4 pattern_at(vec2 p, float period, float layer, float footprint)
{
    float texels = footprint / period * float(textureSize(patterns, 0).x);
    return textureLod(patterns, vec3(p / period, layer), log2(max(texels, 1e-3)) + lod_bias);
}

vec2 wave_slope(water_point w)
{
    vec2 far = w.p.xz + far_anchor;
    vec2 phase = far * (2.0 * PI / 8192.0), near = w.p.xz + near_anchor;
    // Bending the patterns slowly hides that they repeat.
    vec2 bend = 30.0 * sin(phase.yx * 7.0 + 2.0 * sin(phase * 3.0)) + 9.0 * sin(skewed(phase) * 11.0);
    float gusts = smoothstep(0.3, 0.7, pattern_at(far * vec2(1.0, 2.0), 8192.0, NOISE, w.footprint).y);
    float swell = w.salt * (0.3 + 0.7 * smoothstep(0.0, 6.0, w.depth));
    vec2 slope = slope_of(pattern_at(near + seconds * vec2(0.25, 0.125), 8.0, WAVES, w.footprint)) *
                 (0.016 + 0.06 * w.salt);
    slope += unskewed(slope_of(pattern_at(skewed(near) + bend.yx - seconds * vec2(1.5, 0.5), 64.0,
                                          WAVES,
                                          w.footprint * 2.2))) * (0.008 + 0.11 * swell);
    slope += slope_of(pattern_at(far + bend + seconds * vec2(2.0, -1.0), 256.0, WAVES, w.footprint)) *
             0.07 * swell;
    return slope * (0.4 + 0.9 * gusts);
}

// The way that the surface faces, without its waves. Its fall is the fourth power of the pace.
vec3 lie_of_water(vec2 current)
{
    vec2 fall = current * pow(length(current), 3.0);
    return normalize(vec3(fall.x, 1.0, fall.y));
}

// Ripples and froth that are drawn out along one of twelve headings, and slide down it. The headings are
// whole vectors, which keeps the patterns' period. Gives a slope, and two noises about 0.
vec4 streaks(water_point w, float heading)
{
    vec2 along = round(2.2 * vec2(cos(heading * PI / 6.0), sin(heading * PI / 6.0)));
    vec2 aside = vec2(-along.y, along.x), near = w.p.xz + near_anchor;
    vec2 at = vec2(dot(near, along), dot(near, aside));
    vec2 ripples = slope_of(pattern_at(at - vec2(seconds * 2.0, 0.0), 16.0, WAVES, w.footprint * 2.0));
    vec2 carried = vec2(at.x * 0.5 - seconds * 3.0, at.y);
    vec4 froth = pattern_at(carried, 16.0, NOISE, w.footprint) - 0.5;
#if EFFECTS
    froth.wz += (pattern_at(carried + froth.xy, 4.0, NOISE, w.footprint).zw - 0.5) * vec2(0.45, 1.2);
#endif
    return vec4((along * ripples.x + aside * ripples.y) * 0.46, froth.wz);
}

struct rapids {
    vec2 slope;
    float churn; // 0 where the water glides, and 1 in a cascade
    float foam;
    float shade; // of the foam, about 1
};

// A stream falls in steps, so white water and dark pools take turns down it.
rapids rapids_at(water_point w)
{
    float pace = length(w.current), heading = atan(w.current.y, w.current.x) * 6.0 / PI;
    float share = smoothstep(0.2, 0.8, fract(heading));
    vec4 moving = mix(streaks(w, floor(heading)), streaks(w, floor(heading) + 1.0), share) /
                  length(vec2(share, 1.0 - share));
    float steps = pattern_at(w.p.xz + near_anchor, 32.0, NOISE, w.footprint).x - 0.5;
    float churn = smoothstep(0.26, 0.9, pace * (1.0 + 1.3 * steps));
    float blur = 0.1 + 0.3 * smoothstep(0.05, 1.0, w.footprint);
    float froth = churn * 0.8 + (moving.z * 1.6 + moving.w * 0.35) * sqrt(churn);
    return rapids(moving.xy * (0.02 + 0.25 * pace * pace + 0.3 * churn), churn,
                  smoothstep(0.5 - blur, 0.75 + blur, froth), 0.8 + moving.w * 0.55 + moving.z * 0.4);
}

// Breakers that run up the shallows, and lace where they end.
float foam(water_point w)
{
    vec2 near = w.p.xz + near_anchor;
    vec4 broad = pattern_at(near, 512.0, NOISE, w.footprint);
    float lace = pattern_at(near + seconds * 0.125, 8.0, WAVES, w.footprint).w * 0.6 +
                 pattern_at(skewed(near), 16.0, NOISE, w.footprint * 2.2).w * 0.8 - 0.3;
    float roll = fract(sqrt(w.depth) * 1.9 + seconds * 0.125 + broad.x * 3.0);
    float breaker = pow(1.0 - roll, 4.0) * smoothstep(0.0, 0.03, roll) * smoothstep(0.35, 0.6, broad.y);
    float amount = max(0.8 * breaker * (1.0 - smoothstep(0.6, 2.6, w.depth)),
                       0.7 * exp(-w.depth * 14.0));
    float close = smoothstep(0.68, 1.1, amount + lace) * 0.9;
    // From afar the surf is a thin line, however coarse the ground that it lies on.
    float line = 0.5 * exp(-w.depth * 1.2) * smoothstep(0.3, 0.6, broad.y);
    return w.salt * mix(close, line, smoothstep(0.5, 5.0, w.footprint));
}

// Follows the reflected ray across the screen. Alpha is 0 if it met only sky.
vec4 reflected_scene(vec3 p, vec3 ray, float noise)
{
    const int STEPS = 20;
    vec4 start = to_screen * vec4(p, 1.0), along = to_screen * vec4(ray, 0.0);
    if (along.w < 0.05)
        return vec4(0.0);
    // From the water's pixel to the ray's vanishing point; 1 / depth is linear along that line.
    vec3 from = vec3(start.xy / start.w * 0.5 + 0.5, 1.0 / start.w);
    vec3 to = vec3(along.xy / along.w * 0.5 + 0.5, 0.0);
    for (int i = 0; i < STEPS; i++) {
        // Ever longer steps, to reach mountains from water that is a few metres off.
        float share = (float(i) + noise + 0.1) / float(STEPS);
        vec3 at = mix(to, from, pow(min(start.w / reach, 0.25), share * share));
        vec2 depths = textureLod(surface_depths, at.xy, 0.0).xy;
        // Something much nearer than the water only hides the ray; it is not what the ray meets.
        if (depths.x > start.w * 0.9 && depths.x * at.z < 1.0 && depths.y <= 0.0) {
            vec3 met = ray_at(at.xy) * depths.x, through = transmittance(met) / transmittance(p);
            return vec4(mix(haze_colour(ray), textureLod(lit_scene, at.xy, 0.0).rgb, min(through, 1.0)),
                        1.0 - smoothstep(0.95, 1.1, at.y));
        }
    }
    return vec4(0.0);
}

vec3 reflection(water_point w, vec3 ray, vec3 normal, float roughness, float noise)
{
    vec3 mirrored = reflect(ray, normal);
    // Waves too small to see still tilt towards the eye, and so show higher, darker sky.
    mirrored = normalize(vec3(mirrored.x, abs(mirrored.y) + roughness * (0.25 + 1.1 * noise),
                              mirrored.z));
    vec3 colour = clear_sky(mirrored);
#if EFFECTS
    colour = mix(colour, with_clouds(colour, w.p, mirrored, 5, noise), 1.0 - 0.6 * w.salt);
    vec4 scene = reflected_scene(w.p, mirrored, fract(noise * 7.0));
    colour = mix(colour, scene.rgb, scene.a);
#endif
    return colour;
}

// The sun on wavelets whose slopes have a normal distribution (Cox and Munk 1954).
float glitter(vec3 ray, vec3 normal, float roughness)
{
    vec3 halfway = normalize(to_sun - ray);
    float variance = roughness * roughness, cosine2 = pow(max(dot(normal, halfway), 0.01), 2.0);
    float facets = exp((cosine2 - 1.0) / (cosine2 * variance)) / (variance * cosine2 * cosine2);
    float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(halfway, to_sun)), 5.0);
    return min(facets * fresnel / (4.0 * max(-ray.y, 0.25)), 20.0);
}

vec3 refracted_bed(water_point w, vec2 at, vec2 slope, vec3 bed)
{
#if EFFECTS
    vec2 bent = at + slope * min(w.depth, 1.5) * 0.5 / (length(w.p) + 2.0);
    if (textureLod(surface_depths, bent, 0.0).y > 0.0)
        bed = textureLod(lit_scene, bent, 0.0).rgb;
    vec2 under = (w.p + normalize(w.p) * w.path).xz + near_anchor;
    float a = pattern_at(under + seconds * 0.25, 8.0, WAVES, w.footprint).w;
    float b = pattern_at(skewed(under) - seconds * 0.5, 16.0, WAVES, w.footprint * 2.2).w;
    bed *= mix(1.0, 0.7 + 2.2 * a * b, saturate(w.depth * 2.0));
#endif
    return bed;
}

vec3 water_colour(water_point w, vec2 at, vec3 bed, float noise)
{
    vec3 ray = normalize(w.p);
    vec2 slope;
    rapids stream = rapids(vec2(0.0), 0.0, 0.0, 1.0);
    if (w.current != vec2(0.0)) {
        stream = rapids_at(w);
        slope = stream.slope;
    } else if (EFFECTS == 1) {
        slope = wave_slope(w);
        stream.foam = foam(w);
    } else {
        slope = slope_of(pattern_at(w.p.xz + near_anchor + seconds, 32.0, WAVES, w.footprint)) * 0.1;
        stream.foam = 0.5 * w.salt * exp(-w.depth * 5.0);
    }
    vec3 lie = lie_of_water(w.current), normal = normalize(lie - vec3(slope.x, 0.0, slope.y));
    float unresolved = smoothstep(-5.0, 3.0, log2(w.footprint));
    float roughness = mix(0.015, 0.022 + 0.15 * w.salt, unresolved) + 0.3 * stream.churn;
    float sun = EFFECTS == 1 ? sun_visibility(w.p, lie, noise) * cloud_shadow(w.p) :
                1.0;
    vec3 daylight = sun_light * max(to_sun.y, 0.0) * (0.35 + 0.65 * sun) + sky_above;

    // Refraction steepens the ray, so light crosses little more than twice the depth.
    float crossed = w.depth + min(w.path, w.depth * 1.5);
    vec3 through = exp(-mix(FRESH_ABSORPTION, SEA_ABSORPTION, w.salt) * crossed);
    vec3 albedo = mix(FRESH_ALBEDO, mix(SEA_ALBEDO, SHALLOW_ALBEDO, exp(-w.depth / 11.0)), w.salt);
    albedo = mix(albedo, AERATED_ALBEDO, stream.churn * stream.churn);
    through *= 1.0 - stream.churn * saturate(w.depth * 5.0);
    vec3 colour = mix(albedo * daylight, refracted_bed(w, at, slope, bed), through);

    float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(-ray, normal) + roughness * 0.9), 5.0);
    colour = mix(colour, reflection(w, ray, normal, roughness * 0.7 * unresolved, noise), fresnel);
    colour += sun_light * sun * glitter(ray, normal, roughness + 0.03);
    vec3 white = sun_light * sun * (max(dot(to_sun, normal), 0.0) + 0.15) +
                 sky_above + sun_light * 0.12 * stream.churn;
    colour = mix(colour, 0.8 * stream.shade * (1.0 - 0.15 * stream.churn) * white, stream.foam);
    // Rough water has a ragged edge.
    return mix(bed, colour, saturate((w.depth + (stream.shade - 0.95) * 0.4 * stream.churn) * 30.0));
}

// A sloping stream may lie above the eye, so its surface is found from the bed.
water_point stream_over(vec3 bed, float depth, vec2 current)
{
    vec3 lie = lie_of_water(current);
    float span = length(bed), facing = max(-dot(bed, lie) / span, 0.02 + 0.2 * dot(current, current));
    float path = min(depth * lie.y / facing, 0.9 * span);
    return water_point(bed * (1.0 - path / span), depth, path, 0.0,
                       (span - path) * pixel_angle / sqrt(facing), current);
}

// Where the ray to a bed point with `depth` of water over it meets the surface.
water_point level_water_over(vec3 bed, float depth, bool is_fresh)
{
    float level = bed.y + depth, span = length(bed), sea = sea_level - eye_height;
    // The depth comes from a finer map than the mesh, so their sum is only near the true level.
    float salt = 1.0 - smoothstep(1.0, 2.0, (level - sea) / (0.1 + span * pixel_angle * 2.0));
    salt = is_fresh ? 0.0 : salt;
    level = salt > 0.0 && sea < 0.0 ? sea : level;
    float share = bed.y < -1e-3 ? clamp(level / bed.y, 1e-4, 1.5) : 1.0;
    vec3 p = bed * share;
    float grazing = sqrt(max(abs(bed.y) / span, 0.01));
    return water_point(p, depth, max(span * (1.0 - share), depth), salt,
                       length(p) * pixel_angle / grazing, vec2(0.0));
}

// The bed's normal is as `bed_normal` in surface.glsl left it.
water_point water_over(vec3 bed, float depth, vec2 at)
{
    vec3 held = depth < OPEN_SEA_DEPTH ? textureLod(surface_normal, at, 0.0).xyz * 2.0 - 1.0
                                       : vec3(0.0, 0.98, 0.0);
    if (held.y > 0.995 && dot(held.xz, held.xz) > 5e-4)
        return stream_over(bed, depth, held.xz);
    return level_water_over(bed, depth, length(held) < 0.94);
}
