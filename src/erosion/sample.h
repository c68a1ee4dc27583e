/* The land at any spacing, from the coarsest level that is at least as fine. */
#ifndef FFL_EROSION_SAMPLE_H
#define FFL_EROSION_SAMPLE_H

#include "erosion/lattice.h"

/* Where samples go. Any plane may be NULL. */
typedef struct ffl_land_planes {
    float *height; /* the ground, or the bed */
    float *water;  /* the depth of fresh water */
    float *flow;   /* the catchment, in square metres */
    /* Gives the earth that was dug out for water, and the catchment of the valley, in place of the
     * water as it is seen. These follow the ground: they are for building on it. */
    bool as_dug;
} ffl_land_planes;

static inline int ffl_level_for(double spacing)
{
    int level = FFL_FINEST_LEVEL;
    while (cell_size(level + 1) <= spacing)
        level++;
    return level;
}

/* The samples of a level that surround the points. False if they lie too far apart to read in one go.
 */
bool ffl_box_of_points(const double *x, const double *z, size_t count, int level, ffl_box *box);

/* Packed. */
ffl_status ffl_land_at(ffl_job *job, const ffl_land *land, const ffl_places *at, ffl_land_planes out);

/* For a caller that wants no other layer. Rows are `stride` floats apart, and nothing is written
 * outside them. Carved land is not held to its bound. */
ffl_status ffl_land_heights(ffl_job *job, const ffl_land *land, const ffl_window *window, float *out,
                            size_t stride);
ffl_status ffl_land_points(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                           size_t count, double spacing, ffl_land_planes out);

#endif
