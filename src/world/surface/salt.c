#include "world/surface/salt.h"

#include "erosion/sample.h"
#include "world/nodes/continents.h"
#include "world/program.h"
#include "world/surface/beneath.h"
#include "world/surface/coarse.h"

static bool is_continent(const ffl_op *op)
{
    return op->type == &ffl_continents_node;
}

static ffl_status find_own_salt(ffl_job *job, const ffl_op *root, const ffl_domain *domain,
                                float **salt)
{
    const ffl_places places = {domain->window, domain->x, domain->z};
    const size_t count = ffl_domain_count(domain);
    const ffl_op *op;
    for (int step = 0; (op = ffl_program_step(root, step)) != NULL; step++) {
        if (!is_continent(op))
            continue;
        const ffl_continents_state *state = op->state;
        float *own = FFL_SCRATCH(job, float, count), most = 0;
        if (!own)
            return FFL_FAIL_MEMORY(job->error);
        FFL_TRY(ffl_trait_at(job, &state->continents, FFL_TRAIT_SALT, &places, own));
        FFL_TRY(ffl_fit_to_land(job, &state->land, FFL_TRAIT_SALT, &places, own));
        for (size_t i = 0; i < count; i++)
            most = ffl_maxf(most, own[i]);
        FFL_TRY(ffl_add_cover(job, root, op, domain, most > 0 ? own : NULL, salt));
    }
    return FFL_OK;
}

ffl_status ffl_find_salt(ffl_job *job, const ffl_tile *tile, double cell, const float **field)
{
    static const ffl_cover SALT = {is_continent, find_own_salt};
    const ffl_op *ground = tile->world->natural, *first = ffl_cover_source(ground, &SALT);
    *field = NULL;
    if (!first)
        return FFL_OK;
    const int level = ffl_maxi(ffl_level_for(cell), ((const ffl_land *)first->state)->solve_level);
    const ffl_domain coarse = {.window = ffl_coarse_window(&tile->window, cell_size(level))};
    float *salt;
    FFL_TRY(ffl_find_cover(job, ground, &coarse, &SALT, &salt));
    return salt ? ffl_coarse_spread(job, tile, &coarse.window, salt, field) : FFL_OK;
}
