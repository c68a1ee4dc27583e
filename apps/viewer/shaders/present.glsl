// Copies the picture out, restoring a little of the sharpness that anti-aliasing took.
#include "screen"
#ifdef FRAGMENT

uniform sampler2D picture;

void main()
{
    vec4 own = textureLod(picture, uv, 0.0);
    vec3 colour = own.rgb;
#if EFFECTS
    vec2 corner = 0.5 / screen_size;
    vec3 around = textureLod(picture, uv + corner, 0.0).rgb +
                  textureLod(picture, uv - corner, 0.0).rgb +
                  textureLod(picture, uv + vec2(corner.x, -corner.y), 0.0).rgb +
                  textureLod(picture, uv - vec2(corner.x, -corner.y), 0.0).rgb;
    // The sky, whose alpha is 0, has only the grain of its clouds to lose.
    colour += clamp((colour - around * 0.25) * mix(-1.0, 0.5, own.a), -0.04, 0.04);
    // Hides the bands in a smooth sky.
    colour += (random4(uvec3(gl_FragCoord.xy, 0)).x - 0.5) / 256.0;
#endif
    result = vec4(colour, 1.0);
}
#endif
