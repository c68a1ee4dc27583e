/* A raster's file, with those that its name implies: further parts, and its sidecar. They replace no
 * input and no unrelated file, and go into place so that the raster is never read at a false scale. */
#ifndef FFL_IO_WRITE_RASTER_FILES_H
#define FFL_IO_WRITE_RASTER_FILES_H

#include "io/inputs.h"
#include "io/sidecar.h"

enum { IO_MAX_PARTS = 4 };

/* Start from {0}. */
typedef struct io_raster_files {
    io_output parts[IO_MAX_PARTS]; /* NAME.png, NAME_2.png and so on */
    size_t part_count;
    struct io_sidecar_files {
        struct json_t *old;
        const io_sidecar *content; /* NULL if the old one is only to go */
        io_output interim, last;
        bool has_interim, stays; /* one that would be written just as it is needs no flush */
    } sidecars[2];               /* beside the raster, and beside a link to it */
    size_t sidecar_count;
} io_raster_files;

/* Close the files whether or not this succeeds. A pipe or device gets no sidecar. */
ffl_status ffl_io_raster_open(io_raster_files *files, const char *path, io_access access, size_t parts,
                              bool has_sidecar, const io_inputs *inputs, ffl_error *error);

/* `sidecar` is NULL unless the files were opened with one. */
ffl_status ffl_io_raster_commit(io_raster_files *files, const io_sidecar *sidecar);

void ffl_io_raster_close(io_raster_files *files);

#endif
