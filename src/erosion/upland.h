/* Ground that stands above the balance of its rivers, because it was lifted lately. Streams
 * keep their old courses, and have cut back into it only so far: a long way if they are large, and
 * hardly at all if they are small. That makes canyons. */
#ifndef FFL_EROSION_UPLAND_H
#define FFL_EROSION_UPLAND_H

#include "erosion/drainage.h"

typedef struct ffl_upland {
    float lift;    /* metres above the land in balance */
    float depth;   /* of the rock that the rest describe: the lift, or more if it was lifted already */
    float keen;    /* over a stream's catchment in km2, this adds to its slope while it cuts */
    float wall;    /* the slope to which the sides of its valley fall back */
    float ravines; /* metres by which a stream of 1 km2 then notches a step in its bed */
    float hard;    /* from 0 to 1: how far the rock denies a river its flood plain */
} ffl_upland;

/* A stage before `cut_upland` names this, and sets it. */
extern const ffl_plane ffl_upland_plane;

static inline float ffl_hardness_at(const ffl_terrain *t, int sample)
{
    const ffl_upland *uplands = (const ffl_upland *)ffl_plane_in(&t->planes, &ffl_upland_plane);
    return uplands ? uplands[sample].hard : 0;
}

typedef struct ffl_wall_kernels {
    /* Lowers each of `count` samples until it falls by no more than `times` its `rise` in a cell. */
    void (*retreat)(const float *before, const float *rise, float times, int width, int count,
                    float *after);
} ffl_wall_kernels;

FFL_DECLARE_KERNELS(ffl_wall_kernels, ffl_wall);

#endif
