/* Buries large valleys in sediment. The burial runs on up their sides at a gentle slope, which is what
 * makes their floors flat. */
#include "erosion/hills.h"

static ffl_status deposit(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const float cell = cell_size(t->level), finest = cell_size(t->land->solve_level);
    const float base = t->land->base, brook = 100 * finest * finest;
    float *slope = ffl_stable_slopes(job, t, b);
    if (!slope)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q];
        float depth = 0, below = t->height[b->sample[b->below[q]]], size = b->catchment[q] / brook;
        if (size > 1)
            depth = finest * ffl_minf(t->steepness[i], 0.25f) * sqrtf(sqrtf(ffl_minf(size, 100))) *
                    ffl_ramp(1, 16, size);
        float fill = ffl_maxf(ffl_minf(0.55f * slope[q], 0.025f), 1.5f * least_slope(below));
        t->height[i] = ffl_maxf(t->height[i] + ffl_minf(depth, 0.4f * (t->height[i] - base)),
                                below + cell * cells_to_receiver(t, b, q) * fill);
    }
    return FFL_OK;
}

/* The upper tiers of a continent leave it to the finest. Among hills it would dam the gaps in firm
 * rock. */
static bool is_silted(const ffl_land *land)
{
    return ffl_is_raised(land) && land->slack == 1 && (ffl_is_continent(land) || !ffl_has_hills(land));
}

const ffl_stage ffl_silt_valleys = {
    .each_basin = deposit,
    .in_parts = true,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_steepness_plane},
    .is_wanted = is_silted};
