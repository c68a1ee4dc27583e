/* Which samples a polygon keeps. */
#ifndef FFL_IO_JOIN_STENCIL_H
#define FFL_IO_JOIN_STENCIL_H

#include "io/report.h"

/* Writes, for each sample of the window, not 0 if it is inside the shape's rings and outside their
 * holes, or is a corner of a cell that an edge crosses: so the ground is true right up to the outline.
 * Returns how many are. */
size_t ffl_io_stencil(const ffl_shape *shape, const ffl_window *window, int32_t *kept);

#endif
