/* A rough course over a coarse lattice: the cheapest that always moves forward. */
#ifndef FFL_RAIL_MAIN_TRACE_H
#define FFL_RAIL_MAIN_TRACE_H

#include "rail/main/railway.h"

/* Columns run across the course, and each has `rows` places, `cell` apart or so. */
typedef struct ffl_chart {
    const ffl_railway *railway;
    int columns, rows;
    double cell;
    int swerve; /* the most rows from one column to the next */
    /* An endless line goes from the middle row of the first column, at `from`, to that of the last. */
    ffl_xz from, to;
    /* A loop's last column is its first, and it is tied to its best place there. */
    bool loop;
} ffl_chart;

typedef struct ffl_trace_point {
    ffl_xz at;
    float top;  /* of the ground or water */
    float cost; /* of a metre of line there */
    bool wet;
} ffl_trace_point;

/* Writes a point for each column. */
ffl_status ffl_trace(ffl_job *job, const ffl_chart *chart, ffl_trace_point *points);

/* The cheapest place for a line within `reach` of `near` on each axis, leaning to the nearest. */
ffl_status ffl_find_lowland(ffl_job *job, const ffl_railway *railway, ffl_xz near, ffl_xz reach,
                            double cell, ffl_trace_point *best);

/* The direction of a loop at a share of the way round, and the point there at a share of its radii. */
ffl_xz ffl_loop_forward(const ffl_railway *railway, double round);
ffl_xz ffl_loop_at(const ffl_railway *railway, double round, double out);

/* A loop keeps within this share of its ellipse's radii, give or take the spread times its freedom. */
#define FFL_LOOP_MIDDLE 0.7
#define FFL_LOOP_SPREAD 0.18

#endif
