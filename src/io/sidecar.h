/* "NAME.json", beside a raster that cannot hold its own scale.
 *
 * Two files cannot be replaced in one step. So while a raster is replaced by one of another scale, an
 * interim sidecar stands beside it, which holds both scales, each with the checksum of its raster. A
 * finished sidecar has no checksum, and still holds after someone has painted on the raster. */
#ifndef FFL_IO_SIDECAR_H
#define FFL_IO_SIDECAR_H

#include "io/output.h"
#include "io/sample.h"

typedef struct io_sidecar {
    ffl_window window; /* width 0 if there is no sidecar */
    io_sample sample;
    double low, high;  /* what black and white stand for; in a file of floats, bounds on its values */
    const char *layer; /* these three are only written */
    int32_t channels;
    bool logarithmic;
    bool has_transform; /* these three are as in ffl_file_info */
    double transform[6];
    char *crs;             /* or NULL. Of one that was read, the caller frees it */
    bool is_beside_target; /* only read: the raster's path is a link that has no sidecar of its own */
} io_sidecar;

/* Of the raster at `path`. A missing file, or another program's, is no failure. */
ffl_status ffl_io_read_sidecar(const char *path, io_sidecar *sidecar, ffl_error *error);

/* ---- Replacing one */

struct json_t;

/* Finds what is at a sidecar's own path. `*old` is NULL unless that is a sidecar; release it with
 * json_decref. `*is_foreign` says that it is something else, which would be lost. */
ffl_status ffl_io_find_sidecar(const char *own_path, struct json_t **old, bool *is_foreign,
                               ffl_error *error);

ffl_status ffl_io_write_sidecar(const io_sidecar *sidecar, io_output *output);

/* Here `old` and `sidecar` are NULL for a raster that has none. */
bool ffl_io_sidecar_changes(const struct json_t *old, const io_sidecar *sidecar);

/* `raster` is whole but not yet committed. */
ffl_status ffl_io_write_interim_sidecar(struct json_t *old, const io_sidecar *sidecar,
                                        io_output *raster, io_output *output);

#endif
