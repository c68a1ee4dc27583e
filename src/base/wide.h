/* Vectors as wide as the instruction set that a kernel file is built for: vf (float), vi (int32),
 * vu (uint32) and vm (a mask). With FFL_LANES 1 they are plain C types. Use C's arithmetic and bit
 * operators on them, with a scalar of the same type on either side, and these functions for the rest.
 * Each function gives the same bits on every set. Only kernel files include this. */
#ifndef FFL_BASE_WIDE_H
#define FFL_BASE_WIDE_H

#include "base/simd.h"

#include <math.h>
#include <string.h>

/* clang-cl has the GNU extensions, but does not say so. */
#if defined(__GNUC__) || (defined(__clang__) && defined(_MSC_VER))
#define FFL_GNU_C
#define FFL_ALWAYS_INLINE inline __attribute__((always_inline, unused))
#define FFL_PREFETCH_WRITE(address) __builtin_prefetch(address, 1)
#else
#ifdef _MSC_VER
#define FFL_ALWAYS_INLINE __forceinline
#else
#define FFL_ALWAYS_INLINE inline
#endif
#define FFL_PREFETCH_WRITE(address) ((void)(address))
#endif
#define FFL_INLINE static FFL_ALWAYS_INLINE

/* Sanitizer builds leave loops rolled, which halves the time that kernels take to compile. */
#if defined(FFL_GNU_C) && !defined(FFL_NO_UNROLL)
#define FFL_UNROLL _Pragma("GCC unroll 16")
#else
#define FFL_UNROLL
#endif

#if FFL_LANES == 1
#include "base/wide_scalar.h"
#elif defined(__cplusplus)
#include "base/wide_intrinsic.hpp"
#else
#include "base/wide_vector.h"
#endif

#define FFL_DEFINE_MOVES(vector, type)                                                                 \
    FFL_INLINE vector vector##_load(const type *from)                                                  \
    {                                                                                                  \
        vector v;                                                                                      \
        memcpy((void *)&v, from, sizeof v);                                                            \
        return v;                                                                                      \
    }                                                                                                  \
    FFL_INLINE void vector##_store(type to[], vector v)                                                \
    {                                                                                                  \
        memcpy(to, &v, sizeof v);                                                                      \
    }                                                                                                  \
    /* Stores `count` lanes, or all if there are fewer. */                                             \
    FFL_INLINE void vector##_store_some(type to[], vector v, ptrdiff_t count)                          \
    {                                                                                                  \
        if (count >= FFL_LANES) {                                                                      \
            vector##_store(to, v);                                                                     \
        } else {                                                                                       \
            type lanes[FFL_LANES];                                                                     \
            vector##_store(lanes, v);                                                                  \
            for (ptrdiff_t i = 0; i < count; i++)                                                      \
                to[i] = lanes[i];                                                                      \
        }                                                                                              \
    }                                                                                                  \
    FFL_INLINE vector vector##_all(type value)                                                         \
    {                                                                                                  \
        return value - FFL_LITERAL(vector){0};                                                         \
    }

FFL_DEFINE_MOVES(vf, float)
FFL_DEFINE_MOVES(vi, int32_t)
FFL_DEFINE_MOVES(vu, uint32_t)

/* 0, 1, 2, ... */
FFL_INLINE vi vi_count(void)
{
    static const int32_t COUNT[FFL_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(COUNT);
}

FFL_INLINE vf vf_select(vm mask, vf yes, vf no)
{
    return vf_from_bits(vu_select(mask, vf_bits(yes), vf_bits(no)));
}

FFL_INLINE vi vi_select(vm mask, vi yes, vi no)
{
    return (vi)vu_select(mask, (vu)yes, (vu)no);
}

FFL_INLINE vf vf_abs(vf v)
{
    return vf_from_bits(vf_bits(v) & 0x7FFFFFFFu);
}

/* NaN gives `low`. */
FFL_INLINE vf vf_clamp(vf v, float low, float high)
{
    return vf_min(vf_max(v, vf_all(low)), vf_all(high));
}

FFL_INLINE vf vf_lerp(vf a, vf b, vf t)
{
    return a + t * (b - a);
}

/* 0 at `from`, 1 at `to`, and level at both. */
FFL_INLINE vf vf_ramp(float from, float to, vf v)
{
    vf t = vf_clamp((v - from) * (1 / (to - from)), 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

/* For |v| below 2^31. Minus zero gives zero. */
FFL_INLINE vf vf_floor(vf v)
{
    vf whole = vf_from_int(vi_truncate(v));
    return vf_select(vf_less(v, whole), whole - 1.0f, whole);
}

FFL_INLINE vf vf_gather(const float *table, vi index)
{
    int32_t at[FFL_LANES];
    float values[FFL_LANES];
    vi_store(at, index);
    FFL_UNROLL
    for (int i = 0; i < FFL_LANES; i++)
        values[i] = table[at[i]];
    return vf_load(values);
}

#endif
