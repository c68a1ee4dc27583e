/* Cutting valleys and river channels into a box of any level from the solve level down.
 *
 * A river is a string of round bowls, each no higher than the last and less than a cell from it. Off a
 * bowl's flat middle, the neighbour nearer its centre is lower. On it, the next bowl is within a
 * neighbour's reach. And the lower of two surfaces with no hollows has none. So cutting keeps the
 * land draining, whatever the ground was like. */
#ifndef FFL_EROSION_CHANNELS_H
#define FFL_EROSION_CHANNELS_H

#include "base/simd.h"
#include "erosion/lattice.h"

/* Planes need a vector of room past their end. */
ffl_status ffl_cut_valleys(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

/* The soft hollow in that floor, of which the channel is the bottom. */
ffl_status ffl_cut_swales(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

/* Lowers `surface`, and raises `depth` and `flow` where there is a river. */
ffl_status ffl_cut_channels(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *surface,
                            float *depth, float *flow);

#define FFL_NO_RIVER 1e9f

/* The lowest level of any running river within `beside` metres, which is under a solve cell, or else
 * FFL_NO_RIVER. It is in scratch memory. */
ffl_status ffl_river_levels_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                 float beside, float **levels);

/* The same for the level of the floors beside streams in loose ground, and of a wide strip beyond them.
 */
ffl_status ffl_floor_levels_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                 float beside, float **levels);

enum { FFL_CHANNEL_REACH = 3 }; /* the solve cells from its node that a channel's cut may reach */

#define FFL_MOST_RAGGED 7.0f /* m; the banks' noise then slopes by under a half */
#define HOLDS_A_SAMPLE 0.75f /* cells: a circle of this radius always does */

static inline float ffl_river_width(float area)
{
    return ffl_minf(3e-3f * sqrtf(area), 160);
}

/* A river may wander from this catchment up, where it is an eighth of a solve cell wide. */
static inline float ffl_least_wandering_area(const ffl_land *land)
{
    return 1800 * cell_size(2 * land->solve_level);
}

static inline float ffl_channel_depth(float width)
{
    return 0.32f * sqrtf(width);
}

/* From this catchment up a river is three quarters of a cell wide, and shows at the level. */
static inline float ffl_least_shown_area(int level)
{
    return 62500 * cell_size(2 * level);
}

/* Levels above FFL_CHANNEL_LEVEL have valleys but no channels. There a river that shows is a film of
 * this depth on the valley's floor, along the course that finer levels cut. */
#define FFL_FILM_M 0.125f

/* Puts minus the river's catchment in `depth`, at each dry sample under a film. */
ffl_status ffl_paint_films(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *depth);

/* Level out to `flat`, rising at `apron` out to `plain`, and then ever steeper, from slope `toe` to a
 * wall at plain + bank, so that the cut ends with no seam. Distances are metres. Only the level and the
 * lean may be negative. */
typedef struct ffl_bowl {
    float level, flat, plain, bank, apron, toe;
    float ragged; /* how far noise may push the edge of the flat out */
    float bays;   /* and how far the foot of the bank */
    float wet;    /* the radius of the water, or 0 */
    float depth, area;
    /* A bank that starts at `flat` and rounds off: its full height, and its width at half of that. */
    float lip, lip_width;
    float lip_foot; /* the width over which it eases in */
    /* Toward the outside of a bend, where the apron and the lip are steeper and the water deeper. Under
     * 1 long. */
    float lean_east, lean_south;
} ffl_bowl;

static inline float ffl_bowl_reach(const ffl_bowl *bowl)
{
    return bowl->plain + bowl->bank + bowl->bays;
}

/* A bowl's centre is in cells from the first sample, as a whole part and a fraction: only the whole
 * part depends on the box. */
typedef struct ffl_placed_bowl {
    ffl_bowl bowl;
    int whole[2];
    float fraction[2];
} ffl_placed_bowl;

enum { FFL_BOWLS_IN_RUN = 8 };

/* The samples that bowls are cut into. */
typedef struct ffl_bowl_site {
    int width, height;
    float cell;
    const float *noise;
    float *surface, *depth, *flow; /* the last two may be NULL */
} ffl_bowl_site;

typedef struct ffl_channel_kernels {
    /* Cuts a run of bowls that lie close together. */
    void (*cut)(const ffl_placed_bowl *bowls, int count, const ffl_bowl_site *site);
    /* Raises the ground to the lakes' levels, which come in `depth`, and clears that. */
    void (*flood)(const float *ground, float *surface, float *depth, size_t count);
    /* Turns surface and depth into the bed and a depth that adds back up to the surface exactly. */
    void (*dig)(const float *ground, float *surface, float *depth, float low, float high, size_t count);
} ffl_channel_kernels;

FFL_DECLARE_KERNELS(ffl_channel_kernels, ffl_channel);

#endif
