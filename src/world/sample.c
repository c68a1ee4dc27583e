/* Sampling windows and scattered points. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "base/simd.h"
#include "world/spread.h"
#include "world/tile.h"

#include <string.h>

enum { POINTS_IN_BATCH = 2048, POINTS_IN_ORDER = 1 << 19 };

typedef struct request {
    const ffl_target *targets;
    size_t count;
    int width;
} request;

static char *place_in(const request *r, const ffl_target *target, const ffl_tile *tile,
                      size_t *row_stride)
{
    size_t bytes = (size_t)ffl_layer_get_info((ffl_layer)target->layer)->bytes;
    *row_stride = target->row_stride ? target->row_stride : bytes * (size_t)r->width;
    return (char *)target->data + (size_t)tile->first_row * *row_stride +
           (size_t)tile->first_column * bytes;
}

static ffl_status write_targets(ffl_job *job, ffl_tile *tile, const void *user)
{
    const request *r = user;
    for (size_t i = 0; i < r->count; i++) {
        size_t row_stride;
        char *out = place_in(r, &r->targets[i], tile, &row_stride);
        FFL_TRY(ffl_layer_writer_of((ffl_layer)r->targets[i].layer)(job, tile, out, row_stride));
    }
    return FFL_OK;
}

/* Heights alone need no rim, and some nodes can write them with no copy. */
static ffl_status write_heights(ffl_job *job, ffl_tile *tile, const void *user)
{
    const request *r = user;
    const ffl_op *op = tile->world->height;
    const ffl_window *w = &tile->window;
    size_t row_stride;
    char *out = place_in(r, r->targets, tile, &row_stride);
    if (op->type->evaluate_rows)
        return op->type->evaluate_rows(job, op, w, (float *)(void *)out, row_stride / sizeof(float));
    float *heights = FFL_SCRATCH(job, float, w->width * w->height);
    if (!heights)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, op, &(ffl_domain){.window = *w}, heights));
    for (int j = 0; j < w->height; j++)
        memcpy(out + j * row_stride, heights + j * w->width, (size_t)w->width * sizeof(float));
    return FFL_OK;
}

ffl_status ffl_world_fill(ffl_job *job, const ffl_world *world, const ffl_window *window,
                          const ffl_target *targets, size_t target_count)
{
    request r = {targets, target_count, window->width};
    if (target_count == 1 && targets->layer == FFL_LAYER_HEIGHT)
        return ffl_each_tile(job, world, window, world->height->type->evaluate_rows, write_heights, &r);
    return ffl_each_tile(job, world, window, false, write_targets, &r);
}

static ffl_status check_target(const ffl_target *target, const ffl_window *window, ffl_error *error)
{
    const ffl_layer_info *info = ffl_layer_get_info((ffl_layer)target->layer);
    if (!info)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "layer", "there is no layer %d", (int)target->layer);
    if (!target->data)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "data", "the %s target's data is NULL", info->name);
    size_t row_bytes = (size_t)info->bytes * (size_t)window->width;
    if (target->row_stride && target->row_stride < row_bytes)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "row_stride",
                        "the %s target's row_stride is %zu bytes, but a row takes %zu", info->name,
                        target->row_stride, row_bytes);
    if (info->type == FFL_CHANNEL_F32 && ((uintptr_t)target->data | target->row_stride) % sizeof(float))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "data",
                        "the %s target's data and row_stride must be multiples of 4", info->name);
    return FFL_OK;
}

ffl_status ffl_world_sample(const ffl_world *world, const ffl_window *window, const ffl_target *targets,
                            size_t target_count, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_world_sample(world, window, targets, target_count, monitor, error));
    FFL_NEED(world, error);
    FFL_TRY(ffl_window_check(window, error));
    if (!target_count)
        return FFL_OK;
    FFL_NEED(targets, error);
    for (size_t i = 0; i < target_count; i++)
        FFL_TRY(check_target(&targets[i], window, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    call.wants_only_heights = target_count == 1 && targets->layer == FFL_LAYER_HEIGHT;
    ffl_status status = ffl_world_fill(&job, world, window, targets, target_count);
    ffl_job_end(&job);
    return status;
}

typedef struct scatter {
    const ffl_op *op;
    const double *at[3]; /* x, y or NULL, z */
    size_t first, count;
    int *order; /* of the `count` points from `first`, or NULL for their own */
    double spacing;
    float *heights;
} scatter;

static size_t point_at(const scatter *s, size_t turn)
{
    return s->first + (s->order ? (size_t)s->order[turn] : turn);
}

/* The count if none is. Magnitudes and then NaN are in the order of their bits, which compilers can
 * compare in vectors. */
static size_t first_too_far(const double *positions, size_t count)
{
    uint64_t most, bits, signs = 0;
    memcpy(&most, &(double){FFL_MAX_POSITION}, sizeof most);
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, positions + i, sizeof bits);
        signs |= most - (bits & INT64_MAX);
    }
    size_t i = signs >> 63 ? 0 : count;
    while (i < count && fabs(positions[i]) <= FFL_MAX_POSITION)
        i++;
    return i;
}

static ffl_status sample_batch(ffl_job *job, void *user, size_t batch)
{
    static const char *const NAMES[] = {"x", "y", "z"};
    const scatter *s = user;
    size_t first = batch * POINTS_IN_BATCH, count = s->count - first;
    count = count < POINTS_IN_BATCH ? count : POINTS_IN_BATCH;
    size_t padded = ffl_pad_lanes(count);
    double *copies = FFL_SCRATCH(job, double, 3 * padded);
    float *heights = FFL_SCRATCH(job, float, padded);
    if (!copies || !heights)
        return FFL_FAIL_MEMORY(job->error);
    const bool in_place = !s->order && padded == count;
    const double *at[3] = {NULL};
    for (int axis = 0; axis < 3; axis++) {
        if (!s->at[axis])
            continue;
        double *copy = copies + axis * padded;
        for (size_t i = 0; !in_place && i < padded; i++)
            copy[i] = i < count ? s->at[axis][point_at(s, first + i)] : 0;
        at[axis] = in_place ? s->at[axis] + s->first + first : copy;
        const size_t far = first_too_far(at[axis], count);
        if (far < count)
            return FFL_FAIL(job->error, FFL_ERROR_ARGUMENT, NAMES[axis],
                            "%s[%zu] is %g; positions must be within %g m", NAMES[axis],
                            point_at(s, first + far), at[axis][far], FFL_MAX_POSITION);
    }
    ffl_domain domain = {{0, 0, (int32_t)count, 1, s->spacing, s->spacing}, at[0], at[1], at[2]};
    FFL_TRY(ffl_evaluate(job, s->op, &domain, heights));
    if (!s->order)
        memcpy(s->heights + s->first + first, heights, count * sizeof *heights);
    for (size_t i = 0; s->order && i < count; i++)
        s->heights[point_at(s, first + i)] = heights[i];
    return FFL_OK;
}

static ffl_status sample_points(ffl_job *job, scatter s, size_t count)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    for (; s.first < count; s.first += s.count) {
        s.count = count - s.first < POINTS_IN_ORDER ? count - s.first : POINTS_IN_ORDER;
        FFL_TRY(ffl_order_for(job, s.op, s.at[0] + s.first, s.at[2] + s.first, (int)s.count, s.spacing,
                              &s.order));
        FFL_TRY(ffl_parallel_for(job, (s.count - 1) / POINTS_IN_BATCH + 1, sample_batch, &s));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

ffl_status ffl_world_points(const ffl_world *world, const double *x, const double *y, const double *z,
                            size_t count, double spacing, float *heights, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_points(world, x, y, z, count, spacing, heights, error));
    FFL_NEED(world, error);
    FFL_TRY(ffl_window_check(&(ffl_window){0, 0, 1, 1, spacing, spacing}, error));
    if (!count)
        return FFL_OK;
    FFL_NEED(x, error);
    FFL_NEED(z, error);
    FFL_NEED(heights, error);
    scatter s = {world->height, {x, y, z}, .spacing = spacing, .heights = heights};
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, NULL, error);
    ffl_status status = sample_points(&job, s, count);
    ffl_job_end(&job);
    return status;
}
