/* The "dunes" node. Sand is not part of the erosion solve: a slip face is far finer than that, and
 * the hollows between dunes do not drain. It lies on whatever ground it is given. */
#include "base/hash.h"
#include "world/dunes/depth.h"
#include "world/dunes/kernels.h"
#include "world/surface/rules.h"

#include <string.h>

enum { SOURCE, SAND, SHIFTING, WIDTH, WIND, SALT };

/* Dunes reach their full height where the ground is this many widths above the sea. */
static const float SHORE_RISE = 0.15f;

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "The ground that the sand lies on"),
    [SAND] = FFL_INPUT("sand", "", 0.7, false,
                       "From 0, none, through lone barchans at 0.2, to a sea of sand at 1"),
    [SHIFTING] = FFL_INPUT("shifting", "", 0, false,
                           "How the wind varies: 0 makes ridges across it, 0.5 along it, and 1 stars"),
    [WIDTH] =
        FFL_NUMBER("width", "m", 180, 5, 1000,
                   "From one small dune to the next; great ones are about ten times as far apart"),
    [WIND] = FFL_NUMBER("wind", "degrees", 270, 0, 360, "Where it blows from: 0 is north and 90 east"),
    [SALT] = FFL_SALT,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    op->key = ffl_hash_double(op->key, op->sea_level);
    op->low = op->args[SOURCE].op->low;
    op->high = (float)op->args[SOURCE].op->high + FFL_DEEPEST_SAND * (float)op->args[WIDTH].number;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const size_t count = ffl_domain_count(domain), room = ffl_pad_lanes(count) + FFL_MAX_LANES;
    float *depth = FFL_SCRATCH(job, float, room);
    if (!depth)
        return FFL_FAIL_MEMORY(job->error);
    memset(depth + count, 0, (room - count) * sizeof *depth);
    const double wind = op->args[WIND].number, width = op->args[WIDTH].number;
    const uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "dunes"), (uint64_t)op->args[SALT].number);
    const ffl_erg erg = {op->args[SAND].op,
                         op->args[SHIFTING].op,
                         width,
                         -ffl_rough_sine(wind) / width,
                         ffl_rough_sine(wind + 90) / width,
                         (uint32_t)seed};
    FFL_TRY(ffl_erg_depth(job, &erg, domain, depth));
    FFL_PICK_KERNELS(ffl_dune_heap, job->context)
        ->lay(inputs[SOURCE], depth, (float)width, (float)op->sea_level, SHORE_RISE * (float)width,
              count, out);
    return FFL_OK;
}

const ffl_node_type ffl_dunes_node = {
    .info = {"dunes", "Lays wind-blown sand on its source: barchans, ridges and star dunes", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << SAND | 1u << SHIFTING,
    .prepare = prepare,
    .evaluate = evaluate,
};
