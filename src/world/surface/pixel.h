/* Colours as vectors, from 0 to 255 in sRGB. For kernel files. */
#ifndef FFL_WORLD_SURFACE_PIXEL_H
#define FFL_WORLD_SURFACE_PIXEL_H

#include "base/wide.h"

typedef struct rgb {
    vf r, g, b;
} rgb;

FFL_INLINE rgb rgb_all(const float colour[3])
{
    return FFL_LITERAL(rgb){vf_all(colour[0]), vf_all(colour[1]), vf_all(colour[2])};
}

FFL_INLINE rgb rgb_lerp(rgb a, rgb b, vf t)
{
    return FFL_LITERAL(rgb){vf_lerp(a.r, b.r, t), vf_lerp(a.g, b.g, t), vf_lerp(a.b, b.b, t)};
}

FFL_INLINE rgb rgb_scale(rgb a, vf factor)
{
    return FFL_LITERAL(rgb){a.r * factor, a.g * factor, a.b * factor};
}

/* sum + a * weight */
FFL_INLINE rgb rgb_add(rgb sum, rgb a, vf weight)
{
    return FFL_LITERAL(rgb){sum.r + a.r * weight, sum.g + a.g * weight, sum.b + a.b * weight};
}

FFL_INLINE vf byte_of(vu pixel, int index)
{
    return vf_from_int((vi)(pixel >> 8 * index & 255u));
}

FFL_INLINE rgb rgb_unpack(vu pixel)
{
    return FFL_LITERAL(rgb){byte_of(pixel, 0), byte_of(pixel, 1), byte_of(pixel, 2)};
}

FFL_INLINE vu to_byte(vf v)
{
    return (vu)vi_truncate(vf_clamp(v + 0.5f, 0, 255));
}

/* Red is the first byte in memory, on the little-endian processors that Farfell is built for. */
FFL_INLINE vu rgb_pack(rgb c, vu alpha)
{
    return to_byte(c.r) | to_byte(c.g) << 8 | to_byte(c.b) << 16 | alpha << 24;
}

/* 0 up to `from`, and 1 from `to` on; `to` may be the lower. Straight, and so cheaper than vf_ramp. */
FFL_INLINE vf slide(float from, float to, vf v)
{
    return vf_clamp((v - from) * (1 / (to - from)), 0, 1);
}

FFL_INLINE vf one_if(vm mask)
{
    return vf_select(mask, vf_all(1), vf_all(0));
}

#endif
