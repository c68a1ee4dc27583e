/* A stem is a river from its spring down to a mouth, or to the last node before a larger river. */
#ifndef FFL_EROSION_MEANDERS_STEMS_H
#define FFL_EROSION_MEANDERS_STEMS_H

#include "erosion/terrain.h"

/* A terrain's stems, in generations. Each generation's are about half as large as those of the one
 * before, and join only those of earlier ones. */
typedef struct ffl_stems {
    int count, generations;
    int *ends;   /* each stem's last node */
    int *starts; /* each generation's first stem, and then their count */
} ffl_stems;

/* In scratch memory. */
ffl_status ffl_find_stems(ffl_job *job, const ffl_terrain *t, ffl_stems *stems);

/* A stem's nodes, downstream, in scratch memory; NULL if that ran out. */
int *ffl_stem_nodes(ffl_job *job, const ffl_terrain *t, int end, int *length);

#endif
