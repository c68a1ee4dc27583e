/* Tiles of one point cloud become one source, since a surface through each on its own would show their
 * seams. */
#ifndef FFL_IO_JOIN_POOL_H
#define FFL_IO_JOIN_POOL_H

#include "io/join/sources.h"

/* For sources that have just been opened. Clouds that miss the site's cut leave the list unread, and so
 * do those that another takes in. */
ffl_status ffl_io_pool_clouds(io_sources *sources, const io_site *site, ffl_error *error);

#endif
