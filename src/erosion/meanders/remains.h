/* What a wandering river has left behind. `reaches` are those of one stem, and end with one of no
 * length; or it is NULL. */
#ifndef FFL_EROSION_MEANDERS_REMAINS_H
#define FFL_EROSION_MEANDERS_REMAINS_H

#include "erosion/meanders/migrate.h"
#include "erosion/meanders/network.h"

ffl_status ffl_lay_oxbows(ffl_job *job, ffl_draft *draft, const ffl_reach *reaches);

/* These keep clear of all that is laid, so they come last. */
ffl_status ffl_lay_scars(ffl_job *job, ffl_draft *draft, const ffl_reach *reaches);

#endif
