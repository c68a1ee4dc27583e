#ifndef FFL_BASE_BITS_H
#define FFL_BASE_BITS_H

#include <stdint.h>

/* `bits` is not 0. */
static inline int ffl_lowest_bit(uint64_t bits)
{
#if defined(__GNUC__) || defined(__clang__)
    return __builtin_ctzll(bits);
#else
    int bit = 0;
    while (!(bits >> bit & 1))
        bit++;
    return bit;
#endif
}

#endif
