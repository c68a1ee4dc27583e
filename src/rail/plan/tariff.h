/* What a line costs to build, as multiples of a metre of it on level ground. */
#ifndef FFL_RAIL_PLAN_TARIFF_H
#define FFL_RAIL_PLAN_TARIFF_H

#include "base/scalar.h"

#define FFL_CLEARANCE_M 3.6f /* from water up to the line, before vertical curves take their share */
#define FFL_OVER_SEA_M 14.0f /* the height that a viaduct would have by choice */
#define FFL_COVER_M 13.5f    /* from water down to a line that tunnels under it, likewise */

typedef struct ffl_tariff {
    float viaduct, over_water, tunnel;
    float earthworks;       /* for each metre of cut or fill, squared */
    float most_bench;       /* the most that a steep hillside adds */
    float deck;             /* the height in metres from which a bridge gets very dear */
    float clearance, cover; /* metres that the line keeps over water, or under it */
} ffl_tariff;

static const ffl_tariff FFL_MAIN_TARIFF = {
    4.5f, 6, 6.5f, 1 / 55.0f, INFINITY, INFINITY, FFL_CLEARANCE_M, FFL_COVER_M};

static inline float ffl_deck_cost(const ffl_tariff *t, float above)
{
    return 4 * ffl_maxf(above - t->deck, 0);
}

/* `above` is the line's height over the ground, and `slope_squared` the ground's. */
static inline float ffl_dry_cost(const ffl_tariff *t, float above, float slope_squared)
{
    float earthworks =
        1 + above * above * t->earthworks + ffl_minf(2.5f * slope_squared, t->most_bench);
    float piers = above * (1 / 30.0f + above * (1 / 4000.0f));
    return ffl_minf(earthworks, above > 0 ? t->viaduct + piers : t->tunnel) + ffl_deck_cost(t, above);
}

/* How far a line, whose bed is `above` a pad, is from being flush with it or well clear of it. */
static inline float ffl_off_pad(float above)
{
    const float clear = 18, off = above < 0 ? -above : above;
    return ffl_clampf(clear - off, 0, off);
}

/* `above` is the line's height over the water. */
static inline float ffl_wet_cost(const ffl_tariff *t, float above)
{
    float drowned = ffl_minf(t->clearance - above, above + t->cover);
    if (drowned > 0)
        return t->tunnel + 4 * drowned;
    return above < 0 ? t->tunnel
                     : t->over_water + above * above * (1 / 2500.0f) + ffl_deck_cost(t, above);
}

#endif
