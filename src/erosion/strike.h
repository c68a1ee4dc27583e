/* Noises that are drawn out along the strike of the rock. */
#ifndef FFL_EROSION_STRIKE_H
#define FFL_EROSION_STRIKE_H

#include "erosion/terrain.h"

/* The places of a band's samples, along the strike and across it. */
typedef struct ffl_frame {
    size_t count;
    double *along, *across, *x, *z; /* the last two are for a noise's use */
} ffl_frame;

typedef struct ffl_pattern {
    ffl_basis basis;
    uint64_t salt;
    int octaves;
    double length, width; /* in the frame's unit */
    double persistence;
} ffl_pattern;

/* All give scratch memory. */
ffl_status ffl_new_frame(ffl_job *job, const ffl_terrain *t, ffl_box band, float unit_m, ffl_frame *f);
/* By the `strike` setting, even on a continent. */
ffl_status ffl_new_straight_frame(ffl_job *job, const ffl_terrain *t, ffl_box band, float unit_m,
                                  ffl_frame *f);
ffl_status ffl_stretched(ffl_job *job, const ffl_terrain *t, const ffl_frame *f, ffl_pattern p,
                         float **values);

#endif
