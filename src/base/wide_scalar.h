/* The primitives of wide.h for one lane, in plain C. This is their definition; the vector forms in
 * wide_vector.h and wide_intrinsic.hpp only do the same faster. */
#ifndef FFL_BASE_WIDE_SCALAR_H
#define FFL_BASE_WIDE_SCALAR_H

typedef float vf;
typedef int32_t vi;
typedef uint32_t vu;
typedef int vm; /* combine with & and |; negate with vm_not */

FFL_INLINE vu vf_bits(vf v)
{
    vu bits;
    memcpy(&bits, &v, sizeof bits);
    return bits;
}

FFL_INLINE vf vf_from_bits(vu bits)
{
    vf v;
    memcpy(&v, &bits, sizeof v);
    return v;
}

FFL_INLINE vm vf_less(vf a, vf b)
{
    return a < b;
}

FFL_INLINE vm vi_less(vi a, vi b)
{
    return a < b;
}

FFL_INLINE vm vi_equal(vi a, vi b)
{
    return a == b;
}

FFL_INLINE vm vm_not(vm mask)
{
    return !mask;
}

FFL_INLINE bool vm_any(vm mask)
{
    return mask;
}

/* Whether any lane of `v` has any of `bits`. */
FFL_INLINE bool vu_any(vu v, vu bits)
{
    return (v & bits) != 0;
}

/* Lane i as bit i. */
FFL_INLINE uint32_t vm_bits(vm mask)
{
    return mask != 0;
}

/* The largest lane, where none is NaN. */
FFL_INLINE float vf_highest(vf v)
{
    return v;
}

FFL_INLINE vu vu_select(vm mask, vu yes, vu no)
{
    return mask ? yes : no;
}

FFL_INLINE vf vf_min(vf a, vf b)
{
    return a < b ? a : b;
}

FFL_INLINE vf vf_max(vf a, vf b)
{
    return a > b ? a : b;
}

FFL_INLINE vf vf_sqrt(vf v)
{
    return sqrtf(v);
}

FFL_INLINE vf vf_from_int(vi v)
{
    return (float)v;
}

/* Toward zero, for |v| below 2^31. */
FFL_INLINE vi vi_truncate(vf v)
{
    return (int32_t)v;
}

FFL_INLINE vu vu_shift_right(vu v, const uint32_t *bits)
{
    return v >> *bits;
}

FFL_INLINE vu vu_load_bytes(const uint8_t *from)
{
    return *from;
}

/* Each lane's low byte. */
FFL_INLINE void vu_store_bytes(uint8_t *to, vu v)
{
    *to = (uint8_t)v;
}

/* table[top three bits], for a table whose second half is its first, negated. */
FFL_INLINE vf vf_pick_signed(const float table[8], vu bits)
{
    return table[bits >> 29];
}

/* Splits position * scale + 1/2 into a whole part, modulo 2^32, and a fraction from 0 to 2^31. Adding
 * 1.5 * 2^52 rounds a double to a whole number and leaves that in its low bits. */
FFL_INLINE void vu_split(const double *position, double scale, vu *whole, vu *fraction)
{
    double scaled = *position * scale, rounded = scaled + 0x1.8p52;
    double rest = scaled - (rounded - 0x1.8p52) + (0x1.8p21 + 0.5);
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    *whole = (uint32_t)bits;
    memcpy(&bits, &rest, sizeof bits);
    *fraction = (uint32_t)bits;
}

/* a0 b0 a1 b1 ..., as two vectors. */
FFL_INLINE void vf_zip(vf a, vf b, vf *first, vf *second)
{
    *first = a;
    *second = b;
}

/* Stores a0 b0 c0 a1 b1 c1 ... */
FFL_INLINE void vf_store_triples(float *to, vf a, vf b, vf c)
{
    to[0] = a;
    to[1] = b;
    to[2] = c;
}

#endif
