/* One file as a raster in metres. */
#ifndef FFL_IO_READ_HEIGHTMAP_H
#define FFL_IO_READ_HEIGHTMAP_H

#include "io/read/file.h"
#include "io/read/hints.h"

/* A file of up to this many samples is read through in seconds, so it always is. */
enum { IO_MAX_ALWAYS_READ = 1 << 28 };

typedef struct io_heightmap io_heightmap;

/* Reads the header. `keys` and `listener` must last until it is loaded. Close it whether or not this
 * succeeds, unless its raster is released. Messages, here and below, leave the file's name to the
 * caller. */
ffl_status ffl_io_heightmap_open(const io_keys *keys, const char *path, const ffl_listener *listener,
                                 io_heightmap **made, ffl_error *error);
void ffl_io_heightmap_close(io_heightmap *map);

/* Where a file lies on its map, with north at the top. It lasts until the file is loaded or closed. */
typedef struct io_header {
    int32_t width, height;
    const double *transform; /* NULL if it has no place */
    const io_crs *crs;       /* of a sidecar's, only the text is known */
    bool has_sidecar;
    bool may_be_in_degrees; /* it names no system, and loading it tells */
    const io_files *files;
    bool is_foretold; /* it is a point cloud, and cannot be loaded */
} io_header;

io_header ffl_io_heightmap_header(const io_heightmap *map);

typedef enum io_loading {
    IO_LOAD_COUNTED, /* it is read through */
    IO_LOAD_PARTIAL, /* not if it is huge */
    IO_LOAD_TO_JOIN /* not if it is large; `normalize` is left to the caller, and it may be all voids */
} io_loading;

/* Once. The raster's `user` is an io_file. */
ffl_status ffl_io_heightmap_load(io_heightmap *map, io_loading how, ffl_raster *raster,
                                 ffl_error *error);

#endif
