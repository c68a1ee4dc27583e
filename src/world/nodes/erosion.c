#include "world/nodes/erosion.h"

#include "base/hash.h"

static ffl_status sample_input(ffl_job *job, const void *user, const ffl_places *places, float *out)
{
    return ffl_evaluate(job, user, &(ffl_domain){places->window, places->x, NULL, places->z}, out);
}

ffl_field ffl_field_of(const ffl_arg *arg)
{
    return (ffl_field){sample_input, arg->is_set ? arg->op : NULL, (float)arg->op->low,
                       (float)arg->op->high};
}

void ffl_set_map_area(const double *area, const ffl_window *extent, ffl_land_settings *settings)
{
    const ffl_window *e = extent;
    settings->west = area ? area[0] : (double)e->column * e->spacing_x;
    settings->north = area ? area[1] : (double)e->row * e->spacing_z;
    settings->east = area ? area[2] : (double)(e->column + e->width - 1) * e->spacing_x;
    settings->south = area ? area[3] : (double)(e->row + e->height - 1) * e->spacing_z;
}

ffl_status ffl_erosion_prepare(ffl_op *op, int shared, ffl_land_settings *settings, ffl_error *error)
{
    const ffl_arg *arg = op->args + shared;
#define READ(name, ...) settings->name = (float)arg++->number;
    FFL_LAND_PARAMS(READ)
#define CONNECT(name, help) settings->drives.name = ffl_field_of(arg++);
    FFL_LAND_DRIVES(CONNECT)
    return ffl_make_land(op, arg, settings, error);
}

ffl_status ffl_make_land(ffl_op *op, const ffl_arg *salt, ffl_land_settings *settings, ffl_error *error)
{
    settings->seed = ffl_hash(ffl_hash_text(op->seed, "erosion"), (uint64_t)salt->number);
    settings->key = op->key;
    settings->is_lasting = !op->is_fleeting;
    ffl_land *land = op->state;
    FFL_TRY(ffl_land_init(land, settings, error));
    op->low = land->low;
    op->high = land->high;
    return FFL_OK;
}

ffl_status ffl_erosion_sample(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              ffl_land_planes out)
{
    return ffl_land_at(job, op->state, &(ffl_places){domain->window, domain->x, domain->z}, out);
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
