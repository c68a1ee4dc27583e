/* Files that are joined, cut or projected, as one raster. */
#ifndef FFL_IO_JOIN_JOIN_H
#define FFL_IO_JOIN_JOIN_H

#include "io/join/sources.h"

/* Takes over `sources`, which came from malloc, whether or not it succeeds. `leader` is the frame to
 * lie in, or NULL. A large raster reads its files as it is sampled, and if `is_partial` not before. */
ffl_status ffl_io_join_sources(io_sources *sources, const io_site *site, const io_frame *leader,
                               bool is_partial, ffl_raster *raster, ffl_error *error);

#endif
