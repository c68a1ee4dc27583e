/* Between drainage.c, which finds the ways down, and basins.c, which lists what drains along them. */
#ifndef FFL_EROSION_BASINS_H
#define FFL_EROSION_BASINS_H

#include "erosion/drainage.h"

enum { WAY_MAIN = 64 }; /* added to the way of a main stream */

typedef struct ffl_draining {
    ffl_basin_visitor *visit;
    void *user;
    bool in_parts;
    int spring_gap;  /* main streams start this many samples apart; 0 if there are none */
    uint8_t *donors; /* by sample: a bit for each way from which water arrives */
    /* For each set of donors: their offsets, and how many. Copying all eight avoids a branch. */
    int offsets[256][WAYS];
    uint8_t counts[256];
    uint8_t *ways; /* a copy of the receivers, which a visitor may change while outlets are sought */
} ffl_draining;

ffl_status ffl_visit_basins(ffl_job *job, ffl_terrain *t, const ffl_draining *d, const int *mouths,
                            int outlets);

#endif
