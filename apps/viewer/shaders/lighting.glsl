// Sun, shadows and ambient light on what solid things wrote. CASCADES and EFFECTS come from the
// quality.
#include "sky"
#include "finish"
#include "lamps"

uniform sampler2D surface_colour, surface_normal, surface_depths;
uniform sampler2DArrayShadow shadow_maps;

const vec3 GROUND_ALBEDO = vec3(0.16, 0.15, 0.09); // for light that bounces up

const vec3 AMBIENT_GAIN = vec3(1.5, 1.25, 1.28); // the clear sky's table lacks the light of clouds

// texture() would take derivatives, which are undefined in a branch, and these maps have no textureLod.
float sunlit_at(vec2 at, int cascade, float depth)
{
    return textureGrad(shadow_maps, vec4(at, cascade, depth), vec2(0.0), vec2(0.0));
}

// The finest cascade that holds p, or CASCADES if none does. `margin` blurs the change of cascade.
int cascade_at(vec3 p, float margin)
{
    int cascade = CASCADES;
    for (int i = CASCADES - 1; i >= 0; i--) {
        vec3 off = abs((to_shadow[i] * vec4(p, 1.0)).xyz - 0.5);
        if (max(max(off.x, off.y), off.z) < 0.49 - margin)
            cascade = i;
    }
    return cascade;
}

float sun_visibility(vec3 p, vec3 normal, float noise)
{
    int cascade = cascade_at(p, 0.04 * noise);
    if (cascade == CASCADES)
        return 1.0;
    // The mesh that casts is coarser than the normals that are lit, by a few pixels' worth.
    float lift = shadow_texel_metres[cascade] * 1.2 + length(p) * pixel_angle * 1.5;
    vec3 at = (to_shadow[cascade] * vec4(p + (normal + to_sun) * lift, 1.0)).xyz;
#if EFFECTS
    vec2 arm = vec2(cos(noise * 2.0 * PI), sin(noise * 2.0 * PI)) * 1.4 /
               vec2(textureSize(shadow_maps, 0));
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        sum += sunlit_at(at.xy + arm, cascade, at.z);
        arm = vec2(-arm.y, arm.x) * 0.8;
    }
    return sum * 0.25;
#else
    return sunlit_at(at.xy, cascade, at.z);
#endif
}

// How much sky the surroundings on screen leave open. The radius is a share of the distance, so this
// darkens the foot of a tree close by and the floor of a valley far off.
float screen_openness(vec2 at, vec3 p, vec3 normal, float noise)
{
    const int TAPS = 8;
    const float RADIUS = 0.07; // of the screen's height
    float hidden = 0.0, range = length(p) * pixel_angle * screen_size.y * RADIUS * 2.5;
    for (int i = 0; i < TAPS; i++) {
        float share = (float(i) + noise) / float(TAPS), angle = float(i) * 2.4 + noise * 18.85;
        vec2 offset = vec2(cos(angle), sin(angle)) * (0.03 + share * share) * RADIUS * screen_size.y;
        vec2 pixel = clamp(floor(at * screen_size + offset), vec2(0.0), screen_size - 1.0);
        float depth = texelFetch(surface_depths, ivec2(pixel), 0).x;
        vec3 to = ray_at((pixel + 0.5) / screen_size) * depth - p;
        float span = length(to) + 1e-4;
        hidden += saturate(dot(to, normal) / span - 0.15) * saturate(1.5 - span / range);
    }
    return saturate(1.0 - hidden * 2.2 / float(TAPS));
}

vec3 ambient_light(vec3 normal)
{
    float sunward = dot(normal.xz, normalize(to_sun.xz));
    vec3 beside = mix(sky_away, sky_sunward, sunward * 0.5 + 0.5);
    vec3 below = GROUND_ALBEDO * (sun_light * (max(to_sun.y, 0.0) + 0.25 * saturate(-sunward)) +
                                  sky_above);
    return mix(below, mix(beside, sky_above, saturate(normal.y)), normal.y * 0.5 + 0.5);
}

// What paint, glass and steel mirror: the sky, a plain land beneath it, and the sun.
vec3 mirrored_light(vec3 ray, vec3 normal, float gloss, float sun)
{
    vec3 mirrored = reflect(ray, normal);
    float blur = mix(0.5, 0.03, gloss), sharpness = exp2(3.0 + 8.0 * gloss);
    vec3 land = GROUND_ALBEDO * 0.6 * (sun_light * max(to_sun.y, 0.0) + sky_above);
    vec3 sky = clear_sky(vec3(mirrored.x, max(mirrored.y, blur), mirrored.z));
    float glint = pow(saturate(dot(normalize(to_sun - ray), normal)), sharpness) * sharpness / 8.0;
    return mix(land, sky, smoothstep(-blur, blur, mirrored.y - 0.04)) +
           sun_light * sun * glint * saturate(dot(normal, to_sun));
}

vec3 lit_surface(vec2 at, vec3 p, float noise)
{
    vec4 colour = textureLod(surface_colour, at, 0.0),
                  packed_normal = textureLod(surface_normal, at, 0.0);
    vec3 albedo = colour.rgb * colour.rgb, normal = normalize(packed_normal.xyz - 0.5),
                  ray = normalize(p);
    float translucency = packed_normal.w, openness = colour.a;
#if EFFECTS
    openness *= screen_openness(at, p, normal, noise);
#endif
    float facing = dot(normal, to_sun), wrap = 0.45 * translucency;
    // Rough ground is brighter at a grazing sun than Lambert's law says.
    vec3 direct = vec3(pow(saturate((facing + wrap) / (1.0 + wrap)), 0.9));
    direct += translucency * vec3(0.55, 0.6, 0.2) * pow(saturate(dot(ray, to_sun) * 0.6 + 0.4), 3.0);
    float sun = sun_visibility(p, normal, noise) * (EFFECTS == 1 ? cloud_shadow(p) : 1.0) *
                mix(1.0, colour.a, 0.6);
    // Light that is blocked comes back off the blocker, the more so for bright surfaces and
    // thin leaves.
    vec3 reached = mix(vec3(openness), vec3(1.0), min(albedo * 1.5 + 0.15 + 0.2 * translucency, 0.8));
    // Among the leaves, the eye opens up.
    float adapted = (1.0 - sun) * saturate(to_sun.y * 2.0) * (1.0 - smoothstep(15.0, 120.0, length(p)));
    vec3 ambient = ambient_light(normal) * AMBIENT_GAIN + sun_light * 0.012 +
                   translucency * (sky_above * 0.3 + sun_light * (0.015 + 0.16 * adapted));
    // Sunlit ground of the same colour lies opposite most slopes that are in shade.
    ambient += sun_light * min(albedo, 0.4) * (0.45 * max(to_sun.y, 0.0) * (1.0 - sun * min(direct.r * 2.0, 1.0)));
    vec3 daylight = sun_light * direct * sun + ambient * reached;
    finish f = unpacked_finish(textureLod(surface_depths, at, 0.0).y);
    if (f.gloss + f.glow + f.enclosure == 0.0 && dusk() == 0.0)
        return albedo * daylight;

    vec3 shine;
    float open = (1.0 - f.enclosure) * (1.0 - f.enclosure);
    vec3 diffuse = albedo * (daylight * open + lamp_light(p, normal, f, shine) * (0.3 + 0.7 * openness));
    float grazing = pow(1.0 - saturate(dot(-ray, normal)), 5.0);
    float mirror = f.metal ? 0.45 : mix(0.06, 0.4, grazing) * f.gloss;
    return mix(diffuse, mirrored_light(ray, normal, f.gloss, sun) * open * openness, mirror) +
           shine * mirror * 3.0 + albedo * f.glow * f.glow * BRIGHTEST_GLOW / exposure;
}
