#include "base/scalar.h"
#include "world/node.h"
#include "world/nodes/kernels.h"

enum { SOURCE, LOW, HIGH };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to hold"),
    [LOW] = FFL_NUMBER("low", "", -FFL_MAX_VALUE, -FFL_MAX_VALUE, FFL_MAX_VALUE, "The least result"),
    [HIGH] =
        FFL_NUMBER("high", "", FFL_MAX_VALUE, -FFL_MAX_VALUE, FFL_MAX_VALUE, "The greatest result"),
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    float low = (float)op->args[LOW].number, high = (float)op->args[HIGH].number;
    if (low > high)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "high", "low (%g) is above high (%g)", low, high);
    op->low = ffl_clampd(op->args[SOURCE].op->low, low, high);
    op->high = ffl_clampd(op->args[SOURCE].op->high, low, high);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    FFL_PICK_KERNELS(ffl_node, job->context)
        ->clamp(inputs[SOURCE], (float)op->low, (float)op->high, ffl_domain_count(domain), out);
    return FFL_OK;
}

const ffl_node_type ffl_clamp_node = {
    .info = {"clamp", "Holds values within a range", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
