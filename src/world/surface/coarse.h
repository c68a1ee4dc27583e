/* Slow fields are worked out on a coarse lattice, and spread over a window by a cubic B-spline. That is
 * smooth enough to shade by, and it gives a plane back exactly, so a height less its spread coarse
 * height is 0 on an even slope, above 0 on a ridge and below 0 in a hollow. */
#ifndef FFL_WORLD_SURFACE_COARSE_H
#define FFL_WORLD_SURFACE_COARSE_H

#include "world/tile.h"

/* The first power of two from `least` metres up. Those are the cheap spacings of eroded land. */
double ffl_coarse_cell(double least);

/* The samples, `cell` apart, that spreading over `fine` reads. */
ffl_window ffl_coarse_window(const ffl_window *fine, double cell);

/* `values` are the packed samples of `coarse`. Sets `field` to scratch memory with the tile's stride
 * and no rim. */
ffl_status ffl_coarse_spread(ffl_job *job, const ffl_tile *tile, const ffl_window *coarse,
                             const float *values, const float **field);

#endif
