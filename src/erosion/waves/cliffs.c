/* Waves take the foot from under a steep shore, a strip at each of three levels, so that its face grows
 * sheer. Here and there, knots of hard rock are left standing in the sea, as stacks. */
#include "erosion/sheet.h"
#include "erosion/waves/waves.h"

/* By the depth below the solve level. */
static const int STEPS[] = {0, 0, 7, 4, 3};
static const float KNOTS[] = {0, 0, 0.14f, 0.19f, 0.21f}; /* where a noise passes this, rock is left */
static const float LOWEST_STACK = 0.25f;                  /* in cells of the solve */

int ffl_undercut_steps(const ffl_land *land, int level)
{
    const int depth = land->solve_level - level;
    return ffl_has_waves(land) && depth < (int)(sizeof STEPS / sizeof *STEPS) ? STEPS[depth] : 0;
}

static bool has_shore(const ffl_sheet *s)
{
    int wet = 0;
    for (int i = 0; i < s->count; i++)
        wet += s->planes[GROUND_HEIGHT][i] < s->sea_level;
    return wet > 0 && wet < s->count;
}

ffl_status ffl_undercut_cliffs(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    const int steps = ffl_undercut_steps(land, level);
    if (!steps || !has_shore(s))
        return FFL_OK;
    float *waves, *surf, *knots, *steepness;
    FFL_TRY(ffl_solved_steepness_over(job, land, s->box, level, &steepness));
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.waves, s->box, level, &waves));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, s->box, level + 40, &surf));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_BANKS, s->box, level, &knots));
    FFL_PICK_KERNELS(ffl_goal, job->context)->aim_for_shore(s, surf, 0.75f, steps);
    const float *height = s->planes[GROUND_HEIGHT], hard = KNOTS[land->solve_level - level];
    const float least = LOWEST_STACK * cell_size(land->solve_level);
    for (int i = 0; i < s->count; i++) {
        const float fall = height[i] - s->goal[i];
        const float rock = ffl_ramp(0.035f, 0.09f, fabsf(steepness[i]));
        const float stack =
            ffl_ramp(hard - 0.04f, hard, knots[i] - 0.5f * ffl_maxf(0.2f - surf[i], 0)) *
            ffl_ramp(0.5f * least, least, height[i] - s->sea_level);
        const float share = rock * ffl_ramp(0, 0.5f, waves[i]) * (1 - stack);
        s->goal[i] = fall > 0.01f * s->cell && height[i] > s->sea_level - 0.5f
                         ? height[i] - share * fall
                         : height[i];
    }
    for (int step = 0; step < steps; step++) {
        FFL_PICK_KERNELS(ffl_refine, job->context)->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    return FFL_OK;
}
