/* An adaptive mesh of heights that are already in memory. */
#ifndef FFL_IO_EXPORT_SIMPLIFY_H
#define FFL_IO_EXPORT_SIMPLIFY_H

#include "io/export/job.h"
#include "io/export/shape.h"

typedef struct io_field {
    const float *heights;   /* packed */
    const uint8_t *outside; /* NULL, or packed and 1 where there is no ground */
    int32_t width, height;
    double spacing_x, spacing_z;
} io_field;

/* Fills an empty shape, and sets the error that it reached. The tile lends its context and monitor. */
ffl_status ffl_io_simplify(const io_tile *tile, const io_field *field, double max_error,
                           io_shape *shape, double *reached);

#endif
