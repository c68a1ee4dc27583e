/* A smooth map of the plane, kept as a table and read with cubics. PROJ fills it once. After that a
 * reading is quick, cannot fail, and has the same bits on every thread and in every tile. */
#ifndef FFL_IO_EXPORT_CHART_H
#define FFL_IO_EXPORT_CHART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { IO_CHART_MOST_NODES = 257 }; /* on an axis */

typedef struct io_chart {
    double low[2], high[2];
    int32_t nodes[2], channels;
    double *values; /* row after row; the owner frees them */
} io_chart;

/* The four nodes that a position on one axis is read from. Past the ends, the cubic runs on. */
typedef struct io_taps {
    int32_t first;
    double weights[4];
} io_taps;

/* Sets `nodes` for so many steps on each axis, within the limits, and allocates `values`. */
bool ffl_io_chart_open(io_chart *chart, double steps_across, double steps_down);

/* Writes each node's position. */
void ffl_io_chart_list_nodes(const io_chart *chart, double *pairs);

io_taps ffl_io_chart_taps(const io_chart *chart, int axis, double position);

/* The row of nodes that there would be at this position on the second axis. */
void ffl_io_chart_slice(const io_chart *chart, double position, double *row);

void ffl_io_chart_read(const io_chart *chart, double across, double down, double *values);

#endif
