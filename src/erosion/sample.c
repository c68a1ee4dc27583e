/* The land at any spacing, from the coarsest level that is at least as fine. */
#include "erosion/levels.h"

enum { BLOCK = 192 }; /* the most samples on a side that one read for points takes */

static int level_for(double spacing)
{
    int level = FFL_FINEST_LEVEL;
    while (cell_size(level + 1) <= spacing)
        level++;
    return level;
}

typedef struct patch {
    ffl_box box;
    float *planes[3];
} patch;

static ffl_status read_patch(ffl_job *job, const ffl_land *land, ffl_box box, int level, patch *p)
{
    p->box = box;
    for (int i = 0; i < 3; i++) {
        p->planes[i] = FFL_SCRATCH(job, float, box_count(box));
        if (!p->planes[i])
            return FFL_FAIL_MEMORY(job->error);
    }
    return ffl_tiles_read(job, land, &ffl_finished_tiles, box, level, p->planes, (size_t)box.w);
}

/* `corners` are north-west, north-east, south-west and south-east. */
static double on_triangles(const double corners[4], bool falling, double u, double v)
{
    const double *c = corners;
    if (falling)
        return u >= v ? c[0] + u * (c[1] - c[0]) + v * (c[3] - c[1])
                      : c[0] + v * (c[2] - c[0]) + u * (c[3] - c[2]);
    return u + v <= 1 ? c[0] + u * (c[1] - c[0]) + v * (c[2] - c[0])
                      : c[3] + (1 - u) * (c[2] - c[3]) + (1 - v) * (c[1] - c[3]);
}

/* Each cell is two triangles, split along its lower diagonal, which keeps every way down open. */
static float value_at(const patch *p, ffl_land_layer layer, double x, double z)
{
    int64_t column = ffl_floor(x), row = ffl_floor(z);
    double u = x - (double)column, v = z - (double)row, surface[4], depth[4];
    ptrdiff_t at = box_index(p->box, column, row);
    if (layer == FFL_LAND_FLOW)
        return p->planes[layer][at + (u > 0.5) + (v > 0.5) * p->box.w];
    if (u == 0 && v == 0)
        return p->planes[layer][at];
    for (int c = 0; c < 4; c++) {
        ptrdiff_t i = at + c % 2 + c / 2 * p->box.w;
        depth[c] = p->planes[FFL_LAND_WATER][i];
        surface[c] = p->planes[FFL_LAND_HEIGHT][i] + p->planes[FFL_LAND_WATER][i];
    }
    bool falling = surface[0] + surface[3] <= surface[1] + surface[2];
    float top = (float)on_triangles(surface, falling, u, v);
    float water = water_step_below(on_triangles(depth, falling, u, v)), bed = top - water;
    if (bed + water != top)
        return layer == FFL_LAND_HEIGHT ? top : 0;
    return layer == FFL_LAND_HEIGHT ? bed : water;
}

/* Samples that lie close together share one read; others are halved until they do. */
ffl_status ffl_land_points(ffl_job *job, const ffl_land *land, ffl_land_layer layer, const double *x,
                           const double *z, size_t count, double spacing, float *out)
{
    int level = level_for(spacing);
    double rate = 1.0 / cell_size(level), west = x[0], east = x[0], north = z[0], south = z[0];
    for (size_t i = 1; i < count; i++) {
        west = ffl_mind(west, x[i]);
        east = ffl_maxd(east, x[i]);
        north = ffl_mind(north, z[i]);
        south = ffl_maxd(south, z[i]);
    }
    double across = (east - west) * rate + 2, down = (south - north) * rate + 2;
    if (ffl_maxd(across, down) > 2 * BLOCK || across * down > 16.0 * (double)count + 256) {
        FFL_TRY(ffl_land_points(job, land, layer, x, z, count / 2, spacing, out));
        return ffl_land_points(job, land, layer, x + count / 2, z + count / 2, count - count / 2,
                               spacing, out + count / 2);
    }
    int64_t column = ffl_floor(west * rate), row = ffl_floor(north * rate);
    ffl_box box = {column, row, (int)(ffl_floor(east * rate) - column) + 2,
                   (int)(ffl_floor(south * rate) - row) + 2};
    ffl_mark mark = ffl_scratch_mark(job);
    patch p;
    FFL_TRY(read_patch(job, land, box, level, &p));
    for (size_t i = 0; i < count; i++)
        out[i] = value_at(&p, layer, x[i] * rate, z[i] * rate);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_land_grid(ffl_job *job, const ffl_land *land, ffl_land_layer layer,
                         const ffl_window *window, float *out, size_t stride)
{
    const double spacing = ffl_mind(window->spacing_x, window->spacing_z);
    const int level = level_for(spacing);
    if (window->spacing_x == cell_size(level) && window->spacing_z == cell_size(level)) {
        float *planes[3] = {0};
        planes[layer] = out;
        return ffl_tiles_read(job, land, &ffl_finished_tiles,
                              (ffl_box){window->column, window->row, window->width, window->height},
                              level, planes, stride);
    }
    enum { ROWS = 32, COLUMNS = 64 };
    ffl_mark mark = ffl_scratch_mark(job);
    double *x = FFL_SCRATCH(job, double, ROWS *COLUMNS), *z = FFL_SCRATCH(job, double, ROWS *COLUMNS);
    float *values = FFL_SCRATCH(job, float, ROWS *COLUMNS);
    if (!x || !z || !values)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_box whole = {0, 0, window->width, window->height};
    for (int row = 0; row < whole.h; row += ROWS)
        for (int column = 0; column < whole.w; column += COLUMNS) {
            ffl_box part = box_overlap(whole, (ffl_box){column, row, COLUMNS, ROWS});
            for (int j = 0, at = 0; j < part.h; j++)
                for (int i = 0; i < part.w; i++, at++) {
                    x[at] = (double)(window->column + column + i) * window->spacing_x;
                    z[at] = (double)(window->row + row + j) * window->spacing_z;
                }
            FFL_TRY(ffl_land_points(job, land, layer, x, z, box_count(part), spacing, values));
            ffl_copy_box(values, part, out, whole, stride);
        }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
