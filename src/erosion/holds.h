/* Ground that was worn below a river would leave it with no bed and no banks. */
#ifndef FFL_EROSION_HOLDS_H
#define FFL_EROSION_HOLDS_H

#include "erosion/lattice.h"

/* The height below which rivers keep weathering from wearing each sample, or FFL_NO_LAKE. It is in
 * scratch memory. */
ffl_status ffl_holds_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, float **holds);

#endif
