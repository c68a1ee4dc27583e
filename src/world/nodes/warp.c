#include "world/nodes/warp.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "world/nodes/kernels.h"
#include "world/nodes/noise.h"
#include "world/spread.h"

enum { SOURCE, DISTANCE, SCALE, OCTAVES, X, Z, SALT };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to bend"),
    [DISTANCE] =
        FFL_NUMBER("distance", "m", 100, 0, 1e7, "The most that noise moves a sample on an axis"),
    [SCALE] = FFL_NUMBER("scale", "m", 512, 1e-3, 1e8, "The size of the bends"),
    [OCTAVES] = FFL_INTEGER("octaves", 1, 1, FFL_MAX_OCTAVES, "How many layers of finer bends"),
    [X] = FFL_INPUT("x", "m", 0, false, "Reads the source this much further east, too"),
    [Z] = FFL_INPUT("z", "m", 0, false, "Reads the source this much further south, too"),
    [SALT] = FFL_SALT,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    ffl_noise *noises = op->state;
    uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "warp"), (uint64_t)op->args[SALT].number);
    for (int axis = 0; axis < 2; axis++)
        FFL_TRY(ffl_noise_init(&noises[axis],
                               &(ffl_noise_settings){.seed = ffl_hash(seed, (uint64_t)axis),
                                                     .octaves = (int)op->args[OCTAVES].number,
                                                     .scale = op->args[SCALE].number,
                                                     .lacunarity = 2,
                                                     .persistence = 0.5,
                                                     .factor = op->args[DISTANCE].number},
                               error));
    ffl_take_range(op, SOURCE);
    return FFL_OK;
}

/* Positions along one axis, moved. A grid's own are laid out a row at a time, and never stored. */
static ffl_status move_axis(ffl_job *job, const ffl_op *op, const ffl_domain *domain, int axis,
                            double *to)
{
    const ffl_window *w = &domain->window;
    const ffl_op *input = op->args[X + axis].op;
    bool has_extra = input->low != 0 || input->high != 0;
    size_t count = ffl_domain_count(domain), width = (size_t)w->width;
    ffl_mark mark = ffl_scratch_mark(job);
    float *offset = FFL_SCRATCH(job, float, count), *extra = FFL_SCRATCH(job, float, count);
    double *row = FFL_SCRATCH(job, double, width);
    if (!offset || !extra || !row)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_noise_over(job, (const ffl_noise *)op->state + axis, domain, offset));
    if (has_extra)
        FFL_TRY(ffl_evaluate(job, input, domain, extra));
    const double *from = !domain->x ? row : axis == 0 ? domain->x : domain->z;
    for (int i = 0; !domain->x && axis == 0 && i < w->width; i++)
        row[i] = ((double)w->column + i) * w->spacing_x;
    for (int j = 0; j < w->height; j++) {
        bool same_for_all = !domain->x && axis == 1;
        if (same_for_all)
            row[0] = (double)(w->row + j) * w->spacing_z;
        FFL_PICK_KERNELS(ffl_node, job->context)
            ->displace(from, same_for_all, offset + j * width, has_extra ? extra + j * width : NULL,
                       width, to + j * width);
    }
    for (size_t i = count; i < ffl_pad_lanes(count); i++)
        to[i] = 0;
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_warp_extent ffl_warp_extent_of(const ffl_op *warp)
{
    const ffl_op *east = warp->args[X].op, *south = warp->args[Z].op;
    const double steered = 0.5 * ffl_maxd(east->high - east->low, south->high - south->low);
    double grain = steered > 0 ? ffl_mind(steered, warp->args[SCALE].number) : warp->args[SCALE].number;
    for (int octave = 1; octave < (int)warp->args[OCTAVES].number; octave++)
        grain /= 2;
    return (ffl_warp_extent){0.5 * (east->low + east->high), 0.5 * (south->low + south->high),
                             warp->args[DISTANCE].number + steered, grain};
}

ffl_status ffl_warp_move(ffl_job *job, const ffl_op *op, const ffl_domain *domain, double *x, double *z)
{
    FFL_TRY(move_axis(job, op, domain, 0, x));
    FFL_TRY(move_axis(job, op, domain, 1, z));
    const ffl_op *east = op->args[X].op, *south = op->args[Z].op;
    double range =
        2 * op->args[DISTANCE].number + (east->high - east->low) + (south->high - south->low);
    return ffl_check_spread(job, op->args[SOURCE].op, domain, x, z, range);
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_warp_move(job, op, domain, x, z));
    ffl_domain moved = {
        {0, 0, (int32_t)count, 1, domain->window.spacing_x, domain->window.spacing_z}, x, domain->y, z};
    return ffl_evaluate(job, op->args[SOURCE].op, &moved, out);
}

const ffl_node_type ffl_warp_node = {
    .info = {"warp", "Reads its source at positions moved by noise", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << SOURCE | 1u << X | 1u << Z,
    .state_bytes = 2 * sizeof(ffl_noise),
    .prepare = prepare,
    .evaluate = evaluate,
    .water = FFL_WATER_MOVED,
};
