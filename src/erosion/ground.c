/* What erosion starts from at each level: where the sea is, how steep the land is, and first heights.
 */
#include "base/hash.h"
#include "erosion/geography.h"
#include "erosion/hills.h"

#include <string.h>

/* A river of this steepness climbs about this many metres, on a landmass of some ten kilometres. */
static const float METRES_FOR_STEEPNESS = 4000;
static const float ROCK_CONTRAST = 1.9f;
static const float JITTER = 1.15f; /* parent cells by which a level reads its parent askew */

static ffl_status lay_ground(ffl_job *job, ffl_terrain *t)
{
    return ffl_each_band(job, t, t->land->settings.geography->lay, NULL);
}

const ffl_stage ffl_lay_ground = {
    .run = lay_ground, .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane}};

/* Lets the sea into the low ground between two samples, and returns how much there was. */
static int let_sea_in(const ffl_terrain *t, int first, int end, int *stack)
{
    const int w = t->box.w;
    uint8_t *way = t->receiver;
    int drowned = 0;
    for (const uint8_t *low = way + first;
         (low = memchr(low, FFL_SEA_IF_OPEN, (size_t)(way + end - low))); low++) {
        const int i = (int)(low - way);
        if (way[i - 1] != OUTLET && way[i + 1] != OUTLET && (i - w < first || way[i - w] != OUTLET) &&
            (i + w >= end || way[i + w] != OUTLET))
            continue;
        int count = 0;
        for (way[stack[count++] = i] = OUTLET; count; drowned++)
            for (int side = 0, at = stack[--count]; side < WAY_SE; side++) {
                const int j = at + way_offset(side, w);
                if (j >= first && j < end && way[j] == FFL_SEA_IF_OPEN)
                    way[stack[count++] = j] = OUTLET;
            }
    }
    return drowned;
}

static ffl_status let_sea_into_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *land)
{
    const int count = (int)box_count(band);
    int *stack = FFL_SCRATCH(job, int, count), left = 0;
    if (!stack)
        return FFL_FAIL_MEMORY(job->error);
    let_sea_in(t, first, first + count, stack);
    for (const uint8_t *way = t->receiver + first; way < t->receiver + first + count; way++)
        left += *way != OUTLET;
    atomic_fetch_add((atomic_int *)land, left);
    return FFL_OK;
}

/* Sea is what the open ocean reaches. Pockets that the coast's noise has cut off count as land, or
 * rivers would end in them. Each band does what it can alone, which leaves little. */
static ffl_status fill_pockets(ffl_job *job, ffl_terrain *t)
{
    atomic_int land = 0;
    FFL_TRY(ffl_each_band(job, t, let_sea_into_band, &land));
    int *stack = FFL_SCRATCH(job, int, atomic_load(&land));
    if (!stack)
        return FFL_FAIL_MEMORY(job->error);
    t->land_count = atomic_load(&land) - let_sea_in(t, 0, (int)box_count(t->box), stack);
    return FFL_OK;
}

const ffl_stage ffl_fill_pockets = {.run = fill_pockets, .planes = {&ffl_receiver_plane}};

static ffl_status guess_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *rock;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_ROCK, band, t->level, &rock));
    for (size_t i = 0; i < box_count(band); i++)
        t->steepness[first + i] =
            t->target[first + i] / METRES_FOR_STEEPNESS * ffl_maxf(0.3f, 1 + ROCK_CONTRAST * rock[i]);
    return FFL_OK;
}

const ffl_stage ffl_guess_steepness = {.each_band = guess_band,
                                       .planes = {&ffl_target_plane, &ffl_steepness_plane},
                                       .is_wanted = ffl_is_raised};

/* Reading the parent through a warp bends its straight rivers, and bumps give new ones a start. */
static ffl_status inherit_band(ffl_job *job, ffl_terrain *t, ffl_box box, int first, void *user)
{
    (void)user;
    const int row = first / box.w;
    const float cell = cell_size(t->level), bumps = t->land->settings.geography->bumps;
    const uint64_t seed = ffl_hash(t->land->settings.seed, (uint64_t)t->level + 200);
    const float rim = t->trunks ? 2 : 0; /* that of a piece is a wall */
    /* The rivers of hills wind in long bends. Sharp ones at the last level would break spurs into
     * knolls. */
    const bool is_hilly = ffl_bends_valleys(t), is_calm = is_hilly && t->level == t->land->solve_level;
    const ffl_land_noise bends = is_hilly && !is_calm ? FFL_NOISE_SWELL : FFL_NOISE_JITTER;
    float *bend_x, *bend_z;
    FFL_TRY(ffl_land_noise_over(job, t->land, bends, box, t->level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, t->land, bends, box, t->level + 32, &bend_z));
    /* On steps that add exactly, so that pieces agree though their columns differ. */
    for (size_t n = 0; t->trunks && n < box_count(box); n++) {
        bend_x[n] = floorf(1024 * bend_x[n]) / 1024;
        bend_z[n] = floorf(1024 * bend_z[n]) / 1024;
    }
    const float jitter = t->trunks ? 1.125f : is_calm ? 0.8f : JITTER;
    const float rough = is_calm || (t->trunks && ffl_has_hills(t->land)) ? 0.2f : 0.5f;
    for (int j = 0, n = 0; j < box.h; j++)
        for (int i = 0, at = first + j * box.w; i < box.w; i++, at++, n++) {
            if (t->receiver[at] == OUTLET)
                continue;
            float dice = ffl_hash_unit(ffl_mix(seed + (uint32_t)(t->first_dice + (uint32_t)at)));
            if (!t->parent) {
                t->height[at] = t->land->base + t->target[at] * (0.8f + bumps * dice);
                t->height[at] += t->grades ? t->grades[at].table : 0;
                continue;
            }
            const ffl_box old = t->parent->box;
            const int west = (int)(t->box.x - 2 * old.x), north = (int)(t->box.z - 2 * old.z);
            float u = ffl_clampf(0.5f * (float)(i + west) + jitter * bend_x[n], rim,
                                 (float)(old.w - 2) - rim);
            float v = ffl_clampf(0.5f * (float)(row + j + north) + jitter * bend_z[n], rim,
                                 (float)(old.h - 2) - rim);
            const float *corner = t->parent->height + (int)v * old.w + (int)u;
            float fall = 0.5f * (fabsf(corner[1] - corner[0]) + fabsf(corner[old.w] - corner[0]));
            t->height[at] = ffl_bilinear(corner, old.w, u - (float)(int)u, v - (float)(int)v) +
                            dice * (rough * fall + 0.05f * cell * t->steepness[at]);
            if (is_hilly)
                t->height[at] = ffl_keep_river_open(t->parent, t->parent->height, u, v, t->height[at]);
        }
    return FFL_OK;
}

const ffl_stage ffl_inherit_heights = {
    .each_band = inherit_band,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane, &ffl_steepness_plane},
    .is_wanted = ffl_is_raised};
