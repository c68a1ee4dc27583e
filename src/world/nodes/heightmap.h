#ifndef FFL_WORLD_NODES_HEIGHTMAP_H
#define FFL_WORLD_NODES_HEIGHTMAP_H

#include "world/tile.h"

/* Marks the voids of the heightmap that gives the world its extent. */
ffl_layer_writer ffl_write_nodata;

#endif
