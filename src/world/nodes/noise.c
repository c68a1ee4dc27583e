#include "world/nodes/noise.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "base/simd.h"

enum {
    BASIS,
    SUM,
    SCALE,
    OCTAVES,
    LACUNARITY,
    PERSISTENCE,
    FACTOR,
    OFFSET,
    CELL,
    PERIOD,
    DIMENSIONS,
    SLICE,
    SALT
};

static const char *const BASES[] = {"perlin", "simplex", "value", "cellular", NULL};
static const char *const SUMS[] = {"fbm", "ridged", "billow", NULL};
static const char *const CELLS[] = {"f1", "f2-f1", "value", NULL};

static const ffl_param_info PARAMS[] = {
    [BASIS] = FFL_CHOICE("basis", BASES, "The pattern of one octave"),
    [SUM] = FFL_CHOICE("sum", SUMS, "Ridged makes sharp crests, and billow sharp hollows"),
    [SCALE] = FFL_NUMBER("scale", "m", 512, 1e-3, 1e8, "The width of the widest octave's cell"),
    [OCTAVES] = FFL_INTEGER("octaves", 8, 1, FFL_MAX_OCTAVES, "How many layers of detail"),
    [LACUNARITY] = FFL_NUMBER("lacunarity", "", 2, 1, 8, "How many times finer each octave is"),
    [PERSISTENCE] = FFL_NUMBER("persistence", "", 0.5, 0, 2, "Each octave's strength over the last's"),
    [FACTOR] = FFL_NUMBER("factor", "", 1, -FFL_MAX_VALUE, FFL_MAX_VALUE,
                          "Multiplies the noise, which lies in [-1, 1]"),
    [OFFSET] = FFL_NUMBER("offset", "", 0, -FFL_MAX_VALUE, FFL_MAX_VALUE, "Is added after the factor"),
    [CELL] = FFL_CHOICE("cell", CELLS,
                        "For cellular: the distance to the nearest point, its lead on the second, or "
                        "one value a cell"),
    [PERIOD] = FFL_NUMBER("period", "m", 0, 0, 1e9,
                          "Repeats after this distance, with cells resized to fit; 0 for never"),
    [DIMENSIONS] = FFL_INTEGER("dimensions", 2, 2, 3, "3 takes a level slice of 3D Perlin or simplex"),
    [SLICE] = FFL_NUMBER("slice", "m", 0, -1e9, 1e9, "The height of that slice"),
    [SALT] = FFL_SALT,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    ffl_basis basis = (ffl_basis)args[BASIS].number;
    if (args[DIMENSIONS].number == 3) {
        if (basis > FFL_BASIS_SIMPLEX)
            return FFL_FAIL(error, FFL_ERROR_RECIPE, "dimensions",
                            "%s noise has only 2 dimensions; use perlin or simplex", BASES[basis]);
        basis = basis == FFL_BASIS_PERLIN ? FFL_BASIS_PERLIN_3D : FFL_BASIS_SIMPLEX_3D;
    } else if (basis == FFL_BASIS_CELL_F1) {
        basis = (ffl_basis)(FFL_BASIS_CELL_F1 + (int)args[CELL].number);
    }
    if (args[PERIOD].number > 0 && args[PERIOD].number < 1e-2)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "period", "period must be 0, or at least 0.01 m");
    ffl_noise_settings settings = {.basis = basis,
                                   .sum = (ffl_sum)args[SUM].number,
                                   .seed = ffl_hash(op->seed, (uint64_t)args[SALT].number),
                                   .octaves = (int)args[OCTAVES].number,
                                   .scale = args[SCALE].number,
                                   .lacunarity = args[LACUNARITY].number,
                                   .persistence = args[PERSISTENCE].number,
                                   .factor = args[FACTOR].number,
                                   .offset = args[OFFSET].number,
                                   .period = args[PERIOD].number};
    ffl_noise *noise = op->state;
    FFL_TRY(ffl_noise_init(noise, &settings, error));
    float first = noise->folded ? noise->bias : noise->bias - noise->gain;
    op->low = ffl_minf(first, noise->bias + noise->gain);
    op->high = ffl_maxf(first, noise->bias + noise->gain);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    if (op->args[DIMENSIONS].number == 2)
        return ffl_noise_over(job, op->state, domain, out);
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    if (points.y && op->args[SLICE].number == 0)
        return ffl_noise_points(job, op->state, points.x, points.y, points.z, count, out);
    double *y = FFL_SCRATCH(job, double, padded);
    if (!y)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < padded; i++)
        y[i] = op->args[SLICE].number + (points.y ? points.y[i] : 0);
    return ffl_noise_points(job, op->state, points.x, y, points.z, count, out);
}

static ffl_status evaluate_rows(ffl_job *job, const ffl_op *op, const ffl_window *window, float *out,
                                size_t stride)
{
    if (op->args[DIMENSIONS].number == 2)
        return ffl_noise_grid(job, op->state, window, out, stride);
    float *values = FFL_SCRATCH(job, float, window->width);
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    ffl_domain row = {.window = *window};
    row.window.height = 1;
    ffl_mark mark = ffl_scratch_mark(job);
    for (int j = 0; j < window->height; j++, row.window.row++) {
        FFL_TRY(evaluate(job, op, &row, NULL, values));
        memcpy(out + j * stride, values, (size_t)window->width * sizeof *values);
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

const ffl_node_type ffl_noise_node = {
    .info = {"noise", "Fractal noise", 1, false},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_noise),
    .prepare = prepare,
    .evaluate = evaluate,
    .evaluate_rows = evaluate_rows,
};
