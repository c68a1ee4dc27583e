/* Floods in a desert carry gravel out of the ranges, and no further. It heaps up in aprons that bury
 * the foothills, and slope down to the large valleys and the pans. They are far wider than the fans of
 * single streams, so the tier above the finest lays them, and hands them down as alluvium. */
#include "erosion/continents/pieces.h"

enum { TIER = FFL_FINEST_TIER + FFL_TIER_LEVELS };

static const float ARID = 0.2f, SEMIARID = 0.36f; /* moistures */
/* An apron falls from high ground at the first slope, and rises from a trunk at no more than the other.
 */
static const float FAN_SLOPE = 0.016f, BASIN_SLOPE = 0.02f;
static const float BLEND_M = 2400, LOBES_M = 22; /* these hide the facets of those cones */
static const float BURYING_M = 220; /* times the steepness: the depth of gravel that hides all hills */
static const float MOST_ALLUVIUM = 236; /* of 255, which leaves shallow washes */

static ffl_status find_shares(ffl_job *job, const ffl_terrain *t, float **share, bool *is_any)
{
    float *youth, *sediment;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_MOISTURE, t->box, t->level, share));
    *is_any = false;
    for (size_t i = 0; i < box_count(t->box); i++)
        *is_any |= (*share)[i] < SEMIARID;
    if (!*is_any)
        return FFL_OK;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_YOUTH, t->box, t->level, &youth));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_SEDIMENT, t->box, t->level, &sediment));
    for (size_t i = 0; i < box_count(t->box); i++)
        (*share)[i] = ffl_ramp(SEMIARID, ARID, (*share)[i]) * ffl_ramp(0.9f, 0.4f, youth[i]) *
                      ffl_ramp(0, 0.08f, sediment[i]);
    return FFL_OK;
}

static ffl_status lay_piedmonts(ffl_job *job, ffl_terrain *t)
{
    float *share;
    bool is_any = false;
    if (ffl_tier_of(t->level) == TIER)
        FFL_TRY(find_shares(job, t, &share, &is_any));
    if (!is_any)
        return FFL_OK;
    const size_t count = box_count(t->box);
    const float cell = cell_size(t->level);
    float *fans = FFL_SCRATCH(job, float, count), *basins = FFL_SCRATCH(job, float, count);
    if (!fans || !basins)
        return FFL_FAIL_MEMORY(job->error);
    ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    for (size_t i = 0; i < count; i++) {
        const bool is_rim = t->height[i] >= t->land->high;
        fans[i] = is_rim ? -t->land->low : -t->height[i];
        basins[i] =
            t->receiver[i] == OUTLET || shores[i].alluvium == UINT8_MAX ? t->height[i] : t->land->high;
    }
    ffl_chamfer(t, fans, FAN_SLOPE * cell);
    ffl_chamfer(t, basins, BASIN_SLOPE * cell);
    for (size_t i = 0; i < count; i++)
        fans[i] = ffl_clampf(-fans[i], t->land->base, basins[i]);
    FFL_TRY(ffl_blur_plane(job, t, fans, BLEND_M));
    float *lobes;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SCOOPS, t->box, t->level, &lobes));
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    for (size_t i = 0; i < count; i++) {
        const float depth = share[i] * ffl_minf(fans[i] + LOBES_M * lobes[i] - t->height[i],
                                                2 * (basins[i] - t->height[i]));
        if (t->receiver[i] == OUTLET || depth <= 0)
            continue;
        const float buried = ffl_ramp(0, 4 + BURYING_M * (t->steepness[i] + hills[i].side), depth);
        t->height[i] += depth;
        t->steepness[i] *= 1 - 0.9f * buried;
        shores[i].alluvium = (uint8_t)ffl_maxf(shores[i].alluvium, MOST_ALLUVIUM * buried);
    }
    return FFL_OK;
}

const ffl_stage ffl_lay_piedmonts = {
    .run = lay_piedmonts,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_steepness_plane},
    .is_wanted = ffl_is_upper};
