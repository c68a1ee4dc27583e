/* Smooth hollows are scooped out of the eroded land, as glaciers do, and flooded to where they spill.
 *
 * What finer levels rely on: a lake's bed drains to one sample, its sink, from which a river leaves at
 * the lake's level; and every sample next to a lake's own is at or above that level. */
#include "base/memory.h"
#include "erosion/solve.h"

#include <string.h>

enum { MOST_LAKES = UINT16_MAX, SHORE_ROOM = 2 };

typedef struct lakes {
    ffl_terrain *t;
    ffl_waters *waters;
    float *bed;
    int *spill; /* by sample: see ffl_flood */
} lakes;

void ffl_waters_free(ffl_context *context, ffl_waters *waters)
{
    ffl_free(context, waters->lake);
    ffl_free(context, waters->levels);
    ffl_free(context, waters->sinks);
    ffl_free(context, waters->nodes);
}

static float scoop_depth(const ffl_land *land)
{
    return ffl_minf(2.2f * cell_size(land->solve_level), 0.12f * land->relief);
}

/* Lakes stay this far above the sea, so that the river out has room to cut down. */
static float lowest_lake(const ffl_land *land)
{
    return ffl_maxf(ffl_base_level(land), land->settings.sea_level) + 0.06f * scoop_depth(land) + 1;
}

static ffl_status scoop_band(ffl_job *job, void *user, size_t band)
{
    const lakes *l = user;
    ffl_terrain *t = l->t;
    ffl_box box = band_box(t, band);
    size_t at = band * FFL_BAND * (size_t)box.w;
    float *noise, *district, amount = t->land->settings.lakes;
    float deepest = amount > 0 ? scoop_depth(t->land) : 0, lowest = lowest_lake(t->land);
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SCOOPS, box, t->level, &noise));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_LAKELAND, box, t->level, &district));
    for (size_t i = 0; i < box_count(box); i++, at++) {
        float rim = 0.68f - 0.65f * amount - 0.4f * district[i];
        float room = t->way[at] == OUTLET ? 0 : ffl_clampf(0.8f * (t->height[at] - lowest), 0, deepest);
        l->bed[at] = t->height[at] -= room * ffl_ramp(rim, rim + 0.4f, noise[i]);
        l->spill[at] = 0;
        l->waters->lake[at] = 0;
    }
    return FFL_OK;
}

/* Hollows that are deep enough become lakes; the rest stay filled. Until the numbers are given out,
 * `area` holds at each spill its hollow's deepest sample. */
static ffl_status choose_lakes(ffl_job *job, lakes *l)
{
    ffl_terrain *t = l->t;
    ffl_waters *waters = l->waters;
    int count = (int)box_count(t->box), *deepest = (int *)(void *)t->area, spills = 0;
    memset(deepest, 0, (size_t)count * sizeof *deepest);
    for (int i = 0; i < count; i++) {
        int *best = &deepest[l->spill[i]];
        spills += l->spill[i] && !*best;
        if (l->spill[i] && (!*best || l->bed[i] < l->bed[*best]))
            *best = i;
    }
    waters->levels = FFL_ALLOC(job->context, float, spills + 1);
    waters->sinks = FFL_ALLOC_ZEROED(job->context, int, spills + 1);
    if (!waters->levels || !waters->sinks)
        return FFL_FAIL_MEMORY(job->error);
    waters->levels[0] = FFL_NO_LAKE;
    waters->lake_count = 1;
    const float shallowest = 0.035f * scoop_depth(t->land), lowest = lowest_lake(t->land);
    for (int i = 0; i < count && waters->lake_count < MOST_LAKES; i++) {
        int spill = l->spill[i];
        if (spill && deepest[spill] == i && t->way[receiver_of(t, spill)] != OUTLET &&
            t->height[i] >= lowest && t->height[i] - l->bed[i] >= shallowest) {
            waters->sinks[waters->lake_count - 1] = i;
            waters->lake[i] = (uint16_t)waters->lake_count++;
        }
    }
    for (int i = 0; i < count; i++)
        if (l->spill[i])
            waters->lake[i] = waters->lake[deepest[l->spill[i]]];
    return FFL_OK;
}

/* Gives filled hollows a slope, puts each lake on a water step, and records catchments. */
static ffl_status settle(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const void *user)
{
    (void)job;
    const lakes *l = user;
    const float cell = cell_size(t->level);
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q], j = b->sample[b->below[q]];
        float below = t->height[j];
        if (l->waters->lake[i])
            t->height[i] = l->waters->levels[l->waters->lake[i]] = -water_step_below(-below);
        else
            t->height[i] = ffl_maxf(t->height[i], below + 1.5f * cell * least_slope(below));
        t->area[i] = b->area[q];
    }
    return FFL_OK;
}

/* A bed sinks with its lake, and is then made to drain to the sink. */
static ffl_status restore_beds(ffl_job *job, lakes *l)
{
    ffl_terrain *t = l->t;
    const ffl_waters *waters = l->waters;
    int count = (int)box_count(t->box);
    for (int i = 0; i < count; i++) {
        if (waters->lake[i]) {
            float level = waters->levels[waters->lake[i]];
            t->height[i] = ffl_minf(l->bed[i], level) - ffl_maxf(t->height[i] - level, FFL_WATER_STEP);
        } else {
            t->way[i] &= WAY_MASK;
        }
    }
    /* Above the solve level nothing is refined, and no channel would cut through a bed that rose. */
    if (t->level > t->land->solve_level)
        return FFL_OK;
    FFL_TRY(ffl_flood(job, t, FFL_FLOOD_BEDS, waters->sinks, l->spill));
    /* That raised parts of each bed. None may come up to the level, or it could dam the shore. */
    float *excess = memset(l->bed, 0, (size_t)waters->lake_count * sizeof *excess);
    for (int i = 0; i < count; i++) {
        int lake = waters->lake[i];
        if (lake)
            excess[lake] = ffl_maxf(excess[lake], t->height[i] - waters->levels[lake] + FFL_WATER_STEP);
    }
    for (int i = 0; i < count; i++)
        t->height[i] -= excess[waters->lake[i]];
    return FFL_OK;
}

static bool may_join_lake(const ffl_terrain *t, const ffl_waters *waters, int i, int lake)
{
    for (int way = 0; way < WAYS; way++) {
        int j = i + way_offset(way, t->box.w);
        if (waters->lake[j] != lake &&
            (waters->lake[j] || t->way[j] == OUTLET || t->height[j] < waters->levels[lake]))
            return false;
    }
    return true;
}

/* Extends each lake's samples a little up its shores, so that finer levels have room to move them. */
static void widen_lakes(const ffl_terrain *t, ffl_waters *waters)
{
    int count = (int)box_count(t->box);
    uint8_t *round = memset(t->donors, 0, (size_t)count);
    for (int r = 0; r < SHORE_ROOM; r++)
        for (int i = 0; i < count; i++)
            for (int way = 0; waters->lake[i] && round[i] == r && way < WAYS; way++) {
                int j = i + way_offset(way, t->box.w);
                if (!waters->lake[j] && t->way[j] != OUTLET && receiver_of(t, j) == i &&
                    may_join_lake(t, waters, j, waters->lake[i])) {
                    waters->lake[j] = waters->lake[i];
                    round[j] = (uint8_t)(r + 1);
                }
            }
}

static ffl_status make_lakes(ffl_job *job, lakes *l)
{
    ffl_terrain *t = l->t;
    FFL_TRY(ffl_parallel_for(job, band_count(t), scoop_band, l));
    FFL_TRY(ffl_flood(job, t, FFL_FLOOD_LEVEL, l->spill, t->area));
    FFL_TRY(choose_lakes(job, l));
    memset(t->area, 0, box_count(t->box) * sizeof *t->area);
    FFL_TRY(ffl_route(job, t, settle, l));
    if (t->level == t->land->solve_level)
        FFL_TRY(ffl_trace_rivers(job, t, l->waters));
    if (l->waters->lake_count == 1)
        return FFL_OK;
    FFL_TRY(restore_beds(job, l));
    widen_lakes(t, l->waters);
    return FFL_OK;
}

ffl_status ffl_add_waters(ffl_job *job, ffl_terrain *t, ffl_waters *waters)
{
    size_t count = box_count(t->box);
    *waters = (ffl_waters){.lake = FFL_ALLOC(job->context, uint16_t, count)};
    lakes l = {t, waters, FFL_ALLOC(job->context, float, count), FFL_ALLOC(job->context, int, count)};
    ffl_status status =
        waters->lake && l.bed && l.spill ? make_lakes(job, &l) : FFL_FAIL_MEMORY(job->error);
    ffl_free(job->context, l.bed);
    ffl_free(job->context, l.spill);
    return status;
}
