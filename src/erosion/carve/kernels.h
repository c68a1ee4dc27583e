/* The steps of carving. As in refine_kernels.h, each treats its planes as one long row, and spoils a
 * rim of known depth.
 *
 * Each level below the solve cuts V-shaped gullies a few cells wide where its flow gathers. The next
 * level's flow runs down their sides and cuts smaller ones, which is what makes them branch. */
#ifndef FFL_EROSION_CARVE_KERNELS_H
#define FFL_EROSION_CARVE_KERNELS_H

#include "erosion/refine_kernels.h"

/* What a sheet of carved land has beside its own planes. */
typedef struct ffl_carving {
    float depth, step, valleys; /* see ffl_survey */
    float ruggedness, sediment, river_area;
    float *source, *floor; /* the bound reaches as far above the source as its floor lies below */
    float *swell, *sway, *crags, *patches, *rock; /* noises */
    float *most;                                  /* the deepest that this level's gullies cut */
    float *head; /* the square root of the cells that must drain to a gully's head */
} ffl_carving;

/* A `change` is metres added to the ground, so a cut is below 0. */
typedef struct ffl_carve_kernels {
    /* For the solve. Rim 1. Smooths a cut, and widens it by a cell where its sides are steeper than
     * `wall` allows. */
    void (*smooth_cut)(const float *change, const float *wall, int width, int count, float cell,
                       float *next);

    /* Rim 2. `goal` comes holding the source of the level above, subdivided; the ground is to gain what
     * that lacks. */
    void (*aim_for_source)(ffl_sheet *sheet, const ffl_carving *carving);
    /* Rim 2. From `goal` into `next`: soil is rounded, crests sharpened, bare rock broken and scree
     * laid. */
    void (*aim_for_weather)(ffl_sheet *sheet, const ffl_carving *carving);
    /* Rim 1. Sets `most` and `head`. */
    void (*size_gullies)(const ffl_sheet *sheet, const ffl_carving *carving);
    /* Rim 1. Moves a cut toward what the catchment asks for, and widens it by a cell. */
    void (*cut_gullies)(const ffl_sheet *sheet, const ffl_carving *carving, const float *change,
                        float *next);
    /* Rim 3. Passes each catchment two cells on, in place. `pulls` are four spare planes. */
    void (*pass_flow_twice)(ffl_sheet *sheet, float *const *pulls);
    /* Rim 0. Sets `goal` to `base` and any change, within the bound. */
    void (*bound_goal)(ffl_sheet *sheet, const ffl_carving *carving, const float *base,
                       const float *change);
} ffl_carve_kernels;

FFL_DECLARE_KERNELS(ffl_carve_kernels, ffl_carve);

#endif
