/* All that the surface rules read about a tile. Fields have the tile's stride, and no rim. */
#ifndef FFL_WORLD_SURFACE_SITE_H
#define FFL_WORLD_SURFACE_SITE_H

#include "world/features/marks.h"
#include "world/surface/climate.h"
#include "world/surface/rules.h"

/* The mean height around each sample, over a width of two or three cells. */
typedef struct ffl_surround {
    const float *height;
    float cell;
} ffl_surround;

typedef struct ffl_site {
    const ffl_tile *tile;
    const ffl_cover_rules *rules;
    const ffl_strata_rules *strata;
    float sea_level;
    float spacing;    /* the larger of the two */
    float slope_gain; /* restores the steepness that a coarse spacing flattens */
    float blur;       /* 0 close up, and towards 1 where a sample holds many patches */
    ffl_climate climate;
    ffl_surround gully, valley;
    const float *waterside;        /* 0 to 1: the nearness of rivers and lakes */
    const float *seaside;          /* 0 to 1: the share of sea nearby; NULL for none */
    const float *banks;            /* 0 to 1: fresh water within a few metres; NULL for none */
    const float *shelter;          /* about -1 to 1: where snow drifts to; NULL without drifts */
    const float *lava;             /* over a half on bare lava and ash; NULL for none */
    const float *salt;             /* 1 on a salt pan; NULL for none */
    const float *patches, *mottle; /* noise, with a standard deviation of up to about a half */
    const float *strata_shift;
    ffl_marks marks;
    const float *ballast, *clearing, *painted; /* 0 to 1: the share of the sample; NULL for none */
} ffl_site;

/* How far from a sample its site looks at water, or at the lie of the land. */
double ffl_site_reach(double spacing, bool of_landform);

/* Gathers the tile's site once, in scratch memory. */
ffl_status ffl_site_of(ffl_job *job, ffl_tile *tile, const ffl_site **site);

#endif
