/* Lakes on trunks. One begins in an upper tier, where a stream crosses a basin and is made level. Each
 * finer tier finds those trunks level, and sinks the ground that drains to them, which is the lake's
 * *pool*. The water then has the shape of drowned valleys. Nothing is sunk at the rim of a pool, so it
 * cannot leak.
 *
 * In a desert the lake is dry: a salt pan, which is filled to its level.
 *
 * Trunks must always fall, so in the upper tiers "level" is a fall of a few steps of a float. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "erosion/continents/pieces.h"

#include <string.h>

static const float SUNK_M = 34,
                   SHELVING = 5; /* a pool sinks by this, over that many cells from its rim */
static const float DEEPEST_M = 26, HEAPED_M = 8;
static const float RIM_M = 0.5f, RIM_SLOPE = 0.08f;
static const float LOWEST_M = 18; /* of a lake's way out, so that its bed is above the sea */
static const float LEAST_RUNOFF = 4e6f, PAN_RUNOFF = 0.8f * FFL_LEAST_WET_TRUNK;
static const float PAN_SUNK_M = 14, PAN_STEEPNESS = 1e-4f;
static const float MOUNTAINS = 0.08f; /* their least steepness */
static const float FADING = 0.6f; /* the share of a stream's sinking that the sample above it keeps */

const ffl_plane ffl_pool_plane = {sizeof(uint16_t), .stays = true};

/* Metres in one sample of the finest tier. */
static float level_fall(float height)
{
    return (fabsf(height) + 64) * 0x1p-21f;
}

static float depth_of(const ffl_river_lake *lake)
{
    return lake->is_dry ? 0 : ffl_minf(DEEPEST_M, 0.8f * lake->level);
}

ffl_status ffl_number_river_lake(ffl_job *job, ffl_terrain *t, ffl_river_lake lake, int *pool)
{
    for (*pool = t->river_lake_count; *pool > 0; --*pool) {
        const ffl_river_lake *known = &t->river_lakes[*pool - 1];
        if (known->x == lake.x && known->z == lake.z && known->level == lake.level)
            return FFL_OK;
    }
    size_t room = (size_t)(t->river_lake_count + 63) / 64 * 64;
    ffl_river_lake *lakes = t->river_lake_count % 64
                                ? t->river_lakes
                                : ffl_grow(job->context, t->river_lakes, &room, room + 64, sizeof lake);
    if (!lakes)
        return FFL_FAIL_MEMORY(job->error);
    t->river_lakes = lakes;
    lakes[t->river_lake_count] = lake;
    *pool = ++t->river_lake_count;
    return FFL_OK;
}

typedef struct flooding {
    ffl_terrain *t;
    const int *order;
    uint16_t *pool;
    float *excess;
    float *inside; /* cells from the rim of a pool */
    bool *is_wet;
} flooding;

static const ffl_river_lake *lake_of(const flooding *f, int i)
{
    return f->pool[i] ? &f->t->river_lakes[f->pool[i] - 1] : NULL;
}

/* The valley of a lower trunk is cut whatever is beside it, so a lake keeps out of its reach. */
static bool is_under_a_lake(const flooding *f, int i)
{
    const ffl_terrain *t = f->t;
    const ffl_box all = {0, 0, t->box.w, t->box.h};
    const ffl_box near = box_overlap(box_grown((ffl_box){i % all.w, i / all.w, 1, 1}, 6), all);
    const float floor = t->height[i] - ffl_trunk_depth(t->trunks[i].runoff) + 0.4f;
    for (int64_t z = near.z; z < near.z + near.h; z += 2)
        for (int64_t x = near.x; x < near.x + near.w; x += 2) {
            const ffl_river_lake *lake = lake_of(f, (int)(z * all.w + x));
            if (lake && !lake->is_dry && lake->level > floor)
                return true;
        }
    return false;
}

static void measure_pools(const flooding *f)
{
    const ffl_terrain *t = f->t;
    const int count = (int)box_count(t->box);
    for (int n = 0; n < count; n++)
        if (!ffl_is_root(t, f->order[n]))
            f->pool[f->order[n]] = f->pool[receiver_of(t, f->order[n])];
        else if (t->receiver[f->order[n]] == OUTLET)
            f->pool[f->order[n]] = 0;
    for (int i = 0; i < count; i++) {
        bool is_inside = f->pool[i];
        for (int way = 0; is_inside && way < WAYS; way++)
            is_inside = f->pool[i + way_offset(way, t->box.w)] == f->pool[i];
        f->inside[i] = is_inside ? 2 * SHELVING : 0;
        if (t->level == FFL_FINEST_TIER && !f->pool[i] && ffl_is_trunk(t, i) && is_under_a_lake(f, i))
            f->inside[i] = 1 - FFL_VALLEY_REACH;
    }
    ffl_chamfer(t, f->inside, 1);
}

/* A sample is wet only if its receiver is, so every lake is in one piece. */
static void sink_pools(const flooding *f)
{
    ffl_terrain *t = f->t;
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    const bool is_upper = ffl_is_upper(t->land);
    const float cell = cell_size(t->level), steps = cell / cell_size(FFL_FINEST_TIER);
    const float shelving = SHELVING / (float)(1 << ffl_levels_up_tier(t->level));
    for (int n = 0; n < (int)box_count(t->box); n++) {
        const int i = f->order[n];
        if (!f->pool[i])
            continue;
        const ffl_river_lake *lake = &t->river_lakes[f->pool[i] - 1];
        if (ffl_is_root(t, i)) {
            f->is_wet[i] = true;
            t->height[i] = is_upper ? t->height[i] : lake->level - depth_of(lake);
            continue;
        }
        const int j = receiver_of(t, i);
        /* Terraces and fans have been built on the lake's floor too. */
        const float heaped =
            ffl_maxf(t->height[i] - lake->level - HEAPED_M, 0) * ffl_ramp(200, 255, shores[i].alluvium);
        const float sunk = t->height[i] - ((lake->is_dry ? PAN_SUNK_M : SUNK_M) + heaped) *
                                              ffl_ramp(0, shelving, f->inside[i]);
        const float rim = lake->level + RIM_M - RIM_SLOPE * cell * ffl_maxf(f->inside[i], 0);
        const float bed = ffl_maxf(sunk, rim), below = t->height[j];
        if (is_upper) {
            f->is_wet[i] = f->is_wet[j] && bed + f->excess[i] < lake->level;
            t->height[i] =
                ffl_maxf(f->is_wet[i] ? below : bed, below + 1.5f * steps * level_fall(below));
        } else if (lake->is_dry) {
            f->is_wet[i] = f->is_wet[j] && sunk <= lake->level;
            t->height[i] = f->is_wet[i] ? below : ffl_maxf(sunk, below + cell * FFL_LEAST_SLOPE);
        } else {
            t->height[i] = ffl_maxf(bed, below + cell * least_slope(below));
            f->is_wet[i] = t->height[i] < lake->level;
        }
        f->excess[i] = ffl_maxf(f->excess[i], f->excess[j] - 0.75f * (t->height[i] - below));
    }
}

/* Whether a sample drains to the middle of the core, where no other piece has the same streams. */
static ffl_status find_own_ground(ffl_job *job, const flooding *f, bool **is_own)
{
    const ffl_terrain *t = f->t;
    if (!(*is_own = FFL_SCRATCH(job, bool, box_count(t->box))))
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < (int)box_count(t->box); n++) {
        const int i = f->order[n];
        (*is_own)[i] = ffl_is_root(t, i) ? ffl_beyond_core(t, i) < -2 && !f->pool[i]
                                         : (*is_own)[receiver_of(t, i)] && ffl_beyond_core(t, i) < 20;
    }
    return FFL_OK;
}

static ffl_status begin_lake(ffl_job *job, const flooding *f, int i, float fall, bool is_dry)
{
    const ffl_terrain *t = f->t;
    const double cell = cell_size(t->level);
    const int64_t column = t->box.x + i % t->box.w, row = t->box.z + i / t->box.w;
    const float level =
        t->height[receiver_of(t, i)] + fall - (is_dry ? 0 : ffl_trunk_depth(t->catchment[i]));
    int pool;
    FFL_TRY(ffl_number_river_lake(
        job, f->t,
        (ffl_river_lake){(double)column * cell, (double)row * cell, water_step_below(level), is_dry},
        &pool));
    f->pool[i] = (uint16_t)pool;
    return FFL_OK;
}

/* Going upstream, a lake begins where a stream enters a basin, and ends where it leaves or has climbed
 * too far. The tier above has only the widest basins, and so on. */
static ffl_status begin_lakes(ffl_job *job, const flooding *f)
{
    ffl_terrain *t = f->t;
    const int count = (int)box_count(t->box), tier = (t->level - FFL_FINEST_TIER) / FFL_TIER_LEVELS;
    float *lakes, *pans, *basins = FFL_SCRATCH(job, float, 2 * count), *sunk = basins + count;
    bool *is_own;
    if (!basins)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(find_own_ground(job, f, &is_own));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_LAKES, t->box, t->level, &lakes));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_SALT, t->box, t->level, &pans));
    const ffl_window window = {t->box.x + 100003 * tier, t->box.z, t->box.w, t->box.h, 1, 1};
    FFL_TRY(ffl_noise_grid(job, &t->land->settings.continents->noises[FFL_REGION_BASINS], &window,
                           basins, (size_t)t->box.w));
    const uint8_t *links = ffl_plane_in(&t->planes, &ffl_link_plane);
    const float steps = cell_size(t->level - FFL_FINEST_TIER);
    for (int n = 0; n < count; n++) {
        const int i = f->order[n], j = receiver_of(t, i);
        sunk[i] = 0;
        if (ffl_is_root(t, i) || !is_own[i])
            continue;
        const float below = t->height[j], fall = 1.5f * steps * level_fall(below);
        const float climb = t->height[i] - below;
        /* No channel may cross a pan, or it would have to end there. */
        const bool is_dry = f->is_wet[j] ? lake_of(f, j)->is_dry : t->catchment[i] < PAN_RUNOFF;
        const float amount = is_dry ? pans[i] : lakes[i];
        const float deep = basins[i] - ffl_lerp(0.98f, 0.3f, sqrtf(amount));
        /* Among mountains there is room only for a ribbon, along the main valley. */
        const bool has_room = t->steepness[i] < MOUNTAINS ||
                              (!is_dry && tier == 1 && t->catchment[i] > 0.5f * t->catchment[j]);
        const bool is_basin =
            deep > 0 && amount > 0 && has_room &&
            climb < (float)tier * (is_dry ? 4.0f * (float)(tier * tier) : 20 + 450 * t->steepness[i]) *
                        ffl_minf(0.4f + 6 * deep, 1.5f);
        if (is_basin && f->is_wet[j])
            f->pool[i] = f->pool[j];
        else if (is_basin && sunk[j] == 0 && below >= LOWEST_M && links[i] & FFL_LINK_HANDED_ON &&
                 (is_dry || t->catchment[i] >= LEAST_RUNOFF) && t->catchment[j] > 0)
            FFL_TRY(begin_lake(job, f, i, fall, is_dry));
        f->is_wet[i] = f->pool[i];
        sunk[i] = f->is_wet[i] ? climb - fall : sunk[j] > 1 ? FADING * sunk[j] : 0;
        t->height[i] = ffl_maxf(t->height[i] - sunk[i], below + fall);
    }
    return FFL_OK;
}

/* An upper tier keeps a pan's number, to hand it on. Open flats are the same in every piece. */
static void dry_out(const flooding *f, int i)
{
    ffl_terrain *t = f->t;
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    ((ffl_desert_floor *)ffl_plane_in(&t->planes, &ffl_desert_floor_plane))[i].salt = INT8_MAX;
    if (ffl_is_upper(t->land))
        return;
    t->lake[i] = 0;
    t->steepness[i] = PAN_STEEPNESS;
    f->excess[i] = shores[i].alluvium == UINT8_MAX ? 0 : f->excess[i];
}

/* River lakes are numbered after the others, of which none may lie in a pool. */
static ffl_status number_lakes(ffl_job *job, const flooding *f)
{
    ffl_terrain *t = f->t;
    uint8_t *links = ffl_plane_in(&t->planes, &ffl_link_plane);
    float *levels = FFL_ALLOC(job->context, float, t->lake_count + t->river_lake_count);
    if (!levels)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(levels, t->lake_levels, (size_t)t->lake_count * sizeof *levels);
    ffl_free(job->context, t->lake_levels);
    t->lake_levels = levels;
    for (int n = 0; n < t->river_lake_count; n++)
        levels[t->lake_count + n] = t->river_lakes[n].is_dry ? FFL_NO_LAKE : t->river_lakes[n].level;
    int *kept = t->lake_sinks;
    for (const int *sink = t->lake_sinks; *sink; sink++)
        if (!f->pool[*sink])
            *kept++ = *sink;
    *kept = 0;
    for (int i = 0; i < (int)box_count(t->box); i++) {
        if (!f->pool[i])
            continue;
        t->receiver[i] &= (uint8_t)~WAY_FIXED;
        t->lake[i] = f->is_wet[i] ? (uint16_t)(t->lake_count - 1 + f->pool[i]) : 0;
        const ffl_river_lake *lake = lake_of(f, i);
        if (f->is_wet[i] && ffl_is_upper(t->land))
            f->excess[i] = lake->level - depth_of(lake) - t->height[i];
        if (f->is_wet[i] && lake->is_dry)
            dry_out(f, i);
    }
    /* Under water, every sample is handed on, or the next tier would raise hills between the trunks. */
    for (int n = 0; ffl_is_upper(t->land) && n < (int)box_count(t->box); n++) {
        const int i = f->order[n];
        if (f->is_wet[i] && !ffl_is_root(t, i) && links[receiver_of(t, i)] & FFL_LINK_HANDED_ON &&
            ffl_beyond_core(t, i) < (float)ffl_piece_reach(t->level))
            links[i] |= FFL_LINK_HANDED_ON;
    }
    t->lake_count += t->river_lake_count;
    return FFL_OK;
}

static ffl_status flood_pools(ffl_job *job, ffl_terrain *t)
{
    const bool may_begin = ffl_is_upper(t->land) && t->level == ffl_tier_of(t->level);
    if (!t->river_lake_count && !may_begin)
        return FFL_OK;
    const size_t count = box_count(t->box);
    int *order;
    FFL_TRY(ffl_list_upstream(job, t, &order));
    const flooding f = {t,
                        order,
                        ffl_plane_in(&t->planes, &ffl_pool_plane),
                        ffl_plane_in(&t->planes, &ffl_excess_plane),
                        FFL_SCRATCH(job, float, count),
                        FFL_SCRATCH(job, bool, count)};
    if (!f.inside || !f.is_wet)
        return FFL_FAIL_MEMORY(job->error);
    memset(f.is_wet, 0, count * sizeof *f.is_wet);
    if (t->river_lake_count) {
        measure_pools(&f);
        sink_pools(&f);
    }
    if (may_begin)
        FFL_TRY(begin_lakes(job, &f));
    return t->river_lake_count ? number_lakes(job, &f) : FFL_OK;
}

const ffl_stage ffl_flood_pools = {
    .run = flood_pools,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane,
               &ffl_link_plane, &ffl_excess_plane, &ffl_pool_plane, &ffl_desert_floor_plane},
    .is_wanted = ffl_is_continent};

/* Counts to each lake the shore that finer levels may move: all that has no neighbour outside its pool.
 */
static ffl_status widen_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const uint16_t *pool = ffl_plane_in(&t->planes, &ffl_pool_plane);
    const int before = t->lake_count - t->river_lake_count - 1;
    for (int i = first; t->river_lake_count && i < first + (int)box_count(band); i++) {
        bool is_shore = pool[i] && !t->river_lakes[pool[i] - 1].is_dry &&
                        t->height[i] < t->river_lakes[pool[i] - 1].level + SUNK_M;
        for (int way = 0; is_shore && way < WAYS; way++)
            is_shore = pool[i + way_offset(way, t->box.w)] == pool[i];
        t->lake[i] = is_shore ? (uint16_t)(before + pool[i]) : t->lake[i];
    }
    return FFL_OK;
}

/* What an upper tier counts to a lake is all under water. */
const ffl_stage ffl_widen_pools = {.each_band = widen_band,
                                   .planes = {&ffl_height_plane, &ffl_lake_plane, &ffl_pool_plane},
                                   .is_wanted = ffl_is_finest};
