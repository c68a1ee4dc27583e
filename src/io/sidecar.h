/* "NAME.json", beside a raster that cannot hold its own scale. */
#ifndef FFL_IO_SIDECAR_H
#define FFL_IO_SIDECAR_H

#include "io/output.h"
#include "io/sample.h"

typedef struct io_sidecar {
    ffl_window window; /* width 0 if there is no sidecar */
    io_sample sample;
    double low, high;  /* what black and white stand for; in a file of floats, bounds on its values */
    const char *layer; /* this and the rest are only written */
    int32_t channels;
    bool logarithmic;
} io_sidecar;

ffl_status ffl_io_write_sidecar(const io_sidecar *sidecar, io_output *output);

/* Of the raster at `path`. A missing file, or another program's, is no failure. */
ffl_status ffl_io_read_sidecar(const char *path, io_sidecar *sidecar, ffl_error *error);

#endif
