/* Small arithmetic that gives the same bits everywhere. */
#ifndef FFL_BASE_SCALAR_H
#define FFL_BASE_SCALAR_H

#include <math.h>
#include <stdint.h>

#define FFL_DEFINE_ORDERING(suffix, type)                                                              \
    static inline type ffl_min##suffix(type a, type b)                                                 \
    {                                                                                                  \
        return a < b ? a : b;                                                                          \
    }                                                                                                  \
    static inline type ffl_max##suffix(type a, type b)                                                 \
    {                                                                                                  \
        return a > b ? a : b;                                                                          \
    }                                                                                                  \
    /* NaN gives `low`. */                                                                             \
    static inline type ffl_clamp##suffix(type v, type low, type high)                                  \
    {                                                                                                  \
        return ffl_min##suffix(ffl_max##suffix(v, low), high);                                         \
    }

FFL_DEFINE_ORDERING(f, float)
FFL_DEFINE_ORDERING(d, double)
FFL_DEFINE_ORDERING(i, int)
FFL_DEFINE_ORDERING(l, int64_t)

static inline float ffl_lerp(float a, float b, float t)
{
    return a + t * (b - a);
}

/* `corner` is the north-west one, in rows `stride` apart. */
static inline float ffl_bilinear(const float *corner, int stride, float u, float v)
{
    return ffl_lerp(ffl_lerp(corner[0], corner[1], u), ffl_lerp(corner[stride], corner[stride + 1], u),
                    v);
}

/* 0 at `from`, 1 at `to`, and level at both. */
static inline float ffl_ramp(float from, float to, float v)
{
    float t = ffl_clampf((v - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* For |v| below 2^62. */
static inline int64_t ffl_floor(double v)
{
    int64_t whole = (int64_t)v;
    return whole - (v < (double)whole);
}

/* Rounds down, also below zero; `divisor` is positive. */
static inline int64_t ffl_floor_div(int64_t v, int64_t divisor)
{
    return v / divisor - (v % divisor < 0);
}

#endif
