/* The crust of a continent's salt pans. */
#ifndef FFL_WORLD_SURFACE_SALT_H
#define FFL_WORLD_SURFACE_SALT_H

#include "world/tile.h"

/* As ffl_find_lava. The values reach 1 on the open pan. */
ffl_status ffl_find_salt(ffl_job *job, const ffl_tile *tile, double cell, const float **field);

#endif
