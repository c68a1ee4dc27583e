// The sky, its clouds, and the haze in front of everything.
#include "air"

uniform sampler2D sky_table;

const float CLOUD_BASE = 3200.0, CLOUD_DEPTH = 800.0, CLOUD_PERIOD = 32768.0;
const float WIND = CLOUD_PERIOD / 4096.0; // `seconds` starts again after 4096

vec3 sky_in_table(float cos_azimuth, float sin_elevation)
{
    vec2 at = vec2(acos(clamp(cos_azimuth, -1.0, 1.0)) / PI,
                   sqrt(asin(saturate(sin_elevation)) * 2.0 / PI));
    return textureLod(sky_table, (at * (SKY_TABLE_SIZE - vec2(1.0, 2.0)) + 0.5) / SKY_TABLE_SIZE,
                      0.0).rgb;
}

// What endless haze looks like along a ray. It is the horizon's colour, so that the two meet unseen.
vec3 haze_colour(vec3 ray)
{
    return sky_in_table(dot(ray.xz, normalize(to_sun.xz)), 0.0);
}

vec3 clear_sky(vec3 ray)
{
    return sky_in_table(dot(normalize(ray.xz + 1e-6), normalize(to_sun.xz)), ray.y);
}

// The mean density between two heights, of a gas that thins out by e in `scale_height`.
float mean_density(float from, float to, float scale_height)
{
    float a = max(from, 0.0) / scale_height, b = max(to, 0.0) / scale_height;
    return abs(a - b) < 0.01 ? exp(-a) : (exp(-a) - exp(-b)) / (b - a);
}

// The horizon is brighter than the air just in front of a hill, so less air gives the right veil.
const float GROUND_CLARITY = 0.6;

// The share of light that reaches the camera from p.
vec3 transmittance(vec3 p)
{
    float from = eye_height - sea_level, to = from + p.y;
    // From very high up the whole land would be as blue as it is from orbit, and no use to look at.
    float thinning = max(1.0, from / 4000.0);
    return exp(-length(p) / thinning * (RAYLEIGH * GROUND_CLARITY * mean_density(from, to, AIR_HEIGHT) +
                             mie() * mean_density(from, to, HAZE_HEIGHT)));
}

float cloud_height() { return max(CLOUD_BASE + sea_level - eye_height, 1200.0); }

// Above 0 where there is cloud; the more, the taller.
float cloud_amount(vec2 p)
{
    vec2 at = (p + far_anchor + vec2(seconds * WIND, 0.0)) / CLOUD_PERIOD;
    vec4 noise = textureLod(patterns, vec3(at, NOISE), 0.0);
    return noise.x * 0.75 + noise.y * 0.25 - mix(0.72, 0.30, cloud_cover);
}

float cloud_shadow(vec3 p)
{
    vec2 overhead = p.xz + to_sun.xz / max(to_sun.y, 0.1) * (cloud_height() - p.y);
    return 1.0 - 0.8 * smoothstep(0.0, 0.06, cloud_amount(overhead)) * step(0.001, cloud_cover) *
                 smoothstep(0.1, 0.3, to_sun.y);
}

// Lumps in three dimensions, from two slices of a flat pattern that stand at an angle.
float billows(vec2 p, float rise)
{
    float y = rise * CLOUD_DEPTH;
    vec2 first = vec2(p.x, p.y * 0.5 + y), second = vec2(p.y, p.x * 0.5 - y);
    float wisps = textureLod(patterns, vec3((p + vec2(y, -y)) / 2048.0, NOISE), 0.0).w - 0.5;
    return (textureLod(patterns, vec3(first / 4096.0, NOISE), 0.0).z +
            textureLod(patterns, vec3(second / 4096.0, NOISE), 0.0).z - 1.0) * 0.1 + wisps * 0.09;
}

float cloud_density(vec2 p, float rise, float billow)
{
    float profile = rise * rise * 0.2 + 0.05 * (1.0 - smoothstep(0.0, 0.12, rise));
    return saturate((cloud_amount(p) - profile + billow) * 26.0);
}

// One flat layer, from one lookup.
vec3 with_flat_clouds(vec3 behind, vec3 ray)
{
    float amount = cloud_amount(ray.xz * cloud_height() / max(ray.y, 0.01)) - 0.03;
    vec3 light = sun_light * mix(0.75, 0.25, saturate(amount * 6.0)) + sky_above;
    return mix(behind, light, saturate(amount * 14.0) * smoothstep(0.02, 0.2, ray.y) *
               step(0.001, cloud_cover));
}

// Marches the layer of cloud in `steps` slices, in front of `behind`.
vec3 with_clouds(vec3 behind, vec3 from, vec3 ray, int steps, float jitter)
{
    if (ray.y < 0.012 || cloud_cover == 0.0)
        return behind;
    float base = cloud_height() - from.y, mu = dot(ray, to_sun), through = 1.0;
    float phase = 0.85 + 1.6 * henyey_greenstein(mu, 0.65);
    float stride = min(CLOUD_DEPTH / ray.y, 9000.0) / float(steps);
    vec3 sum = vec3(0.0), ambient = mix(sky_above, sky_away, 0.3) * 1.25 + sun_light * 0.02;
    for (int i = 0; i < steps; i++) {
        vec3 p = ray * (base / ray.y + (float(i) + jitter) * stride);
        float rise = (p.y - base) / CLOUD_DEPTH;
        p += from;
        float billow = billows(p.xz + far_anchor + vec2(seconds * WIND, 0.0), rise);
        float density = cloud_density(p.xz, rise, billow);
        vec3 sunward = to_sun * 420.0;
        float blocked = cloud_density(p.xz + sunward.xz, rise + sunward.y / CLOUD_DEPTH, -billow * 0.3);
        vec3 light = sun_light * phase * exp(-3.0 * blocked - 0.3 * density) * (0.4 + 1.2 * rise) *
                     saturate(0.8 + billow * 9.0) +
                     ambient * (0.85 + 0.6 * rise);
        float kept = exp(-density * stride / 190.0);
        sum += through * (1.0 - kept) * light;
        through *= kept;
    }
    vec3 clarity = pow(transmittance(ray * (base / ray.y)), vec3(0.6)) * smoothstep(0.012, 0.06, ray.y);
    return mix(behind, behind * through + sum, mix(clarity, vec3(clarity.g), 0.6));
}

vec3 sun_disc(vec3 ray)
{
    return (sun_light + 0.15 * sun_light.r) * 60.0 * smoothstep(0.99993, 0.99996, dot(ray, to_sun));
}
