/* Invert and gamma, which reshape values within their own range, as an image editor does. */
#include "base/scalar.h"
#include "world/node.h"

enum { SOURCE, POWER, POWER_FRACTION_BITS = 20 };

static ffl_status keep_range(ffl_op *op, ffl_error *error)
{
    (void)error;
    ffl_take_range(op, SOURCE);
    return FFL_OK;
}

static ffl_status invert(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                         const float *const *inputs, float *out)
{
    (void)job;
    size_t count = ffl_domain_count(domain);
    for (size_t i = 0; i < count; i++)
        out[i] = (float)ffl_clampd(op->low + op->high - inputs[SOURCE][i], op->low, op->high);
    return FFL_OK;
}

/* libm's pow differs between systems. Each bit of the power's fraction is one more square root. */
static ffl_status raise_to_power(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                                 const float *const *inputs, float *out)
{
    size_t count = ffl_domain_count(domain);
    double *roots = FFL_SCRATCH(job, double, count), *products = FFL_SCRATCH(job, double, count);
    if (!roots || !products)
        return FFL_FAIL_MEMORY(job->error);
    const uint32_t one = 1u << POWER_FRACTION_BITS,
                   power = (uint32_t)(op->args[POWER].number * one + 0.5);
    double span = op->high - op->low, scale = span > 0 ? 1 / span : 0;
    for (size_t i = 0; i < count; i++) {
        roots[i] = ffl_clampd((inputs[SOURCE][i] - op->low) * scale, 0, 1);
        products[i] = 1;
    }
    for (uint32_t whole = 0; whole < power / one; whole++)
        for (size_t i = 0; i < count; i++)
            products[i] *= roots[i];
    for (uint32_t bits = power % one; bits; bits = 2 * bits % one)
        for (size_t i = 0; i < count; i++) {
            roots[i] = sqrt(roots[i]);
            products[i] *= bits >= one / 2 ? roots[i] : 1;
        }
    for (size_t i = 0; i < count; i++)
        out[i] = (float)ffl_mind(op->low + products[i] * span, op->high);
    return FFL_OK;
}

static const ffl_param_info INVERT_PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to turn over"),
};

static const ffl_param_info GAMMA_PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "", 0, true, "The values to reshape"),
    [POWER] = FFL_NUMBER("power", "", 2, 0.01, 16, "Above 1 widens lowlands, and below 1 highlands"),
};

const ffl_node_type ffl_invert_node = {
    {"invert", "Swaps high and low within the source's range", 1, false},
    FFL_PARAMS(INVERT_PARAMS),
    .prepare = keep_range,
    .evaluate = invert,
};

const ffl_node_type ffl_gamma_node = {
    {"gamma", "Raises values, as shares of the source's range, to a power", 1, false},
    FFL_PARAMS(GAMMA_PARAMS),
    .prepare = keep_range,
    .evaluate = raise_to_power,
};
