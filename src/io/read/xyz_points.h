/* The rows of an XYZ or CSV file, as points. */
#ifndef FFL_IO_READ_XYZ_POINTS_H
#define FFL_IO_READ_XYZ_POINTS_H

#include "io/read/cloud.h"
#include "io/read/notation.h"

/* The caller frees the cloud, whether or not reading succeeds. */
typedef struct io_points {
    io_cloud cloud;
    bool in_degrees;          /* its header says so */
    double units[IO_COLUMNS]; /* in metres, as its header names them; 0 where it does not */
} io_points;

ffl_status ffl_io_read_points(const io_input *input, io_points *points, ffl_error *error);

#endif
