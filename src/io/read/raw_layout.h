/* What a file with no header holds, from its name, its length and its bytes. */
#ifndef FFL_IO_READ_RAW_LAYOUT_H
#define FFL_IO_READ_RAW_LAYOUT_H

#include "io/read/grid.h"

typedef struct io_raw_layout {
    io_sample sample;
    bool is_swapped; /* its floats are big-endian */
    uint64_t width, height;
} io_raw_layout;

ffl_status ffl_io_find_raw_layout(const io_input *input, io_raw_layout *layout, ffl_error *error);

/* The side of a square of this many bytes, or 0. */
uint64_t ffl_io_square_side(uint64_t bytes, io_sample sample);

void ffl_io_swap_floats(uint8_t *bytes, size_t count);

#endif
