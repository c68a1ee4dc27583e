/* The law that shapes the land, and dice to hide the lattice. For kernel files. */
#ifndef FFL_EROSION_STREAM_POWER_H
#define FFL_EROSION_STREAM_POWER_H

#include "base/wide.h"
#include "erosion/lattice.h"

/* Lowland hills are gentle however small the catchment; only mountains reach the full talus slope. */
FFL_INLINE vf hillside_slope(vf steepness, float talus)
{
    return talus * (0.12f + 1.3f * steepness / (steepness + 0.21f));
}

/* Stream power in balance with uplift (Braun and Willett 2013): slope = steepness * km2^-0.375, an
 * exponent that needs only square roots, bent softly toward the slope of a hillside. */
FFL_INLINE vf stable_slope(vf steepness, vf area, float talus)
{
    vf root = vf_sqrt(area * 1e-6f), most = hillside_slope(steepness, talus);
    vf rise = steepness * vf_sqrt(vf_sqrt(root));
    return rise * most / vf_sqrt(rise * rise + most * most * (root * root));
}

FFL_INLINE vu dice_at(vu x, vu z, uint32_t salt)
{
    vu h = (x * 0x9E3779B1u) ^ (z * 0x6C8E9CF5u + salt);
    h = (h ^ h >> 16) * 0x2C1B3C6Du;
    h = (h ^ h >> 15) * 0x297A2D39u;
    return h ^ h >> 16;
}

/* One of the four bytes of a throw, from -1 to 1. */
FFL_INLINE vf signed_byte(vu dice, int which)
{
    return vf_from_int((vi)(dice >> (8 * which) & 255u)) * (1 / 127.5f) - 1.0f;
}

#endif
