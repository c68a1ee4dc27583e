/* What the stages of carved land share. Its `target` is the source, with its outlines redrawn, and its
 * `steepness` the depth of sediment. */
#ifndef FFL_EROSION_CARVE_SOLVE_H
#define FFL_EROSION_CARVE_SOLVE_H

#include "erosion/drainage.h"

/* The ground that this level's gullies are cut from. Under standing water, the bed. */
extern const ffl_plane ffl_uncut_plane;
/* What all levels so far have added to the source, which is mostly below 0. */
extern const ffl_plane ffl_worn_plane;
/* On drawn domes and ridges, the slope of the flanks nearby. On a plateau, 0. */
extern const ffl_plane ffl_summit_plane;
/* A byte, set in the hollows that could not be breached. */
extern const ffl_plane ffl_ponded_plane;

/* A noise from -1 to 1 whose swells are `width` metres across, at every level; in scratch memory. */
ffl_status ffl_carving_noise(ffl_job *job, const ffl_land *land, ffl_box box, int level, float width,
                             int pattern, float **values);

/* Fills each dry hollow with sediment until it drains. Lakes rise with their outflows. */
ffl_status ffl_silt_hollows(ffl_job *job, ffl_terrain *t, const float *noise);

/* Lets streams cut shallow beds across the sediment. */
ffl_status ffl_cut_washes(ffl_job *job, ffl_terrain *t);

/* Between samples. `u` and `v` are cells from the corner of the box. */
static inline float ffl_value_at(const float *plane, ffl_box box, float u, float v)
{
    u = ffl_clampf(u, 0, (float)(box.w - 2));
    v = ffl_clampf(v, 0, (float)(box.h - 2));
    return ffl_bilinear(plane + (int)v * box.w + (int)u, box.w, u - (float)(int)u, v - (float)(int)v);
}

/* Whether ground at this height is sea, or lies outside the map and its apron. */
bool ffl_is_carved_outlet(const ffl_terrain *t, int64_t column, int64_t row, float height);

/* The lowest that ground may be cut to. Land stays above the sea. */
static inline float ffl_floor_under(float source, float room, float sea)
{
    return ffl_maxf(source - room, ffl_minf(source, sea + 0.02f * (source - sea)));
}

static inline float ffl_floor_of(const ffl_terrain *t, int i)
{
    return ffl_floor_under(t->target[i], t->room[i], t->land->settings.sea_level);
}

/* The least height that drains to ground at `below`, `run` metres away. A long, level valley in carved
 * land cannot afford the usual slope, and gets only what floats can show. */
static inline float ffl_least_above(float below, float run, float source, float headroom)
{
    return below + (below > source + 0.9f * headroom ? 0x1p-22f * fabsf(below) + 1e-6f
                                                     : run * least_slope(below));
}

/* For sample `i` of any land. */
static inline float ffl_just_above(const ffl_terrain *t, int i, float below, float run)
{
    return t->room ? ffl_least_above(below, run, t->target[i], t->headroom[i])
                   : below + run * least_slope(below);
}

#endif
