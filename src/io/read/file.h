/* What stands behind the raster of a heightmap node: one file, or several that are joined. */
#ifndef FFL_IO_READ_FILE_H
#define FFL_IO_READ_FILE_H

#include "io/report.h"

/* The bounds of heights that were not read through. */
#define IO_UNCOUNTED_M 1e7

typedef struct io_file {
    ffl_file_info info; /* first, so that it leads here */
    /* Of its heights, for which it is read through once; `low` is over `high` if it has none. */
    ffl_status (*find_range)(struct io_file *file, const ffl_monitor *monitor, double *low,
                             double *high, ffl_error *error);
    void (*close)(struct io_file *file);
} io_file;

/* One with the file's extent, which closes the file when it is released. */
ffl_raster ffl_io_raster_of(io_file *file, double low, double high);

/* NULL unless the raster, which may be NULL, came from a file. */
const ffl_file_info *ffl_io_file_of(const ffl_raster *raster);

/* The world's lowest and highest. If it is just a `file` that was opened as partial, they are that
 * file's own, which is then read through, once. `file` may be NULL. */
ffl_status ffl_io_height_range(const ffl_world *world, const ffl_file_info *file,
                               const ffl_monitor *monitor, double *low, double *high, ffl_error *error);

#endif
