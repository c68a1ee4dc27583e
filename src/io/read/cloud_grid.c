/* A cloud's surface as a grid. It has voids beyond the convex hull of the points. */
#include "io/read/cloud.h"

#include <stdlib.h>
#include <string.h>

/* Chance leaves the corners of a surveyed square bare for about this many points. */
static const double MARGIN_POINTS = 4;

typedef struct cloud_grid {
    io_cloud_plan plan;
    io_output heights;
    /* For each row from the south: the westmost column with ground, and minus the eastmost. */
    double *edges[2];
} cloud_grid;

static ffl_status widen_edges(void *user, const io_point *points, size_t count, ffl_error *error)
{
    (void)error;
    cloud_grid *g = user;
    const io_cloud_plan *plan = &g->plan;
    for (const io_point *point = points; point < points + count; point++) {
        if (!ffl_io_plan_uses(plan, point))
            continue;
        double x = point->at[0] / plan->spacing - plan->first[0];
        int32_t row = (int32_t)(point->at[1] / plan->spacing - plan->first[1] + 0.5);
        row = row < plan->size[1] ? row : plan->size[1] - 1;
        g->edges[0][row] = x < g->edges[0][row] ? x : g->edges[0][row];
        g->edges[1][row] = -x < g->edges[1][row] ? -x : g->edges[1][row];
    }
    return FFL_OK;
}

/* Moves an edge out by the margin, and then to its hull. `moved` and `corners` are scratch. */
static void make_convex(double *edge, int32_t rows, int32_t margin, double *moved, int32_t *corners)
{
    int32_t count = 0;
    for (int32_t j = 0; j < rows; j++) {
        moved[j] = INFINITY;
        for (int32_t k = j > margin ? j - margin : 0; k <= j + margin && k < rows; k++)
            moved[j] = fmin(moved[j], edge[k] - margin);
        if (isinf(moved[j]))
            continue;
        for (; count >= 2; count--) {
            int32_t a = corners[count - 2], b = corners[count - 1];
            if ((moved[b] - moved[a]) * (j - a) < (moved[j] - moved[a]) * (b - a))
                break;
        }
        corners[count++] = j;
    }
    for (int32_t k = 1; k < count; k++)
        for (int32_t a = corners[k - 1], b = corners[k], j = a; j <= b; j++)
            edge[j] = moved[a] + (moved[b] - moved[a]) * (j - a) / (b - a);
}

static ffl_status find_edges(const io_cloud *cloud, cloud_grid *g, ffl_error *error)
{
    int32_t rows = g->plan.size[1];
    g->edges[0] = malloc(3 * (size_t)rows * sizeof(double));
    if (!g->edges[0])
        return IO_FAIL_MEMORY(error);
    g->edges[1] = g->edges[0] + rows;
    for (int32_t j = 0; j < 2 * rows; j++)
        g->edges[0][j] = INFINITY;
    IO_TRY(ffl_io_cloud_visit(cloud, NULL, widen_edges, g, error));
    int32_t *corners = malloc((size_t)rows * sizeof *corners);
    if (!corners)
        return IO_FAIL_MEMORY(error);
    int32_t margin = (int32_t)ceil(MARGIN_POINTS * fmax(g->plan.nodes_a_point, 0.5));
    for (int side = 0; side < 2; side++)
        make_convex(g->edges[side], rows, margin, g->edges[1] + rows, corners);
    free(corners);
    return FFL_OK;
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    const cloud_grid *g = grid->state;
    for (int64_t j = 0; j < part->height; j++, values += part->width) {
        int64_t row = grid->height - 1 - part->row - j;
        IO_TRY(ffl_io_read_at(g->heights.file,
                              (uint64_t)(row * grid->width + part->column) * sizeof *values, values,
                              (size_t)part->width * sizeof *values, error));
        for (int64_t i = 0; i < part->width; i++) {
            double x = (double)(part->column + i);
            values[i] = x >= g->edges[0][row] && -x >= g->edges[1][row] ? values[i] : NAN;
        }
    }
    return FFL_OK;
}

static void close_grid(void *state)
{
    cloud_grid *g = state;
    ffl_io_output_close(&g->heights);
    free(g->edges[0]);
    free(g);
}

static void describe(const io_cloud *cloud, const io_cloud_plan *plan, const io_input *input,
                     io_grid *grid)
{
    size_t length = strlen(grid->format);
    bool is_sorted = cloud->is_pool ? !cloud->counts[IO_UNSORTED] && !cloud->counts[IO_ALOFT]
                                    : cloud->counts[IO_GROUND] > 0;
    snprintf(grid->format + length, sizeof grid->format - length, ", a surface through %llu%s points",
             (unsigned long long)plan->used, is_sorted ? " ground" : "");
    if (plan->strays)
        ffl_io_note(input->listener, "%s: %llu stray %s far from all the others, and left out",
                    input->name, (unsigned long long)plan->strays,
                    plan->strays == 1 ? "point is" : "points are");
}

ffl_status ffl_io_cloud_to_grid(const io_cloud *cloud, const io_input *input, io_grid *grid,
                                ffl_error *error)
{
    cloud_grid *g = grid->state = calloc(1, sizeof *g);
    grid->close = close_grid;
    grid->read = read_values;
    grid->is_thread_safe = true;
    if (!g)
        return IO_FAIL_MEMORY(error);
    const io_cloud_plan *plan = &g->plan;
    IO_TRY(ffl_io_spool_open(&g->heights, error));
    IO_TRY(ffl_io_plan_cloud(cloud, input, &g->plan, error));
    IO_TRY(ffl_io_grid_size(grid, plan->size[0], plan->size[1], error));
    double cell = plan->spacing, west = (plan->first[0] - 0.5) * cell,
           north = (plan->first[1] + plan->size[1] - 0.5) * cell;
    memcpy(grid->transform, (double[]){west, cell, 0, north, 0, -cell}, sizeof grid->transform);
    grid->has_transform = true;
    describe(cloud, plan, input, grid);
    IO_TRY(find_edges(cloud, g, error));
    return ffl_io_fit_cloud(cloud, plan, &g->heights, error);
}
