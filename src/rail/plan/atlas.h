/* The ground around a line on one lattice, read a page at a time as it is needed. */
#ifndef FFL_RAIL_PLAN_ATLAS_H
#define FFL_RAIL_PLAN_ATLAS_H

#include "rail/plan/brief.h"

typedef struct ffl_terrain {
    float top; /* of the ground, or of the water on it */
    float slope_squared;
    float wet;  /* 0 to 1 */
    float toll; /* a cost at any height, near a snag, a pad or other track, or off the course */
    float pad;  /* 0 to 1 */
} ffl_terrain;

typedef struct ffl_atlas {
    ffl_job *job;
    const ffl_brief *brief;
    /* The first failure to read a page. Such a page looks flat, so check this after each batch. */
    ffl_status status;
    double cell;
    int64_t column, row; /* of the first sample, on the world's lattice */
    ffl_xz corner;       /* and from the brief's origin */
    int across, down;    /* pages */
    ffl_terrain **pages;
} ffl_atlas;

/* The lattice is the coarsest power of two that is at least as fine as `detail`. Close the atlas even
 * if this fails. */
ffl_status ffl_atlas_open(ffl_atlas *atlas, ffl_job *job, const ffl_brief *brief, ffl_area bounds,
                          double detail);
void ffl_atlas_close(ffl_atlas *atlas);

ffl_terrain ffl_atlas_at(ffl_atlas *atlas, ffl_xz at);

/* The toll for straying, where that is as high as it gets; elsewhere 0. It reads no ground. */
float ffl_full_toll_at(const ffl_brief *b, ffl_xz at);

/* Of a metre of line at height `y`. */
static inline float ffl_terrain_cost(const ffl_tariff *tariff, const ffl_terrain *t, double y)
{
    float above = (float)y - t->top, dry = ffl_dry_cost(tariff, above, t->slope_squared);
    if (t->pad > 0)
        dry += t->pad * 6 * ffl_maxf(ffl_off_pad(above) - 1, 0);
    return t->toll + (t->wet > 0 ? ffl_lerp(dry, ffl_wet_cost(tariff, above), t->wet) : dry);
}

#endif
