/* Probes and ray casts on the triangles of a grid mesh that is never built.
 * Positions are counted in cells from a nearby sample, so precision does not fall with distance. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "farfell/mesh.h"
#include "world/world.h"

enum { BLOCK = 32 }; /* a ray samples this many cells by this many at a time */
enum { MOST_CELLS = 1 << 24 };

/* The weights of a cell's corners (north-west, north-east, south-west, south-east) at (u, v). */
static void corner_weights(int diagonal, double u, double v, double w[4])
{
    if (diagonal == FFL_DIAGONAL_NW_SE) {
        w[0] = 1 - ffl_maxd(u, v);
        w[1] = ffl_maxd(u - v, 0);
        w[2] = ffl_maxd(v - u, 0);
        w[3] = ffl_mind(u, v);
    } else {
        w[0] = ffl_maxd(1 - u - v, 0);
        w[1] = ffl_mind(u, 1 - v);
        w[2] = ffl_mind(v, 1 - u);
        w[3] = ffl_maxd(u + v - 1, 0);
    }
}

static double height_in_cell(int diagonal, const float *north, const float *south, double u, double v)
{
    double w[4];
    corner_weights(diagonal, u, v, w);
    return w[0] * north[0] + w[1] * north[1] + w[2] * south[0] + w[3] * south[1];
}

static void store_unit(double x, double y, double z, float out[3])
{
    double length = sqrt(x * x + y * y + z * z);
    out[0] = (float)(x / length);
    out[1] = (float)(y / length);
    out[2] = (float)(z / length);
}

/* Fills all of `hit` but its distance, for the point (u, v) of a cell. */
static ffl_status describe(ffl_job *job, const ffl_world *world, const ffl_lattice *lattice,
                           const int64_t cell[2], double u, double v, ffl_hit *hit)
{
    float h[4], normals[4][3];
    ffl_window window = {cell[0], cell[1], 2, 2, lattice->spacing_x, lattice->spacing_z};
    ffl_target targets[] = {{FFL_LAYER_HEIGHT, 0, h, 0}, {FFL_LAYER_NORMAL, 0, normals, 0}};
    FFL_TRY(ffl_world_fill(job, world, &window, targets, 2));
    double w[4], n[3] = {0};
    corner_weights(lattice->diagonal, u, v, w);
    for (int i = 0; i < 12; i++)
        n[i % 3] += w[i / 3] * normals[i / 3][i % 3];
    store_unit(n[0], n[1], n[2], hit->normal);

    bool falling = lattice->diagonal == FFL_DIAGONAL_NW_SE;
    bool north = falling ? u >= v : u + v <= 1, west = north != falling;
    double east_rise = north ? (double)h[1] - h[0] : (double)h[3] - h[2];
    double south_rise = west ? (double)h[2] - h[0] : (double)h[3] - h[1];
    store_unit(-east_rise / lattice->spacing_x, 1, -south_rise / lattice->spacing_z, hit->face_normal);
    hit->position[0] = ((double)cell[0] + u) * lattice->spacing_x;
    hit->position[1] = height_in_cell(lattice->diagonal, h, h + 2, u, v);
    hit->position[2] = ((double)cell[1] + v) * lattice->spacing_z;
    hit->found = 1;
    return FFL_OK;
}

/* Splits (x, z) into a cell and the position within it. */
static ffl_status locate(const ffl_lattice *lattice, double x, double z, int64_t cell[2],
                         double within[2], ffl_error *error)
{
    FFL_NEED(lattice, error);
    FFL_TRY(ffl_window_check(&(ffl_window){0, 0, 1, 1, lattice->spacing_x, lattice->spacing_z}, error));
    if (lattice->diagonal != FFL_DIAGONAL_NW_SE && lattice->diagonal != FFL_DIAGONAL_NE_SW)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "diagonal",
                        "diagonal is %d, which is not an ffl_diagonal", (int)lattice->diagonal);
    if (!(fabs(x) <= FFL_MAX_POSITION && fabs(z) <= FFL_MAX_POSITION))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "position", "the position %g, %g is not within %g m",
                        x, z, FFL_MAX_POSITION);
    const double at[2] = {x, z}, spacing[2] = {lattice->spacing_x, lattice->spacing_z};
    for (int axis = 0; axis < 2; axis++) {
        cell[axis] = ffl_floor(at[axis] / spacing[axis]);
        within[axis] =
            ffl_clampd((at[axis] - (double)cell[axis] * spacing[axis]) / spacing[axis], 0, 1);
    }
    return ffl_window_check(&(ffl_window){cell[0], cell[1], 1, 1, spacing[0], spacing[1]}, error);
}

ffl_status ffl_world_probe(const ffl_world *world, const ffl_lattice *lattice, double x, double z,
                           ffl_hit *hit, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_probe(world, lattice, x, z, hit, error));
    FFL_NEED(world, error);
    FFL_NEED(hit, error);
    *hit = (ffl_hit){0};
    int64_t cell[2];
    double within[2];
    FFL_TRY(locate(lattice, x, z, cell, within, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, NULL, error);
    ffl_status status = describe(&job, world, lattice, cell, within[0], within[1], hit);
    ffl_job_end(&job);
    hit->position[0] = x;
    hit->position[2] = z;
    return status;
}

typedef struct ray {
    const ffl_world *world;
    const ffl_lattice *lattice;
    int64_t home[2];          /* the cell of the origin */
    double start[2], rate[2]; /* cells from `home`, and cells a metre along the ray */
    double height, climb;
    double near, far; /* the stretch of the ray where there can be ground */

    int64_t block[2]; /* the first cell of `heights` */
    bool has_block;
    float heights[BLOCK + 1][BLOCK + 1];
} ray;

/* Shortens the ray to where start + rate * t lies from `low` to `high`. */
static void clip(ray *r, double start, double rate, double low, double high)
{
    if (rate == 0) {
        r->far = start < low || start > high ? -1 : r->far;
        return;
    }
    r->near = ffl_maxd(r->near, ((rate > 0 ? low : high) - start) / rate);
    r->far = ffl_mind(r->far, ((rate > 0 ? high : low) - start) / rate);
}

static void clip_to_world(ray *r)
{
    const ffl_world_info *info = &r->world->info;
    const ffl_window *e = &info->extent;
    const double spacing[2] = {r->lattice->spacing_x, r->lattice->spacing_z};
    const double first[2] = {(double)e->column * e->spacing_x, (double)e->row * e->spacing_z};
    const double span[2] = {(e->width - 1) * e->spacing_x, (e->height - 1) * e->spacing_z};
    double margin = 1e-3 + 1e-6 * ffl_maxd(fabs(info->low), fabs(info->high));
    clip(r, r->height, r->climb, info->low - margin, info->high + margin);
    for (int axis = 0; axis < 2; axis++) {
        double low = e->width ? first[axis] : -FFL_MAX_POSITION;
        double high = e->width ? first[axis] + span[axis] : FFL_MAX_POSITION;
        clip(r, r->start[axis], r->rate[axis], low / spacing[axis] - (double)r->home[axis] - 1e-9,
             high / spacing[axis] - (double)r->home[axis] + 1e-9);
    }
}

static ffl_status load_block(ffl_job *job, ray *r, const int64_t cell[2])
{
    int64_t x = ffl_floor_div(cell[0], BLOCK) * BLOCK, z = ffl_floor_div(cell[1], BLOCK) * BLOCK;
    if (r->has_block && x == r->block[0] && z == r->block[1])
        return FFL_OK;
    r->block[0] = x;
    r->block[1] = z;
    r->has_block = true;
    ffl_window window = {x, z, BLOCK + 1, BLOCK + 1, r->lattice->spacing_x, r->lattice->spacing_z};
    return ffl_world_fill(job, r->world, &window, &(ffl_target){.data = r->heights}, 1);
}

static double within_cell(const ray *r, const int64_t cell[2], int axis, double t)
{
    return ffl_clampd(r->start[axis] + r->rate[axis] * t - (double)(cell[axis] - r->home[axis]), 0, 1);
}

static double clearance(const ray *r, const int64_t cell[2], double t)
{
    const float *north = &r->heights[cell[1] - r->block[1]][cell[0] - r->block[0]];
    return r->height + r->climb * t -
           height_in_cell(r->lattice->diagonal, north, north + BLOCK + 1, within_cell(r, cell, 0, t),
                          within_cell(r, cell, 1, t));
}

/* Where the ray crosses the cell's diagonal, held to [from, to]. */
static double diagonal_crossing(const ray *r, const int64_t cell[2], double from, double to)
{
    bool falling = r->lattice->diagonal == FFL_DIAGONAL_NW_SE;
    double u = within_cell(r, cell, 0, from), v = within_cell(r, cell, 1, from);
    double side = falling ? u - v : u + v - 1;
    double rate = falling ? r->rate[0] - r->rate[1] : r->rate[0] + r->rate[1];
    return rate == 0 ? to : ffl_clampd(from - side / rate, from, to);
}

/* Between edges, the ray's clearance changes linearly. Each stretch starts from the clearance that
 * the last one ended with, so no ray slips through a crack between triangles. */
static ffl_status march(ffl_job *job, ray *r, ffl_hit *hit)
{
    double t = r->near;
    int64_t cell[2];
    for (int axis = 0; axis < 2; axis++)
        cell[axis] = r->home[axis] + ffl_floor(r->start[axis] + r->rate[axis] * t);
    FFL_TRY(load_block(job, r, cell));
    double before = clearance(r, cell, t);
    for (int crossed = 0; crossed < MOST_CELLS; crossed++) {
        double leave[2];
        for (int axis = 0; axis < 2; axis++) {
            double edge = (double)(cell[axis] - r->home[axis] + (r->rate[axis] > 0));
            leave[axis] = r->rate[axis] == 0 ? INFINITY : (edge - r->start[axis]) / r->rate[axis];
        }
        double end = ffl_clampd(ffl_mind(leave[0], leave[1]), t, r->far);
        const double stops[2] = {diagonal_crossing(r, cell, t, end), end};
        for (int i = 0; i < 2; t = stops[i++]) {
            double after = clearance(r, cell, stops[i]);
            if (before == 0 || after == 0 || (before < 0) != (after < 0)) {
                hit->distance = before == 0 ? t : t + (stops[i] - t) * before / (before - after);
                return describe(job, r->world, r->lattice, cell, within_cell(r, cell, 0, hit->distance),
                                within_cell(r, cell, 1, hit->distance), hit);
            }
            before = after;
        }
        if (t >= r->far)
            return FFL_OK;
        int axis = leave[1] < leave[0];
        cell[axis] += r->rate[axis] > 0 ? 1 : -1;
        FFL_TRY(load_block(job, r, cell));
    }
    return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "reach",
                    "the ray crossed 2^24 cells; use a shorter reach or a wider spacing");
}

/* False if `v` is zero or not finite. Dividing by its size first keeps the squares within range. */
static bool make_unit(const double v[3], double unit[3])
{
    double size = ffl_maxd(fabs(v[0]), ffl_maxd(fabs(v[1]), fabs(v[2]))), squares = 0;
    for (int i = 0; i < 3; i++) {
        unit[i] = v[i] / size;
        squares += unit[i] * unit[i];
    }
    for (int i = 0; i < 3; i++)
        unit[i] /= sqrt(squares);
    return squares >= 1;
}

ffl_status ffl_world_raycast(const ffl_world *world, const ffl_lattice *lattice, const double origin[3],
                             const double direction[3], double reach, ffl_hit *hit, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_world_raycast(world, lattice, origin, direction, reach, hit, error));
    FFL_NEED(world, error);
    FFL_NEED(origin, error);
    FFL_NEED(direction, error);
    FFL_NEED(hit, error);
    *hit = (ffl_hit){0};
    ray r = {.world = world, .lattice = lattice, .height = origin[1], .far = reach};
    FFL_TRY(locate(lattice, origin[0], origin[2], r.home, r.start, error));
    if (!(fabs(origin[1]) <= FFL_MAX_POSITION))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "origin", "the ray starts at a height of %g",
                        origin[1]);
    double unit[3];
    if (!make_unit(direction, unit))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "direction",
                        "the ray's direction is zero or not finite");
    if (!(reach >= 0))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "reach", "reach is %g; it must be 0 or more", reach);
    r.rate[0] = unit[0] / lattice->spacing_x;
    r.rate[1] = unit[2] / lattice->spacing_z;
    r.climb = unit[1];
    clip_to_world(&r);
    if (r.near > r.far)
        return FFL_OK;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, NULL, error);
    ffl_status status = march(&job, &r, hit);
    ffl_job_end(&job);
    return status;
}
