/* The part of an export that has ground of its own. Outside it a world only repeats a heightmap's edge,
 * or fills the voids round it. Voids that the ground surrounds are inside. */
#ifndef FFL_IO_EXPORT_FOOTPRINT_H
#define FFL_IO_EXPORT_FOOTPRINT_H

#include "farfell/place.h"

/* Set the first three fields, and open it. */
typedef struct io_footprint {
    const ffl_world *world;
    const ffl_place_info *place;
    ffl_area wanted;

    ffl_window samples; /* the rectangle round it, of which only column, row and spacings are set */
    int64_t width, height;
    ffl_window coarse;
    uint8_t *is_open; /* for each coarse sample, whether voids join it to the edge; NULL if none do */
} io_footprint;

/* Close it whether or not this succeeds. */
ffl_status ffl_io_footprint_open(io_footprint *footprint, const ffl_window *lattice,
                                 const ffl_monitor *monitor, ffl_error *error);
void ffl_io_footprint_close(io_footprint *footprint);

/* From a first sample to the last of so many. */
ffl_area ffl_io_area_of(const ffl_window *first, int64_t width, int64_t height);

/* From the rectangle's first sample to its last. */
ffl_area ffl_io_footprint_area(const io_footprint *footprint);

/* The part of a window, of any spacing, that lies in the rectangle. Its sides may be 0. */
ffl_window ffl_io_footprint_clip(const io_footprint *footprint, const ffl_window *window);

/* Writes a byte for each sample of the window: 0 inside, 1 outside. */
ffl_status ffl_io_footprint_mark(const io_footprint *footprint, const ffl_window *window,
                                 uint8_t *outside, const ffl_monitor *monitor, ffl_error *error);

#endif
