/* The land's water, once other nodes have reshaped its ground.
 *
 * Those nodes are a lift: where the land is at some height, they give another. Lifting the water's
 * surface alone would tilt lakes and make rivers climb. So each lake falls to the lowest point of its
 * lifted shore, and each river is graded again: it stays under its banks, lies level behind a rise in
 * its bed, and is dry from where the bed climbs out of it to where the bed falls again. Water only ever
 * falls or leaves, and where the lift keeps the order of heights, none does. */
#ifndef FFL_EROSION_WATER_WATER_H
#define FFL_EROSION_WATER_WATER_H

#include "erosion/sample.h"

typedef struct ffl_lift {
    /* Replaces each of the land's heights by the ground that it becomes, or by FFL_NOWHERE if that
     * place is not part of the result. All arrays have a vector of room past their end. */
    ffl_status (*apply)(ffl_job *job, const void *user, const double *x, const double *z, size_t count,
                        double spacing, float *heights);
    const void *user;
    uint64_t key; /* for the cache */
} ffl_lift;

#define FFL_NOWHERE (-1e30f)

/* Places on the land, what it has there, and what the lift makes of that. */
typedef struct ffl_lifted {
    size_t count;
    double spacing;
    const double *x, *z;
    const float *surface;        /* the land's own ground or water */
    const float *lifted_surface; /* that, lifted */
    const float *ground;         /* its bed, lifted */
    float *water, *flow;         /* the land's own, to be replaced; `flow` may be NULL */
} ffl_lifted;

ffl_status ffl_regrade_water(ffl_job *job, const ffl_land *land, const ffl_lift *lift,
                             const ffl_lifted *samples);

/* For a sea below the land's own: deepens `water` to fill the hollows of the bared sea bed. `lift` is
 * NULL for the land as it is. */
ffl_status ffl_flood_shelf(ffl_job *job, const ffl_land *land, const ffl_lift *lift, float sea_level,
                           const ffl_lifted *samples);

/* Whether the water between two points of a line may lie in the area. */
static inline bool ffl_touches(ffl_area area, const ffl_river_point *a, const ffl_river_point *b)
{
    double half = 0.5 * ffl_maxf(a->width, b->width);
    return ffl_maxd(a->x, b->x) + half >= area.west && ffl_mind(a->x, b->x) - half <= area.east &&
           ffl_maxd(a->z, b->z) + half >= area.north && ffl_mind(a->z, b->z) - half <= area.south;
}

/* Gets a line of two points or more, in order downstream, which it may change. */
typedef ffl_status ffl_line_visitor(ffl_job *job, void *user, ffl_river_point *points, size_t count);

/* Visits the rivers in an area, as the land of that spacing has them, right down to their mouths under
 * the sea. `lift` is NULL for the land as it is. */
ffl_status ffl_land_rivers(ffl_job *job, const ffl_land *land, const ffl_lift *lift, ffl_area area,
                           double spacing, ffl_line_visitor *visit, void *user);

#endif
