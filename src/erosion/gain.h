/* How high a river climbs depends on all its course, so no formula gives the steepness for a wanted
 * height. The solve measures instead, and corrects a smooth field of gains: one for a whole landmass,
 * or a grid of them to follow the heights of a map. */
#ifndef FFL_EROSION_GAIN_H
#define FFL_EROSION_GAIN_H

#include "erosion/drainage.h"

enum { FFL_MOST_GAINS = 33 };

typedef struct ffl_gains {
    int side;                                      /* 1, or the grid's points on a side */
    float total[FFL_MOST_GAINS * FFL_MOST_GAINS];  /* so far, over all levels */
    float wanted[FFL_MOST_GAINS * FFL_MOST_GAINS]; /* the measure of this level's wanted heights */
} ffl_gains;

void ffl_gains_init(ffl_gains *gains, const ffl_land *land);

/* For a fresh level, with the wanted heights in `area`: notes them, and applies the gains so far. */
ffl_status ffl_gains_begin(ffl_job *job, ffl_gains *gains, ffl_terrain *t);

/* With the heights that the present steepness would give in `area`: corrects the steepness. */
ffl_status ffl_gains_correct(ffl_job *job, ffl_gains *gains, ffl_terrain *t);

#endif
