/* Points that lie far apart. Each may need tiles and a landmass of its own, so their order matters. */
#ifndef FFL_EROSION_POINTS_H
#define FFL_EROSION_POINTS_H

#include "erosion/land.h"

/* Lists the points' indices, in scratch memory, so that those in one tile come together, and likewise
 * those in any larger square. Gives NULL if most points already follow a near one. */
ffl_status ffl_order_points(ffl_job *job, const double *x, const double *z, int count, double spacing,
                            int **order);

/* Adds the work of sampling the points with nothing cached, as a number of samples to solve. */
ffl_status ffl_add_land_work(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                             int count, double spacing, double *work);

#endif
