/* Where water goes on a heightmap that no node erodes. Only the `water` and `flow` layers show it, and
 * only they and the ditches round features ask for it. */
#ifndef FFL_WORLD_RUNOFF_H
#define FFL_WORLD_RUNOFF_H

#include "erosion/water/water.h"
#include "world/tile.h"

bool ffl_has_runoff(const ffl_world *world);

/* As ffl_natural_rivers, for a world that has runoff. */
ffl_status ffl_runoff_rivers(ffl_job *job, const ffl_world *world, const ffl_window *window,
                             ffl_line_visitor *visit, void *user);

/* Raises a tile's rows of FFL_LAYER_WATER or FFL_LAYER_FLOW to the heightmap's own. Does nothing in
 * other worlds. */
ffl_status ffl_add_runoff(ffl_job *job, ffl_tile *tile, ffl_layer layer, void *out, size_t row_stride);

#endif
