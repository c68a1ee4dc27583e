#include "world/surface/beneath.h"

#include "base/scalar.h"
#include "base/simd.h"
#include "world/nodes/warp.h"
#include "world/program.h"

static const float TRIAL_LIFT_M = 100;

/* A cover passes through the same nodes as water does. */
static const ffl_op *resampled_by(const ffl_op *op)
{
    const ffl_water_role role = op->type->water;
    return role == FFL_WATER_MOVED || role == FFL_WATER_SMOOTHED ? op->args[0].op : NULL;
}

const ffl_op *ffl_cover_source(const ffl_op *root, const ffl_cover *kind)
{
    const ffl_op *op, *found = NULL;
    for (int step = 0; !found && (op = ffl_program_step(root, step)) != NULL; step++)
        found = kind->is_laid_by(op) ? op
                : resampled_by(op)   ? ffl_cover_source(resampled_by(op), kind)
                                     : NULL;
    return found;
}

/* A blend may hide a node. It shows wherever lifting it would move the ground. */
static ffl_status keep_what_shows(ffl_job *job, const ffl_op *root, const ffl_op *op,
                                  const ffl_domain *domain, float *cover)
{
    const size_t count = ffl_domain_count(domain);
    float *usual = FFL_SCRATCH(job, float, count), *lifted = FFL_SCRATCH(job, float, count);
    if (!usual || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(op->type->evaluate(job, op, domain, NULL, usual));
    for (size_t i = 0; i < count; i++)
        lifted[i] = usual[i] + TRIAL_LIFT_M;
    FFL_TRY(ffl_evaluate_given(job, root, domain, op, usual));
    FFL_TRY(ffl_evaluate_given(job, root, domain, op, lifted));
    for (size_t i = 0; i < count; i++)
        cover[i] *= ffl_ramp(0, 0.1f * TRIAL_LIFT_M, lifted[i] - usual[i]);
    return FFL_OK;
}

ffl_status ffl_add_cover(ffl_job *job, const ffl_op *root, const ffl_op *op, const ffl_domain *domain,
                         float *own, float **cover)
{
    if (!own)
        return FFL_OK;
    if (op != root)
        FFL_TRY(keep_what_shows(job, root, op, domain, own));
    for (size_t i = 0; *cover && i < ffl_domain_count(domain); i++)
        own[i] = ffl_maxf(own[i], (*cover)[i]);
    *cover = own;
    return FFL_OK;
}

/* Where a node reads its source. */
static ffl_status move_inward(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              ffl_domain *inner)
{
    *inner = *domain;
    if (op->type->water != FFL_WATER_MOVED)
        return FFL_OK;
    const size_t count = ffl_domain_count(domain);
    double *x = FFL_SCRATCH(job, double, ffl_pad_lanes(count)),
           *z = FFL_SCRATCH(job, double, ffl_pad_lanes(count));
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    *inner = (ffl_domain){
        {0, 0, (int32_t)count, 1, domain->window.spacing_x, domain->window.spacing_z}, x, domain->y, z};
    return ffl_warp_move(job, op, domain, x, z);
}

ffl_status ffl_find_cover(ffl_job *job, const ffl_op *root, const ffl_domain *domain,
                          const ffl_cover *kind, float **cover)
{
    *cover = NULL;
    FFL_TRY(kind->find(job, root, domain, cover));
    const ffl_op *op;
    for (int step = 0; (op = ffl_program_step(root, step)) != NULL; step++) {
        if (!resampled_by(op) || !ffl_cover_source(resampled_by(op), kind))
            continue;
        ffl_domain inner;
        float *own;
        FFL_TRY(move_inward(job, op, domain, &inner));
        FFL_TRY(ffl_find_cover(job, resampled_by(op), &inner, kind, &own));
        FFL_TRY(ffl_add_cover(job, root, op, domain, own, cover));
    }
    return FFL_OK;
}
