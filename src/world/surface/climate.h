/* Temperature and moisture at the scale of mountain ranges. */
#ifndef FFL_WORLD_SURFACE_CLIMATE_H
#define FFL_WORLD_SURFACE_CLIMATE_H

#include "world/tile.h"

typedef struct ffl_climate {
    const float *sea_level_temperature, *moisture; /* with the tile's stride, and no rim */
    float cooling;                                 /* degrees a metre of height */
    float water;                                   /* moisture that a river or lake adds beside it */
    float upwind_x, upwind_z;                      /* of length about 1 */
} ffl_climate;

ffl_status ffl_climate_over(ffl_job *job, const ffl_tile *tile, ffl_climate *climate);

#endif
