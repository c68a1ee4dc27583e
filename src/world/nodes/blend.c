#include "base/scalar.h"
#include "world/node.h"
#include "world/nodes/kernels.h"

enum { A, B, SELECTOR, FROM, TO, EASING };

static const char *const EASINGS[] = {"linear", "smooth", NULL};

static const ffl_param_info PARAMS[] = {
    [A] = FFL_INPUT("a", "", 0, true, "The result where the selector is at or below 'from'"),
    [B] = FFL_INPUT("b", "", 0, true, "The result where the selector is at or above 'to'"),
    [SELECTOR] = FFL_INPUT("selector", "", 0, true, "Chooses between a and b"),
    [FROM] = FFL_NUMBER("from", "", 0, -FFL_MAX_VALUE, FFL_MAX_VALUE, "Where the change begins"),
    [TO] = FFL_NUMBER("to", "", 1, -FFL_MAX_VALUE, FFL_MAX_VALUE,
                      "Where it ends; equal to 'from' for a hard edge"),
    [EASING] = FFL_CHOICE("easing", EASINGS, "Smooth leaves no crease at either end"),
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    if (op->args[FROM].number > op->args[TO].number)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "to",
                        "from (%g) is above to (%g); swap a and b instead", op->args[FROM].number,
                        op->args[TO].number);
    op->low = ffl_mind(op->args[A].op->low, op->args[B].op->low);
    op->high = ffl_maxd(op->args[A].op->high, op->args[B].op->high);
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    double from = op->args[FROM].number, width = ffl_maxd(op->args[TO].number - from, 1e-25);
    FFL_PICK_KERNELS(ffl_node, job->context)
        ->blend(inputs[A], inputs[B], inputs[SELECTOR], (float)from, (float)(1 / width),
                op->args[EASING].number != 0, ffl_domain_count(domain), out);
    return FFL_OK;
}

const ffl_node_type ffl_blend_node = {
    .info = {"blend", "Changes from a to b as a selector rises", 1, false},
    FFL_PARAMS(PARAMS),
    .prepare = prepare,
    .evaluate = evaluate,
};
