/* Steps of the noise kernels that AVX2 can do in fewer operations, or on idler ports, than wide.h does.
 * The last form of each is its definition. */
#ifndef FFL_NOISE_WIDE_EXTRAS_H
#define FFL_NOISE_WIDE_EXTRAS_H

#include "base/wide.h"

#ifdef __cplusplus
#define REGISTER_OF(v) ((v).r)
#else
#define REGISTER_OF(v) ((__m256i)(v))
#endif

FFL_INLINE vu vu_shift_left(vu v, const uint32_t *bits)
{
#if FFL_LANES == 8
    return (vu)_mm256_sllv_epi32(REGISTER_OF(v), _mm256_set1_epi32((int)*bits));
#else
    return v << (int)*bits;
#endif
}

/* For any `v` but NaN. A float's maximum would wait for the ports that multiply. */
FFL_INLINE vf vf_not_negative(vf v)
{
#if FFL_LANES == 8
    return vf_from_bits((vu)_mm256_max_epi32(REGISTER_OF(vf_bits(v)), _mm256_setzero_si256()));
#else
    return vf_max(v, vf_all(0));
#endif
}

/* `yes` where the upper half of `v` is above `limit`. AVX2 selects by the top bit alone, and the
 * rounded mean of two halves holds their carry there. */
FFL_INLINE vu vu_select_above(vu v, uint32_t limit, vu yes, vu no)
{
#if FFL_LANES == 8
    const __m256i rest = _mm256_set1_epi16((short)(0xFFFE - limit));
    return vu_select((vm)_mm256_avg_epu16(REGISTER_OF(v), rest), yes, no);
#else
    return vu_select(vi_less(vi_all((int32_t)limit), (vi)(v >> 16)), yes, no);
#endif
}

#endif
