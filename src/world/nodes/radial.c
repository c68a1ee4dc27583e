#include "base/scalar.h"
#include "world/node.h"

enum { X, Z, RADIUS, PLATEAU, INSIDE, OUTSIDE };

static const ffl_param_info PARAMS[] = {
    [X] = FFL_NUMBER("x", "m", 0, -FFL_MAX_POSITION, FFL_MAX_POSITION, "The centre, east"),
    [Z] = FFL_NUMBER("z", "m", 0, -FFL_MAX_POSITION, FFL_MAX_POSITION, "The centre, south"),
    [RADIUS] = FFL_NUMBER("radius", "m", 512, 1e-3, 1e9, "Where the fall ends"),
    [PLATEAU] =
        FFL_NUMBER("plateau", "", 0, 0, 0.999, "The share of the radius before the fall begins"),
    [INSIDE] = FFL_NUMBER("inside", "", 1, -FFL_MAX_VALUE, FFL_MAX_VALUE, "The value at the centre"),
    [OUTSIDE] =
        FFL_NUMBER("outside", "", 0, -FFL_MAX_VALUE, FFL_MAX_VALUE, "The value beyond the radius"),
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    op->low = (float)ffl_mind(op->args[INSIDE].number, op->args[OUTSIDE].number);
    op->high = (float)ffl_maxd(op->args[INSIDE].number, op->args[OUTSIDE].number);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    const double x = op->args[X].number, z = op->args[Z].number, rate = 1 / op->args[RADIUS].number;
    const float plateau = (float)op->args[PLATEAU].number, low = (float)op->low, high = (float)op->high;
    const float inside = (float)op->args[INSIDE].number, outside = (float)op->args[OUTSIDE].number;
    for (int i = 0; i < points.window.width; i++) {
        float east = (float)((points.x[i] - x) * rate), south = (float)((points.z[i] - z) * rate);
        float t = ffl_ramp(plateau, 1, sqrtf(east * east + south * south));
        out[i] = ffl_clampf(inside * (1 - t) + outside * t, low, high);
    }
    return FFL_OK;
}

const ffl_node_type ffl_radial_node = {
    .info = {"radial", "A smooth fall from a centre, as for a single island", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
