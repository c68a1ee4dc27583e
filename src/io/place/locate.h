/* Features that are placed by longitude and latitude, or by a file. */
#ifndef FFL_IO_PLACE_LOCATE_H
#define FFL_IO_PLACE_LOCATE_H

#include "io/place/shape.h"

/* That of ffl_place_create, with no more work than it takes. It lasts until a heightmap is replaced or
 * `*own_crs` freed, which the caller does whether or not this succeeds. */
ffl_status ffl_io_find_frame(const ffl_recipe *recipe, io_frame *frame, char **own_crs,
                             ffl_error *error);

/* Sets the feature's list "located". */
ffl_status ffl_io_locate_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error);

#endif
