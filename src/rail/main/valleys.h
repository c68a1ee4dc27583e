/* The course of a line that keeps to valleys and shores, whichever way they turn. Its legs still follow
 * one another from west to east, so they meet at gates: places that the course passes once, eastward.
 */
#ifndef FFL_RAIL_MAIN_VALLEYS_H
#define FFL_RAIL_MAIN_VALLEYS_H

#include "rail/main/lattice.h"

typedef struct ffl_gate {
    ffl_trace_point point;
    ffl_xz heading; /* within 60 degrees of east */
} ffl_gate;

/* From one end of the chart to the other. */
ffl_status ffl_trace_valleys(ffl_job *job, const ffl_chart *chart, ffl_traced *course);

/* The index of the best gate after the point `first`, among those whose x is within `play` of `even`.
 */
int ffl_choose_gate(const ffl_traced *course, int first, double even, double play);
ffl_gate ffl_gate_at(const ffl_traced *course, int index);

/* A gate within `reach` of `near` on each axis, on the best way past there. */
ffl_status ffl_find_passage(ffl_job *job, const ffl_railway *railway, ffl_xz near, ffl_xz reach,
                            double cell, ffl_gate *gate);

/* The place from which the strides are counted. */
typedef struct ffl_home {
    ffl_trace_point point;
    ffl_xz view; /* the middle of the default window, for a line along the valleys */
} ffl_home;

/* The place in the default window from which a ride to the east would start best. */
ffl_status ffl_find_valley_home(ffl_job *job, const ffl_railway *railway, double cell, ffl_home *home);

/* The same once the ride has a goal: the end of a chart that is drawn from the home. The gate is
 * within `play` of the home on each axis. */
ffl_status ffl_find_start(ffl_job *job, ffl_chart chart, const ffl_home *home, ffl_xz play,
                          ffl_gate *gate);

#endif
