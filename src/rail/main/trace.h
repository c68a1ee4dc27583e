/* A rough course over a coarse lattice: the cheapest that always moves forward. */
#ifndef FFL_RAIL_MAIN_TRACE_H
#define FFL_RAIL_MAIN_TRACE_H

#include "rail/main/lattice.h"

/* The course has a point for each column. */
ffl_status ffl_trace(ffl_job *job, const ffl_chart *chart, ffl_traced *course);

/* The cheapest place for a line within `reach` of `near` on each axis, leaning to the nearest. */
ffl_status ffl_find_lowland(ffl_job *job, const ffl_railway *railway, ffl_xz near, ffl_xz reach,
                            double cell, ffl_trace_point *best);

#endif
