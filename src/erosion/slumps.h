/* Slumps: patches of steep soil that have slid, each leaving a scar above a hummocky tongue. */
#ifndef FFL_EROSION_SLUMPS_H
#define FFL_EROSION_SLUMPS_H

#include "erosion/refine_kernels.h"

/* Adds those that are some 5 to 20 cells wide to `goal`. `share` of the likeliest sites have one. */
ffl_status ffl_add_slumps(ffl_job *job, const ffl_land *land, int level, float share, const float *soil,
                          ffl_sheet *s);

#endif
