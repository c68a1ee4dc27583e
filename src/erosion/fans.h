/* Fans, for a process that traces its own streams. */
#ifndef FFL_EROSION_FANS_H
#define FFL_EROSION_FANS_H

#include "erosion/sweep.h"

typedef struct ffl_fan {
    float radius; /* 0 where there is no apex */
    float level;
} ffl_fan;

/* Finds the fans' apexes. At first each sample's `radius` is how much gravel its stream brings, from 0
 * to 1, and must be 0 at outlets. `room`, if not NULL, is a plane of the largest radius. */
ffl_status ffl_find_fans(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const int *donors,
                         const float *room, ffl_fan *fans);

/* Heaps them, which may leave hollows. It uses the stations. */
ffl_status ffl_heap_fans(ffl_job *job, ffl_terrain *t, ffl_fan *fans);

#endif
