/* The "dunes" node. Sand is not part of the erosion solve: a slip face is far finer than that, and
 * the hollows between dunes do not drain. It lies on whatever ground it is given. */
#include "world/nodes/dunes.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "world/surface/rules.h"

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
    /* Most of a continent has no sand. */
    int sandy = 0;
    for (size_t i = 0, count = ffl_domain_count(domain); i < count; i++)
        sandy |= inputs[SAND][i] > 0;
    for (size_t i = 0, count = ffl_domain_count(domain); !sandy && i < count; i++)
        out[i] = inputs[SOURCE][i] + 0.0f;
    if (!sandy)
        return FFL_OK;
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    const size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    float *sand = FFL_SCRATCH(job, float, padded), *shifting = FFL_SCRATCH(job, float, padded),
          *depth = FFL_SCRATCH(job, float, padded);
    if (!x || !z || !sand || !shifting || !depth)
        return FFL_FAIL_MEMORY(job->error);
    const double wind = op->args[WIND].number, width = op->args[WIDTH].number;
    const double east = -ffl_rough_sine(wind) / width, south = ffl_rough_sine(wind + 90) / width;
    for (size_t i = 0; i < count; i++) {
        x[i] = points.x[i] * east + points.z[i] * south;
        z[i] = points.z[i] * east - points.x[i] * south;
        sand[i] = ffl_clampf(inputs[SAND][i], 0, 1);
        shifting[i] = ffl_clampf(inputs[SHIFTING][i], 0, 1);
    }
    for (size_t i = count; i < padded; i++)
        x[i] = z[i] = sand[i] = shifting[i] = 0;
    const uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "dunes"), (uint64_t)op->args[SALT].number);
    FFL_PICK_KERNELS(ffl_dune, job->context)->heap(x, z, sand, shifting, (uint32_t)seed, count, depth);
    const float sea = (float)op->sea_level, rate = 1 / (SHORE_RISE * (float)width);
    for (size_t i = 0; i < count; i++) {
        const float ground = inputs[SOURCE][i];
        out[i] = ground + depth[i] * (float)width * ffl_ramp(0, 1, (ground - sea) * rate);
    }
    return FFL_OK;
}

const ffl_node_type ffl_dunes_node = {
    .info = {"dunes", "Lays wind-blown sand on its source: barchans, ridges and star dunes", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
