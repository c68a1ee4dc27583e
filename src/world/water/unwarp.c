/* Each point is searched for by Newton's method, from its own place. A net of triangles is moved too,
 * and where any of them turns over, each triangle that lands on the point starts one more search. The
 * net is laid by blocks of a fixed lattice, so a point's copies do not depend on the other points. */
#include "world/water/unwarp.h"

#include "base/cache.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/simd.h"
#include "world/nodes/warp.h"

#include <string.h>

enum { MOST_TRIES = 24, MOST_MARGIN = 24, MOST_STARTS = 64 };

/* A warp is undone to within this, and its slopes are measured over NUDGE_M. */
static const double CLOSE_ENOUGH_M = 0.02, NUDGE_M = 0.25, SAME_PLACE_M = 1, LEAST_CELL_M = 4;

/* ---- Starts */

typedef struct net {
    ffl_window window;
    bool is_folded;
    double longest; /* of its moved triangles' sides, along x plus along z */
    double *x, *z;  /* where each knot is moved to; in the same block of memory */
} net;

typedef struct netting {
    const ffl_op *warp;
    const ffl_domain *points;
    ffl_warp_extent extent;
    int margin; /* in cells: no move is longer. A block is twice as wide, and has this on each side */
    double cell;
    ffl_cached held; /* the last net */
} netting;

/* Twice the area between a place and two knots, negative if they turn the other way. */
static double turning(const net *n, double x, double z, int a, int b)
{
    return (n->x[a] - x) * (n->z[b] - z) - (n->z[a] - z) * (n->x[b] - x);
}

static double apart(const net *n, int knot, double x, double z)
{
    return fabs(n->x[knot] - x) + fabs(n->z[knot] - z);
}

/* The knots are given as points, so that a node which steers the warp is read at the wanted spacing. */
static ffl_status make_net(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                           size_t *bytes)
{
    const netting *t = user;
    const int side = 4 * t->margin + 1;
    const ffl_window window = {key->x, key->z, side, side, t->cell, t->cell};
    const size_t room = ffl_pad_lanes((size_t)side * (size_t)side);
    ffl_domain knots;
    FFL_TRY(ffl_domain_points(job, &(ffl_domain){.window = window}, &knots));
    knots.window.spacing_x = t->points->window.spacing_x;
    knots.window.spacing_z = t->points->window.spacing_z;
    double *x = FFL_SCRATCH(job, double, 2 * room);
    if (!x)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_warp_move(job, t->warp, &knots, x, x + room));
    net *n = *result = ffl_alloc(job->context, 1, *bytes = sizeof *n + 2 * room * sizeof *x);
    if (!n)
        return FFL_FAIL_MEMORY(job->error);
    x = memcpy(n + 1, x, 2 * room * sizeof *x);
    *n = (net){window, false, 0, x, x + room};
    for (int i = 0; i + side + 1 < side * side; i++)
        for (int half = 0; half < 2 && i % side != side - 1; half++) {
            const int far = i + side + 1, between = i + (half ? side : 1);
            n->is_folded |= turning(n, x[i], n->z[i], between, far) * (half ? -1 : 1) <= 0;
            n->longest = ffl_maxd(
                n->longest, ffl_maxd(apart(n, between, x[i], n->z[i]), apart(n, far, x[i], n->z[i])));
        }
    return FFL_OK;
}

static ffl_status get_net(ffl_job *job, netting *t, double x, double z)
{
    const net *n = t->held.data;
    const double block = 2 * t->margin * t->cell;
    const int64_t column = (2 * ffl_floor(x / block) - 1) * t->margin,
                  row = (2 * ffl_floor(z / block) - 1) * t->margin;
    if (n && n->window.column == column && n->window.row == row)
        return FFL_OK;
    const ffl_window *w = &t->points->window;
    const uint64_t source = ffl_hash_double(
        ffl_hash_double(ffl_hash_text(t->warp->key, "net"), w->spacing_x), w->spacing_z);
    ffl_cache_release(job->context, &t->held);
    return ffl_cache_get(job, &(ffl_cache_key){.source = source, .x = column, .z = row}, make_net, t,
                         &t->held);
}

/* Whether a triangle of knots lands on the point, and from which place. A near miss counts, since flat
 * triangles fall short of a crease. */
static bool find_in_triangle(const net *n, const int corners[3], ffl_copy *point)
{
    double shares[3], whole = 0, column = 0, row = 0;
    for (int k = 0; k < 3; k++)
        whole += shares[k] = turning(n, point->x, point->z, corners[(k + 1) % 3], corners[(k + 2) % 3]);
    for (int k = 0; k < 3; k++) {
        if (!(shares[k] * whole > -0.25 * whole * whole))
            return false;
        const int down = corners[k] / n->window.width;
        column += shares[k] / whole * (corners[k] % n->window.width);
        row += shares[k] / whole * down;
    }
    point->x = ((double)n->window.column + column) * n->window.spacing_x;
    point->z = ((double)n->window.row + row) * n->window.spacing_z;
    return true;
}

/* Appends up to MOST_STARTS places from which to search for a point. */
static ffl_status add_starts(ffl_job *job, netting *t, size_t point, ffl_copy *starts, size_t *count)
{
    const ffl_copy goal = {point, t->points->x[point], t->points->z[point], 1, false};
    const ffl_copy own = {point, goal.x - t->extent.east, goal.z - t->extent.south, 1, false};
    const size_t end = *count + MOST_STARTS;
    starts[(*count)++] = own;
    FFL_TRY(get_net(job, t, own.x, own.z));
    const net *n = t->held.data;
    const int margin = t->margin, side = n->window.width;
    const int west = (int)ffl_clampd(own.x / t->cell - (double)n->window.column - margin, 0,
                                     2 * margin - 1),
              north =
                  (int)ffl_clampd(own.z / t->cell - (double)n->window.row - margin, 0, 2 * margin - 1);
    for (int j = north; n->is_folded && j <= north + 2 * margin; j++)
        for (int i = j * side + west; i <= j * side + west + 2 * margin; i++) {
            /* No knot is further than `longest` from the last, so those up to here are out of reach. */
            const int skipped = (int)ffl_mind(apart(n, i, goal.x, goal.z) / n->longest - 1, 2 * margin);
            for (int half = 0; half < 2 && skipped <= 0 && *count < end; half++) {
                starts[*count] = goal;
                *count += find_in_triangle(n, (int[]){i, i + (half ? side : 1), i + side + 1},
                                           &starts[*count]);
            }
            i += ffl_maxi(skipped - 1, 0);
        }
    return FFL_OK;
}

static ffl_status find_starts(ffl_job *job, netting *t, ffl_copy **starts, size_t *count)
{
    const size_t given = ffl_domain_count(t->points);
    for (size_t i = 0, room = 0; i < given; i++) {
        if (*count + MOST_STARTS > room) {
            ffl_copy *more = FFL_SCRATCH(job, ffl_copy, room = 2 * room + given + MOST_STARTS);
            if (!more)
                return FFL_FAIL_MEMORY(job->error);
            *starts = *starts ? memcpy(more, *starts, *count * sizeof *more) : more;
        }
        FFL_TRY(add_starts(job, t, i, *starts, count));
    }
    return FFL_OK;
}

/* ---- Searches */

typedef struct search {
    ffl_copy *best;
    double miss;        /* squared, at the best place so far */
    double east, south; /* the step from there that is being tried */
} search;

/* Takes the trial if it is better, and aims Newton's step from it; or else halves the last step.
 * `x` and `z` are where the trial and its two nudges were moved to. */
static void improve(search *s, const double *x, const double *z, double goal_x, double goal_z)
{
    double east = goal_x - x[0], south = goal_z - z[0], miss = east * east + south * south;
    if (!(miss < s->miss)) {
        s->east /= 2;
        s->south /= 2;
        return;
    }
    s->best->x += s->east;
    s->best->z += s->south;
    double xx = (x[1] - x[0]) / NUDGE_M, xz = (x[2] - x[0]) / NUDGE_M;
    double zx = (z[1] - z[0]) / NUDGE_M, zz = (z[2] - z[0]) / NUDGE_M, area = xx * zz - xz * zx;
    s->best->shrink = fabs(area);
    /* On the crease of a fold, a plain step does better. */
    *s = fabs(area) > 0.01
             ? (search){s->best, miss, (zz * east - xz * south) / area, (xx * south - zx * east) / area}
             : (search){s->best, miss, east, south};
}

/* Moves each start to the place that it finds, or marks it as lost. */
static ffl_status search_from(ffl_job *job, const ffl_op *warp, const ffl_domain *points,
                              ffl_copy *starts, size_t count)
{
    const size_t room = ffl_pad_lanes(3 * count);
    double *try_x = FFL_SCRATCH(job, double, 4 * room);
    search *searches = FFL_SCRATCH(job, search, count);
    if (!try_x || !searches)
        return FFL_FAIL_MEMORY(job->error);
    double *try_z = try_x + room, *to_x = try_z + room, *to_z = to_x + room;
    memset(try_x, 0, 2 * room * sizeof *try_x);
    for (size_t n = 0; n < count; n++)
        searches[n] = (search){&starts[n], INFINITY, 0, 0};
    for (int turn = 0; count && turn < MOST_TRIES; turn++) {
        for (size_t n = 0; n < 3 * count; n++) {
            const search *s = &searches[n / 3];
            try_x[n] = s->best->x + s->east + (n % 3 == 1 ? NUDGE_M : 0);
            try_z[n] = s->best->z + s->south + (n % 3 == 2 ? NUDGE_M : 0);
        }
        ffl_domain trials = {points->window, try_x, NULL, try_z};
        trials.window.width = (int32_t)(3 * count);
        FFL_TRY(ffl_warp_move(job, warp, &trials, to_x, to_z));
        size_t left = 0;
        for (size_t n = 0; n < count; n++) {
            search s = searches[n];
            const double x = points->x[s.best->of], z = points->z[s.best->of];
            improve(&s, to_x + 3 * n, to_z + 3 * n, x, z);
            /* The moves are floats, so a long one cannot be undone as closely. */
            const double close = CLOSE_ENOUGH_M + 0x1p-22 * (fabs(s.best->x - x) + fabs(s.best->z - z));
            s.best->is_lost = s.miss > close * close;
            if (s.best->is_lost)
                searches[left++] = s;
        }
        count = left;
    }
    return FFL_OK;
}

/* Drops the places that were found twice, and the lost searches of a point that has any other. */
static size_t keep_distinct(ffl_copy *copies, size_t count)
{
    size_t kept = 0, first = 0;
    for (size_t n = 0; n < count; n++) {
        const ffl_copy c = copies[n];
        first = kept && copies[first].of == c.of ? first : kept;
        if (first < kept && copies[first].is_lost && !c.is_lost)
            kept = first;
        bool is_new = first == kept || !c.is_lost;
        for (size_t k = first; k < kept; k++)
            is_new &= fabs(copies[k].x - c.x) + fabs(copies[k].z - c.z) > SAME_PLACE_M;
        if (is_new)
            copies[kept++] = c;
    }
    return kept;
}

ffl_status ffl_unwarp(ffl_job *job, const ffl_op *warp, const ffl_domain *points, ffl_copy **copies,
                      size_t *count)
{
    const ffl_warp_extent extent = ffl_warp_extent_of(warp);
    const int margin = (int)ffl_clampd(16 * extent.reach / extent.grain + 1, 4, MOST_MARGIN);
    netting t = {warp, points, extent, margin, .cell = ffl_maxd(extent.reach / margin, LEAST_CELL_M)};
    *copies = NULL;
    *count = 0;
    const ffl_status status = find_starts(job, &t, copies, count);
    ffl_cache_release(job->context, &t.held);
    FFL_TRY(status);
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(search_from(job, warp, points, *copies, *count));
    ffl_scratch_rewind(job, mark);
    *count = keep_distinct(*copies, *count);
    return FFL_OK;
}
