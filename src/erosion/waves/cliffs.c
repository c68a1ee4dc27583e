/* Waves take the foot from under a steep shore, a strip at each of three levels, so that its face grows
 * sheer. Here and there, knots of hard rock are left standing in the sea, as stacks. */
#include "erosion/channels.h"
#include "erosion/sheet.h"
#include "erosion/waves/waves.h"

/* By the depth below the solve level. */
static const int STEPS[] = {0, 0, 7, 4, 3};
static const float KNOTS[] = {0, 0, 0.14f, 0.19f, 0.21f}; /* where a noise passes this, rock is left */
static const float LOWEST_STACK = 0.25f;                  /* in cells of the solve */
static const float SURF_M = 0.5f;                         /* waves cut no ground that lies deeper */

int ffl_undercut_steps(const ffl_land *land, int level)
{
    const int depth = land->solve_level - level;
    return ffl_has_waves(land) && depth < (int)(sizeof STEPS / sizeof *STEPS) ? STEPS[depth] : 0;
}

/* Only a sheet that waves would leave as it is may be passed over, or tiles would not agree. */
static bool has_shore(const ffl_sheet *s)
{
    int is_wet = 0, is_reached = 0;
    for (int i = 0; i < s->count; i++) {
        is_wet |= s->planes[GROUND_HEIGHT][i] < s->sea_level;
        is_reached |= s->planes[GROUND_HEIGHT][i] > s->sea_level - SURF_M;
    }
    return is_wet && is_reached;
}

ffl_status ffl_undercut_cliffs(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    const int steps = ffl_undercut_steps(land, level);
    if (!steps || !has_shore(s))
        return FFL_OK;
    float *waves, *surf, *knots, *steepness, *rivers;
    FFL_TRY(ffl_solved_steepness_over(job, land, s->box, level, &steepness));
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.waves, s->box, level, &waves));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, s->box, level + 40, &surf));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_BANKS, s->box, level, &knots));
    FFL_TRY(ffl_river_levels_over(job, land, s->box, level, 2 * s->cell, &rivers));
    FFL_PICK_KERNELS(ffl_goal, job->context)->aim_for_shore(s, surf, 0.75f, steps);
    const float *height = s->planes[GROUND_HEIGHT], hard = KNOTS[land->solve_level - level];
    const float least = LOWEST_STACK * cell_size(land->solve_level);
    for (int i = 0; i < s->count; i++) {
        const float fall = height[i] - s->goal[i];
        const float rock = ffl_ramp(0.035f, 0.09f, fabsf(steepness[i]));
        /* A river would run on over the top of a stack in its way. */
        const float stack =
            rivers[i] < FFL_NO_RIVER
                ? 0
                : ffl_ramp(hard - 0.04f, hard, knots[i] - 0.5f * ffl_maxf(0.2f - surf[i], 0)) *
                      ffl_ramp(0.5f * least, least, height[i] - s->sea_level);
        const float share = rock * ffl_ramp(0, 0.5f, waves[i]) * (1 - stack);
        s->goal[i] = fall > 0.01f * s->cell && height[i] > s->sea_level - SURF_M
                         ? height[i] - share * fall
                         : height[i];
    }
    for (int step = 0; step < steps; step++) {
        FFL_PICK_KERNELS(ffl_refine, job->context)->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    return FFL_OK;
}
