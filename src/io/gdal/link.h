/* What the readers ask of the GDAL module, which is loaded when they first do. */
#ifndef FFL_IO_GDAL_LINK_H
#define FFL_IO_GDAL_LINK_H

#include "io/gdal/module.h"

ffl_status ffl_io_load_gdal(const io_gdal **module, ffl_error *error);

/* The same, for a `task` such as "drape a picture", which a failure names. */
ffl_status ffl_io_load_gdal_for(const char *task, const io_gdal **module, ffl_error *error);

/* The metres across and down the grid's middle cell on the ground, if its projection tells. */
bool ffl_io_measure_cell(const io_grid *grid, double metres[2]);

#endif
