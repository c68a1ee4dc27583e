/* The primitives of wide_scalar.h on Intel's intrinsics alone, for Microsoft's compiler. It has no
 * vector types, and C cannot give operators to a struct, so there the vector kernels are built as C++.
 * They need no C++ library to link. Each instruction set has its own namespace, so that the linker
 * cannot take one set's copy of a function for another's. */
#ifndef FFL_BASE_WIDE_INTRINSIC_HPP
#define FFL_BASE_WIDE_INTRINSIC_HPP

#include <immintrin.h>

#if FFL_LANES == 16
#define FFL_X86(name) _mm512_##name
#define FFL_X86_SI(name) _mm512_##name##512
#define FFL_AS_FLOATS _mm512_castsi512_ps
#define FFL_REGISTER(kind) __m512##kind
#elif FFL_LANES == 8
#define FFL_X86(name) _mm256_##name
#define FFL_X86_SI(name) _mm256_##name##256
#define FFL_AS_FLOATS _mm256_castsi256_ps
#define FFL_REGISTER(kind) __m256##kind
#else
#define FFL_X86(name) _mm_##name
#define FFL_X86_SI(name) _mm_##name##128
#define FFL_AS_FLOATS _mm_castsi128_ps
#define FFL_REGISTER(kind) __m128##kind
#endif

#define FFL_WIDE_NAMESPACE FFL_KERNELS(ffl_wide)

/* Defines both `a OP b` and `a OP= b`. A scalar on either side is spread by the constructor. */
#define FFL_OPERATOR(type, op, right, result)                                                          \
    friend FFL_ALWAYS_INLINE type operator op(type a, right b)                                         \
    {                                                                                                  \
        return type(result);                                                                           \
    }                                                                                                  \
    friend FFL_ALWAYS_INLINE void operator op##=(type &a, right b)                                     \
    {                                                                                                  \
        a = a op b;                                                                                    \
    }

namespace FFL_WIDE_NAMESPACE
{

typedef FFL_REGISTER() float_register;
typedef FFL_REGISTER(i) int_register;
typedef FFL_REGISTER(d) double_register;

struct vf {
    float_register r;
    vf() = default;
    FFL_ALWAYS_INLINE vf(float_register value) : r(value)
    {
    }
    FFL_ALWAYS_INLINE vf(float value) : r(FFL_X86(set1_ps)(value))
    {
    }
    FFL_OPERATOR(vf, +, vf, FFL_X86(add_ps)(a.r, b.r))
    FFL_OPERATOR(vf, -, vf, FFL_X86(sub_ps)(a.r, b.r))
    FFL_OPERATOR(vf, *, vf, FFL_X86(mul_ps)(a.r, b.r))
    FFL_OPERATOR(vf, /, vf, FFL_X86(div_ps)(a.r, b.r))
    FFL_ALWAYS_INLINE vf operator-() const
    {
        return FFL_X86(xor_ps)(r, FFL_X86(set1_ps)(-0.0f));
    }
};

FFL_INLINE int_register low_products(int_register a, int_register b)
{
#if FFL_LANES == 4 /* SSE2 multiplies only the even lanes */
    __m128i even = _mm_mul_epu32(a, b),
            odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, _MM_SHUFFLE(0, 0, 2, 0)),
                              _mm_shuffle_epi32(odd, _MM_SHUFFLE(0, 0, 2, 0)));
#else
    return FFL_X86(mullo_epi32)(a, b);
#endif
}

template <typename lane> struct integers {
    int_register r;
    integers() = default;
    FFL_ALWAYS_INLINE integers(int_register value) : r(value)
    {
    }
    FFL_ALWAYS_INLINE integers(lane value) : r(FFL_X86(set1_epi32)((int)value))
    {
    }
    template <typename other> FFL_ALWAYS_INLINE explicit integers(integers<other> value) : r(value.r)
    {
    }
    FFL_OPERATOR(integers, +, integers, FFL_X86(add_epi32)(a.r, b.r))
    FFL_OPERATOR(integers, -, integers, FFL_X86(sub_epi32)(a.r, b.r))
    FFL_OPERATOR(integers, *, integers, low_products(a.r, b.r))
    FFL_OPERATOR(integers, &, integers, FFL_X86_SI(and_si)(a.r, b.r))
    FFL_OPERATOR(integers, |, integers, FFL_X86_SI(or_si)(a.r, b.r))
    FFL_OPERATOR(integers, ^, integers, FFL_X86_SI(xor_si)(a.r, b.r))
    FFL_OPERATOR(integers, <<, int, FFL_X86(slli_epi32)(a.r, b))
    FFL_OPERATOR(integers, >>, int,
                 (lane)-1 > 0 ? FFL_X86(srli_epi32)(a.r, b) : FFL_X86(srai_epi32)(a.r, b))
    FFL_ALWAYS_INLINE integers operator~() const
    {
        return *this ^ (lane)-1;
    }
    FFL_ALWAYS_INLINE integers operator-() const
    {
        return (lane)0 - *this;
    }
};

typedef integers<int32_t> vi;
typedef integers<uint32_t> vu;

#if FFL_LANES == 16
struct vm {
    __mmask16 r;
    vm() = default;
    FFL_ALWAYS_INLINE vm(__mmask16 value) : r(value)
    {
    }
    FFL_OPERATOR(vm, &, vm, _mm512_kand(a.r, b.r))
    FFL_OPERATOR(vm, |, vm, _mm512_kor(a.r, b.r))
    FFL_ALWAYS_INLINE vm operator~() const
    {
        return _mm512_knot(r);
    }
};
#else
typedef vi vm;
#endif

} // namespace FFL_WIDE_NAMESPACE

using namespace FFL_WIDE_NAMESPACE;

FFL_INLINE vu vf_bits(vf v)
{
    return FFL_X86_SI(castps_si)(v.r);
}

FFL_INLINE vf vf_from_bits(vu bits)
{
    return FFL_AS_FLOATS(bits.r);
}

FFL_INLINE vm vf_less(vf a, vf b)
{
#if FFL_LANES == 16
    return _mm512_cmp_ps_mask(a.r, b.r, _CMP_LT_OQ);
#elif FFL_LANES == 8
    return _mm256_castps_si256(_mm256_cmp_ps(a.r, b.r, _CMP_LT_OQ));
#else
    return _mm_castps_si128(_mm_cmplt_ps(a.r, b.r));
#endif
}

FFL_INLINE vm vi_less(vi a, vi b)
{
#if FFL_LANES == 16
    return _mm512_cmplt_epi32_mask(a.r, b.r);
#else
    return FFL_X86(cmpgt_epi32)(b.r, a.r);
#endif
}

FFL_INLINE vm vi_equal(vi a, vi b)
{
#if FFL_LANES == 16
    return _mm512_cmpeq_epi32_mask(a.r, b.r);
#else
    return FFL_X86(cmpeq_epi32)(a.r, b.r);
#endif
}

FFL_INLINE vm vm_not(vm mask)
{
    return ~mask;
}

FFL_INLINE uint32_t vm_bits(vm mask)
{
#if FFL_LANES == 16
    return mask.r;
#else
    return (uint32_t)FFL_X86(movemask_ps)(FFL_AS_FLOATS(mask.r));
#endif
}

FFL_INLINE bool vm_any(vm mask)
{
    return vm_bits(mask) != 0;
}

FFL_INLINE bool vu_any(vu v, vu bits)
{
#if FFL_LANES == 8
    return !_mm256_testz_si256(v.r, bits.r);
#else
    return vm_bits(vi_equal((vi)(v & bits), 0)) != (1u << FFL_LANES) - 1;
#endif
}

FFL_INLINE vu vu_select(vm mask, vu yes, vu no)
{
#if FFL_LANES == 16
    return _mm512_mask_blend_epi32(mask.r, no.r, yes.r);
#elif FFL_LANES == 8
    return vf_bits(_mm256_blendv_ps(FFL_AS_FLOATS(no.r), FFL_AS_FLOATS(yes.r), FFL_AS_FLOATS(mask.r)));
#else
    return _mm_or_si128(_mm_and_si128(mask.r, yes.r), _mm_andnot_si128(mask.r, no.r));
#endif
}

FFL_INLINE vf vf_min(vf a, vf b)
{
    return FFL_X86(min_ps)(a.r, b.r);
}

FFL_INLINE vf vf_max(vf a, vf b)
{
    return FFL_X86(max_ps)(a.r, b.r);
}

FFL_INLINE float vf_highest(vf v)
{
#if FFL_LANES == 16
    return _mm512_reduce_max_ps(v.r);
#else
#if FFL_LANES == 8
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(v.r), _mm256_extractf128_ps(v.r, 1));
#else
    __m128 four = v.r;
#endif
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
#endif
}

FFL_INLINE vf vf_sqrt(vf v)
{
    return FFL_X86(sqrt_ps)(v.r);
}

FFL_INLINE vf vf_from_int(vi v)
{
    return FFL_X86(cvtepi32_ps)(v.r);
}

FFL_INLINE vi vi_truncate(vf v)
{
    return FFL_X86(cvttps_epi32)(v.r);
}

FFL_INLINE vu vu_shift_right(vu v, const uint32_t *bits)
{
#if FFL_LANES == 4
    return v >> (int)*bits;
#else
    return FFL_X86(srlv_epi32)(v.r, vu(*bits).r);
#endif
}

FFL_INLINE vu vu_load_bytes(const uint8_t *from)
{
#if FFL_LANES == 16
    return _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
#elif FFL_LANES == 8
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
    return _mm_setr_epi32(from[0], from[1], from[2], from[3]);
#endif
}

FFL_INLINE void vu_store_bytes(uint8_t *to, vu v)
{
#if FFL_LANES == 16
    __m128i bytes = _mm512_cvtepi32_epi8(v.r);
#else
    int_register low = (v & 255u).r;
#if FFL_LANES == 8
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
#else
    __m128i words = _mm_packs_epi32(low, low);
#endif
    __m128i bytes = _mm_packus_epi16(words, words);
#endif
    memcpy(to, &bytes, FFL_LANES);
}

FFL_INLINE vf vf_pick_signed(const float table[8], vu bits)
{
#if FFL_LANES == 16
    return _mm512_permutexvar_ps((bits >> 29).r, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
#else
#if FFL_LANES == 8
    __m128 half = _mm_loadu_ps(table);
    vu picked = vf_bits(_mm256_permutevar_ps(_mm256_set_m128(half, half), (bits >> 29).r));
#else
    vm high = (vi)(bits << 1) >> 31, odd = (vi)(bits << 2) >> 31;
    vu picked = vu_select(high, vu_select(odd, vf_bits(table[3]), vf_bits(table[2])),
                          vu_select(odd, vf_bits(table[1]), vf_bits(table[0])));
#endif
    return vf_from_bits(picked ^ (bits & 0x80000000u));
#endif
}

/* The low 32 bits of each double in a, then of each in b. */
FFL_INLINE vu low_words(double_register a, double_register b)
{
#if FFL_LANES == 16
    const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_epi32(_mm512_castpd_si512(a), even, _mm512_castpd_si512(b));
#else
    vu words = vf_bits(
        FFL_X86(shuffle_ps)(FFL_X86(castpd_ps)(a), FFL_X86(castpd_ps)(b), _MM_SHUFFLE(2, 0, 2, 0)));
#if FFL_LANES == 8
    words = _mm256_permute4x64_epi64(words.r, _MM_SHUFFLE(3, 1, 2, 0));
#endif
    return words;
#endif
}

FFL_INLINE void split_half(const double *position, double scale, double_register *rounded,
                           double_register *rest)
{
    const double_register rounder = FFL_X86(set1_pd)(0x1.8p52);
    double_register scaled = FFL_X86(mul_pd)(FFL_X86(loadu_pd)(position), FFL_X86(set1_pd)(scale));
    *rounded = FFL_X86(add_pd)(scaled, rounder);
    *rest = FFL_X86(add_pd)(FFL_X86(sub_pd)(scaled, FFL_X86(sub_pd)(*rounded, rounder)),
                            FFL_X86(set1_pd)(0x1.8p21 + 0.5));
}

FFL_INLINE void vu_split(const double *position, double scale, vu *whole, vu *fraction)
{
    double_register rounded_a, rounded_b, rest_a, rest_b;
    split_half(position, scale, &rounded_a, &rest_a);
    split_half(position + FFL_LANES / 2, scale, &rounded_b, &rest_b);
    *whole = low_words(rounded_a, rounded_b);
    *fraction = low_words(rest_a, rest_b);
}

FFL_INLINE void vf_zip(vf a, vf b, vf *first, vf *second)
{
#if FFL_LANES == 16
    const vi from = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    *first = _mm512_permutex2var_ps(a.r, from.r, b.r);
    *second = _mm512_permutex2var_ps(a.r, (from + 8).r, b.r);
#elif FFL_LANES == 8
    __m256 low = _mm256_unpacklo_ps(a.r, b.r), high = _mm256_unpackhi_ps(a.r, b.r);
    *first = _mm256_permute2f128_ps(low, high, 0x20);
    *second = _mm256_permute2f128_ps(low, high, 0x31);
#else
    *first = _mm_unpacklo_ps(a.r, b.r);
    *second = _mm_unpackhi_ps(a.r, b.r);
#endif
}

FFL_INLINE void store_four_triples(float *to, __m128 a, __m128 b, __m128 c)
{
    /* a0 a2 b0 b2, b1 b3 c1 c3 and c0 c2 a1 a3 */
    __m128 ab = _mm_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)),
           bc = _mm_shuffle_ps(b, c, _MM_SHUFFLE(3, 1, 3, 1));
    __m128 ca = _mm_shuffle_ps(c, a, _MM_SHUFFLE(3, 1, 2, 0));
    _mm_storeu_ps(to, _mm_shuffle_ps(ab, ca, _MM_SHUFFLE(2, 0, 2, 0)));
    _mm_storeu_ps(to + 4, _mm_shuffle_ps(bc, ab, _MM_SHUFFLE(3, 1, 2, 0)));
    _mm_storeu_ps(to + 8, _mm_shuffle_ps(ca, bc, _MM_SHUFFLE(3, 1, 3, 1)));
}

FFL_INLINE void vf_store_triples(float *to, vf a, vf b, vf c)
{
#if FFL_LANES == 8 /* as in wide_vector.h */
    const __m256 x = _mm256_permutevar8x32_ps(a.r, _mm256_setr_epi32(0, 3, 6, 1, 4, 7, 2, 5));
    const __m256 y = _mm256_permutevar8x32_ps(b.r, _mm256_setr_epi32(5, 0, 3, 6, 1, 4, 7, 2));
    const __m256 z = _mm256_permutevar8x32_ps(c.r, _mm256_setr_epi32(2, 5, 0, 3, 6, 1, 4, 7));
    _mm256_storeu_ps(to, _mm256_blend_ps(_mm256_blend_ps(x, y, 0x92), z, 0x24));
    _mm256_storeu_ps(to + 8, _mm256_blend_ps(_mm256_blend_ps(z, x, 0x92), y, 0x24));
    _mm256_storeu_ps(to + 16, _mm256_blend_ps(_mm256_blend_ps(y, z, 0x92), x, 0x24));
#else
    FFL_UNROLL
    for (int i = 0; i < FFL_LANES; i += 4)
        store_four_triples(to + 3 * i, _mm_loadu_ps((const float *)&a + i),
                           _mm_loadu_ps((const float *)&b + i), _mm_loadu_ps((const float *)&c + i));
#endif
}

#endif
