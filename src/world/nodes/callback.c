#include "world/node.h"
#include "world/nodes/kernels.h"

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    if (!op->attachment)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "type",
                        "a callback node needs a program to give it a function, with "
                        "ffl_recipe_set_sampler");
    op->low = op->attachment->low;
    op->high = op->attachment->high;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const ffl_sampler *sampler = &op->attachment->sampler;
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, domain, &points));
    const ffl_window *w = &points.window;
    size_t count = ffl_domain_count(domain);
    ffl_error theirs;
    theirs.message[0] = '\0';
    double spacing = w->spacing_x < w->spacing_z ? w->spacing_x : w->spacing_z;
    ffl_status status;
    FFL_CALL_HOST(FFL_FLOAT_DEFAULT, status = sampler->sample(sampler->user, points.x, points.z, count,
                                                              spacing, out, &theirs));
    if (status != FFL_OK)
        return FFL_FAIL(job->error, status, "sample", "a callback node's function failed%s%.800s",
                        *theirs.message ? ": " : "", theirs.message);
    for (size_t i = 0; i < count; i++)
        if (out[i] != out[i])
            return FFL_FAIL(job->error, FFL_ERROR_ARGUMENT, "sample",
                            "a callback node's function gave NaN at %g, %g", points.x[i], points.z[i]);
    FFL_PICK_KERNELS(ffl_node, job->context)->clamp(out, (float)op->low, (float)op->high, count, out);
    return FFL_OK;
}

const ffl_node_type ffl_callback_node = {
    .info = {"callback", "Values from a program's own function; see ffl_recipe_set_sampler", 1, false},
    .prepare = prepare,
    .evaluate = evaluate,
};
