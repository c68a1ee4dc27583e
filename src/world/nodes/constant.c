#include "world/nodes/kernels.h"
#include "world/types.h"

static const ffl_param_info PARAMS[] = {
    FFL_NUMBER("value", "", 0, -FFL_MAX_VALUE, FFL_MAX_VALUE, "The value everywhere"),
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    op->low = op->high = (float)op->args[0].number;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    FFL_PICK_KERNELS(ffl_node, job->context)->fill((float)op->low, ffl_domain_count(domain), out);
    return FFL_OK;
}

const ffl_node_type ffl_constant_node = {
    .info = {"constant", "One value everywhere. Any input also takes a plain number", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
