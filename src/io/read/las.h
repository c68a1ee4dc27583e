/* LAS 1.0 to 1.4, and LAZ, which is the same with its points compressed. */
#ifndef FFL_IO_READ_LAS_H
#define FFL_IO_READ_LAS_H

#include "io/read/cloud.h"

typedef struct io_las {
    const io_input *input;
    int minor_version, point_format;
    bool is_compressed;
    uint64_t point_count;
    double scale[3], offset[3];
    io_cloud cloud;
} io_las;

typedef struct io_las_point {
    int32_t stored[3];
    int class_number, return_number, return_count;
    bool is_withheld;
} io_las_point;

/* The formats from this one on have the longer fields of LAS 1.4. */
enum { IO_FIRST_NEW_LAS_FORMAT = 6 };

ffl_status ffl_io_open_las(const io_input *input, io_grid *grid, ffl_error *error);

ffl_status ffl_io_add_las_point(io_las *las, const io_las_point *point, ffl_error *error);

/* Adds all of its points. */
ffl_status ffl_io_read_laz(io_las *las, ffl_error *error);

#endif
