/* Gives heightmap nodes their rasters, each at its place among the others. */
#ifndef FFL_IO_RECIPE_ATTACH_H
#define FFL_IO_RECIPE_ATTACH_H

#include "io/report.h"

/* Opens the files that the node names. The first heightmap that is on a map sets the world's place, so
 * if that is this one, those that were opened before it are opened again. */
ffl_status ffl_io_attach_heightmap(ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                                   ffl_error *error);

#endif
