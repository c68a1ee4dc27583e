/* Refinement of land that has more than rivers at work on it. At each level, runoff gathers and cuts
 * gullies, their sides slide or creep, and hard rock stands out. */
#ifndef FFL_EROSION_SLOPES_H
#define FFL_EROSION_SLOPES_H

#include "erosion/refine_kernels.h"

static inline bool ffl_is_weathered(const ffl_land *land)
{
#define FFL_OR_IS_DRIVEN(name, help) || ffl_is_driven(&land->settings.drives.name)
    return ffl_is_continent(land) || land->settings.lowland > 0 FFL_LAND_DRIVES(FFL_OR_IS_DRIVEN);
#undef FFL_OR_IS_DRIVEN
}

/* How far in from a sheet's edge ffl_weather_slopes spoils it. */
int ffl_weathering_margin(int level);
ffl_status ffl_weather_slopes(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s);

/* What one level does. Heights are in proportion to the fall over a cell. */
typedef struct ffl_weathering {
    int rounds;    /* of runoff */
    float head;    /* the catchment, in cells, at which a gully starts */
    float cut;     /* in each round */
    float creep;   /* of soil, in each round */
    float sharpen; /* of crests and creases */
    float swell;   /* lumps, which steer the runoff */
    float lift;    /* of spurs, which makes up for what is worn off them */
    float crags, ledges;
    float bed; /* metres from one hard bed to the next */
    float a, b, c, d, most, steep, deep, cap, dither, width;
    int steps, settles;
    float length, across, tread, edge, convex, scour, crease, grain, iced, floor, reach, plane, wiggle;
} ffl_weathering;

/* Planes over the sheet. */
typedef struct ffl_slopes {
    ffl_weathering is;
    float rugged, river_area, strike[2];
    uint32_t salt; /* the same at every level, so that each finds the same beds */
    const float *soil, *ice;
    const float *swell, *sway, *patches, *outcrops, *dip; /* noises */
    float *yield; /* a catchment times this is 1 at the head of a gully */
    float *deepest, *creep, *way, *room, *depth;
} ffl_slopes;

typedef struct ffl_slope_kernels {
    /* Rim 2. Sets `goal`, and the planes that `wear` reads. */
    void (*aim)(ffl_sheet *sheet, const ffl_slopes *slopes);
    void (*settle)(ffl_sheet *sheet, const ffl_slopes *slopes);
    /* Rim 1 for each round, and 1 more. */
    void (*wear)(ffl_sheet *sheet, const ffl_slopes *slopes);
} ffl_slope_kernels;

typedef struct ffl_gully_kernels {
    void (*aim_for_gullies)(ffl_sheet *sheet, ffl_slopes *slopes);
} ffl_gully_kernels;

FFL_DECLARE_KERNELS(ffl_gully_kernels, ffl_gully);
FFL_DECLARE_KERNELS(ffl_slope_kernels, ffl_slope);

#endif
