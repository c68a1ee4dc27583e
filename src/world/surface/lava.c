#include "world/surface/lava.h"

#include "erosion/sample.h"
#include "erosion/volcanoes/lava.h"
#include "world/program.h"
#include "world/surface/beneath.h"
#include "world/surface/coarse.h"

static bool is_volcanic(const ffl_op *op)
{
    const ffl_land *land = op->type->water == FFL_WATER_MADE ? op->state : NULL;
    return land && ffl_is_driven(&land->settings.drives.volcanoes);
}

static ffl_status find_own_lava(ffl_job *job, const ffl_op *root, const ffl_domain *domain,
                                float **lava)
{
    const ffl_op *op;
    for (int step = 0; (op = ffl_program_step(root, step)) != NULL; step++) {
        float *own = NULL;
        if (is_volcanic(op))
            FFL_TRY(
                ffl_lava_at(job, op->state, &(ffl_places){domain->window, domain->x, domain->z}, &own));
        FFL_TRY(ffl_add_cover(job, root, op, domain, own, lava));
    }
    return FFL_OK;
}

ffl_status ffl_find_lava(ffl_job *job, const ffl_tile *tile, double cell, const float **field)
{
    static const ffl_cover LAVA = {is_volcanic, find_own_lava};
    const ffl_op *ground = tile->world->natural, *first = ffl_cover_source(ground, &LAVA);
    *field = NULL;
    if (!first)
        return FFL_OK;
    const int level = ffl_maxi(ffl_level_for(cell), ((const ffl_land *)first->state)->solve_level);
    const ffl_domain coarse = {.window = ffl_coarse_window(&tile->window, cell_size(level))};
    float *lava;
    FFL_TRY(ffl_find_cover(job, ground, &coarse, &LAVA, &lava));
    return lava ? ffl_coarse_spread(job, tile, &coarse.window, lava, field) : FFL_OK;
}
