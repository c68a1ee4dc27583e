/* The rows of an XYZ or CSV file, as points. */
#ifndef FFL_IO_READ_XYZ_POINTS_H
#define FFL_IO_READ_XYZ_POINTS_H

#include "io/read/notation.h"

typedef struct io_point {
    double at[2]; /* east and north */
    float height; /* NaN for a void */
    uint32_t line;
} io_point;

typedef struct io_points {
    io_point *points; /* the caller frees them, whether or not reading succeeds */
    size_t count, capacity;
    bool in_degrees;          /* its header says so */
    double units[IO_COLUMNS]; /* in metres, as its header names them; 0 where it does not */
} io_points;

ffl_status ffl_io_read_points(const io_input *input, io_points *points, ffl_error *error);

#endif
