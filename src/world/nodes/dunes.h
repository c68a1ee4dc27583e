/* The shapes of the "dunes" node. Lengths are in widths of a dune, and x runs downwind. */
#ifndef FFL_WORLD_NODES_DUNES_H
#define FFL_WORLD_NODES_DUNES_H

#include "base/simd.h"

#include <stdint.h>

/* No sand lies deeper than this. */
#define FFL_DEEPEST_SAND 1.3f

typedef struct ffl_dune_kernels {
    /* `sand` and `shifting` are from 0 to 1. Reads and writes to the next multiple of 16. */
    void (*heap)(const double *x, const double *z, const float *sand, const float *shifting,
                 uint32_t salt, size_t count, float *depth);
} ffl_dune_kernels;

FFL_DECLARE_KERNELS(ffl_dune_kernels, ffl_dune);

#endif
