/* One plane of a land at scattered points, between the samples of a level. */
#ifndef FFL_EROSION_PLANE_AT_H
#define FFL_EROSION_PLANE_AT_H

#include "erosion/sample.h"

/* Gives the box's values in scratch memory, or NULL if all are 0. */
typedef ffl_status ffl_plane_reader(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                    float **values);

ffl_status ffl_plane_at(ffl_job *job, const ffl_land *land, ffl_plane_reader *read, const double *x,
                        const double *z, size_t count, int level, float *out);

#endif
