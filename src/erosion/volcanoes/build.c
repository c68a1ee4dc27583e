/* Volcanoes are young ground, built on the land that rivers have cut. Their lava buries its valleys,
 * and streams have had time only to notch their flanks. */
#include "base/hash.h"
#include "erosion/drainage.h"
#include "erosion/dry.h"
#include "erosion/volcanoes/lava.h"
#include "erosion/volcanoes/vents.h"

enum { ROUNDS = 4 };

static const float SEA_CLIFF = 0.7f; /* the slope to which waves cut back a flank */
static const float SHORE = 0.25f;    /* lava thins toward the sea over this share of a radius */
static const float RETREAT =
    0.16f; /* how far the oldest streams have cut back, over the root of their catchment */
static const float CINDER_SPACING_M = 1500, CINDER_RADIUS_M = 520, CINDER_SLOPE = 0.5f;

static const ffl_plane WEAR = {sizeof(float), .kept = false};
static const ffl_plane BASIN = {sizeof(float), .kept = false};
static const ffl_plane CRATER = {sizeof(float), .kept = false};

typedef struct building {
    ffl_volcano *volcanoes;
    int count;
    float *inland, *most; /* metres from the outlets, and the highest that ground may be built */
} building;

static void lay_edifice(ffl_terrain *t, const building *b, float radius, int first, int count,
                        const ffl_edifice *row)
{
    float *wear = ffl_plane_in(&t->planes, &WEAR), *basin = ffl_plane_in(&t->planes, &BASIN),
          *crater = ffl_plane_in(&t->planes, &CRATER);
    uint8_t *lava = ffl_plane_in(&t->planes, &ffl_lava_plane);
    for (int i = first; i < first + count; i++) {
        const ffl_edifice *e = &row[i - first];
        const float seaward = ffl_maxf(1 - b->inland[i] / (SHORE * radius), 0);
        const float thinned = ffl_lerp(e->ground, t->height[i], 0.92f * seaward * seaward);
        const float ground = ffl_minf(thinned, b->most[i]);
        if (t->receiver[i] == OUTLET || ground <= t->height[i])
            continue;
        t->height[i] = ground;
        t->steepness[i] = e->slope + (e->ground - ground) / (0.5f * SHORE * radius);
        wear[i] = e->wear;
        basin[i] = e->basin;
        crater[i] = e->crater;
        lava[i] = (uint8_t)(255 * e->lava);
    }
}

static ffl_status build_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const building *b = user;
    const float cell = cell_size(t->level);
    ffl_edifice *shaped = FFL_SCRATCH(job, ffl_edifice, band.w);
    if (!shaped)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    for (int row = first / band.w; row < first / band.w + band.h; row++)
        for (const ffl_volcano *v = b->volcanoes; v < b->volcanoes + b->count; v++) {
            const float reach = FFL_LAVA_REACH * v->radius, down = (float)row * cell - v->z;
            const float half = sqrtf(ffl_maxf(reach * reach - down * down, 0));
            const int west = (int)ffl_maxf((v->x - half) / cell, 0),
                      east = (int)ffl_minf((v->x + half) / cell, (float)band.w);
            if (west >= east)
                continue;
            FFL_TRY(ffl_shape_volcano(job, t, v, west, row, east - west, shaped));
            lay_edifice(t, b, v->radius, row * band.w + west, east - west, shaped);
            ffl_scratch_rewind(job, mark);
        }
    return FFL_OK;
}

/* One implicit step of stream power (Braun and Willett 2013). */
static ffl_status incise(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job, (void)user;
    const float *wear = ffl_plane_in(&t->planes, &WEAR), cell = cell_size(t->level);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float below = t->height[b->sample[b->below[q]]], run = cell * cells_to_receiver(t, b, q);
        const float cut = RETREAT / ROUNDS * wear[i] * sqrtf(b->catchment[q]) / run;
        const float least = below + 1.5f * run * t->land->slack * least_slope(below);
        t->height[i] =
            ffl_minf(t->height[i], ffl_maxf((t->height[i] + cut * below) / (1 + cut), least));
    }
    return FFL_OK;
}

/* Cinder cones crowd on shields, and on the lower flanks along a rift through each vent. */
static float cinder_chance(const building *b, float x, float z)
{
    float chance = 0;
    for (const ffl_volcano *v = b->volcanoes; v < b->volcanoes + b->count; v++) {
        const float east = (x - v->x) / v->radius, south = (z - v->z) / v->radius;
        const float out = sqrtf(east * east + south * south),
                    off = fabsf(east * v->east + south * v->south);
        if (out < 0.42f)
            return 0;
        chance += ffl_ramp(1.4f, 0.8f, out) * (v->form == FFL_VOLCANO_SHIELD ? 0.2f : 0.02f) +
                  ffl_ramp(1.4f, 0.8f, out) * 0.6f * ffl_ramp(0.25f, 0.05f, off) * (1 - v->age);
    }
    return chance;
}

static void heap_cinders(ffl_terrain *t, const building *b, float x, float z, float radius)
{
    float *crater = ffl_plane_in(&t->planes, &CRATER);
    uint8_t *lava = ffl_plane_in(&t->planes, &ffl_lava_plane);
    const float cell = cell_size(t->level), reach = radius / cell;
    for (int j = ffl_maxi((int)(z / cell - reach), 0);
         j < ffl_mini((int)(z / cell + reach) + 1, t->box.h); j++)
        for (int i = ffl_maxi((int)(x / cell - reach), 0);
             i < ffl_mini((int)(x / cell + reach) + 1, t->box.w); i++) {
            const int at = j * t->box.w + i;
            const float east = (float)i * cell - x, south = (float)j * cell - z;
            const float in = radius - sqrtf(east * east + south * south);
            const float rise =
                ffl_minf(CINDER_SLOPE * in * in / (in + 0.15f * radius), b->most[at] - t->height[at]);
            if (in <= 0 || rise <= 0 || t->receiver[at] == OUTLET)
                continue;
            t->height[at] += rise;
            lava[at] = (uint8_t)ffl_maxf(lava[at], 255 * ffl_minf(2 * in / radius, 1));
            t->steepness[at] = ffl_maxf(t->steepness[at], CINDER_SLOPE);
            crater[at] += ffl_minf(2.1f * CINDER_SLOPE * ffl_maxf(in - 0.62f * radius, 0), rise);
        }
}

static void scatter_cinder_cones(ffl_terrain *t, const building *b)
{
    const double cell = cell_size(t->level), side = CINDER_SPACING_M;
    const double west = (double)t->box.x * cell, north = (double)t->box.z * cell;
    const uint64_t seed = ffl_hash_text(t->land->settings.seed, "cinders");
    for (int64_t row = ffl_floor(north / side); (double)row * side < north + t->box.h * cell; row++)
        for (int64_t column = ffl_floor(west / side); (double)column * side < west + t->box.w * cell;
             column++) {
            const uint64_t dice = ffl_hash_cell(seed, column, row);
            const float x =
                (float)(((double)column + 0.7 * ffl_hash_unit(ffl_hash(dice, 1))) * side - west);
            const float z =
                (float)(((double)row + 0.7 * ffl_hash_unit(ffl_hash(dice, 2))) * side - north);
            if (ffl_hash_unit(dice) < cinder_chance(b, x, z))
                heap_cinders(t, b, x, z,
                             CINDER_RADIUS_M * (0.55f + 0.45f * ffl_hash_unit(ffl_hash(dice, 3))));
        }
}

static ffl_status build_volcanoes(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    const float cell = cell_size(t->level);
    building b = {.inland = FFL_SCRATCH(job, float, count), .most = FFL_SCRATCH(job, float, count)};
    if (!b.inland || !b.most)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        b.inland[i] = t->receiver[i] == OUTLET && (!t->trunks || t->height[i] <= t->land->deep) ? 0
                      : t->trunks                                                               ? 1e5f
                                                                                                : 1e9f;
        b.most[i] = t->receiver[i] == OUTLET ? t->height[i] : t->land->base + t->land->ceiling;
    }
    ffl_chamfer(t, b.inland, cell);
    FFL_TRY(ffl_find_volcanoes(job, t, b.inland, &b.volcanoes, &b.count));
    if (!b.count)
        return FFL_OK;
    FFL_TRY(ffl_blur_plane(job, t, b.inland, 0.08f * t->land->relief));
    ffl_chamfer(t, b.most, SEA_CLIFF * cell);
    FFL_TRY(ffl_each_band(job, t, build_band, &b));
    scatter_cinder_cones(t, &b);
    FFL_TRY(ffl_fill_hollows.run(job, t));
    for (int round = 0; round < ROUNDS; round++)
        FFL_TRY(ffl_drain(job, t, incise, NULL));
    return FFL_OK;
}

static bool has_volcanoes(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.volcanoes);
}

const ffl_stage ffl_build_volcanoes = {.run = build_volcanoes,
                                       .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                  &ffl_target_plane, &ffl_steepness_plane, &WEAR,
                                                  &BASIN, &CRATER, &ffl_lava_plane},
                                       .is_wanted = has_volcanoes};

/* Neither hollow goes down to the sea. */
static float dug(const ffl_terrain *t, int i, float depth)
{
    const float floor = ffl_maxf(t->land->base, t->land->settings.sea_level);
    return t->height[i] - ffl_clampf(0.8f * (t->height[i] - floor), 0, depth);
}

static ffl_status sink_calderas(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *basin = ffl_plane_in(&t->planes, &BASIN);
    for (int i = first; i < first + (int)box_count(band); i++)
        t->height[i] = dug(t, i, basin[i]);
    return FFL_OK;
}

const ffl_stage ffl_sink_calderas = {
    .each_band = sink_calderas, .planes = {&ffl_height_plane, &BASIN}, .is_wanted = has_volcanoes};

/* A crater is a sink, so it comes after the rivers and lakes, and keeps clear of them. */
static ffl_status open_craters(ffl_job *job, ffl_terrain *t)
{
    const float *crater = ffl_plane_in(&t->planes, &CRATER), cell = cell_size(t->level);
    const size_t count = box_count(t->box);
    float *dry = FFL_SCRATCH(job, float, count);
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    for (size_t i = 0; i < count; i++)
        t->height[i] = dug(t, (int)i, ffl_clampf(dry[i] - 2 * cell, 0, crater[i]));
    return FFL_OK;
}

const ffl_stage ffl_open_craters = {
    .run = open_craters,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane, &CRATER},
    .is_wanted = has_volcanoes};
