#include "world/water/paths.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/features/list.h"
#include "world/nodes/warp.h"
#include "world/program.h"
#include "world/water/unwarp.h"

#include <string.h>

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
    return ffl_warp_move(job, outer->through, &places[outer->depth], x, z);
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

/* Makes a domain of the points that were picked from another. */
static ffl_status pick_points(ffl_job *job, const ffl_copy *picks, size_t count, bool are_places,
                              ffl_domain *points)
{
    const ffl_domain from = *points;
    double *x, *z;
    points->window.width = (int32_t)count;
    FFL_TRY(new_points(job, points, &x, &z, points));
    for (size_t i = 0; i < count; i++) {
        x[i] = are_places ? picks[i].x : from.x[picks[i].of];
        z[i] = are_places ? picks[i].z : from.z[picks[i].of];
    }
    return FFL_OK;
}

ffl_status ffl_path_outward(ffl_job *job, const ffl_water_path *path, const ffl_domain *source,
                            ffl_domain **places, ffl_copy **copies)
{
    size_t count = ffl_domain_count(source);
    ffl_domain *at = *places = FFL_SCRATCH(job, ffl_domain, path->depth + 1);
    *copies = FFL_SCRATCH(job, ffl_copy, count);
    if (!at || !*copies)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        (*copies)[i] = (ffl_copy){i, source->x[i], source->z[i], 1, false};
    at[path->depth] = *source;
    for (const ffl_water_path *step = path->outer; step; step = step->outer) {
        at[step->depth] = at[step->depth + 1];
        if (step->through->type->water != FFL_WATER_MOVED)
            continue;
        ffl_copy *found;
        FFL_TRY(ffl_unwarp(job, step->through, &at[step->depth], &found, &count));
        for (int depth = step->depth; depth <= path->depth; depth++)
            FFL_TRY(pick_points(job, found, count, depth == step->depth, &at[depth]));
        for (size_t i = 0; i < count; i++) {
            found[i].is_lost |= (*copies)[found[i].of].is_lost;
            found[i].shrink *= (*copies)[found[i].of].shrink;
            found[i].of = (*copies)[found[i].of].of;
        }
        *copies = found;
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

/* Where a place shows several times, its lowest copy counts, so that water has banks in them all. */
static ffl_status lift_copies(ffl_job *job, const ffl_water_path *path, const ffl_domain *source,
                              float *heights)
{
    ffl_domain *places;
    ffl_copy *copies;
    FFL_TRY(ffl_path_outward(job, path, source, &places, &copies));
    const size_t count = ffl_domain_count(places);
    float *lifted = FFL_SCRATCH(job, float, count);
    if (!lifted)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        lifted[i] = heights[copies[i].of];
    FFL_TRY(ffl_path_carry(job, path, places, lifted));
    for (size_t i = 0; i < ffl_domain_count(source); i++)
        heights[i] = FFL_NOWHERE;
    for (size_t i = 0; i < count; i++) {
        float *height = &heights[copies[i].of];
        if (!copies[i].is_lost && (*height == FFL_NOWHERE || lifted[i] < *height))
            *height = lifted[i];
    }
    return FFL_OK;
}

static ffl_status lift_points(ffl_job *job, const void *user, const double *x, const double *z,
                              size_t count, double spacing, float *heights)
{
    const ffl_water_path *path = user;
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_domain source = {.window = {0, 0, (int32_t)count, 1, spacing, spacing}};
    ffl_domain *places = FFL_SCRATCH(job, ffl_domain, path->depth + 1);
    double *own_x, *own_z;
    FFL_TRY(new_points(job, &source, &own_x, &own_z, &source));
    if (!places)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(own_x, x, count * sizeof *x);
    memcpy(own_z, z, count * sizeof *z);
    for (int depth = 0; depth <= path->depth; depth++)
        places[depth] = source;
    /* Only the steps that reshape need their places. */
    bool moved = false;
    for (const ffl_water_path *step = path->outer; step && step->reshapes; step = step->outer)
        moved |= step->through->type->water == FFL_WATER_MOVED;
    FFL_TRY(moved ? lift_copies(job, path, &source, heights)
                  : ffl_path_carry(job, path, places, heights));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_lift ffl_path_lift(const ffl_water_path *path)
{
    return (ffl_lift){lift_points, path, path->key};
}
