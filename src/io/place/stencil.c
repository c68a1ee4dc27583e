#include "io/place/stencil.h"

#include <math.h>
#include <string.h>

/* In samples of the window, from its upper end to its lower. */
typedef struct edge {
    double x[2], z[2];
    int32_t way;
} edge;

static edge edge_of(const ffl_shape_part *ring, size_t index, const ffl_window *window)
{
    const double *a = ring->points + 2 * index, *b = ring->points + 2 * ((index + 1) % ring->count);
    const double *ends[2] = {a[1] < b[1] ? a : b, a[1] < b[1] ? b : a};
    edge e = {.way = a[1] < b[1] ? 1 : -1};
    for (int k = 0; k < 2; k++) {
        e.x[k] = ends[k][0] / window->spacing_x - (double)window->column;
        e.z[k] = ends[k][1] / window->spacing_z - (double)window->row;
    }
    return e;
}

static double x_at(const edge *e, double z)
{
    return e->x[0] + (e->x[1] - e->x[0]) * (z - e->z[0]) / (e->z[1] - e->z[0]);
}

static int held(double value, int low, int high)
{
    return (int)fmax(low, fmin(high, value));
}

/* What the ring adds to the count of those around a sample, when a downward edge is passed going east.
 */
static int32_t sense_of(const ffl_shape_part *ring)
{
    const double *p = ring->points;
    double area = 0;
    for (size_t i = 1; i + 1 < ring->count; i++)
        area +=
            (p[2 * i] - p[0]) * (p[2 * i + 3] - p[1]) - (p[2 * i + 2] - p[0]) * (p[2 * i + 1] - p[1]);
    return (area < 0) == (ring->kind == FFL_PART_RING) ? 1 : -1;
}

static void add_crossings(const edge *e, int32_t sense, const ffl_window *window, int32_t *counts)
{
    for (int j = held(ceil(e->z[0]), 0, window->height); j < window->height && j < e->z[1]; j++) {
        int i = held(ceil(x_at(e, j)), 0, window->width);
        if (i < window->width)
            counts[j * window->width + i] += sense * e->way;
    }
}

static void keep_corners(const edge *e, const ffl_window *window, int32_t *kept)
{
    for (int j = held(floor(e->z[0]), -1, window->height); j < window->height && j <= e->z[1]; j++) {
        double a = j > e->z[0] ? x_at(e, j) : e->x[0], b = j + 1 < e->z[1] ? x_at(e, j + 1) : e->x[1];
        int west = held(floor(fmin(a, b)), 0, window->width),
            east = held(floor(fmax(a, b)) + 2, 0, window->width);
        for (int row = j < 0 ? 0 : j; row <= j + 1 && row < window->height; row++)
            for (int i = west; i < east; i++)
                kept[row * window->width + i] = 1;
    }
}

size_t ffl_io_stencil(const ffl_shape *shape, const ffl_window *window, bool with_corners,
                      int32_t *kept)
{
    const ffl_shape_part *ring, *end = shape->parts + shape->part_count;
    size_t count = (size_t)window->width * (size_t)window->height, total = 0;
    memset(kept, 0, count * sizeof *kept);
    for (ring = shape->parts; ring < end; ring++) {
        int32_t sense = sense_of(ring);
        for (size_t i = 0; i < ring->count; i++) {
            edge e = edge_of(ring, i, window);
            add_crossings(&e, sense, window, kept);
        }
    }
    for (int32_t *row = kept; row < kept + count; row += window->width)
        for (int32_t i = 0, around = 0; i < window->width; i++) {
            around += row[i];
            row[i] = around != 0;
        }
    for (ring = shape->parts; with_corners && ring < end; ring++)
        for (size_t i = 0; i < ring->count; i++) {
            edge e = edge_of(ring, i, window);
            keep_corners(&e, window, kept);
        }
    for (size_t i = 0; i < count; i++)
        total += (size_t)kept[i];
    return total;
}
