/* Features that are placed by longitude and latitude, or by a file. */
#ifndef FFL_IO_PLACE_LOCATE_H
#define FFL_IO_PLACE_LOCATE_H

#include "io/place/shape.h"

/* As much of an ffl_place as a feature needs. It lasts until a heightmap is replaced. */
typedef struct io_footing {
    io_frame frame;
    ffl_area area; /* of the heightmap; only 0,0 in a generated world */
    char *own_crs; /* for the caller to free, whether or not it was found */
} io_footing;

ffl_status ffl_io_find_footing(const ffl_recipe *recipe, io_footing *footing, ffl_error *error);

/* Sets the feature's list "located". */
ffl_status ffl_io_locate_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error);

#endif
