#include "io/export/globe/chart.h"

#include <math.h>
#include <stdlib.h>

bool ffl_io_chart_open(io_chart *chart, double steps_across, double steps_down)
{
    for (int axis = 0; axis < 2; axis++)
        chart->nodes[axis] =
            (int32_t)fmin(fmax(ceil(axis ? steps_down : steps_across) + 1, 4), IO_CHART_MOST_NODES);
    chart->values = calloc((size_t)chart->nodes[0] * (size_t)chart->nodes[1],
                           (size_t)chart->channels * sizeof(double));
    return chart->values != NULL;
}

static double node_at(const io_chart *chart, int axis, int32_t index)
{
    double share = (double)index / (chart->nodes[axis] - 1);
    return chart->low[axis] * (1 - share) + chart->high[axis] * share;
}

void ffl_io_chart_list_nodes(const io_chart *chart, double *pairs)
{
    for (int32_t j = 0; j < chart->nodes[1]; j++)
        for (int32_t i = 0; i < chart->nodes[0]; i++) {
            *pairs++ = node_at(chart, 0, i);
            *pairs++ = node_at(chart, 1, j);
        }
}

io_taps ffl_io_chart_taps(const io_chart *chart, int axis, double position)
{
    int32_t last = chart->nodes[axis] - 1;
    double at = (position - chart->low[axis]) / (chart->high[axis] - chart->low[axis]) * last;
    double first = fmin(fmax(floor(at) - 1, 0), last - 3), t = at - first;
    return (io_taps){(int32_t)first,
                     {(1 - t) * (2 - t) * (3 - t) / 6, t * (2 - t) * (3 - t) / 2,
                      t * (t - 1) * (3 - t) / 2, t * (t - 1) * (t - 2) / 6}};
}

void ffl_io_chart_slice(const io_chart *chart, double position, double *row)
{
    io_taps taps = ffl_io_chart_taps(chart, 1, position);
    size_t count = (size_t)chart->nodes[0] * (size_t)chart->channels;
    const double *from = chart->values + (size_t)taps.first * count, *w = taps.weights;
    for (size_t i = 0; i < count; i++)
        row[i] = w[0] * from[i] + w[1] * from[count + i] + w[2] * from[2 * count + i] +
                 w[3] * from[3 * count + i];
}

void ffl_io_chart_read(const io_chart *chart, double across, double down, double *values)
{
    io_taps x = ffl_io_chart_taps(chart, 0, across), y = ffl_io_chart_taps(chart, 1, down);
    for (int32_t k = 0; k < chart->channels; k++)
        values[k] = 0;
    for (int32_t j = 0; j < 4; j++) {
        const double *node =
            chart->values + ((y.first + j) * chart->nodes[0] + x.first) * chart->channels;
        for (int32_t i = 0; i < 4; i++)
            for (int32_t k = 0; k < chart->channels; k++)
                values[k] += x.weights[i] * y.weights[j] * *node++;
    }
}
