/* Cutting a field of heights into landmasses of bounded size. */
#ifndef FFL_EROSION_PARTITION_H
#define FFL_EROSION_PARTITION_H

#include "erosion/lattice.h"

/* Lowers `inland`, a square of `side` samples, until no 8-connected patch above 0 spans more than
 * `span`, and fills enclosed seas. Sets `reach` to 0 in the sea and otherwise to the distances from the
 * sample to the four sides of its landmass. The result is the same in every square that has a margin
 * of 2 * span + 2 around the sample. */
ffl_status ffl_partition(ffl_job *job, float *inland, int side, int span, uint32_t *reach);

static inline ffl_box box_from_reach(int64_t x, int64_t z, uint32_t reach)
{
    int west = (int)(reach & 127), north = (int)(reach >> 8 & 127);
    return (ffl_box){x - west, z - north, west + (int)(reach >> 16 & 127) + 1,
                     north + (int)(reach >> 24 & 127) + 1};
}

#endif
