/* A terrain whose valleys are cut, before the stages that only finish the last level. */
#ifndef FFL_EROSION_VALLEYS_H
#define FFL_EROSION_VALLEYS_H

#include "erosion/terrain.h"

/* As ffl_solve_valleys, but shares the work among lands that differ only in what comes later. */
ffl_status ffl_get_valleys(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                           ffl_terrain *t);

#endif
