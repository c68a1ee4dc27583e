/* The nodes that combine two inputs: add, multiply, min and max.
 * Bounds are worked out in float, as the values are. Rounding keeps order, so they are exact. */
#include "base/scalar.h"
#include "world/node.h"
#include "world/nodes/kernels.h"

enum { A, B, SMOOTH };

#define OPERANDS                                                                                       \
    FFL_INPUT("a", "", 0, true, "The first value"), FFL_INPUT("b", "", 0, true, "The second value")

static const ffl_param_info PLAIN[] = {OPERANDS};
static const ffl_param_info ROUNDED[] = {
    OPERANDS,
    FFL_NUMBER("smooth", "", 0, 0, 1e6, "Rounds the crease where a and b are closer than this"),
};

extern const ffl_node_type ffl_add_node, ffl_multiply_node, ffl_min_node, ffl_max_node;

static float smoothing(const ffl_op *op)
{
    return op->args[SMOOTH].number < 1e-9 ? 0 : (float)op->args[SMOOTH].number;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    float a0 = (float)op->args[A].op->low, a1 = (float)op->args[A].op->high;
    float b0 = (float)op->args[B].op->low, b1 = (float)op->args[B].op->high;
    if (op->type == &ffl_add_node) {
        op->low = a0 + b0;
        op->high = a1 + b1;
    } else if (op->type == &ffl_multiply_node) {
        op->low = ffl_minf(ffl_minf(a0 * b0, a0 * b1), ffl_minf(a1 * b0, a1 * b1));
        op->high = ffl_maxf(ffl_maxf(a0 * b0, a0 * b1), ffl_maxf(a1 * b0, a1 * b1));
    } else if (op->type == &ffl_min_node) {
        op->low = ffl_minf(a0, b0) - 0.25f * smoothing(op);
        op->high = ffl_minf(a1, b1);
    } else {
        op->low = ffl_maxf(a0, b0);
        op->high = ffl_maxf(a1, b1) + 0.25f * smoothing(op);
    }
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    const ffl_node_kernels *kernels = FFL_PICK_KERNELS(ffl_node, job->context);
    size_t count = ffl_domain_count(domain);
    if (op->type == &ffl_add_node)
        kernels->add(inputs[A], inputs[B], count, out);
    else if (op->type == &ffl_multiply_node)
        kernels->multiply(inputs[A], inputs[B], count, out);
    else
        kernels->extreme(inputs[A], inputs[B], op->type == &ffl_min_node ? 1 : -1, smoothing(op), count,
                         out);
    return FFL_OK;
}

#define COMBINER(name, params, help)                                                                   \
    const ffl_node_type ffl_##name##_node = {                                                          \
        .info = {#name, help, 1, false}, FFL_PARAMS(params), .prepare = prepare, .evaluate = evaluate}

COMBINER(add, PLAIN, "a + b");
COMBINER(multiply, PLAIN, "a * b");
COMBINER(min, ROUNDED, "The lower of a and b");
COMBINER(max, ROUNDED, "The higher of a and b");
