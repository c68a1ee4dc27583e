/* The hills of plains and foothills. Most of the height that their regions ask for goes into the sides
 * of hills, which leaves their rivers gentle. Far from the belts the rock has no one grain: its beds
 * lie nearly flat, and crop out in bands that wind round its domes. */
#include "erosion/continents/pieces.h"

static const float SIDE_RATE = 0.0014f, LEAST_SIDE = 0.012f, MOST_SIDE = 0.24f; /* by the target */
static const float TABLE_RATE = 2.5e-5f; /* and by the table, to stay above the least slope up there */
static const float HILLS_M = 300, MOUNTAINS_M = 750;  /* targets between which the sides fade */
static const float TAKEN = 0.75f, MOST_TAKEN_M = 170; /* from the target */
static const float SOFTNESS = -0.25f;
static const float MASSIFS = 2.4f, BEDDING = 0.4f, JOINTS = 0.8f; /* their parts in the firmness */
static const float BEDS_IN_DOME = 9;

enum { BODIES, DOMES, BLOCKS, PATTERNS };

static ffl_status pattern_over(ffl_job *job, const ffl_terrain *t, ffl_box band, int pattern,
                               float *out)
{
    static const ffl_own_noise SHAPES[PATTERNS] = {
        [BODIES] = {FFL_BASIS_SIMPLEX, 640, 4, 26e3, 0.72, 1},
        [DOMES] = {FFL_BASIS_SIMPLEX, 641, 2, 90e3, 0.25, 1},
        [BLOCKS] = {FFL_BASIS_CELL_EDGE, 642, 1, 7e3, 0, 1}};
    const ffl_window window = box_window(band, t->level);
    ffl_noise noise;
    FFL_TRY(ffl_make_own_noise(t->land, SHAPES[pattern], &noise, job->error));
    return ffl_noise_grid(job, &noise, &window, out, (size_t)band.w);
}

/* Beds and joints are too thin for the upper tiers. */
static ffl_status find_firmness(ffl_job *job, const ffl_terrain *t, ffl_box band, float **firmness)
{
    const size_t count = box_count(band);
    float *firm = *firmness = FFL_SCRATCH(job, float, PATTERNS *count);
    if (!firm)
        return FFL_FAIL_MEMORY(job->error);
    const bool is_upper = ffl_is_upper(t->land);
    for (int n = 0; n < (is_upper ? DOMES : PATTERNS); n++)
        FFL_TRY(pattern_over(job, t, band, n, firm + (size_t)n * count));
    for (size_t i = 0; i < count; i++)
        firm[i] = SOFTNESS + MASSIFS * firm[i] / sqrtf(1 + MASSIFS * MASSIFS * firm[i] * firm[i]);
    const float *domes = firm + DOMES * count, *blocks = firm + BLOCKS * count;
    const float width = 0.03f + cell_size(t->level) / 3500;
    for (size_t i = 0; !is_upper && i < count; i++) {
        const float age = BEDS_IN_DOME * domes[i] + 0.4f * firm[i];
        firm[i] += BEDDING * (fabsf(4 * (age - floorf(age)) - 2) - 1) -
                   JOINTS * ffl_maxf(1 - (blocks[i] + 1) / width, 0);
    }
    return FFL_OK;
}

static ffl_status raise_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    if (cell_size(t->level) > FFL_WIDEST_HILL_CELL)
        return FFL_OK;
    ffl_hill *hills = (ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    const ffl_shore *shores = (const ffl_shore *)ffl_plane_in(&t->planes, &ffl_shore_plane) + first;
    float *target = t->target + first, *firm, *karst, *youth, *folds;
    FFL_TRY(find_firmness(job, t, band, &firm));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_KARST, band, t->level, &karst));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_YOUTH, band, t->level, &youth));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_FOLDS, band, t->level, &folds));
    const float bold = 0.55f + t->land->settings.ruggedness;
    for (size_t i = 0; i < box_count(band); i++) {
        const float kept = ffl_ramp(MOUNTAINS_M, HILLS_M, target[i]) * (1 - karst[i]) *
                           (1 - (float)shores[i].alluvium / 255);
        const float least = LEAST_SIDE + TABLE_RATE * t->grades[(size_t)first + i].table;
        const float side = ffl_minf(least + SIDE_RATE * target[i] * (1 - 0.7f * youth[i]), MOST_SIDE);
        target[i] -= kept * ffl_minf(TAKEN * target[i], MOST_TAKEN_M);
        ffl_add_hill(t->land, &hills[i], firm[i], kept * bold * side * (1 - 0.8f * folds[i]));
    }
    return FFL_OK;
}

const ffl_stage ffl_lift_plains = {.each_band = raise_band,
                                   .planes = {&ffl_target_plane, &ffl_hill_plane},
                                   .is_wanted = ffl_is_continent};
