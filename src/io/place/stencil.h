/* Which samples a polygon keeps. */
#ifndef FFL_IO_PLACE_STENCIL_H
#define FFL_IO_PLACE_STENCIL_H

#include "io/report.h"

/* Writes 1 for each sample of the window that is inside the shape's rings and outside their holes, and
 * 0 for the rest. `with_corners` adds the corners of each cell that an edge crosses, so that the ground
 * is true right up to the outline. Returns how many are 1. */
size_t ffl_io_stencil(const ffl_shape *shape, const ffl_window *window, bool with_corners,
                      int32_t *kept);

#endif
