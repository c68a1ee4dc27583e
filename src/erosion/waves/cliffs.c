/* Waves take the foot from under a steep shore, a strip at each of three levels, so that its face grows
 * sheer. Knots of hard rock in the first strips are left standing in the sea, as stacks. */
#include "erosion/sheet.h"
#include "erosion/waves/waves.h"

/* By the depth below the solve level. */
static const int STEPS[] = {0, 0, 5, 4, 3};
static const float KNOTS[] = {0, 0, 0.3f, 0.42f, 2}; /* where a noise passes this, rock is left */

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
    float *waves, *surf, *knots;
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.waves, s->box, level, &waves));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, s->box, level + 40, &surf));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_JITTER, s->box, level, &knots));
    FFL_PICK_KERNELS(ffl_goal, job->context)->aim_for_shore(s, surf, 0.75f, steps);
    const float *height = s->planes[GROUND_HEIGHT], hard = KNOTS[land->solve_level - level];
    for (int i = 0; i < s->count; i++) {
        const float fall = height[i] - s->goal[i];
        const float bold = ffl_ramp(0.1f, 0.4f, (height[i] - s->sea_level) / s->cell) *
                           ffl_ramp(0.08f, 0.25f, s->planes[GROUND_STEEPNESS][i]);
        const float share = bold * ffl_ramp(0, 0.5f, waves[i]) * ffl_ramp(hard, hard - 0.08f, knots[i]);
        s->goal[i] =
            fall > 0.05f * s->cell && height[i] > s->sea_level ? height[i] - share * fall : height[i];
    }
    for (int step = 0; step < steps; step++) {
        FFL_PICK_KERNELS(ffl_refine, job->context)->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    return FFL_OK;
}
