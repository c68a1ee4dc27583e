/* The bare lava and ash of the volcanoes that the ground's erosion nodes have built. */
#ifndef FFL_WORLD_SURFACE_LAVA_H
#define FFL_WORLD_SURFACE_LAVA_H

#include "world/tile.h"

/* Sets `field` to values that are over a half on lava, with the tile's stride and no rim; or to NULL if
 * all are 0. They are read at least `cell` apart, which is a power of two. */
ffl_status ffl_find_lava(ffl_job *job, const ffl_tile *tile, double cell, const float **field);

#endif
