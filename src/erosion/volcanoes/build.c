/* Volcanoes are young ground, built on the land that rivers have cut. Their lava buries its valleys,
 * and streams have had time only to notch their flanks. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/drainage.h"
#include "erosion/dry.h"
#include "erosion/volcanoes/edifice.h"
#include "erosion/volcanoes/lava.h"

#include <string.h>

enum { ROUNDS = 2 };

static const float SEA_CLIFF = 0.7f; /* the slope to which waves cut back a flank */
static const float SHORE = 0.5f;     /* lava thins toward the sea over this share of a radius */
static const float CLIMB = 0.06f;   /* in radii: lava thins out on ground this far above its own cone */
static const float FILLET = 0.012f; /* the height, in radii, over which two grounds blend */
static const float SILTED = 0.012f, DEEPEST_GORGE = 0.08f; /* shares of the relief */
static const float GORGE_SLOPE = 0.003f, GORGE_WALL = 0.8f;
static const float RETREAT =
    0.07f; /* how far the oldest streams have cut back, over the root of their catchment */
static const float CINDER_SPACING_M = 1500, CINDER_RADIUS_M = 520, CINDER_SLOPE = 0.5f;

static const ffl_plane WEAR = {sizeof(float), .kept = false};
static const ffl_plane PORES = {sizeof(uint8_t), .kept = false};
static const ffl_plane BASIN = {sizeof(float), .kept = false};
static const ffl_plane CRATER = {sizeof(float), .kept = false};

typedef struct building {
    ffl_volcano *volcanoes;
    ffl_history *histories;
    int count;
    float *inland, *most; /* metres from the outlets, and the highest that ground may be built */
} building;

/* Gravel fills the angle between an apron and the ground that it meets. */
static float filleted(float a, float b, float fillet)
{
    const float shared = ffl_maxf(fillet - fabsf(a - b), 0);
    return ffl_maxf(a, b) + 0.25f * shared * shared / fillet;
}

static void lay_edifice(ffl_terrain *t, const building *b, float radius, int first, int count,
                        const ffl_edifice *row)
{
    float *wear = ffl_plane_in(&t->planes, &WEAR), *basin = ffl_plane_in(&t->planes, &BASIN),
          *crater = ffl_plane_in(&t->planes, &CRATER);
    uint8_t *lava = ffl_plane_in(&t->planes, &ffl_lava_plane),
            *pores = ffl_plane_in(&t->planes, &PORES);
    for (int i = first; i < first + count; i++) {
        const ffl_edifice *e = &row[i - first];
        if (t->receiver[i] == OUTLET || e->out >= FFL_LAVA_REACH)
            continue;
        const float before = t->height[i], seaward = ffl_maxf(1 - b->inland[i] / (SHORE * radius), 0);
        const float thinned = 1 - 0.97f * seaward * seaward, cone = e->ground - e->flows;
        const float flows = e->flows * ffl_ramp(-CLIMB * radius, 0, cone - before) *
                            ffl_ramp(FFL_LAVA_REACH, 1.5f, e->out);
        const float whole = ffl_lerp(before, filleted(before, cone, FILLET * radius),
                                     ffl_ramp(FFL_LAVA_REACH, 0.7f, e->out)) +
                            flows;
        t->height[i] = ffl_maxf(ffl_minf(ffl_lerp(before, whole, thinned), b->most[i]), before);
        if (t->height[i] <= before || (cone <= before && flows < 1))
            continue;
        t->steepness[i] = e->slope + (whole - t->height[i]) / (0.5f * SHORE * radius);
        wear[i] = e->wear;
        pores[i] =
            (uint8_t)(255 * e->porous *
                      ffl_ramp(0, 0.002f * radius, t->height[i] - before + (pores[i] ? radius : 0)));
        basin[i] = e->basin;
        crater[i] = e->crater;
        lava[i] = (uint8_t)(255 * e->lava);
    }
}

static ffl_status build_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const building *b = user;
    const float cell = cell_size(t->level);
    const ffl_mark mark = ffl_scratch_mark(job);
    for (int n = 0; n < b->count; n++) {
        const ffl_volcano *v = &b->volcanoes[n];
        const int top = first / band.w;
        const float reach = FFL_LAVA_REACH * v->radius;
        const float down = ffl_clampf(v->z, (float)top * cell, (float)(top + band.h) * cell) - v->z;
        const int half = (int)(sqrtf(ffl_maxf(reach * reach - down * down, 0)) / cell) + 2;
        const ffl_box box =
            box_overlap((ffl_box){0, top, band.w, band.h},
                        (ffl_box){ffl_floor(v->x / cell) - half, top, 2 * half + 1, band.h});
        if (fabsf(down) >= reach || !box.w)
            continue;
        ffl_edifice *shaped;
        FFL_TRY(ffl_shape_volcano(job, t, v, &b->histories[n], box, &shaped));
        for (int j = 0; j < box.h; j++)
            lay_edifice(t, b, v->radius, (top + j) * band.w + (int)box.x, box.w, shaped + j * box.w);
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

/* Cinder cones line a rift through each vent, on the lower flanks of shields and young cones. */
static float cinder_chance(const building *b, float x, float z)
{
    float chance = 0;
    for (const ffl_volcano *v = b->volcanoes; v < b->volcanoes + b->count; v++) {
        const float east = (x - v->x) / v->radius, south = (z - v->z) / v->radius;
        const float out = sqrtf(east * east + south * south),
                    off = fabsf(east * (float)ffl_east_of(v->breach) -
                                south * (float)ffl_north_of(v->breach));
        if (out < 0.42f)
            return 0;
        chance += ffl_ramp(1.3f, 0.8f, out) * ffl_ramp(0.2f, 0.05f, off) *
                  (v->form == FFL_VOLCANO_SHIELD ? 0.7f : 0.3f * ffl_ramp(0.5f, 0, v->age));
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

typedef struct breaching {
    const float *built; /* the ground before its hollows were filled */
    float *floors;      /* of the gorges */
} breaching;

/* A basin that volcanoes have closed fills a little, and its river then cuts down through the saddle.
 */
static ffl_status grade_gorges(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const breaching *g = user;
    const float cell = cell_size(t->level), relief = t->land->relief;
    float *wanted = FFL_SCRATCH(job, float, b->count);
    if (!wanted)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->count; q++)
        wanted[q] = g->built[b->sample[q]] + SILTED * relief;
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const int i = b->sample[q];
        const float lowest =
            ffl_maxf(t->height[i] - DEEPEST_GORGE * relief,
                     ffl_minf(t->height[i], t->land->settings.sea_level + SILTED * relief));
        wanted[q] = ffl_maxf(wanted[q], lowest);
        wanted[b->below[q]] = ffl_minf(wanted[b->below[q]], wanted[q] - GORGE_SLOPE * cell);
        if (b->catchment[q] > 3 * relief * relief && wanted[q] < g->built[i])
            g->floors[i] = wanted[q];
    }
    return FFL_OK;
}

/* `built` and `floors` are spare planes. */
static ffl_status breach_basins(ffl_job *job, ffl_terrain *t, float *built, float *floors)
{
    const size_t count = box_count(t->box);
    memcpy(built, t->height, count * sizeof *built);
    for (size_t i = 0; i < count; i++)
        floors[i] = t->land->high;
    FFL_TRY(ffl_fill_hollows.run(job, t));
    FFL_TRY(ffl_drain(job, t, grade_gorges, &(breaching){built, floors}));
    ffl_chamfer(t, floors, GORGE_WALL * cell_size(t->level));
    for (size_t i = 0; i < count; i++)
        t->height[i] = t->receiver[i] == OUTLET ? built[i] : ffl_minf(built[i], floors[i]);
    return FFL_OK;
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
    if (!(b.histories = FFL_SCRATCH(job, ffl_history, b.count)))
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < b.count; n++)
        FFL_TRY(ffl_volcano_history(job, &b.volcanoes[n], &b.histories[n]));
    FFL_TRY(ffl_blur_plane(job, t, b.inland, 0.08f * t->land->relief));
    ffl_chamfer(t, b.most, SEA_CLIFF * cell);
    FFL_TRY(ffl_each_band(job, t, build_band, &b));
    scatter_cinder_cones(t, &b);
    /* The pieces of a continent would not agree on a gorge. */
    if (!t->trunks)
        FFL_TRY(breach_basins(job, t, b.inland, b.most));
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
                                                  &ffl_steepness_plane, &WEAR, &BASIN, &CRATER, &PORES,
                                                  &ffl_lava_plane},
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

/* A crater is a sink, so it comes after the rivers and lakes, and keeps clear of them. Young rock soaks
 * up rain, which finer levels learn from a steepness below 0: at -1 they cut no gullies. */
static ffl_status open_craters(ffl_job *job, ffl_terrain *t)
{
    const float *crater = ffl_plane_in(&t->planes, &CRATER), cell = cell_size(t->level);
    const size_t count = box_count(t->box);
    float *dry = FFL_SCRATCH(job, float, count);
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    const uint8_t *pores = ffl_plane_in(&t->planes, &PORES);
    for (size_t i = 0; i < count; i++) {
        t->height[i] = dug(t, (int)i, ffl_clampf(dry[i] - 2 * cell, 0, crater[i]));
        if (pores[i])
            t->steepness[i] = (float)pores[i] / -255;
    }
    return FFL_OK;
}

const ffl_stage ffl_open_craters = {.run = open_craters,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                               &ffl_catchment_plane, &ffl_lake_plane,
                                               &ffl_steepness_plane, &CRATER, &PORES},
                                    .is_wanted = has_volcanoes};
