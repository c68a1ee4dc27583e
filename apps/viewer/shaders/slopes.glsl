// Turns a pattern's height and brightness into the layout of `patterns`.
#include "screen"
#ifdef FRAGMENT

uniform sampler2D picture;
uniform float relief; // the full height as a share of the period; 0 copies the pattern as it is

float height_at(ivec2 texel)
{
    return texelFetch(picture, texel & (textureSize(picture, 0) - 1), 0).x;
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 own = texelFetch(picture, texel, 0);
    vec2 rise = vec2(height_at(texel + ivec2(1, 0)) - height_at(texel - ivec2(1, 0)),
                     height_at(texel + ivec2(0, 1)) - height_at(texel - ivec2(0, 1)));
    vec2 slope = rise * 0.5 * float(textureSize(picture, 0).x) * relief;
    result = relief > 0.0 ? vec4(slope * 0.25 + 0.5, own.xy) : own;
}
#endif
