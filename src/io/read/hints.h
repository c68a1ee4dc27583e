/* Gathers what a heightmap node, and a file's sidecar, say about how to read it. */
#ifndef FFL_IO_READ_HINTS_H
#define FFL_IO_READ_HINTS_H

#include "io/read/scale.h"

/* A node's keys, which outlast the recipe. It points into itself, and is freed with free. */
typedef struct io_keys {
    io_input input;
    io_hints hints;
    double range[2], normalize[2], nodata;
    char channel[];
} io_keys;

ffl_status ffl_io_read_keys(const ffl_recipe *recipe, ffl_node node, io_keys **keys, ffl_error *error);

/* Both are copies of the keys', and `input` has its path. Free `hints->sidecar.crs`. */
ffl_status ffl_io_add_sidecar(io_input *input, io_hints *hints, ffl_error *error);

#endif
