/* Where water goes on a heightmap that no node erodes. Only the `water` and `flow` layers ask, so
 * nothing else pays for it or is changed by it. */
#ifndef FFL_WORLD_RUNOFF_H
#define FFL_WORLD_RUNOFF_H

#include "world/tile.h"

/* Raises a tile's rows of FFL_LAYER_WATER or FFL_LAYER_FLOW to the heightmap's own. Does nothing in
 * other worlds. */
ffl_status ffl_add_runoff(ffl_job *job, ffl_tile *tile, ffl_layer layer, void *out, size_t row_stride);

#endif
