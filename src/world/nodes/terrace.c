#include "world/node.h"
#include "world/nodes/kernels.h"

#include <math.h>

enum { SOURCE, STEP, RISER };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to step"),
    [STEP] = FFL_NUMBER("step", "m", 1, 1e-3, 1e6, "The height of a step"),
    [RISER] = FFL_NUMBER("riser", "", 0, 0, 1, "The share of a step that slopes; 0 rounds down"),
};

static float riser_of(const ffl_op *op)
{
    return op->args[RISER].number < 1e-6 ? 0 : (float)op->args[RISER].number;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    float step = (float)op->args[STEP].number;
    float low = (float)op->args[SOURCE].op->low / step, high = (float)op->args[SOURCE].op->high / step;
    if (low < -0x1p30f || high > 0x1p30f)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "step", "the source spans over 2^30 steps of %g", step);
    op->low = floorf(low) * step;
    op->high = (floorf(high) + (riser_of(op) > 0 ? 1.0f : 0.0f)) * step;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    FFL_PICK_KERNELS(ffl_node, job->context)
        ->terrace(inputs[SOURCE], (float)op->args[STEP].number, riser_of(op), ffl_domain_count(domain),
                  out);
    return FFL_OK;
}

const ffl_node_type ffl_terrace_node = {
    .info = {"terrace", "Turns slopes into level steps", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
