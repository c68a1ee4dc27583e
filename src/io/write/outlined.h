/* A layer with nothing outside a polygon. */
#ifndef FFL_IO_WRITE_OUTLINED_H
#define FFL_IO_WRITE_OUTLINED_H

#include "io/write/layer_image.h"

/* As ffl_io_write_layer, for floats, which become NaN there, or for a picture with alpha. */
ffl_status ffl_io_write_outlined(io_layer_image *layer, const ffl_shape *outline,
                                 ffl_status (*write)(io_image *, io_output *), io_output *output);

#endif
