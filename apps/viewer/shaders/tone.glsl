// From radiance to the screen's values.

vec3 toned(vec3 radiance)
{
    vec3 x = max(radiance * exposure, 0.0);
    // Film bleaches as it saturates, so some of each channel leaks into the others.
    x = mix(x, vec3(luminance(x)), 0.03);
    // Extra room for snow and clouds.
    x /= 1.0 + 0.22 * max(luminance(x) - 0.3, 0.0);
    // A toe and a shoulder (Narkowicz's fit of the ACES curve), half mixed with a curve that
    // has no toe.
    vec3 filmic = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    return to_srgb(clamp(mix(filmic, 1.0 - exp(-1.6 * x), 0.33), 0.0, 1.0));
}
