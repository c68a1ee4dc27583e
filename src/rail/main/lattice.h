/* The ground on a coarse lattice, with what a line would cost at each place. */
#ifndef FFL_RAIL_MAIN_LATTICE_H
#define FFL_RAIL_MAIN_LATTICE_H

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
    /* A whole number of strides from the line's home, if that is known. */
    bool has_even_x;
    double even_x;
    const ffl_xz
        *view; /* the middle of the default window, if a line along the valleys may be near it */
} ffl_chart;

typedef struct ffl_trace_point {
    ffl_xz at;
    float top;  /* of the ground or water */
    float cost; /* of a metre of line there */
    bool wet;
    float catchment; /* of the river there, for a line along the valleys; else 0 */
} ffl_trace_point;

/* In scratch memory. */
typedef struct ffl_traced {
    ffl_trace_point *points;
    int count;
} ffl_traced;

typedef struct ffl_charted {
    const ffl_chart *chart;
    ffl_trace_point *points; /* column after column */
    int *offsets;            /* of each column's rows, from the first's */
    bool *is_near; /* for each point, once ffl_survey_near has narrowed the lattice; else NULL */
} ffl_charted;

/* Completes a lattice that has its chart, in scratch memory. */
ffl_status ffl_survey_lattice(ffl_job *job, ffl_charted *l);

/* For a railway that surveys from afar: looks closely at the points near a course, and prices them
 * again. */
ffl_status ffl_survey_near(ffl_job *job, ffl_charted *l, const ffl_traced *course);

/* `level_row` is counted as the first column's rows are. */
static inline const ffl_trace_point *ffl_point_near(const ffl_charted *l, int column, int level_row)
{
    column = ffl_clampi(column, 0, l->chart->columns - 1);
    return &l->points[column * l->chart->rows +
                      ffl_clampi(level_row - l->offsets[column], 0, l->chart->rows - 1)];
}

/* The index of such a point, or -1 if it is outside. */
static inline int ffl_lattice_point(const ffl_charted *l, int column, int level_row)
{
    if (column < 0 || column >= l->chart->columns)
        return -1;
    const int row = level_row - l->offsets[column];
    return row < 0 || row >= l->chart->rows ? -1 : column * l->chart->rows + row;
}

/* The same for the point so many cells across and down from another. */
static inline int ffl_lattice_step(const ffl_charted *l, int from, int across, int down)
{
    const int column = from / l->chart->rows;
    return ffl_lattice_point(l, column + across, from % l->chart->rows + l->offsets[column] + down);
}

/* The direction of a loop at a share of the way round, and the point there at a share of its radii. */
ffl_xz ffl_loop_forward(const ffl_railway *railway, double round);
ffl_xz ffl_loop_at(const ffl_railway *railway, double round, double out);

/* A loop keeps within this share of its ellipse's radii, give or take the spread times its freedom. */
#define FFL_LOOP_MIDDLE 0.7
#define FFL_LOOP_SPREAD 0.18

#endif
