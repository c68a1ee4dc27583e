/* The layers that follow from the recipe's surface rules. */
#ifndef FFL_WORLD_SURFACE_LAYERS_H
#define FFL_WORLD_SURFACE_LAYERS_H

#include "world/tile.h"

ffl_layer_writer ffl_write_colour, ffl_write_relief, ffl_write_biome, ffl_write_splat,
    ffl_write_temperature, ffl_write_moisture, ffl_write_strata_shift;

#endif
