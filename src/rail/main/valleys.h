/* The course of a line that keeps to valleys and shores, whichever way they turn. Its legs still follow
 * one another from west to east, so they meet at gates: places that the course passes once, eastward.
 */
#ifndef FFL_RAIL_MAIN_VALLEYS_H
#define FFL_RAIL_MAIN_VALLEYS_H

#include "rail/main/lattice.h"

/* A milestone is within this share of a stride of its even place. */
#define FFL_GATE_PLAY 0.25

typedef struct ffl_gate {
    ffl_trace_point point;
    ffl_xz heading; /* within 60 degrees of east */
    /* How far it could move each way before it cut off another part of the course. May be negative. */
    double room_west, room_east;
} ffl_gate;

/* From one end of the chart to the other. */
ffl_status ffl_trace_valleys(ffl_job *job, const ffl_chart *chart, const ffl_milestone ends[2],
                             ffl_traced *course);

/* The index of the best gate after the point `first`, among those whose x is within `play` of `even`.
 */
int ffl_choose_gate(const ffl_traced *course, int first, double even, double play);
ffl_gate ffl_gate_at(const ffl_traced *course, int index);

/* A gate within `reach` of `near` on each axis, on the best way past there. */
ffl_status ffl_find_passage(ffl_job *job, const ffl_railway *railway, ffl_xz near, ffl_xz reach,
                            double cell, ffl_gate *gate);

/* The gates of the section whose ride starts best in the default window, whose middle is `view`. */
ffl_status ffl_find_first_section(ffl_job *job, const ffl_railway *railway, ffl_xz view, double cell,
                                  ffl_gate gates[2]);

#endif
