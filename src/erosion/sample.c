#include "erosion/sample.h"

#include "erosion/carve/source.h"
#include "erosion/channels.h"
#include "erosion/levels.h"
#include "erosion/points.h"

enum { BLOCK = 192 }; /* the most samples on a side that one read for points takes */

typedef struct patch {
    ffl_box box;
    float *planes[FINISHED_PLANES];
} patch;

static ffl_status read_patch(ffl_job *job, const ffl_land *land, ffl_box box, int level, patch *p)
{
    p->box = box;
    for (int i = 0; i < FINISHED_PLANES; i++) {
        p->planes[i] = FFL_SCRATCH(job, float, box_count(box));
        if (!p->planes[i])
            return FFL_FAIL_MEMORY(job->error);
    }
    return ffl_tiles_read(job, land, &ffl_finished_tiles, box, level, p->planes, (size_t)box.w);
}

static ffl_land_planes moved_on(ffl_land_planes p, size_t by)
{
    return (ffl_land_planes){p.height ? p.height + by : NULL, p.water ? p.water + by : NULL,
                             p.flow ? p.flow + by : NULL, p.as_dug};
}

/* A river that shows at this level carries its valley's water, wherever it wanders on the floor. So dry
 * ground has no catchment as large as that of such a river. */
typedef struct dry_flow {
    float from, most;
} dry_flow;

static dry_flow dry_flow_at(const ffl_land *land, int level)
{
    if (level > land->solve_level || !(land->settings.rivers > 0))
        return (dry_flow){INFINITY, INFINITY};
    return (dry_flow){ffl_maxf(4 * land->river_area, ffl_least_shown_area(level)), land->river_area};
}

/* These two take a finished tile's depth and flow. */
static float seen_water(float depth)
{
    return depth < 0 ? FFL_FILM_M : depth;
}

static float seen_flow(dry_flow dry, float depth, float flow)
{
    return depth == 0 && flow >= dry.from ? dry.most : ffl_maxf(flow, -depth);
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

typedef struct spot {
    float bed, dug, water;
} spot;

/* Each cell is two triangles, split along its lower diagonal, which keeps every way down open. At a
 * shore the water takes its level from the wet corners alone, or it would lean up the bank. */
static spot between_samples(const patch *p, ptrdiff_t at, double u, double v)
{
    double surface[4], depth[4], wet[4], level[4];
    for (int c = 0; c < 4; c++) {
        ptrdiff_t i = at + c % 2 + c / 2 * p->box.w;
        float dug = ffl_maxf(p->planes[FINISHED_DEPTH][i], 0);
        depth[c] = dug;
        surface[c] = p->planes[FINISHED_HEIGHT][i] + dug;
    }
    bool falling = surface[0] + surface[3] <= surface[1] + surface[2];
    float top = (float)on_triangles(surface, falling, u, v);
    float dug = water_step_below(on_triangles(depth, falling, u, v)), bed = top - dug;
    if (dug == 0 || bed + dug != top)
        return (spot){top, 0, 0};
    for (int c = 0; c < 4; c++) {
        wet[c] = depth[c] > 0;
        level[c] = wet[c] * surface[c];
    }
    float stands = (float)(on_triangles(level, falling, u, v) / on_triangles(wet, falling, u, v));
    return (spot){bed, dug, stands < top ? ffl_maxf(stands - bed, 0) : dug};
}

/* The corner whose water a place has: the nearest, or for a place beside water, the wet one with most
 * flow. A film spreads a little, so that no spacing steps over it. */
static ptrdiff_t corner_for(const patch *p, ptrdiff_t at, double u, double v, bool is_wet)
{
    const float *depth = p->planes[FINISHED_DEPTH], *flow = p->planes[FINISHED_FLOW];
    ptrdiff_t best = at + (u > 0.5) + (v > 0.5) * p->box.w;
    if (depth[best] != 0)
        return best;
    for (int c = 0; c < 4; c++) {
        ptrdiff_t i = at + c % 2 + c / 2 * p->box.w;
        bool counts =
            is_wet ? depth[i] > 0 : depth[i] < 0 && fabs(u - c % 2) < 0.8 && fabs(v - (c > 1)) < 0.8;
        best = counts && (depth[best] == 0 || flow[i] > flow[best]) ? i : best;
    }
    return best;
}

static void sample_patch(const patch *p, dry_flow dry, double x, double z, ffl_land_planes out,
                         size_t i)
{
    const float *depth = p->planes[FINISHED_DEPTH], *flow = p->planes[FINISHED_FLOW];
    int64_t column = ffl_floor(x), row = ffl_floor(z);
    double u = x - (double)column, v = z - (double)row;
    ptrdiff_t at = box_index(p->box, column, row);
    spot s = u == 0 && v == 0
                 ? (spot){p->planes[FINISHED_HEIGHT][at], ffl_maxf(depth[at], 0), depth[at]}
                 : between_samples(p, at, u, v);
    if (out.height)
        out.height[i] = s.bed;
    if (!out.water && !out.flow)
        return;
    at = out.as_dug ? at + (u > 0.5) + (v > 0.5) * p->box.w : corner_for(p, at, u, v, s.water > 0);
    if (out.water)
        out.water[i] = out.as_dug ? s.dug : s.water > 0 ? s.water : seen_water(ffl_minf(depth[at], 0));
    if (out.flow)
        out.flow[i] = out.as_dug ? flow[at] : seen_flow(dry, depth[at], flow[at]);
}

bool ffl_box_of_points(const double *x, const double *z, size_t count, int level, ffl_box *box)
{
    double rate = 1.0 / cell_size(level), west = x[0], east = x[0], north = z[0], south = z[0];
    for (size_t i = 1; i < count; i++) {
        west = ffl_mind(west, x[i]);
        east = ffl_maxd(east, x[i]);
        north = ffl_mind(north, z[i]);
        south = ffl_maxd(south, z[i]);
    }
    double across = (east - west) * rate + 2, down = (south - north) * rate + 2;
    if (ffl_maxd(across, down) > 2 * BLOCK || across * down > 16.0 * (double)count + 256)
        return false;
    int64_t column = ffl_floor(west * rate), row = ffl_floor(north * rate);
    *box = (ffl_box){column, row, (int)(ffl_floor(east * rate) - column) + 2,
                     (int)(ffl_floor(south * rate) - row) + 2};
    return true;
}

/* Samples that lie close together share one read; others are halved until they do. */
static ffl_status read_points(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                              size_t count, double spacing, ffl_land_planes out)
{
    const int level = ffl_level_for(spacing);
    const double rate = 1.0 / cell_size(level);
    ffl_box box;
    if (!ffl_box_of_points(x, z, count, level, &box)) {
        size_t half = count / 2;
        FFL_TRY(read_points(job, land, x, z, half, spacing, out));
        return read_points(job, land, x + half, z + half, count - half, spacing, moved_on(out, half));
    }
    ffl_mark mark = ffl_scratch_mark(job);
    patch p;
    FFL_TRY(read_patch(job, land, box, level, &p));
    const dry_flow dry = dry_flow_at(land, level);
    for (size_t i = 0; i < count; i++)
        sample_patch(&p, dry, x[i] * rate, z[i] * rate, out, i);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status read_scatter(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                               size_t count, double spacing, ffl_land_planes out)
{
    ffl_mark mark = ffl_scratch_mark(job);
    int *order;
    FFL_TRY(ffl_order_points(job, x, z, (int)count, spacing, &order));
    if (!order)
        return read_points(job, land, x, z, count, spacing, out);
    double *at = FFL_SCRATCH(job, double, 2 * count);
    float *values = FFL_SCRATCH(job, float, 3 * count), *const to[] = {out.height, out.water, out.flow};
    if (!at || !values)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        at[i] = x[order[i]];
        at[count + i] = z[order[i]];
    }
    FFL_TRY(read_points(job, land, at, at + count, count, spacing,
                        (ffl_land_planes){values, values + count, values + 2 * count, out.as_dug}));
    for (int plane = 0; plane < 3; plane++)
        for (size_t i = 0; to[plane] && i < count; i++)
            to[plane][order[i]] = values[plane * count + i];
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status read_lattice(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               ffl_land_planes out, size_t stride)
{
    ffl_mark mark = ffl_scratch_mark(job);
    float *depths = out.water;
    if (out.flow && !depths && !(depths = FFL_SCRATCH(job, float, stride *(size_t)box.h)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, land, &ffl_finished_tiles, box, level,
                           (float *[]){out.height, depths, out.flow}, stride));
    const dry_flow dry = dry_flow_at(land, level);
    for (int j = 0; depths && j < box.h; j++) {
        float *restrict depth = depths + j * stride;
        if (out.flow && !out.as_dug) {
            float *restrict flow = out.flow + j * stride;
            for (int i = 0; i < box.w; i++)
                flow[i] = seen_flow(dry, depth[i], flow[i]);
        }
        for (int i = 0; level > FFL_CHANNEL_LEVEL && i < box.w; i++)
            depth[i] = out.as_dug ? ffl_maxf(depth[i], 0) : seen_water(depth[i]);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Fine heights are made without their water if it has not been asked for, and `is_alone` says, or an
 * earlier call has said, that it will not be. */
static bool wants_only_heights(ffl_job *job, const ffl_land *land, int level, ffl_land_planes out,
                               bool is_alone)
{
    return level <= FFL_LEAN_LEVEL && !out.water && !out.flow &&
           !ffl_tiles_in_use(job, land, &ffl_finished_tiles, level) &&
           (is_alone || ffl_tiles_in_use(job, land, &ffl_height_tiles, level));
}

enum { BLOCK_ROWS = 32, BLOCK_COLUMNS = 64 };

/* A window that is off the lattice is read as blocks of points. */
typedef struct blocks {
    const ffl_land *land;
    const ffl_window *window;
    ffl_land_planes out;
    size_t stride;
    int across;
} blocks;

static ffl_status read_block(ffl_job *job, void *user, size_t n)
{
    enum { MOST = BLOCK_ROWS * BLOCK_COLUMNS };
    const blocks *b = user;
    const ffl_window *window = b->window;
    double *x = FFL_SCRATCH(job, double, MOST), *z = FFL_SCRATCH(job, double, MOST);
    float *values = FFL_SCRATCH(job, float, 3 * MOST);
    float *const to[] = {b->out.height, b->out.water, b->out.flow};
    if (!x || !z || !values)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_box whole = {0, 0, window->width, window->height};
    const ffl_box part =
        box_overlap(whole, (ffl_box){(int64_t)n % b->across * BLOCK_COLUMNS,
                                     (int64_t)n / b->across * BLOCK_ROWS, BLOCK_COLUMNS, BLOCK_ROWS});
    for (int j = 0, at = 0; j < part.h; j++)
        for (int i = 0; i < part.w; i++, at++) {
            x[at] = (double)(window->column + part.x + i) * window->spacing_x;
            z[at] = (double)(window->row + part.z + j) * window->spacing_z;
        }
    FFL_TRY(read_scatter(job, b->land, x, z, box_count(part),
                         ffl_mind(window->spacing_x, window->spacing_z),
                         (ffl_land_planes){values, to[1] ? values + MOST : NULL,
                                           to[2] ? values + 2 * MOST : NULL, b->out.as_dug}));
    for (int plane = 0; plane < 3; plane++)
        ffl_copy_box(values + plane * MOST, part, to[plane], whole, b->stride);
    return FFL_OK;
}

static ffl_status read_grid(ffl_job *job, const ffl_land *land, const ffl_window *window,
                            ffl_land_planes out, size_t stride, bool is_alone)
{
    const double spacing = ffl_mind(window->spacing_x, window->spacing_z);
    const int level = ffl_level_for(spacing);
    if (window->spacing_x == cell_size(level) && window->spacing_z == cell_size(level)) {
        const ffl_box box = {window->column, window->row, window->width, window->height};
        return wants_only_heights(job, land, level, out, is_alone)
                   ? ffl_tiles_read(job, land, &ffl_height_tiles, box, level, &out.height, stride)
                   : read_lattice(job, land, box, level, out, stride);
    }
    blocks b = {land, window, out, stride, (window->width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS};
    const size_t down = (size_t)(window->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    return ffl_parallel_for(job, (size_t)b.across * down, read_block, &b);
}

ffl_status ffl_land_heights(ffl_job *job, const ffl_land *land, const ffl_window *window, float *out,
                            size_t stride)
{
    return read_grid(job, land, window, (ffl_land_planes){.height = out}, stride, true);
}

/* Carved land is held to its bound last of all, at the very places and spacing that were asked for. */
ffl_status ffl_land_at(ffl_job *job, const ffl_land *land, const ffl_places *at, ffl_land_planes out)
{
    const ffl_window *w = &at->window;
    const size_t count = (size_t)w->width * (size_t)w->height;
    const ffl_mark mark = ffl_scratch_mark(job);
    const bool is_held = ffl_is_carved(land);
    if (is_held && !out.height && !(out.height = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    if (is_held && out.water && !out.flow && !(out.flow = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(
        at->x ? read_scatter(job, land, at->x, at->z, count, ffl_mind(w->spacing_x, w->spacing_z), out)
              : read_grid(job, land, w, out, (size_t)w->width, job->call->wants_only_heights));
    if (is_held)
        FFL_TRY(ffl_hold_to_source(job, land, at, out));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_land_points(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                           size_t count, double spacing, ffl_land_planes out)
{
    if (ffl_is_raised(land))
        return read_scatter(job, land, x, z, count, spacing, out);
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t padded = ffl_pad_lanes(count);
    double *at = FFL_SCRATCH(job, double, 2 * padded);
    if (!at)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < padded; i++) {
        at[i] = x[i < count ? i : 0];
        at[padded + i] = z[i < count ? i : 0];
    }
    FFL_TRY(ffl_land_at(
        job, land, &(ffl_places){{0, 0, (int32_t)count, 1, spacing, spacing}, at, at + padded}, out));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
