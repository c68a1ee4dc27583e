#include "world/nodes/erosion.h"

#include "base/hash.h"
#include "world/key.h"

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

/* Each list runs on to the end. A parameter that is in none makes all the work be done again. */
static void key_stages(const ffl_op *op, ffl_land_settings *s)
{
    static const char *const LATER[] = {"height", "plateaus", "uplift", "ruggedness",
                                        "rivers", "lakes",    "cliffs", NULL};
    enum { THAN_LAYOUT = 0, THAN_VALLEYS = 4, THAN_LANDMASS = 6 };
    const uint64_t sea = ffl_hash_double(0, s->sea_level);
    s->layout_key = ffl_hash(ffl_hash_text(sea, "layout"), ffl_key_of(op, LATER + THAN_LAYOUT));
    s->valleys_key = ffl_hash(ffl_hash_text(sea, "valleys"), ffl_key_of(op, LATER + THAN_VALLEYS));
    s->landmass_key = ffl_hash(ffl_hash_text(sea, "landmass"), ffl_key_of(op, LATER + THAN_LANDMASS));
}

ffl_status ffl_erosion_prepare(ffl_op *op, int shared, ffl_land_settings *settings, ffl_error *error)
{
    const ffl_arg *arg = op->args + shared;
#define READ(name, ...) settings->name = (float)arg++->number;
    FFL_LAND_PARAMS(READ)
#define CONNECT(name, help) settings->drives.name = ffl_field_of(arg++);
    FFL_LAND_DRIVES(CONNECT)
    key_stages(op, settings);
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
    return ffl_land_heights(job, op->state, window, out, stride);
}
