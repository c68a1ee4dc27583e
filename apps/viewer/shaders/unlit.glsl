// Shows colours that stand for data: shaded only enough to read the shape, on black.
#include "screen"
#ifdef FRAGMENT

uniform sampler2D surface_colour, surface_normal, surface_depths;

void main()
{
    float depth = textureLod(surface_depths, uv, 0.0).x;
    vec3 root = textureLod(surface_colour, uv, 0.0).rgb;
    vec3 normal = normalize(textureLod(surface_normal, uv, 0.0).xyz - 0.5);
    float shade = 0.45 + 0.55 * saturate(dot(normal, normalize(to_sun + vec3(0.0, 0.8, 0.0))));
    result = vec4(depth > 0.0 ? to_srgb(root * root * shade) : vec3(0.0), min(depth, 60000.0));
}
#endif
