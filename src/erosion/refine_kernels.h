/* The steps of refinement. Each treats its planes as one long row, `width` to a line, so it spoils a
 * rim of known depth, which refine.c cuts off. Planes have a line and a vector of room at either end.
 *
 * Every step keeps these, which is why the land drains however it is tiled:
 * - A sample that had a strictly lower neighbour still has one, unless it is deep sea.
 * - Deep sea stays deep and connected, so no bay is ever cut off.
 * - A sample next to a lake's own stays at or above the lake. */
#ifndef FFL_EROSION_REFINE_KERNELS_H
#define FFL_EROSION_REFINE_KERNELS_H

#include "base/simd.h"
#include "erosion/levels.h"

typedef struct ffl_sheet {
    ffl_box box;
    int count; /* box.w * box.h */
    float cell, talus, deep, sea_level;
    uint32_t salt;
    bool has_flats; /* great rivers fall by less than a float can show, so a level way is kept open too
                     */
    float *planes[GROUND_PLANES];
    float *rim;   /* the level of a lake next door, or FFL_NO_LAKE */
    float *goal;  /* the heights that `approach` and `lower` move toward */
    float *next;  /* where a step puts its result */
    float *spare; /* for a step's own use */
} ffl_sheet;

/* What gets added to the ground at one level. Sizes are in proportion to the cell. */
typedef struct ffl_detail {
    float soften;  /* 0 to 1: blurs gentle ground */
    float sharpen; /* draws crests in steep ground out to an edge */
    float gullies; /* sharp ribs between round furrows, down the slope; below 0, the reverse */
    float swell;   /* lumps in proportion to the slope, which bend what the lattice made straight */
    float crags;   /* broken rock, where it is steep */
    const float *swell_noise, *crag_noise, *patch_noise;
} ffl_detail;

typedef struct ffl_refine_kernels {
    /* Halves the cell. The child's box is the parent's doubled, less FFL_SUBDIVIDE_RIM parent samples
     * on each side. */
    void (*subdivide)(const ffl_sheet *parent, ffl_sheet *child);
    /* Rim 1. Sets `rim`. */
    void (*find_rims)(ffl_sheet *sheet);
    /* Rim 2. Passes each catchment on to the lower neighbours, into `next`. */
    void (*pass_flow)(ffl_sheet *sheet);

    /* These move heights toward `goal` as far as drainage allows, into `next`. `lower` only lowers,
     * and has a rim of 1; `approach` has 2. The first such move may share its rim with the goal's. */
    void (*lower)(ffl_sheet *sheet);
    void (*approach)(ffl_sheet *sheet);
} ffl_refine_kernels;

typedef struct ffl_goal_kernels {
    /* These set `goal`, with rims of 1, 1, 2 and `steps`. */
    void (*aim_for_balance)(ffl_sheet *sheet, float rate, float river_area);
    void (*aim_for_creep)(ffl_sheet *sheet);
    void (*aim_for_detail)(ffl_sheet *sheet, const ffl_detail *detail);
    void (*aim_for_shore)(ffl_sheet *sheet, const float *surf, float cliffs, int steps);
} ffl_goal_kernels;

enum { FFL_SUBDIVIDE_RIM = 2 };

FFL_DECLARE_KERNELS(ffl_refine_kernels, ffl_refine);
FFL_DECLARE_KERNELS(ffl_goal_kernels, ffl_goal);

#endif
