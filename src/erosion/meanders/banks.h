/* The inner loops of a river's migration, which take a course as one array for each field. */
#ifndef FFL_EROSION_MEANDERS_BANKS_H
#define FFL_EROSION_MEANDERS_BANKS_H

#include "base/simd.h"

/* A loop is cut off when it has this many links, and its neck is this many widths of the river. */
enum { FFL_SHORTEST_LOOP = 5, FFL_LONGEST_LOOP = 90 };
#define FFL_NECK 1.5f

/* Each array has room for this many more than `count`, and holds numbers there. */
enum { FFL_BANKS_PADDING = FFL_LONGEST_LOOP + 2 * FFL_MAX_LANES };

typedef struct ffl_banks {
    int count;
    float *x, *z, *width, *water, *pace;                       /* as in ffl_bend */
    float *bend, *felt, *memory, *across_x, *across_z, *chord; /* room to work in */
    /* The terrain. */
    const float *height, *clearance, *sediment;
    int columns, rows;
    float cell, belt; /* the last from ffl_belt_depth */
} ffl_banks;

typedef struct ffl_bank_kernels {
    /* Moves each point but the ends by one step. */
    void (*erode)(const ffl_banks *banks);
    /* Sets `near` above 0 for every point that a later one may close a loop with, and for few others.
     */
    void (*find_necks)(const ffl_banks *banks, float *near);
} ffl_bank_kernels;

FFL_DECLARE_KERNELS(ffl_bank_kernels, ffl_bank);

#endif
