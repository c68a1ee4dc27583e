/* The stages of the solve that prepare the ground for towers and sinkholes. */
#include "erosion/dry.h"
#include "erosion/karst/karst.h"
#include "erosion/volcanoes/lava.h"

/* In full karst, a stream comes to the surface when it drains this many times the usual catchment. */
static const float SPRING_CATCHMENTS = 99;
/* A stream with this catchment has done half of what any can to a massif. */
static const float DRY_VALLEY_M2 = 3e6f;

const ffl_plane ffl_limestone_plane = {sizeof(ffl_limestone), .kept = true};
static const ffl_plane SURFACED = {sizeof(uint8_t), .kept = false};

static float most_catchment_around(const ffl_terrain *t, int i)
{
    float most = t->catchment[i];
    for (int way = 0; way < WAY_SE && t->receiver[i] != OUTLET; way++)
        most = ffl_maxf(most, t->catchment[i + way_offset(way, t->box.w)]);
    return most;
}

/* Streams cut valleys through the limestone before they went underground. */
static ffl_status lay_limestone(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_limestone *rock = (ffl_limestone *)ffl_plane_in(&t->planes, &ffl_limestone_plane) + first;
    float *amount, *mass, *marl;
    FFL_TRY(ffl_limestone_over(job, t->land, band, t->level, &amount, &mass));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level - 2, &marl));
    for (int i = 0; i < (int)box_count(band); i++) {
        const float area = most_catchment_around(t, first + i);
        rock[i] = (ffl_limestone){.amount = amount[i],
                                  .mass = mass[i] * (1 - 0.45f * area / (area + DRY_VALLEY_M2)),
                                  .purity = ffl_ramp(0.45f, -0.4f, marl[i])};
    }
    return FFL_OK;
}

/* A river that has once come to the surface stays there, down to the sea. */
static ffl_status swallow_streams(ffl_job *job, ffl_terrain *t)
{
    (void)job;
    const ffl_limestone *rock = ffl_plane_in(&t->planes, &ffl_limestone_plane);
    uint8_t *surfaced = ffl_plane_in(&t->planes, &SURFACED);
    const int count = (int)box_count(t->box);
    const float usual = t->land->river_area;
    for (int i = 0; i < count; i++)
        if (t->lake[i] || t->catchment[i] >= usual * (1 + SPRING_CATCHMENTS * rock[i].amount))
            for (int below = i; !surfaced[below]; below = receiver_of(t, below))
                surfaced[below] = 1;
    for (int i = 0; i < count; i++)
        t->catchment[i] = surfaced[i] ? t->catchment[i] : ffl_minf(t->catchment[i], 0.99f * usual);
    return FFL_OK;
}

const ffl_stage ffl_swallow_streams = {.each_band = lay_limestone,
                                       .run = swallow_streams,
                                       .planes = {&ffl_receiver_plane, &ffl_catchment_plane,
                                                  &ffl_lake_plane, &ffl_limestone_plane, &SURFACED},
                                       .is_wanted = ffl_has_karst};

static ffl_status find_tower_room(ffl_job *job, ffl_terrain *t)
{
    ffl_limestone *rock = ffl_plane_in(&t->planes, &ffl_limestone_plane);
    float *dry = FFL_SCRATCH(job, float, box_count(t->box));
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    const uint8_t *pores = ffl_plane_in(&t->planes, &ffl_pores_plane);
    /* A river may lie some way from its samples, and a chamfer overstates by 8%. */
    for (size_t i = 0; i < box_count(t->box); i++) {
        rock[i].room = 0.92f * dry[i] - 0.95f * cell_size(t->land->solve_level);
        if (pores[i]) /* a volcano has buried the limestone */
            rock[i].amount = 0;
    }
    return FFL_OK;
}

const ffl_stage ffl_find_tower_room = {.run = find_tower_room,
                                       .planes = {&ffl_receiver_plane, &ffl_catchment_plane,
                                                  &ffl_lake_plane, &ffl_pores_plane,
                                                  &ffl_limestone_plane},
                                       .is_wanted = ffl_has_karst};
