/* How deep the sand of a "dunes" node lies. */
#ifndef FFL_WORLD_DUNES_DEPTH_H
#define FFL_WORLD_DUNES_DEPTH_H

#include "world/node.h"

typedef struct ffl_erg {
    const ffl_op *sand, *shifting;
    double width;       /* in metres */
    double east, south; /* the way that the wind blows, with a length of 1 / width */
    uint32_t salt;
} ffl_erg;

/* In widths, packed, in memory with room for a vector to run over. */
ffl_status ffl_erg_depth(ffl_job *job, const ffl_erg *erg, const ffl_domain *domain, float *depth);

#endif
