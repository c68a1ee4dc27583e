#include "world/surface/coarse.h"

#include "base/scalar.h"
#include "world/surface/kernels.h"

double ffl_coarse_cell(double least)
{
    double cell = 0x1p-12;
    while (cell < least && 2 * cell <= FFL_MAX_SPACING)
        cell *= 2;
    return cell;
}

static double cells_to(int64_t index, double spacing, double cell)
{
    return (double)index * spacing * (1 / cell);
}

ffl_window ffl_coarse_window(const ffl_window *fine, double cell)
{
    int64_t west = ffl_floor(cells_to(fine->column, fine->spacing_x, cell));
    int64_t east = ffl_floor(cells_to(fine->column + fine->width - 1, fine->spacing_x, cell));
    int64_t north = ffl_floor(cells_to(fine->row, fine->spacing_z, cell));
    int64_t south = ffl_floor(cells_to(fine->row + fine->height - 1, fine->spacing_z, cell));
    return (ffl_window){west - 1, north - 1, (int32_t)(east - west + 4), (int32_t)(south - north + 4),
                        cell,     cell};
}

static void place(int64_t first, int count, double spacing, int64_t coarse_first, double cell,
                  ffl_spline_axis *axis)
{
    for (int i = 0; i < count; i++) {
        double cells = cells_to(first + i, spacing, cell);
        int64_t whole = ffl_floor(cells);
        axis->first[i] = (int32_t)(whole - 1 - coarse_first);
        axis->t[i] = (float)(cells - (double)whole);
    }
}

ffl_status ffl_coarse_spread(ffl_job *job, const ffl_tile *tile, const ffl_window *coarse,
                             const float *values, const float **field)
{
    const ffl_window *w = &tile->window;
    float *out = FFL_SCRATCH(job, float, tile->stride * w->height);
    ffl_mark mark = ffl_scratch_mark(job);
    float *rows = FFL_SCRATCH(job, float, FFL_TILE_MOST * coarse->height);
    if (!out || !rows)
        return FFL_FAIL_MEMORY(job->error);
    ffl_spline_axis across = {0}, down = {0};
    place(w->column, w->width, w->spacing_x, coarse->column, coarse->spacing_x, &across);
    place(w->row, w->height, w->spacing_z, coarse->row, coarse->spacing_z, &down);
    FFL_PICK_KERNELS(ffl_field, job->context)->spread(tile, coarse, values, &across, &down, rows, out);
    ffl_scratch_rewind(job, mark);
    *field = out;
    return FFL_OK;
}
