/* Smooth hollows are scooped out of the eroded land, as glaciers do, and flooded to where they spill.
 *
 * What finer levels rely on: a lake's bed drains to one sample, its sink, from which a river leaves at
 * the lake's level; and every sample next to a lake's own is at or above that level. */
#include "base/memory.h"
#include "erosion/carve/solve.h"
#include "erosion/continents/regions.h"
#include "erosion/hills.h"
#include "erosion/slopes.h"

#include <string.h>

enum { MOST_LAKES = UINT16_MAX, SHORE_ROOM = 2 };

/* The ground under the water, while the height is that of the surface. */
static const ffl_plane BED = {sizeof(float), .kept = false};
/* See ffl_flood_level. */
static const ffl_plane SPILL = {sizeof(int), .kept = false};

/* The round in which a sample of a lake takes in the shore that drains to it, or 0 for none. */
static const ffl_plane ROUND = {sizeof(uint8_t), .kept = false};

/* The first sample from `i` on with a fixed way, or else `end`. Most are dry, and skipped in runs. */
static int next_flooded(const ffl_terrain *t, int i, int end)
{
    for (uint64_t run; i < end && !(t->receiver[i] & WAY_FIXED);) {
        memcpy(&run, t->receiver + ffl_mini(i, end - 8), sizeof run);
        i += run & WAY_FIXED * 0x0101010101010101u ? 1 : 8;
    }
    return ffl_mini(i, end);
}

#define EACH_FLOODED_IN(i, t, first, box)                                                              \
    for (int32_t i = next_flooded(t, first, (first) + (int)box_count(box)),                            \
                 end_ = (first) + (int)box_count(box);                                                 \
         (i) < end_; (i) = next_flooded(t, (i) + 1, end_))
#define EACH_FLOODED(i, t) EACH_FLOODED_IN (i, t, 0, (t)->box)

static float scoop_depth(const ffl_land *land)
{
    if (ffl_is_continent(land)) /* whose lakes have to fit between its trunks */
        return 30;
    /* A shallow one drowns the valleys among hills, where a deep one would leave a round pond. */
    const float cells = ffl_has_hills(land) ? 0.5f : 2.2f;
    return ffl_minf(cells * cell_size(land->solve_level), 0.12f * land->relief);
}

/* Lakes stay this far above the sea, so that the river out has room to cut down. */
static float lowest_lake(const ffl_land *land)
{
    return ffl_maxf(land->base, land->settings.sea_level) + 0.06f * scoop_depth(land) + 1;
}

static ffl_status scoop_band(ffl_job *job, ffl_terrain *t, ffl_box box, int at, void *user)
{
    (void)user;
    float *noise, *district, amount = t->land->settings.lakes;
    float deepest = amount > 0 ? scoop_depth(t->land) : 0, lowest = lowest_lake(t->land);
    FFL_TRY(ffl_land_noise_over(job, t->land, t->trunks ? FFL_NOISE_BLUFFS : FFL_NOISE_SCOOPS, box,
                                t->level, &noise));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_LAKELAND, box, t->level, &district));
    float *moisture = NULL;
    if (t->trunks)
        FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_MOISTURE, box, t->level, &moisture));
    for (size_t i = 0; i < box_count(box); i++, at++) {
        float rim = 0.68f - 0.65f * amount - 0.4f * district[i];
        float room =
            t->receiver[at] == OUTLET ? 0 : ffl_clampf(0.8f * (t->height[at] - lowest), 0, deepest);
        room *= moisture ? ffl_ramp(0.35f, 0.6f, moisture[i]) : 1;
        t->height[at] -= room * ffl_ramp(rim, rim + 0.4f, noise[i]);
    }
    return FFL_OK;
}

const ffl_stage ffl_scoop_hollows = {.each_band = scoop_band,
                                     .planes = {&ffl_height_plane, &ffl_receiver_plane},
                                     .is_wanted = ffl_is_raised};

static ffl_status note_bed(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    memcpy((float *)ffl_plane_in(&t->planes, &BED) + first, t->height + first,
           box_count(band) * sizeof(float));
    return FFL_OK;
}

/* Whether the hollow whose deepest sample this is becomes a lake. The rest stay filled. */
static bool holds_lake(const ffl_terrain *t, int i, float bed, int spill)
{
    const uint8_t *ponded = ffl_plane_in(&t->planes, &ffl_ponded_plane);
    if (ponded)
        return ponded[i] && t->height[i] > bed;
    return t->receiver[receiver_of(t, spill)] != OUTLET && t->height[i] >= lowest_lake(t->land) &&
           t->height[i] - bed >= 0.035f * scoop_depth(t->land);
}

static ffl_status clear_spills(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *deepest)
{
    (void)job;
    EACH_FLOODED_IN (i, t, first, band) {
        ((int *)deepest)[i] = 0;
    }
    return FFL_OK;
}

/* Each deepest sample has its number already. */
static ffl_status number_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const int *spill = ffl_plane_in(&t->planes, &SPILL), *deepest = user;
    EACH_FLOODED_IN (i, t, first, band) {
        if (deepest[spill[i]] != i)
            t->lake[i] = t->lake[deepest[spill[i]]];
    }
    return FFL_OK;
}

enum { SMALLEST_LAKE = 7 }; /* samples, on weathered land */

static ffl_status flood_lakes(ffl_job *job, ffl_terrain *t)
{
    int *spill = ffl_plane_in(&t->planes, &SPILL), spills = 0;
    const float *bed = ffl_plane_in(&t->planes, &BED);
    FFL_TRY(ffl_flood_level(job, t, spill));
    int *deepest =
        FFL_SCRATCH(job, int, box_count(t->box)); /* at each spill, its hollow's deepest sample */
    /* And how many samples it has, up to the least that make a lake. A smaller one would be a round
     * pit, with its stream in a slot. */
    uint8_t *sizes = FFL_SCRATCH(job, uint8_t, box_count(t->box));
    const int least = ffl_is_weathered(t->land) ? SMALLEST_LAKE : 1;
    if (!deepest || !sizes)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, clear_spills, deepest));
    EACH_FLOODED (i, t) {
        int *best = &deepest[spill[i]];
        spills += !*best;
        sizes[spill[i]] = (uint8_t)(*best ? ffl_mini(sizes[spill[i]] + 1, least) : 1);
        if (!*best || bed[i] < bed[*best])
            *best = i;
    }
    t->lake_levels = FFL_ALLOC(job->context, float, spills + 1);
    t->lake_sinks = FFL_ALLOC_ZEROED(job->context, int, spills + 1);
    if (!t->lake_levels || !t->lake_sinks)
        return FFL_FAIL_MEMORY(job->error);
    t->lake_levels[0] = FFL_NO_LAKE;
    t->lake_count = 1;
    EACH_FLOODED (i, t) {
        if (t->lake_count < MOST_LAKES && deepest[spill[i]] == i && sizes[spill[i]] == least &&
            holds_lake(t, i, bed[i], spill[i])) {
            t->lake_sinks[t->lake_count - 1] = i;
            t->lake[i] = (uint16_t)t->lake_count++;
        }
    }
    return ffl_each_band(job, t, number_band, deepest);
}

const ffl_stage ffl_flood_lakes = {
    .each_band = note_bed,
    .run = flood_lakes,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &BED, &SPILL}};

/* Gives filled hollows a slope, puts each lake on a water step, and records catchments. */
static ffl_status settle(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job, (void)user;
    const float cell = cell_size(t->level);
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q], j = b->sample[b->below[q]];
        float below = t->height[j];
        if (t->lake[i])
            t->height[i] = -water_step_below(-below);
        else
            t->height[i] =
                ffl_maxf(t->height[i], ffl_just_above(t, i, below, 1.5f * cell * t->land->slack));
        if (t->lake[i] && t->lake[i] != t->lake[j])
            t->lake_levels[t->lake[i]] = t->height[i];
        t->catchment[i] = b->catchment[q];
        /* A trunk's catchment comes from the tier above, so a stream that joins it may not bring more.
         */
        const float most = !t->trunks                ? 0
                           : b->below[q] < b->mouths ? t->trunks[j].area
                                                     : t->catchment[j];
        t->catchment[i] = most > 0 ? ffl_minf(t->catchment[i], 0.9999f * most) : t->catchment[i];
    }
    return FFL_OK;
}

const ffl_stage ffl_settle_water = {
    .each_basin = settle,
    .in_parts = true,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &ffl_catchment_plane}};

static ffl_status sink_beds(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *bed = ffl_plane_in(&t->planes, &BED);
    EACH_FLOODED_IN (i, t, first, band) {
        if (t->lake[i]) {
            float level = t->lake_levels[t->lake[i]];
            t->height[i] = ffl_minf(bed[i], level) - ffl_maxf(t->height[i] - level, FFL_WATER_STEP);
        } else {
            t->receiver[i] &= WAY_MASK;
        }
    }
    return FFL_OK;
}

static ffl_status lower_beds(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *excess)
{
    (void)job;
    EACH_FLOODED_IN (i, t, first, band) {
        t->height[i] -= ((const float *)excess)[t->lake[i]];
    }
    return FFL_OK;
}

/* A bed sinks with its lake, and is then made to drain to the sink. */
static ffl_status restore_beds(ffl_job *job, ffl_terrain *t)
{
    if (t->lake_count == 1)
        return FFL_OK;
    FFL_TRY(ffl_each_band(job, t, sink_beds, NULL));
    /* Above the solve level nothing is refined, and no channel would cut through a bed that rose. */
    if (t->level > t->land->solve_level)
        return FFL_OK;
    FFL_TRY(ffl_flood_beds(job, t));
    /* That raised parts of each bed. None may come up to the level, or it could dam the shore. */
    float *excess = FFL_SCRATCH(job, float, t->lake_count);
    if (!excess)
        return FFL_FAIL_MEMORY(job->error);
    memset(excess, 0, (size_t)t->lake_count * sizeof *excess);
    EACH_FLOODED (i, t) {
        int lake = t->lake[i];
        excess[lake] = ffl_maxf(excess[lake], t->height[i] - t->lake_levels[lake] + FFL_WATER_STEP);
    }
    return ffl_each_band(job, t, lower_beds, excess);
}

const ffl_stage ffl_restore_beds = {
    .run = restore_beds, .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &BED}};

static bool may_join_lake(const ffl_terrain *t, int i, int lake)
{
    for (int way = 0; way < WAYS; way++) {
        int j = i + way_offset(way, t->box.w);
        if (t->lake[j] != lake &&
            (t->lake[j] || t->receiver[j] == OUTLET || t->height[j] < t->lake_levels[lake]))
            return false;
    }
    return true;
}

static ffl_status find_shores(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    uint8_t *round = ffl_plane_in(&t->planes, &ROUND);
    EACH_FLOODED_IN (i, t, first, band) {
        for (int way = 0; t->lake[i] && way < WAYS; way++)
            round[i] |= !t->lake[i + way_offset(way, band.w)];
    }
    return FFL_OK;
}

/* Extends each lake's samples a little up its shores, so that finer levels have room to move them. */
static ffl_status widen_lakes(ffl_job *job, ffl_terrain *t)
{
    (void)job;
    uint8_t *round = ffl_plane_in(&t->planes, &ROUND), *end = round + box_count(t->box);
    for (int r = 1; r <= SHORE_ROOM; r++)
        for (const uint8_t *at = round; (at = memchr(at, r, (size_t)(end - at))); at++)
            for (int way = 0, i = (int)(at - round); way < WAYS; way++) {
                int j = i + way_offset(way, t->box.w);
                if (!t->lake[j] && t->receiver[j] != OUTLET && receiver_of(t, j) == i &&
                    may_join_lake(t, j, t->lake[i])) {
                    t->lake[j] = t->lake[i];
                    round[j] = (uint8_t)(r + 1);
                    t->receiver[j] |= WAY_FIXED;
                }
            }
    return FFL_OK;
}

const ffl_stage ffl_widen_lakes = {
    .each_band = find_shores,
    .run = widen_lakes,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &ROUND}};
