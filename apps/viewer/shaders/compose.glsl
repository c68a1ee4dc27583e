// Puts together ground, water, sky and haze. Alpha is the depth of what is seen: 0 for the sky, and
// negative for the train.
#include "screen"
#ifdef FRAGMENT
#include "lighting"
#include "water"
#include "tone"

// The share of the air on the way to p that the sun reaches: mountains cast shafts through haze.
float sunlit_share(vec3 p, float noise)
{
#if EFFECTS
    const int STEPS = 4;
    float sum = 0.0;
    for (int i = 0; i < STEPS; i++) {
        vec3 at = (to_shadow[CASCADES - 1] * vec4(p * ((float(i) + noise) / float(STEPS)), 1.0)).xyz;
        bool inside = all(lessThan(abs(at - 0.5), vec3(0.5)));
        sum += inside ? sunlit_at(at.xy, CASCADES - 1, at.z) : 1.0;
    }
    return sum / float(STEPS);
#else
    return 1.0;
#endif
}

vec3 through_haze(vec3 colour, vec3 p, float noise)
{
    vec3 far = haze_colour(normalize(p)), through = transmittance(p);
    vec3 near = mix(min(far, sky_away * 0.6), far, sunlit_share(p, noise));
    return mix(mix(far, near, through.g), colour, through);
}

vec3 solid_colour(vec3 p, float noise)
{
#if EFFECTS
    return textureLod(lit_scene, uv, 0.0).rgb;
#else
    return lit_surface(uv, p, noise);
#endif
}

void main()
{
    float noise = dither(gl_FragCoord.xy);
    vec2 depths = textureLod(surface_depths, uv, 0.0).xy;
    vec3 axis_ray = ray_at(uv), ray = normalize(axis_ray), p = axis_ray * depths.x, colour = vec3(0.0);
    // The ground fades out before it ends, into the open sea or the haze.
    float presence = depths.x > 0.0 ? 1.0 - smoothstep(0.85, 1.0, length(p.xz) / reach) : 0.0;
    bool over_sea = open_sea > 0.0 && ray.y < -1e-5 && eye_height > sea_level;
    if (presence > 0.0)
        colour = solid_colour(p, noise);
    if (over_sea && presence <= (EFFECTS == 1 ? noise : 0.0)) {
        p = ray * ((sea_level - eye_height - OPEN_SEA_DEPTH) / ray.y);
        depths.y = OPEN_SEA_DEPTH;
    }
    if (over_sea)
        presence = 1.0;
    if (presence > 0.0 && depths.y > 0.0) {
        water_point water = water_over(p, depths.y, uv);
        colour = water_colour(water, uv, colour, noise);
        p = water.p;
    }
    if (presence > 0.0)
        colour = through_haze(colour, p, noise);
    if (presence < 1.0) {
        vec3 sky = ray.y > 0.0 ? clear_sky(ray) + sun_disc(ray)
                               : mix(haze_colour(ray), sky_above * 0.3, 1.0 - exp(ray.y * 6.0));
        sky = EFFECTS == 1 ? with_clouds(sky, vec3(0.0), ray, 20, noise) : with_flat_clouds(sky, ray);
        colour = mix(sky, colour, presence);
    }
    colour *= 1.06 - 0.45 * dot(uv - 0.5, uv - 0.5); // as a lens does
    result = vec4(toned(colour), presence > 0.0 ? min(length(p) / length(axis_ray), 60000.0) : 0.0);
    result.a *= unpacked_finish(depths.y).aboard ? -1.0 : 1.0;
}
#endif
