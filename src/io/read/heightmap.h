#ifndef FFL_IO_READ_HEIGHTMAP_H
#define FFL_IO_READ_HEIGHTMAP_H

#include "io/report.h"

/* A file of up to this many samples is read through in seconds, so it always is. */
enum { IO_MAX_ALWAYS_READ = 1 << 28 };

/* Opens the file that a heightmap node names, and gives the node its raster. */
ffl_status ffl_io_attach_heightmap(ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                                   ffl_error *error);

/* NULL unless the raster, which may be NULL, came from a file. */
const ffl_file_info *ffl_io_file_of(const ffl_raster *raster);

/* The world's lowest and highest. If it is just a `file` that was opened as partial, they are that
 * file's own, which is then read through, once. `file` may be NULL. */
ffl_status ffl_io_height_range(const ffl_world *world, const ffl_file_info *file,
                               const ffl_monitor *monitor, double *low, double *high, ffl_error *error);

#endif
