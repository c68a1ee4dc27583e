/* Runnels: the narrow, dry beds that storms cut along hollows and across floors. They are traced on the
 * ground of a coarser level and drawn as curves, so they are crisp at any angle. */
#ifndef FFL_EROSION_RUNNELS_H
#define FFL_EROSION_RUNNELS_H

#include "erosion/refine_kernels.h"

/* Lowers the heights in `steps`, each of which has a rim of 1. */
ffl_status ffl_cut_runnels(ffl_job *job, const ffl_land *land, int level, int steps, ffl_sheet *s);

#endif
