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

/* Gets each loop that the river cuts off late enough for it still to hold water. */
typedef ffl_status ffl_loop_visitor(ffl_job *job, void *user, const ffl_bend *loop, int count);

typedef struct ffl_migration {
    const ffl_terrain *t;
    const float *clearance; /* cells from each sample to the nearest lake or outlet */
    const float *sediment;
    ffl_loop_visitor *cut_off;
    void *user;
} ffl_migration;

/* Whether node `n` of the terrain is on a large, gentle river over sediment. */
bool ffl_may_wander(const ffl_migration *m, int n);

/* `reach` lists nodes of the terrain, downstream. The new course, in scratch memory, has the same ends,
 * and links of under two cells. */
ffl_status ffl_migrate(ffl_job *job, const ffl_migration *m, const int *reach, int length,
                       ffl_bend **course, int *count);

#endif
