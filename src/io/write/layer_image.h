/* A layer of a world as an image, sampled a band at a time. */
#ifndef FFL_IO_WRITE_LAYER_IMAGE_H
#define FFL_IO_WRITE_LAYER_IMAGE_H

#include "io/write/image.h"

#include <stdatomic.h>

/* The caller fills `image.context`, `image.channels`, `image.sample` and the fields down to the gap,
 * and zeroes the rest. Normals that become integers are turned to east, north, up: a normal map. */
typedef struct io_layer_image {
    io_image image;
    const ffl_world *world;
    ffl_window window;
    ffl_layer layer;
    int32_t first_channel;
    double low, high;  /* what black and white stand for, if floats become integers */
    bool logarithmic;  /* they stand for log10(1 + value) */
    double exaggerate; /* steepens a normal map; 0 counts as 1 */
    const ffl_monitor *monitor;
    ffl_error *error;

    atomic_size_t clipped;
    int32_t next_row, band_rows;
    uint8_t *sampled, *converted, *voids;
} io_layer_image;

/* Runs a format's writer on the image. */
ffl_status ffl_io_write_layer(io_layer_image *layer, ffl_status (*write)(io_image *, io_output *),
                              io_output *output);

#endif
