// The clear sky's radiance, by single scattering through a round planet's air. Drawn into a small table
// when the sun moves: x is the angle round from the sun, y the root of the elevation. The top row holds
// the light of the sun itself.
#include "screen"
#include "air"
#ifdef FRAGMENT

const float PLANET_RADIUS = 6360e3, AIR_TOP = 80e3;
const float SUN_IRRADIANCE = 3.0 * PI;
const vec3 OZONE = vec3(1.3e-6, 3.6e-6, 0.17e-6); // spread as the air is, to the same total
// Stands in for light that has been scattered before, which is bluish and comes from everywhere.
const vec3 SCATTERED_AGAIN = vec3(0.032, 0.046, 0.070);

// The air along a ray to space, in metres at sea-level density (Schueler 2012).
float column(float scale_height, float height, float cos_zenith)
{
    float x = PLANET_RADIUS / scale_height, h = height / scale_height, c = sqrt(x + h);
    float upward = c / (c * abs(cos_zenith) + 1.0) * exp(-h);
    if (cos_zenith >= 0.0)
        return scale_height * upward;
    float lowest = sqrt(1.0 - cos_zenith * cos_zenith) * (x + h);
    return scale_height * (2.0 * sqrt(lowest) * exp(min(x - lowest, 20.0)) - upward);
}

vec3 sunlight_at(float height, float cos_zenith)
{
    return exp(-(RAYLEIGH + OZONE) * column(AIR_HEIGHT, height, cos_zenith) -
               mie() * column(HAZE_HEIGHT, height, cos_zenith));
}

vec3 radiance(vec3 ray, vec3 sun)
{
    const int STEPS = 24;
    vec3 start = vec3(0.0, PLANET_RADIUS + 300.0, 0.0);
    float b = dot(start, ray), top = PLANET_RADIUS + AIR_TOP;
    float span = sqrt(b * b + (top - start.y) * (top + start.y)) - b, mu = dot(ray, sun);
    float rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + mu * mu);
    float mie_phase = mix(henyey_greenstein(mu, 0.78), henyey_greenstein(mu, 0.2), 0.55);
    vec3 sum = vec3(0.0), through = vec3(1.0);
    for (int i = 0; i < STEPS; i++) {
        float near = pow(float(i) / float(STEPS), 3.0) * span, far = pow(float(i + 1) / float(STEPS), 3.0) * span;
        vec3 p = start + ray * (near + far) * 0.5;
        float height = length(p) - PLANET_RADIUS, cos_zenith = dot(normalize(p), sun);
        vec3 air = RAYLEIGH * exp(-height / AIR_HEIGHT);
        float dust = mie() * exp(-height / HAZE_HEIGHT);
        vec3 extinction = air * (1.0 + OZONE / RAYLEIGH) + dust + 1e-12;
        vec3 again = SCATTERED_AGAIN * sunlight_at(height + 9000.0, max(cos_zenith, 0.0) + 0.1) *
                     (0.1 + 0.9 * smoothstep(-0.08, 0.45, sun.y));
        vec3 scattered = (air * rayleigh_phase + dust * mie_phase) * sunlight_at(height, cos_zenith) +
                         (air + dust) * again;
        vec3 kept = exp(-extinction * (far - near));
        sum += through * scattered * (1.0 - kept) / extinction;
        through *= kept;
    }
    return sum * SUN_IRRADIANCE;
}

void main()
{
    vec2 at = floor(gl_FragCoord.xy) / (SKY_TABLE_SIZE - vec2(1.0, 2.0));
    float azimuth = at.x * PI, elevation = at.y * at.y * PI * 0.5;
    // The lowest rays cross so much air that they turn brown, which real horizons do not.
    elevation = length(vec2(elevation, 0.035));
    vec3 ray = vec3(cos(elevation) * cos(azimuth), sin(elevation), cos(elevation) * sin(azimuth));
    vec3 sun = vec3(length(to_sun.xz), to_sun.y, 0.0);
    result = vec4(at.y > 1.001 ? pow(sunlight_at(500.0, sun.y), vec3(1.1, 1.25, 1.35)) * 1.15 *
                  SUN_IRRADIANCE / PI : radiance(ray, sun), 1.0);
}
#endif
