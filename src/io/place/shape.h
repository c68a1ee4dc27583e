/* Points, lines and polygons from a file. */
#ifndef FFL_IO_PLACE_SHAPE_H
#define FFL_IO_PLACE_SHAPE_H

#include "io/place/convert.h"

/* Reads them into the world of `frame`, or as longitude and latitude if that is NULL. The parts' points
 * follow each other in memory. With `rings_only`, the file must have a polygon, and the rest is left
 * out.
 */
ffl_status ffl_io_read_shape(const io_frame *frame, const char *path, bool rings_only,
                             ffl_shape **shape, ffl_error *error);

size_t ffl_io_shape_points(const ffl_shape *shape);

#endif
