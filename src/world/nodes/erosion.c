#include "world/nodes/erosion.h"

#include "base/hash.h"

static ffl_status sample_input(ffl_job *job, const void *user, const ffl_window *window, float *out)
{
    return ffl_evaluate(job, user, &(ffl_domain){.window = *window}, out);
}

ffl_field ffl_field_of(const ffl_arg *arg)
{
    return (ffl_field){sample_input, arg->is_set ? arg->op : NULL, (float)arg->op->low,
                       (float)arg->op->high};
}

ffl_status ffl_erosion_prepare(ffl_op *op, int shared, ffl_land_settings *settings, ffl_error *error)
{
    const ffl_arg *arg = op->args + shared;
#define READ(name, ...) settings->name = (float)arg++->number;
    FFL_LAND_PARAMS(READ)
    const ffl_arg *salt = arg;
    settings->seed = ffl_hash(ffl_hash_text(op->seed, "erosion"), (uint64_t)salt->number);
    settings->key = op->key;
    ffl_land *land = op->state;
    FFL_TRY(ffl_land_init(land, settings, error));
    op->low = land->low;
    op->high = land->high;
    return FFL_OK;
}

ffl_status ffl_erosion_sample(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              ffl_land_planes out)
{
    const ffl_window *w = &domain->window;
    if (!domain->x)
        return ffl_land_grid(job, op->state, w, out, (size_t)w->width);
    return ffl_land_points(job, op->state, domain->x, domain->z, ffl_domain_count(domain),
                           ffl_mind(w->spacing_x, w->spacing_z), out);
}

ffl_status ffl_erosion_evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                                const float *const *inputs, float *out)
{
    (void)inputs;
    return ffl_erosion_sample(job, op, domain, (ffl_land_planes){.height = out});
}

ffl_status ffl_erosion_evaluate_rows(ffl_job *job, const ffl_op *op, const ffl_window *window,
                                     float *out, size_t stride)
{
    return ffl_land_grid(job, op->state, window, (ffl_land_planes){.height = out}, stride);
}
