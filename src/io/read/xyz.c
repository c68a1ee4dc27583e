/* XYZ: points in any order. Those of a regular grid become its samples, with voids where they are
 * missing. Any others are a cloud. */
#include "io/read/xyz_points.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CELLS_A_POINT = 50, /* sparser than this is scattered points, not a clipped grid */
    MAX_VALUES = 2 * FFL_MAX_SIDE,
    TRIAL_CELLS = 1 << 22
};
static const double MAX_CELL_ERROR = 0.15; /* how far rounded coordinates may lie off the grid */
static const double SAME_PLACE = 1e-3;     /* of the widest gap: a smaller one is rounding */
/* Two heights for one place are a fault in a grid that is this full. In others, coordinates that were
 * rounded have met by chance. */
static const double FULL = 0.9;

typedef struct lattice_axis {
    double first, cell, count;
    bool is_regular; /* most of its lines have points; one stray point makes a finer, empty lattice */
} lattice_axis;

/* ---- The lines that the points lie on */

typedef struct value_set {
    int axis;
    double *values;
    size_t count, capacity;
    bool overflows; /* there are more than any grid has */
} value_set;

static int by_value(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Returns the widest gap. */
static double sort_values(value_set *set)
{
    qsort(set->values, set->count, sizeof *set->values, by_value);
    double widest = 0;
    for (size_t i = 1; i < set->count; i++)
        widest = fmax(widest, set->values[i] - set->values[i - 1]);
    return widest;
}

/* Drops repeats, and what lies between two values that differ only by rounding. */
static void make_room(value_set *set)
{
    double rounding = sort_values(set) * SAME_PLACE / 10, *values = set->values;
    size_t kept = 1;
    for (size_t i = 1; i < set->count; i++)
        if (values[i] != values[kept - 1] &&
            (i + 1 == set->count || values[i + 1] - values[kept - 1] > rounding))
            values[kept++] = values[i];
    set->count = kept;
    set->overflows = kept > set->capacity / 4 * 3;
}

static ffl_status collect(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    value_set *set = user;
    for (size_t i = 0; i < count && !set->overflows; i++) {
        double value = points[i].at[set->axis];
        if (set->count == set->capacity)
            make_room(set);
        if (!set->overflows && (set->count == 0 || set->values[set->count - 1] != value))
            set->values[set->count++] = value;
    }
    return FFL_OK;
}

/* Cells are counted gap by gap, so that rounding in the coordinates does not add up. */
static lattice_axis find_axis(value_set *set)
{
    const double *sorted = set->values;
    size_t count = set->count;
    double widest = sort_values(set), narrowest = INFINITY, cells = 0, gaps = 0, single_gaps = 0;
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

static ffl_status find_axes(const io_cloud *cloud, lattice_axis *axes, bool *is_grid, ffl_error *error)
{
    size_t capacity = cloud->count < MAX_VALUES ? (size_t)cloud->count : MAX_VALUES;
    double *values = malloc(capacity * sizeof *values);
    ffl_status status = values ? FFL_OK : IO_FAIL_MEMORY(error);
    double cells = 1;
    *is_grid = true;
    for (int axis = 0; axis < 2 && *is_grid && status == FFL_OK; axis++) {
        value_set set = {axis, values, .capacity = capacity};
        status = ffl_io_cloud_visit(cloud, NULL, collect, &set, error);
        axes[axis] = status == FFL_OK && !set.overflows ? find_axis(&set) : (lattice_axis){0};
        cells *= axes[axis].count;
        *is_grid = axes[axis].is_regular && axes[axis].count >= 2 &&
                   cells <= (double)cloud->count * MAX_CELLS_A_POINT;
    }
    free(values);
    return status;
}

/* ---- The grid */

typedef struct band {
    const lattice_axis *axes;
    size_t width, first_row, rows; /* from the south */
    float *heights;                /* north row first */
    size_t filled;
    bool has_stray;
    unsigned long second_line; /* the first that gives a place a second height, or 0 */
} band;

static ffl_status place_points(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    band *b = user;
    for (const io_point *point = points; point < points + count && !b->has_stray; point++) {
        double x = (point->at[0] - b->axes[0].first) / b->axes[0].cell,
               y = (point->at[1] - b->axes[1].first) / b->axes[1].cell;
        b->has_stray = !(fabs(x - round(x)) <= MAX_CELL_ERROR && fabs(y - round(y)) <= MAX_CELL_ERROR);
        size_t row = b->has_stray ? SIZE_MAX : (size_t)lround(y) - b->first_row;
        if (row >= b->rows)
            continue;
        float *cell = &b->heights[(b->rows - 1 - row) * b->width + (size_t)lround(x)];
        b->filled += isnan(*cell) != 0;
        if (!isnan(*cell) && *cell != point->height && !b->second_line)
            b->second_line = point->line;
        *cell = point->height;
    }
    return FFL_OK;
}

/* Places the middle `rows`. Leaves `*heights` NULL if the points turn out to be scattered. */
static ffl_status fill_band(const io_cloud *cloud, const lattice_axis *axes, size_t rows,
                            void **heights, ffl_error *error)
{
    band b = {axes, (size_t)axes[0].count, ((size_t)axes[1].count - rows) / 2, .rows = rows};
    size_t count = b.width * rows;
    b.heights = malloc(count * sizeof *b.heights);
    if (!b.heights)
        return IO_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        b.heights[i] = NAN;
    ffl_status status = ffl_io_cloud_visit(cloud, NULL, place_points, &b, error);
    if (status == FFL_OK && !b.has_stray && b.second_line && (double)b.filled >= FULL * (double)count)
        status =
            IO_FAIL(error, FFL_ERROR_FORMAT,
                    "line %lu gives a second, different height for the same x and y", b.second_line);
    if (status == FFL_OK && !b.has_stray && !b.second_line)
        *heights = b.heights;
    else
        free(b.heights);
    return status;
}

/* Leaves the grid without a state if the points are scattered. */
static ffl_status make_grid(const io_cloud *cloud, io_grid *grid, ffl_error *error)
{
    lattice_axis axes[2];
    bool is_grid;
    IO_TRY(find_axes(cloud, axes, &is_grid, error));
    if (!is_grid)
        return FFL_OK;
    /* A dense cloud that was rounded to centimetres shows itself before its whole lattice is made. */
    if (axes[0].count * axes[1].count > TRIAL_CELLS) {
        void *trial = NULL;
        IO_TRY(fill_band(cloud, axes, (size_t)ceil(TRIAL_CELLS / axes[0].count), &trial, error));
        if (!trial)
            return FFL_OK;
        free(trial);
    }
    IO_TRY(ffl_io_grid_size(grid, axes[0].count, axes[1].count, error));
    double west = axes[0].first - axes[0].cell / 2,
           north = axes[1].first + (axes[1].count - 0.5) * axes[1].cell;
    memcpy(grid->transform, (double[]){west, axes[0].cell, 0, north, 0, -axes[1].cell},
           sizeof grid->transform);
    grid->has_transform = true;
    return fill_band(cloud, axes, (size_t)grid->height, &grid->state, error);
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
        status = make_grid(&all.cloud, grid, error);
    if (status == FFL_OK && !grid->state) {
        snprintf(grid->format, sizeof grid->format, "Scattered XYZ");
        status = ffl_io_cloud_to_grid(&all.cloud, input, grid, error);
    }
    ffl_io_cloud_free(&all.cloud);
    grid->crs.is_angular = all.in_degrees;
    grid->crs.unit = all.in_degrees ? 1 : all.units[IO_EAST];
    grid->crs.height_unit = all.units[IO_UP];
    return status;
}
