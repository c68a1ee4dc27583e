/* Rivers cut the land. Draining it alternates with a damped move toward the heights at which rivers on
 * those courses would be in balance with the uplift. */
#include "erosion/continents/pieces.h"
#include "erosion/hills.h"
#include "erosion/ice.h"

enum {
    FINEST_STEPS = 8,
    STEADY_STEPS = 5
}; /* at the solve level; the last ones leave the gains alone */

enum { FROSTED_STEPS = 3 }; /* there, on land whose small valleys frost will bury */
enum { DALE_STEPS = 2 };    /* fewer for hills, whose rivers stay open from level to level */
/* At the finest level of a piece, and at those that only lead up to it. */
enum { PIECE_STEPS = 6, ROUGH_STEPS = 4 };

/* The sea reaches at most this many solve cells up a valley, or it would drown whole plains. */
static const float ESTUARY_CELLS = 16;
static const float DAMPING = 0.33f, PIECE_DAMPING = 0.42f;

/* The height above land->base at which each sample would be in balance. */
static const ffl_plane REACHED = {sizeof(float), .kept = false};

static ffl_status relax(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    float *reached = user;
    const float cell = cell_size(t->level), base = t->land->base;
    float *slope = ffl_stable_slopes(job, t, b), *balanced = ffl_carried(job, b);
    float *height = FFL_SCRATCH(job, float, b->count + FFL_MAX_LANES);
    if (!slope || !balanced || !height)
        return FFL_FAIL_MEMORY(job->error);
    ffl_steepen_hills(t, b, slope);
    for (int q = 0; q < b->mouths; q++)
        balanced[q] = t->height[b->sample[q]];
    const float sea = t->land->settings.sea_level;
    const float estuary = (sea - t->land->deep) / (ESTUARY_CELLS * cell_size(t->land->solve_level));
    const float damping = t->trunks ? PIECE_DAMPING : DAMPING;
    if (t->grades)
        ffl_grade_rivers(t, b, estuary, slope, balanced);
    for (int q = t->grades ? b->count : b->outlets; q < b->count; q++) {
        float below = balanced[b->below[q]], run = cell * cells_to_receiver(t, b, q);
        balanced[q] = ffl_maxf(below + run * slope[q], ffl_minf(below + run * estuary, sea));
    }
    float most = t->land->ceiling;
    FFL_PICK_KERNELS(ffl_solve, job->context)->cap_heights(balanced, base, most, b->count, height);
    for (int q = 0; q < b->outlets; q++)
        height[q] = t->height[b->sample[q]];
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q];
        float below = height[b->below[q]];
        t->height[i] = height[q] = ffl_maxf(ffl_lerp(t->height[i], height[q], damping),
                                            below + cell * t->land->slack * least_slope(below));
    }
    for (int q = b->outlets; reached && q < b->count; q++)
        reached[b->sample[q]] = balanced[q] - base;
    return FFL_OK;
}

/* For ffl_keep_river_open. */
static ffl_status relax_and_note_rivers(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    for (int q = b->outlets; q < b->count; q++)
        t->catchment[b->sample[q]] = b->catchment[q];
    return relax(job, t, b, user);
}

static ffl_status cut_to_balance(ffl_job *job, ffl_terrain *t)
{
    float *reached = ffl_plane_in(&t->planes, &REACHED);
    /* Trunks leave no long river to settle, and each step would carry a piece's rim further in. */
    int steps = FINEST_STEPS + 4 * ffl_mini(t->level - t->land->solve_level, 3);
    if (ffl_bends_valleys(t))
        steps -= DALE_STEPS;
    if (t->level == t->land->solve_level && ffl_frost_share(t->land->settings.drives.ice.low) == 1)
        steps = FROSTED_STEPS;
    if (t->trunks)
        steps = t->level >= FFL_TOP_TIER            ? FINEST_STEPS
                : t->level == ffl_tier_of(t->level) ? PIECE_STEPS
                                                    : ROUGH_STEPS;
    for (int step = 0; step < steps; step++) {
        const bool corrects = step < steps - STEADY_STEPS && t->land->gain_side;
        const bool notes = step == steps - 1 && ffl_bends_valleys(t);
        FFL_TRY(ffl_drain_in_parts(job, t, notes ? relax_and_note_rivers : relax,
                                   corrects ? reached : NULL));
        if (corrects)
            FFL_TRY(ffl_correct_gains(job, t, reached));
    }
    return FFL_OK;
}

const ffl_stage ffl_cut_to_balance = {.run = cut_to_balance,
                                      .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                 &ffl_target_plane, &ffl_steepness_plane, &REACHED},
                                      .is_wanted = ffl_is_raised};
