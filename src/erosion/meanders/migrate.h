/* Lets one reach of a river wander over its flood plain. */
#ifndef FFL_EROSION_MEANDERS_MIGRATE_H
#define FFL_EROSION_MEANDERS_MIGRATE_H

#include "erosion/terrain.h"

typedef struct ffl_bend {
    float x, z;  /* in cells */
    float along; /* where it was born on the reach, counted in nodes */
    float width; /* in cells */
    float water;
    float pace; /* 0 at the ends of the reach, and about 1 between */
} ffl_bend;

/* A loop that was cut off, or the whole course as it once was. */
typedef struct ffl_old_course {
    size_t first; /* of its bends */
    int count;
    float age; /* from 1, when the river began to wander, to 0 */
    bool is_loop;
} ffl_old_course;

typedef struct ffl_reach {
    const int *nodes; /* of the terrain, downstream */
    int length;
    /* The new course has the same ends, and links of under two cells. */
    ffl_bend *course;
    int count;
    ffl_old_course *past; /* from the oldest */
    ffl_bend *bends;      /* of those */
    size_t past_count, past_capacity, bend_count, bend_capacity;
} ffl_reach;

typedef struct ffl_migration {
    const ffl_terrain *t;
    const float *clearance; /* cells from each sample to the nearest lake or outlet */
    const float *sediment;  /* from 0 to 1: how readily a bank gives way */
} ffl_migration;

/* Whether node `n` of the terrain is on a large, gentle river over sediment. */
bool ffl_may_wander(const ffl_migration *m, int n);

/* Makes the reach's course and past, which the caller frees, also after a failure. */
ffl_status ffl_migrate(ffl_job *job, const ffl_migration *m, ffl_reach *reach);

/* From 1 in open country to 0 where hills stand high over the water, within two cells of a sample. */
float ffl_openness(const ffl_terrain *t, int sample, float water);

#endif
