/* The primitives of wide_scalar.h on the vector extensions of gcc and clang, with an intrinsic only
 * where the compilers would not find the instruction themselves. */
#ifndef FFL_BASE_WIDE_VECTOR_H
#define FFL_BASE_WIDE_VECTOR_H

#if FFL_LANES == 16
#include <immintrin.h>
#define FFL_X86(name) _mm512_##name
#define FFL_EACH_LANE(f, n)                                                                            \
    f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n), f(8, n), f(9, n),          \
        f(10, n), f(11, n), f(12, n), f(13, n), f(14, n), f(15, n)
#elif FFL_LANES == 8
#include <immintrin.h>
#define FFL_X86(name) _mm256_##name
#define FFL_EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n)
#else
#if defined(__SSE2__)
#include <emmintrin.h>
#define FFL_X86(name) _mm_##name
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#include <wasm_simd128.h>
#endif
#define FFL_EACH_LANE(f, n) f(0, n), f(1, n), f(2, n), f(3, n)
#endif

typedef float vf __attribute__((vector_size(4 * FFL_LANES)));
typedef int32_t vi __attribute__((vector_size(4 * FFL_LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * FFL_LANES)));
typedef double vd_half __attribute__((vector_size(4 * FFL_LANES)));
typedef uint8_t vb __attribute__((vector_size(FFL_LANES)));

/* Lane i of the result is lane index(i, n) of a and b laid end to end. */
#ifdef __clang__
#define FFL_SHUFFLE(a, b, index, n) __builtin_shufflevector(a, b, FFL_EACH_LANE(index, n))
#else
#define FFL_SHUFFLE(a, b, index, n) __builtin_shuffle(a, b, (vi){FFL_EACH_LANE(index, n)})
#endif

#if FFL_LANES == 16
typedef __mmask16 vm;
#define FFL_BY_MASK_KIND(in_register, in_lanes) (in_register)
#else
typedef vi vm;
#define FFL_BY_MASK_KIND(in_register, in_lanes) (in_lanes)
#endif

FFL_INLINE vu vf_bits(vf v)
{
    return (vu)v;
}

FFL_INLINE vf vf_from_bits(vu bits)
{
    return (vf)bits;
}

FFL_INLINE vm vf_less(vf a, vf b)
{
    return FFL_BY_MASK_KIND(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), a < b);
}

FFL_INLINE vm vi_less(vi a, vi b)
{
    return FFL_BY_MASK_KIND(_mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b), a < b);
}

FFL_INLINE vm vi_equal(vi a, vi b)
{
    return FFL_BY_MASK_KIND(_mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b), a == b);
}

FFL_INLINE vm vm_not(vm mask)
{
    return (vm)~mask;
}

FFL_INLINE bool vm_any(vm mask)
{
#if FFL_LANES == 16
    return mask != 0;
#elif defined(FFL_X86)
    return FFL_X86(movemask_ps)((vf)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

FFL_INLINE bool vu_any(vu v, vu bits)
{
#if FFL_LANES == 16
    return _mm512_test_epi32_mask((__m512i)v, (__m512i)bits) != 0;
#elif FFL_LANES == 8
    return !_mm256_testz_si256((__m256i)v, (__m256i)bits);
#else
    return vm_any((v & bits) != 0);
#endif
}

FFL_INLINE uint32_t vm_bits(vm mask)
{
#if FFL_LANES == 16
    return mask;
#elif defined(FFL_X86)
    return (uint32_t)FFL_X86(movemask_ps)((vf)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

FFL_INLINE vu vu_select(vm mask, vu yes, vu no)
{
#if FFL_LANES == 16
    return (vu)_mm512_mask_blend_ps(mask, (vf)no, (vf)yes);
#elif FFL_LANES == 8
    return (vu)_mm256_blendv_ps((vf)no, (vf)yes, (vf)mask);
#else
    return ((vu)mask & yes) | (~(vu)mask & no);
#endif
}

/* NEON's and WebAssembly's own min and max treat NaN and minus zero differently, so they select. */
FFL_INLINE vf vf_min(vf a, vf b)
{
#ifdef FFL_X86
    return FFL_X86(min_ps)(a, b);
#else
    return (vf)vu_select(a < b, (vu)a, (vu)b);
#endif
}

FFL_INLINE vf vf_max(vf a, vf b)
{
#ifdef FFL_X86
    return FFL_X86(max_ps)(a, b);
#else
    return (vf)vu_select(a > b, (vu)a, (vu)b);
#endif
}

#define FFL_PARTNER(i, distance) (((i) ^ (distance)) % FFL_LANES)

FFL_INLINE float vf_highest(vf v)
{
    if (FFL_LANES > 8)
        v = vf_max(v, FFL_SHUFFLE(v, v, FFL_PARTNER, 8));
    if (FFL_LANES > 4)
        v = vf_max(v, FFL_SHUFFLE(v, v, FFL_PARTNER, 4));
    v = vf_max(v, FFL_SHUFFLE(v, v, FFL_PARTNER, 2));
    return vf_max(v, FFL_SHUFFLE(v, v, FFL_PARTNER, 1))[0];
}

FFL_INLINE vf vf_sqrt(vf v)
{
#if defined(FFL_X86)
    return FFL_X86(sqrt_ps)(v);
#elif defined(__aarch64__)
    return (vf)vsqrtq_f32((float32x4_t)v);
#else
    return (vf)wasm_f32x4_sqrt((v128_t)v);
#endif
}

FFL_INLINE vf vf_from_int(vi v)
{
    return __builtin_convertvector(v, vf);
}

FFL_INLINE vi vi_truncate(vf v)
{
    return __builtin_convertvector(v, vi);
}

/* A count for each lane, straight from memory, is one operation where a shared count is three. */
FFL_INLINE vu vu_shift_right(vu v, const uint32_t *bits)
{
#if FFL_LANES == 16
    return (vu)_mm512_srlv_epi32((__m512i)v, _mm512_set1_epi32((int)*bits));
#elif FFL_LANES == 8
    return (vu)_mm256_srlv_epi32((__m256i)v, _mm256_set1_epi32((int)*bits));
#else
    return v >> *bits;
#endif
}

FFL_INLINE vu vu_load_bytes(const uint8_t *from)
{
#if FFL_LANES == 16
    return (vu)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
#elif FFL_LANES == 8
    return (vu)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
#else
    return (vu){from[0], from[1], from[2], from[3]};
#endif
}

FFL_INLINE void vu_store_bytes(uint8_t *to, vu v)
{
#if FFL_LANES == 8
    __m256i low = (__m256i)(v & 255u);
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
    _mm_storel_epi64((void *)to, _mm_packus_epi16(words, words));
#else
    vb bytes = __builtin_convertvector(v, vb);
    memcpy(to, &bytes, sizeof bytes);
#endif
}

#define FFL_WRAPPED_ENTRY(i, size) table[(i) % (size)]

FFL_INLINE vf vf_pick_signed(const float table[8], vu bits)
{
#if FFL_LANES == 16
    return _mm512_permutexvar_ps((__m512i)(bits >> 29), (vf){FFL_EACH_LANE(FFL_WRAPPED_ENTRY, 8)});
#else
#if FFL_LANES == 8
    vu picked =
        (vu)_mm256_permutevar_ps((vf){FFL_EACH_LANE(FFL_WRAPPED_ENTRY, 4)}, (__m256i)(bits >> 29));
#else
    const vf zero = {0};
    vm high = (vi)(bits << 1) >> 31, odd = (vi)(bits << 2) >> 31;
    vu picked = vu_select(high, vu_select(odd, (vu)(table[3] - zero), (vu)(table[2] - zero)),
                          vu_select(odd, (vu)(table[1] - zero), (vu)(table[0] - zero)));
#endif
    return (vf)(picked ^ (bits & 0x80000000u));
#endif
}

#define FFL_LOW_WORD(i, unused) (2 * (i))

FFL_INLINE void vu_split(const double *position, double scale, vu *whole, vu *fraction)
{
    vd_half a, b;
    memcpy(&a, position, sizeof a);
    memcpy(&b, position + FFL_LANES / 2, sizeof b);
    a *= scale;
    b *= scale;
    vd_half rounded_a = a + 0x1.8p52, rounded_b = b + 0x1.8p52;
    vd_half rest_a = a - (rounded_a - 0x1.8p52) + (0x1.8p21 + 0.5);
    vd_half rest_b = b - (rounded_b - 0x1.8p52) + (0x1.8p21 + 0.5);
    *whole = FFL_SHUFFLE((vu)rounded_a, (vu)rounded_b, FFL_LOW_WORD, 0);
    *fraction = FFL_SHUFFLE((vu)rest_a, (vu)rest_b, FFL_LOW_WORD, 0);
}

/* For output vector n: where lane i comes from. */
#define FFL_ZIPPED(i, n) (((n)*FFL_LANES + (i)) / 2 + (i) % 2 * FFL_LANES)
#define FFL_TRIPLE(i, n) (((n)*FFL_LANES + (i)) / 3)
#define FFL_PLACE(i, n) (((n)*FFL_LANES + (i)) % 3)
#define FFL_FIRST_TWO(i, n) (FFL_TRIPLE(i, n) + (FFL_PLACE(i, n) == 1) * FFL_LANES)
#define FFL_THIRD(i, n) (FFL_PLACE(i, n) == 2 ? FFL_LANES + FFL_TRIPLE(i, n) : (i))

FFL_INLINE void vf_zip(vf a, vf b, vf *first, vf *second)
{
    *first = FFL_SHUFFLE(a, b, FFL_ZIPPED, 0);
    *second = FFL_SHUFFLE(a, b, FFL_ZIPPED, 1);
}

/* With 8 lanes, one shuffle puts each of a source's lanes where one of the three outputs wants it. */
#define FFL_DEALT(i, source) (3 * ((i) + 8 - (source)) % 8)

FFL_INLINE void vf_store_triples(float *to, vf a, vf b, vf c)
{
#if FFL_LANES == 8
    a = FFL_SHUFFLE(a, a, FFL_DEALT, 0);
    b = FFL_SHUFFLE(b, b, FFL_DEALT, 1);
    c = FFL_SHUFFLE(c, c, FFL_DEALT, 2);
    vf first = _mm256_blend_ps(_mm256_blend_ps(a, b, 0x92), c, 0x24);
    vf second = _mm256_blend_ps(_mm256_blend_ps(c, a, 0x92), b, 0x24);
    vf third = _mm256_blend_ps(_mm256_blend_ps(b, c, 0x92), a, 0x24);
#else
    vf first = FFL_SHUFFLE(FFL_SHUFFLE(a, b, FFL_FIRST_TWO, 0), c, FFL_THIRD, 0);
    vf second = FFL_SHUFFLE(FFL_SHUFFLE(a, b, FFL_FIRST_TWO, 1), c, FFL_THIRD, 1);
    vf third = FFL_SHUFFLE(FFL_SHUFFLE(a, b, FFL_FIRST_TWO, 2), c, FFL_THIRD, 2);
#endif
    memcpy(to, &first, sizeof first);
    memcpy(to + FFL_LANES, &second, sizeof second);
    memcpy(to + 2 * FFL_LANES, &third, sizeof third);
}

#endif
