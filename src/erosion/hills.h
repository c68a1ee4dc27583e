/* Hills whose rivers are graded. Under one power law, land with gentle rivers has gentle slopes too.
 * But a stream cuts only once it has gathered enough water, so real low country has even, steep sides
 * down to the heads of its streams, and nearly level valleys below them. This adds those sides to the
 * balance, so that the streams branch to fit them. */
#ifndef FFL_EROSION_HILLS_H
#define FFL_EROSION_HILLS_H

#include "erosion/drainage.h"

typedef struct ffl_hill {
    float side; /* the slope that is added above the head of a stream */
    float
        head_km2; /* the catchment there: the larger, the fewer the valleys and the higher the hills */
    float cut;    /* metres by which its streams have lately cut down */
    float even;   /* from 0 to 1, where the rain soaks into rubble, which leaves few hollows */
} ffl_hill;

/* A stage before `cut_to_balance` names this, and adds to it. */
extern const ffl_plane ffl_hill_plane;

/* Hills add nothing to the rivers of a continent that a wider lattice shows. */
#define FFL_WIDEST_HILL_CELL 4096.0f

static inline bool ffl_has_hills(const ffl_land *land)
{
    if (ffl_is_continent(land)) /* in every piece of the finest tier, so that they agree */
        return land->slack == 1;
    return land->settings.lowland > 0 || ffl_is_driven(&land->settings.drives.youth) ||
           ffl_is_driven(&land->settings.drives.folds);
}

/* The pieces of a continent do not, since their trunks may not move. */
static inline bool ffl_bends_valleys(const ffl_terrain *t)
{
    return ffl_has_hills(t->land) && !t->trunks;
}

/* Whether the valleys of its hills are full of gravel, in which the rivers have cut terraces. */
static inline bool ffl_has_fill(const ffl_land *land)
{
    return ffl_has_hills(land) && ffl_has_sediment(land) && !ffl_is_continent(land);
}

/* Whether finer levels learn where rain soaks in, from a steepness below 0: see soaks.c. */
static inline bool ffl_has_soaks(const ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    return (ffl_is_driven(&s->drives.folds) || ffl_has_fill(land)) && !ffl_is_continent(land) &&
           !ffl_is_driven(&s->drives.ice) && !ffl_is_driven(&s->drives.volcanoes);
}

/* Up to 1. Small lands have hills of a finer grain. */
float ffl_hill_scale(const ffl_land *land);

/* How well the rock stands, from about -1 to 1, in scratch memory: massifs and basins, thin beds along
 * the strike, and joints across it. */
ffl_status ffl_firmness_over(ffl_job *job, const ffl_terrain *t, ffl_box band, float **firmness);

/* `side` is that on rock of firmness 0. Of two hills in one place, the steeper counts. */
void ffl_add_hill(const ffl_land *land, ffl_hill *hill, float firmness, float side);

/* Adds to the slope of each entry, if the terrain has hills. */
void ffl_steepen_hills(const ffl_terrain *t, const ffl_basins *b, float *restrict slopes);

/* Reading the ground through a warp would dam the gaps in firm rock, and the basins behind would fill
 * and then drain in straight fans. So this lowers the `height` that was read at column `x` of row `z`
 * of `from`, where that is beside a river. Until `cut_dales`, hills keep their `catchment` for it. */
float ffl_keep_river_open(const ffl_terrain *from, const float *heights, float x, float z,
                          float height);

#endif
