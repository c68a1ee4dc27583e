/* The stages of the solve that prepare the ground for towers and sinkholes. */
#include "erosion/dry.h"
#include "erosion/karst/karst.h"

/* In full karst, a stream comes to the surface when it drains this many times the usual catchment. */
static const float SPRING_CATCHMENTS = 45;

const ffl_plane ffl_limestone_plane = {sizeof(ffl_limestone), .kept = true};
static const ffl_plane SURFACED = {sizeof(uint8_t), .kept = false};

static ffl_status lay_limestone(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_limestone *rock = (ffl_limestone *)ffl_plane_in(&t->planes, &ffl_limestone_plane) + first;
    float *amount, *massifs;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.karst, band, t->level, &amount));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level - 1, &massifs));
    /* Towers stand alone on a plain, and crowd where the land is hilly. */
    for (size_t i = 0; i < box_count(band); i++)
        rock[i] = (ffl_limestone){
            .amount = amount[i],
            .massif =
                ffl_ramp(-0.45f, 0.6f, massifs[i] + ffl_ramp(0.01f, 0.07f, t->steepness[first + i]))};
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
                                                  &ffl_lake_plane, &ffl_steepness_plane,
                                                  &ffl_limestone_plane, &SURFACED},
                                       .is_wanted = ffl_has_karst};

static ffl_status find_tower_room(ffl_job *job, ffl_terrain *t)
{
    ffl_limestone *rock = ffl_plane_in(&t->planes, &ffl_limestone_plane);
    float *dry = FFL_SCRATCH(job, float, box_count(t->box));
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    /* A tower and a river may each lie some way from their samples, and a chamfer overstates by 8%. */
    for (size_t i = 0; i < box_count(t->box); i++)
        rock[i].room = 0.92f * dry[i] - 1.5f * cell_size(t->land->solve_level);
    return FFL_OK;
}

const ffl_stage ffl_find_tower_room = {
    .run = find_tower_room,
    .planes = {&ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane, &ffl_limestone_plane},
    .is_wanted = ffl_has_karst};
