/* Finds the places that a warp moves onto given points. Where it folds the land, there are several. */
#ifndef FFL_WORLD_WATER_UNWARP_H
#define FFL_WORLD_WATER_UNWARP_H

#include "world/node.h"

typedef struct ffl_copy {
    size_t of; /* the number of its point */
    double x, z;
    double shrink; /* the area of the source that a square metre there reads */
    bool is_lost;  /* it stands in for a point that nothing is moved onto, and is only near */
} ffl_copy;

/* One or more for each point, in the points' order, in scratch memory. */
ffl_status ffl_unwarp(ffl_job *job, const ffl_op *warp, const ffl_domain *points, ffl_copy **copies,
                      size_t *count);

#endif
