/* Volcanic land is built in two ages. The old volcanoes are raised on the land that rivers have cut,
 * and are cut in their turn. Gravel and ash then bury their feet, and the young ones are built on that.
 */
#include "erosion/continents/pieces.h"
#include "erosion/dry.h"
#include "erosion/volcanoes/building.h"
#include "erosion/volcanoes/edifice.h"
#include "erosion/volcanoes/lava.h"

#include <string.h>

static const float OLD = 0.62f; /* the least age of the first volcanoes */
static const ffl_dissection OLD_VALLEYS = {.rounds = 4, .wall = 0.5f, .soaked = 0.035f};
static const ffl_dissection YOUNG_VALLEYS = {.rounds = 2, .wall = 0.56f, .soaked = 0.014f};
static const float SEA_CLIFF = 0.7f; /* the slope to which waves cut back a flank */
static const float SHORE = 0.5f;     /* lava thins toward the sea over this share of a radius */
static const float CLIMB = 0.06f;   /* in radii: lava thins out on ground this far above its own cone */
static const float SAG = 0.02f;     /* in radii, below the cone's flank */
static const float FILLET = 0.012f; /* the height, in radii, over which two grounds blend */

static const ffl_plane WEAR = {sizeof(float), .kept = false};
const ffl_plane ffl_pores_plane = {sizeof(uint8_t), .kept = false};
static const ffl_plane BASIN = {sizeof(float), .kept = false};
static const ffl_plane CRATER = {sizeof(float), .kept = false};

typedef struct era {
    const ffl_building *building;
    bool is_old;
} era;

/* Gravel fills the angle between an apron and the ground that it meets. */
static float filleted(float a, float b, float fillet)
{
    const float shared = ffl_maxf(fillet - fabsf(a - b), 0);
    return ffl_maxf(a, b) + 0.25f * shared * shared / fillet;
}

static void lay_edifice(ffl_terrain *t, const ffl_building *b, const ffl_volcano *v, int first,
                        int count, const ffl_edifice *row)
{
    const float radius = v->radius,
                sinks = v->form == FFL_VOLCANO_RUIN || v->is_lesser || t->trunks ? 0 : 1;
    for (int i = first; i < first + count; i++) {
        const ffl_edifice *e = &row[i - first];
        if (t->receiver[i] == OUTLET || e->out >= FFL_LAVA_REACH)
            continue;
        /* The crust sags under a volcano, so that one among mountains is not lost in them. */
        const float over = ffl_maxf(t->height[i] - ffl_maxf(e->ground - SAG * radius, v->base), 0);
        t->height[i] -= sinks * over * ffl_ramp(0.95f, 0.3f, e->out);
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
        b->wear[i] = e->wear;
        b->pores[i] =
            (uint8_t)(255 * e->porous *
                      ffl_ramp(0, 0.002f * radius, t->height[i] - before + (b->pores[i] ? radius : 0)));
        b->basin[i] = e->basin;
        b->crater[i] = e->crater;
        b->lava[i] = (uint8_t)(255 * e->lava);
    }
}

static ffl_status build_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const era *now = user;
    const ffl_building *b = now->building;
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
        if ((v->age >= OLD) != now->is_old || fabsf(down) >= reach || !box.w)
            continue;
        ffl_edifice *shaped;
        FFL_TRY(ffl_shape_volcano(job, t, v, &b->histories[n], box, &shaped));
        for (int j = 0; j < box.h; j++)
            lay_edifice(t, b, v, (top + j) * band.w + (int)box.x, box.w, shaped + j * box.w);
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status build_in_two_ages(ffl_job *job, ffl_terrain *t, ffl_building *b)
{
    FFL_TRY(ffl_each_band(job, t, build_band, &(era){b, true}));
    /* The streams of an upper tier are fixed for the next, which builds the same flanks again. */
    if (ffl_is_upper(t->land)) {
        FFL_TRY(ffl_each_band(job, t, build_band, &(era){b, false}));
        return ffl_fill_hollows.run(job, t);
    }
    FFL_TRY(ffl_dissect_volcanoes(job, t, b, OLD_VALLEYS));
    FFL_TRY(ffl_spread_ash(job, t, b));
    FFL_TRY(ffl_each_band(job, t, build_band, &(era){b, false}));
    ffl_scatter_cinder_cones(t, b);
    /* The pieces of a continent would not agree on a gorge. */
    if (!t->trunks)
        FFL_TRY(ffl_cut_gorges(job, t, b));
    return ffl_dissect_volcanoes(job, t, b, YOUNG_VALLEYS);
}

static ffl_status build_volcanoes(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    const float cell = cell_size(t->level);
    ffl_building b = {.largest = ffl_largest_volcano(t->land),
                      .inland = FFL_SCRATCH(job, float, count),
                      .most = FFL_SCRATCH(job, float, count),
                      .wear = ffl_plane_in(&t->planes, &WEAR),
                      .basin = ffl_plane_in(&t->planes, &BASIN),
                      .crater = ffl_plane_in(&t->planes, &CRATER),
                      .pores = ffl_plane_in(&t->planes, &ffl_pores_plane),
                      .lava = ffl_plane_in(&t->planes, &ffl_lava_plane),
                      .spare = {FFL_SCRATCH(job, float, count + FFL_MAX_LANES),
                                FFL_SCRATCH(job, float, count + FFL_MAX_LANES)}};
    if (!b.inland || !b.most || !b.spare[0] || !b.spare[1])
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
    return build_in_two_ages(job, t, &b);
}

static bool has_volcanoes(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.volcanoes);
}

const ffl_stage ffl_build_volcanoes = {.run = build_volcanoes,
                                       .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                  &ffl_steepness_plane, &WEAR, &BASIN, &CRATER,
                                                  &ffl_pores_plane, &ffl_lava_plane},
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
 * up rain, which finer levels learn from a steepness below 0: at -1 they cut no gullies, and heap
 * rubble. */
static ffl_status open_craters(ffl_job *job, ffl_terrain *t)
{
    const float *crater = ffl_plane_in(&t->planes, &CRATER), cell = cell_size(t->level);
    const size_t count = box_count(t->box);
    float *dry = FFL_SCRATCH(job, float, count);
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    const uint8_t *pores = ffl_plane_in(&t->planes, &ffl_pores_plane);
    for (size_t i = 0; i < count; i++) {
        t->height[i] = dug(t, (int)i, ffl_clampf(dry[i] - 2 * cell, 0, crater[i]));
        if (pores[i])
            t->steepness[i] = -ffl_minf((float)pores[i] / 255, dry[i] > 2 * cell ? 1 : FFL_FLOW_PORES);
    }
    return FFL_OK;
}

const ffl_stage ffl_open_craters = {.run = open_craters,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                               &ffl_catchment_plane, &ffl_lake_plane,
                                               &ffl_steepness_plane, &CRATER, &ffl_pores_plane},
                                    .is_wanted = has_volcanoes};
