// Copies the picture out, restoring a little of the sharpness that anti-aliasing took.
#include "screen"
#ifdef FRAGMENT

uniform sampler2D picture;

void main()
{
    vec3 colour = textureLod(picture, uv, 0.0).rgb;
#if EFFECTS
    vec2 corner = 0.5 / screen_size;
    vec3 around = textureLod(picture, uv + corner, 0.0).rgb + textureLod(picture, uv - corner, 0.0).rgb +
                  textureLod(picture, uv + vec2(corner.x, -corner.y), 0.0).rgb +
                  textureLod(picture, uv - vec2(corner.x, -corner.y), 0.0).rgb;
    colour += clamp((colour - around * 0.25) * 0.5, -0.04, 0.04);
    // Hides the bands in a smooth sky.
    colour += (random4(uvec3(gl_FragCoord.xy, 0)).x - 0.5) / 256.0;
#endif
    result = vec4(colour, 1.0);
}
#endif
