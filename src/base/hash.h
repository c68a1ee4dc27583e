/* Hashes for seeds, cache keys and scalar dice. Ground depends on them, so they never change. */
#ifndef FFL_BASE_HASH_H
#define FFL_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* A bijection in which every bit in affects every bit out (SplitMix64's constants). */
static inline uint64_t ffl_mix(uint64_t v)
{
    v = (v ^ v >> 30) * 0xBF58476D1CE4E5B9u;
    v = (v ^ v >> 27) * 0x94D049BB133111EBu;
    return v ^ v >> 31;
}

/* Folds `value` into `hash`. Order matters. */
static inline uint64_t ffl_hash(uint64_t hash, uint64_t value)
{
    return ffl_mix(ffl_mix(hash + 0x9E3779B97F4A7C15u) ^ value);
}

static inline uint64_t ffl_hash_double(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ffl_hash(hash, bits);
}

static inline uint64_t ffl_hash_text(uint64_t hash, const char *text)
{
    do
        hash = ffl_hash(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

static inline uint64_t ffl_hash_cell(uint64_t seed, int64_t x, int64_t z)
{
    return ffl_mix(ffl_mix(seed + (uint64_t)x * 0x9E3779B97F4A7C15u) + (uint64_t)z);
}

/* The hash's top bits as a number in [0, 1). */
static inline float ffl_hash_unit(uint64_t hash)
{
    return (float)(int32_t)(hash >> 40) * 0x1p-24f;
}

#endif
