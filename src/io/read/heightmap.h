#ifndef FFL_IO_READ_HEIGHTMAP_H
#define FFL_IO_READ_HEIGHTMAP_H

#include "io/report.h"

/* Opens the file that a heightmap node names, and gives the node its raster. */
ffl_status ffl_io_attach_heightmap(ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                                   ffl_error *error);

#endif
