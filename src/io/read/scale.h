/* From what a file states, and what the user adds, to metres. */
#ifndef FFL_IO_READ_SCALE_H
#define FFL_IO_READ_SCALE_H

#include "io/read/grid.h"
#include "io/sidecar.h"

/* What is known of a file beside its content. Pairs are NULL if they were not given. */
typedef struct io_hints {
    const char *name; /* for messages */
    const double *range, *normalize, *nodata;
    double pixel_size[2]; /* 0 if not given */
    double height_unit;   /* metres; 0 if not given */
    io_sample encoding;
    io_sidecar sidecar;
    const ffl_listener *listener;
} io_hints;

typedef struct io_scale {
    ffl_window extent;
    double transform[6]; /* after turning */
    bool flip_x, flip_z;
    double gain, bias; /* metres = stored * gain + bias */
    char found[1024];  /* as in ffl_file_info */
} io_scale;

void ffl_io_state_fact(io_scale *scale, const char *format, ...) IO_PRINTF(2);

/* Sets the flips and the transform, which need no values. */
void ffl_io_orient(const io_grid *grid, io_scale *scale);

/* Sets the rest. `lowest` and `highest` are stored values, or NaN if they are not known. */
ffl_status ffl_io_find_scale(io_grid *grid, const io_hints *hints, double lowest, double highest,
                             io_scale *scale, ffl_error *error);

#endif
