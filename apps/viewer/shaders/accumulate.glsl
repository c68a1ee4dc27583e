// Temporal anti-aliasing: blends each jittered frame into those before it.
#include "screen"
#ifdef FRAGMENT

uniform sampler2D picture, history;
uniform float new_share;
uniform bool still; // nothing has moved, so the history needs no correcting

// Catmull-Rom in five bilinear taps; plain bilinear would blur the history a little more every frame.
vec3 history_at(vec2 at)
{
    vec2 centre = floor(at * screen_size - 0.5) + 0.5, f = at * screen_size - centre;
    vec2 w0 = f * (f * (1.0 - 0.5 * f) - 0.5), w3 = f * f * (0.5 * f - 0.5), w12 = 1.0 - w0 - w3;
    vec2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / w12) / screen_size;
    vec2 low = (centre - 1.0) / screen_size, high = (centre + 2.0) / screen_size;
    vec4 sum = vec4(textureLod(history, middle, 0.0).rgb, 1.0) * w12.x * w12.y;
    sum += vec4(textureLod(history, vec2(low.x, middle.y), 0.0).rgb, 1.0) * w0.x * w12.y;
    sum += vec4(textureLod(history, vec2(high.x, middle.y), 0.0).rgb, 1.0) * w3.x * w12.y;
    sum += vec4(textureLod(history, vec2(middle.x, low.y), 0.0).rgb, 1.0) * w12.x * w0.y;
    sum += vec4(textureLod(history, vec2(middle.x, high.y), 0.0).rgb, 1.0) * w12.x * w3.y;
    return sum.rgb / sum.a;
}

void main()
{
    vec4 now = textureLod(picture, uv, 0.0);
    vec3 before = textureLod(history, uv, 0.0).rgb;
    float share = new_share;
    if (!still) {
        vec4 clip = (now.a < 0.0 ? to_last_screen_aboard : to_last_screen) *
                    vec4(ray_at(uv) * (now.a != 0.0 ? abs(now.a) : 1e6), 1.0);
        vec2 at = clip.xy / clip.w * 0.5 + 0.5;
        vec3 low = now.rgb, high = now.rgb;
        for (int i = 0; i < 9; i++) {
            vec3 beside = textureLod(picture, uv + vec2(i % 3 - 1, i / 3 - 1) / screen_size, 0.0).rgb;
            low = min(low, beside);
            high = max(high, beside);
        }
        before = clamp(history_at(at), low, high);
        if (clip.w <= 0.0 || any(greaterThan(abs(at - 0.5), vec2(0.5))))
            share = 1.0;
    }
    result = vec4(share < 1.0 ? mix(before, now.rgb, share) : now.rgb, now.a != 0.0);
}
#endif
