#include "world/water/paths.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/features/list.h"
#include "world/program.h"

#include <string.h>

enum { MOST_TRIES = 24 };

/* A warp is undone to within this, and its slopes are measured over NUDGE_M. */
static const double CLOSE_ENOUGH_M = 0.02, NUDGE_M = 0.25;

/* Counts the steps under `root`, and lists them too if `steps` is not NULL. */
static size_t list_steps(const ffl_op *root, const ffl_water_path *outer, ffl_water_path *steps)
{
    size_t count = 0;
    const ffl_op *op;
    for (int s = 0; (op = ffl_program_step(root, s)); s++) {
        const ffl_water_role role = op->type->water;
        const ffl_op *source = op->args[0].op;
        if (role == FFL_WATER_FOLLOWS || (role != FFL_WATER_MADE && !source->has_water))
            continue;
        ffl_water_path *step = steps ? &steps[count] : NULL;
        if (step)
            *step = (ffl_water_path){
                .root = root,
                .through = op,
                .outer = outer,
                .depth = outer ? outer->depth + 1 : 0,
                .reshapes = op != root || role == FFL_WATER_SMOOTHED || (outer && outer->reshapes),
                .key = ffl_hash(ffl_hash(outer ? outer->key : root->key, op->key), (uint64_t)s)};
        count++;
        if (role != FFL_WATER_MADE)
            count += list_steps(source, step, step ? step + 1 : NULL);
    }
    return count;
}

ffl_status ffl_find_water_paths(const ffl_op *ground, ffl_water_paths *paths, ffl_error *error)
{
    *paths = (ffl_water_paths){0};
    size_t count = list_steps(ground, NULL, NULL);
    if (!count)
        return FFL_OK;
    paths->steps = FFL_ALLOC(ground->context, ffl_water_path, count);
    if (!paths->steps)
        return FFL_FAIL_MEMORY(error);
    paths->count = list_steps(ground, NULL, paths->steps);
    paths->is_wet = true;
    return FFL_OK;
}

void ffl_paths_through_features(ffl_water_paths *paths, const ffl_features *features, uint64_t key)
{
    for (size_t i = 0; i < paths->count; i++) {
        ffl_water_path *step = &paths->steps[i];
        step->features = step->outer ? NULL : features;
        step->reshapes = true;
        step->key = ffl_hash(step->key, key);
    }
}

static ffl_status new_points(ffl_job *job, const ffl_domain *like, double **x, double **z,
                             ffl_domain *points)
{
    size_t count = ffl_domain_count(like), room = ffl_pad_lanes(count);
    *x = FFL_SCRATCH(job, double, room);
    *z = FFL_SCRATCH(job, double, room);
    if (!*x || !*z)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = count; i < room; i++)
        (*x)[i] = (*z)[i] = 0;
    const ffl_window *w = &like->window;
    *points = (ffl_domain){{0, 0, (int32_t)count, 1, w->spacing_x, w->spacing_z}, *x, like->y, *z};
    return FFL_OK;
}

static ffl_status move_in(ffl_job *job, const ffl_water_path *step, ffl_domain *places)
{
    const ffl_water_path *outer = step->outer;
    if (!outer)
        return FFL_OK;
    FFL_TRY(move_in(job, outer, places));
    places[step->depth] = places[outer->depth];
    if (outer->through->type->water != FFL_WATER_MOVED)
        return FFL_OK;
    double *x, *z;
    FFL_TRY(new_points(job, &places[outer->depth], &x, &z, &places[step->depth]));
    return outer->through->type->move(job, outer->through, &places[outer->depth], x, z);
}

ffl_status ffl_path_inward(ffl_job *job, const ffl_water_path *path, const ffl_domain *ground,
                           ffl_domain **places)
{
    *places = FFL_SCRATCH(job, ffl_domain, path->depth + 1);
    if (!*places)
        return FFL_FAIL_MEMORY(job->error);
    (*places)[0] = *ground;
    return move_in(job, path, *places);
}

/* One point's search for the place that a node moves onto it. */
typedef struct search {
    size_t index;
    double miss;        /* squared, at the best place so far */
    double east, south; /* the step from there that is being tried */
} search;

/* Takes the trial if it is better, and aims Newton's step from it; or else halves the last step.
 * `x` and `z` are where the trial and its two nudges were moved to. */
static void improve(search *s, const double *x, const double *z, double goal_x, double goal_z,
                    double *best_x, double *best_z)
{
    double east = goal_x - x[0], south = goal_z - z[0], miss = east * east + south * south;
    if (!(miss < s->miss)) {
        s->east /= 2;
        s->south /= 2;
        return;
    }
    *best_x += s->east;
    *best_z += s->south;
    double xx = (x[1] - x[0]) / NUDGE_M, xz = (x[2] - x[0]) / NUDGE_M;
    double zx = (z[1] - z[0]) / NUDGE_M, zz = (z[2] - z[0]) / NUDGE_M, area = xx * zz - xz * zx;
    /* Where the node folds the land over, or nearly, a plain step does better. */
    *s = area > 0.1 ? (search){s->index, miss, (zz * east - xz * south) / area,
                               (xx * south - zx * east) / area}
                    : (search){s->index, miss, east, south};
}

static ffl_status undo_move(ffl_job *job, const ffl_op *op, const ffl_domain *goal, double *x,
                            double *z, float *heights)
{
    size_t count = ffl_domain_count(goal);
    ffl_domain trials = {.window = goal->window}, moved;
    trials.window.width = (int32_t)(3 * count);
    double *try_x, *try_z, *to_x, *to_z;
    search *searches = FFL_SCRATCH(job, search, count);
    FFL_TRY(new_points(job, &trials, &to_x, &to_z, &moved));
    FFL_TRY(new_points(job, &moved, &try_x, &try_z, &trials));
    if (!searches)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        searches[i] = (search){i, INFINITY, 0, 0};
        x[i] = goal->x[i];
        z[i] = goal->z[i];
    }
    for (int turn = 0; count && turn < MOST_TRIES; turn++) {
        for (size_t n = 0; n < 3 * count; n++) {
            const search *s = &searches[n / 3];
            try_x[n] = x[s->index] + s->east + (n % 3 == 1 ? NUDGE_M : 0);
            try_z[n] = z[s->index] + s->south + (n % 3 == 2 ? NUDGE_M : 0);
        }
        trials.window.width = (int32_t)(3 * count);
        FFL_TRY(op->type->move(job, op, &trials, to_x, to_z));
        size_t left = 0;
        for (size_t n = 0; n < count; n++) {
            search s = searches[n];
            improve(&s, to_x + 3 * n, to_z + 3 * n, goal->x[s.index], goal->z[s.index], &x[s.index],
                    &z[s.index]);
            /* The moves are floats, so a long one cannot be undone as closely. */
            double close = CLOSE_ENOUGH_M + 0x1p-22 * (fabs(x[s.index] - goal->x[s.index]) +
                                                       fabs(z[s.index] - goal->z[s.index]));
            if (s.miss > close * close)
                searches[left++] = s;
        }
        count = left;
    }
    for (size_t n = 0; n < count; n++)
        heights[searches[n].index] = FFL_NOWHERE;
    return FFL_OK;
}

ffl_status ffl_path_outward(ffl_job *job, const ffl_water_path *path, const ffl_domain *source,
                            ffl_domain **places, float *heights)
{
    ffl_domain *at = *places = FFL_SCRATCH(job, ffl_domain, path->depth + 1);
    if (!at)
        return FFL_FAIL_MEMORY(job->error);
    at[path->depth] = *source;
    for (const ffl_water_path *step = path->outer; step; step = step->outer) {
        at[step->depth] = at[step->depth + 1];
        if (step->through->type->water != FFL_WATER_MOVED)
            continue;
        double *x, *z;
        FFL_TRY(new_points(job, source, &x, &z, &at[step->depth]));
        ffl_mark mark = ffl_scratch_mark(job);
        FFL_TRY(undo_move(job, step->through, &at[step->depth + 1], x, z, heights));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

/* A node that smooths moves the water as far as it moves the bed. */
static ffl_status smooth(ffl_job *job, const ffl_op *op, const ffl_domain *domain, float *heights)
{
    size_t count = ffl_domain_count(domain);
    float *before = FFL_SCRATCH(job, float, count), *after = FFL_SCRATCH(job, float, count);
    if (!before || !after)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, op->args[0].op, domain, before));
    FFL_TRY(op->type->evaluate(job, op, domain, NULL, after));
    for (size_t i = 0; i < count; i++)
        heights[i] = after[i] == before[i] ? heights[i] : after[i] + (heights[i] - before[i]);
    return FFL_OK;
}

ffl_status ffl_path_carry(ffl_job *job, const ffl_water_path *path, const ffl_domain *places,
                          float *heights)
{
    ffl_mark mark = ffl_scratch_mark(job);
    for (const ffl_water_path *step = path; step && step->reshapes; step = step->outer) {
        if (step->through->type->water == FFL_WATER_SMOOTHED)
            FFL_TRY(smooth(job, step->through, &places[step->depth], heights));
        if (step->through != step->root)
            FFL_TRY(ffl_evaluate_given(job, step->root, &places[step->depth], step->through, heights));
        if (step->features)
            FFL_TRY(ffl_features_shape(job, step->features, FFL_PHASE_WATER, places, heights));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status lift_points(ffl_job *job, const void *user, const double *x, const double *z,
                              size_t count, double spacing, float *heights)
{
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_domain source = {.window = {0, 0, (int32_t)count, 1, spacing, spacing}}, *places;
    double *own_x, *own_z;
    float *found = FFL_SCRATCH(job, float, count);
    FFL_TRY(new_points(job, &source, &own_x, &own_z, &source));
    if (!found)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(own_x, x, count * sizeof *x);
    memcpy(own_z, z, count * sizeof *z);
    memset(found, 0, count * sizeof *found);
    /* Only the steps that reshape need their places. */
    const ffl_water_path *path = user;
    bool moved = false;
    for (const ffl_water_path *step = path->outer; step && step->reshapes; step = step->outer)
        moved |= step->through->type->water == FFL_WATER_MOVED;
    if (moved) {
        FFL_TRY(ffl_path_outward(job, path, &source, &places, found));
    } else {
        if (!(places = FFL_SCRATCH(job, ffl_domain, path->depth + 1)))
            return FFL_FAIL_MEMORY(job->error);
        for (int depth = 0; depth <= path->depth; depth++)
            places[depth] = source;
    }
    FFL_TRY(ffl_path_carry(job, path, places, heights));
    for (size_t i = 0; moved && i < count; i++)
        heights[i] = found[i] == FFL_NOWHERE ? FFL_NOWHERE : heights[i];
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_lift ffl_path_lift(const ffl_water_path *path)
{
    return (ffl_lift){lift_points, path, path->key};
}
