// Lights the solid things, so that water can then refract and reflect them.
#include "screen"
#ifdef FRAGMENT
#include "lighting"

void main()
{
    float depth = textureLod(surface_depths, uv, 0.0).x;
    result = vec4(0.0);
    if (depth > 0.0)
        result = vec4(lit_surface(uv, ray_at(uv) * depth, dither(gl_FragCoord.xy)), 1.0);
}
#endif
