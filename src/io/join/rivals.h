/* Files of a folder that claim the same cells. */
#ifndef FFL_IO_JOIN_RIVALS_H
#define FFL_IO_JOIN_RIVALS_H

#include "io/join/sources.h"

/* Elevation data comes with masks, error maps and shaded pictures on its own grid, and nothing in such
 * a file says that it is no height. So two wanted files that were only found in a folder are refused if
 * they have the same cells and disagree on them. */
ffl_status ffl_io_refuse_rivals(io_sources *sources, ffl_error *error);

#endif
