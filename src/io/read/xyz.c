/* XYZ: points of a regular grid, in any order. Those that are missing are voids. */
#include "io/read/xyz_points.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS_A_POINT = 50 }; /* sparser than this is scattered points, not a clipped grid */
static const double MAX_CELL_ERROR = 0.15; /* how far rounded coordinates may lie off the grid */
static const double SAME_PLACE = 1e-3;     /* of the widest gap: a smaller one is rounding */

typedef struct lattice_axis {
    double first, cell, count;
    bool is_regular; /* most of its lines have points; one stray point makes a finer, empty lattice */
} lattice_axis;

static int by_value(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Cells are counted gap by gap, so that rounding in the coordinates does not add up. */
static lattice_axis find_axis(const io_points *all, int axis, double *sorted)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (count == 0 || sorted[count - 1] != all->points[i].at[axis])
            sorted[count++] = all->points[i].at[axis];
    qsort(sorted, count, sizeof *sorted, by_value);
    double widest = 0, narrowest = INFINITY, cells = 0, gaps = 0, single_gaps = 0;
    for (size_t i = 1; i < count; i++)
        widest = fmax(widest, sorted[i] - sorted[i - 1]);
    for (size_t i = 1; i < count; i++)
        if (sorted[i] - sorted[i - 1] > widest * SAME_PLACE)
            narrowest = fmin(narrowest, sorted[i] - sorted[i - 1]);
    for (size_t i = 1; i < count; i++) {
        double steps = round((sorted[i] - sorted[i - 1]) / narrowest);
        cells += steps;
        gaps += steps >= 1;
        single_gaps += steps == 1;
    }
    return (lattice_axis){sorted[0], cells > 0 ? (sorted[count - 1] - sorted[0]) / cells : 0, cells + 1,
                          2 * single_gaps >= gaps};
}

static ffl_status fail_scattered(ffl_error *error)
{
    return IO_FAIL(error, FFL_ERROR_FORMAT,
                   "its points are not on a regular grid; put them on one first, with gdal_grid");
}

static ffl_status place_points(const io_points *all, const lattice_axis *axes, io_grid *grid,
                               ffl_error *error)
{
    size_t count = (size_t)grid->width * (size_t)grid->height;
    float *heights = grid->state = calloc(count, sizeof *heights);
    if (!heights)
        return IO_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        heights[i] = NAN;
    for (const io_point *point = all->points; point < all->points + all->count; point++) {
        double x = (point->at[0] - axes[0].first) / axes[0].cell,
               y = (point->at[1] - axes[1].first) / axes[1].cell;
        if (!(fabs(x - round(x)) <= MAX_CELL_ERROR && fabs(y - round(y)) <= MAX_CELL_ERROR))
            return fail_scattered(error);
        float *cell =
            &heights[(size_t)(grid->height - 1 - lround(y)) * (size_t)grid->width + (size_t)lround(x)];
        if (!isnan(*cell) && *cell != point->height)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "line %lu gives a second, different height for the same x and y",
                           (unsigned long)point->line);
        *cell = point->height;
    }
    return FFL_OK;
}

static ffl_status make_grid(const io_points *all, io_grid *grid, ffl_error *error)
{
    double *sorted = calloc(all->count, sizeof *sorted);
    if (!sorted)
        return IO_FAIL_MEMORY(error);
    lattice_axis axes[2];
    for (int axis = 0; axis < 2; axis++)
        axes[axis] = find_axis(all, axis, sorted);
    free(sorted);
    if (axes[0].count < 2 || axes[1].count < 2)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its points lie on one line, and a grid needs two rows and two columns");
    if (!(axes[0].is_regular && axes[1].is_regular &&
          axes[0].count * axes[1].count <= (double)all->count * MAX_CELLS_A_POINT))
        return fail_scattered(error);
    IO_TRY(ffl_io_grid_size(grid, axes[0].count, axes[1].count, error));
    double west = axes[0].first - axes[0].cell / 2,
           north = axes[1].first + (axes[1].count - 0.5) * axes[1].cell;
    memcpy(grid->transform, (double[]){west, axes[0].cell, 0, north, 0, -axes[1].cell},
           sizeof grid->transform);
    grid->has_transform = true;
    return place_points(all, axes, grid, error);
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    (void)error;
    for (int64_t j = 0; j < part->height; j++)
        memcpy(values + j * part->width,
               (float *)grid->state + (part->row + j) * grid->width + part->column,
               (size_t)part->width * sizeof *values);
    return FFL_OK;
}

ffl_status ffl_io_open_xyz(const io_input *input, io_grid *grid, ffl_error *error)
{
    io_points all;
    grid->close = free;
    grid->read = read_values;
    grid->is_thread_safe = true;
    snprintf(grid->format, sizeof grid->format, "XYZ points");
    ffl_status status = ffl_io_read_points(input, &all, error);
    if (status == FFL_OK)
        status = make_grid(&all, grid, error);
    free(all.points);
    grid->crs.is_angular = all.in_degrees;
    grid->crs.unit = all.in_degrees ? 1 : all.units[IO_EAST];
    grid->crs.height_unit = all.units[IO_UP];
    return status;
}
