#include "world/surface/lava.h"

#include "base/scalar.h"
#include "erosion/sample.h"
#include "erosion/volcanoes/lava.h"
#include "world/program.h"
#include "world/surface/coarse.h"

static const float TRIAL_LIFT_M = 100;

static const ffl_land *volcanic_land(const ffl_op *op)
{
    const ffl_land *land = op->type->water == FFL_WATER_MADE ? op->state : NULL;
    return land && ffl_is_driven(&land->settings.drives.volcanoes) ? land : NULL;
}

/* A blend may hide the volcano's land. It shows wherever lifting it would move the ground. */
static ffl_status keep_what_shows(ffl_job *job, const ffl_op *ground, const ffl_op *source,
                                  const ffl_domain *domain, float *lava)
{
    const size_t count = ffl_domain_count(domain);
    float *usual = FFL_SCRATCH(job, float, count), *lifted = FFL_SCRATCH(job, float, count);
    if (!usual || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(source->type->evaluate(job, source, domain, NULL, usual));
    for (size_t i = 0; i < count; i++)
        lifted[i] = usual[i] + TRIAL_LIFT_M;
    FFL_TRY(ffl_evaluate_given(job, ground, domain, source, usual));
    FFL_TRY(ffl_evaluate_given(job, ground, domain, source, lifted));
    for (size_t i = 0; i < count; i++)
        lava[i] *= ffl_ramp(0, 0.1f * TRIAL_LIFT_M, lifted[i] - usual[i]);
    return FFL_OK;
}

ffl_status ffl_find_lava(ffl_job *job, const ffl_tile *tile, double cell, const float **field)
{
    const ffl_op *ground = tile->world->natural, *op;
    *field = NULL;
    for (int step = 0; (op = ffl_program_step(ground, step)) != NULL; step++) {
        const ffl_land *land = volcanic_land(op);
        if (!land)
            continue;
        const int level = ffl_maxi(ffl_level_for(cell), land->solve_level);
        const ffl_domain coarse = {.window = ffl_coarse_window(&tile->window, cell_size(level))};
        const ffl_window *w = &coarse.window;
        float *lava;
        FFL_TRY(
            ffl_lava_over(job, land, (ffl_box){w->column, w->row, w->width, w->height}, level, &lava));
        if (!lava)
            continue;
        if (op != ground)
            FFL_TRY(keep_what_shows(job, ground, op, &coarse, lava));
        const float *before = *field;
        FFL_TRY(ffl_coarse_spread(job, tile, w, lava, field));
        for (int j = 0; before && j < tile->window.height; j++)
            for (ptrdiff_t at = j * tile->stride; at < j * tile->stride + tile->window.width; at++)
                ((float *)*field)[at] = ffl_maxf((*field)[at], before[at]);
    }
    return FFL_OK;
}
