/* Sand keeps off water and the plains of rivers, so that a river can cross a desert. Salt keeps to its
 * pans. */
#include "erosion/continents/pieces.h"
#include "erosion/dry.h"
#include "erosion/sample.h"

/* Sand starts this far from water, and is at its deepest this much further on. */
static const float CLEAR_M = 220, SAND_RISE_M = 1100;
static const float SPILT = 0.45f * INT8_MAX;

const ffl_plane ffl_desert_floor_plane = {sizeof(ffl_desert_floor), .kept = true};

static ffl_status has_sand(ffl_job *job, const ffl_terrain *t, bool *is_sandy)
{
    enum { LEVELS = 3 };
    const ffl_box box = box_coarser(t->box, LEVELS);
    float *sand;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_SAND, box, t->level + LEVELS, &sand));
    *is_sandy = false;
    for (size_t i = 0; i < box_count(box); i++)
        *is_sandy |= sand[i] > 0;
    return FFL_OK;
}

static ffl_status sweep_sand(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    const float cell = cell_size(t->level), clear = ffl_maxf(CLEAR_M, cell);
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    ffl_desert_floor *floors = ffl_plane_in(&t->planes, &ffl_desert_floor_plane);
    bool is_sandy;
    FFL_TRY(has_sand(job, t, &is_sandy));
    if (!is_sandy)
        return FFL_OK;
    float *dry = FFL_SCRATCH(job, float, count);
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    for (size_t i = 0; i < count; i++)
        floors[i].sand =
            (int8_t)((float)(INT8_MAX - floors[i].salt) * ffl_ramp(0.6f * 255, 0, shores[i].alluvium) *
                     ffl_ramp(clear, clear + SAND_RISE_M, dry[i]));
    return FFL_OK;
}

const ffl_stage ffl_sweep_sand = {.run = sweep_sand,
                                  .planes = {&ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane,
                                             &ffl_shore_plane, &ffl_desert_floor_plane},
                                  .is_wanted = ffl_is_continent};

ffl_status ffl_fit_to_land(ffl_job *job, const ffl_land *land, ffl_trait trait, const ffl_places *at,
                           float *values)
{
    const ffl_window *w = &at->window;
    const bool is_sand = trait == FFL_TRAIT_SAND;
    ffl_record_reader r = {
        land, ffl_maxi(ffl_level_for(ffl_mind(w->spacing_x, w->spacing_z)), land->solve_level),
        &ffl_desert_floor_plane,
        .offset = is_sand ? offsetof(ffl_desert_floor, sand) : offsetof(ffl_desert_floor, salt)};
    ffl_status status = FFL_OK;
    for (int j = 0; j < w->height; j++)
        for (int i = 0; i < w->width && status == FFL_OK; i++, values++) {
            float share = is_sand ? INT8_MAX : 0;
            if (*values <= 0)
                continue;
            if (r.level <= land->layout_level)
                status =
                    ffl_read_record(job, &r, at->x ? at->x[i] : (double)(w->column + i) * w->spacing_x,
                                    at->x ? at->z[i] : (double)(w->row + j) * w->spacing_z, &share);
            /* The spline reaches a sample further than the record, and sand must not. */
            *values =
                is_sand ? *values * ffl_maxf(share - SPILT, 0) / (INT8_MAX - SPILT) : share / INT8_MAX;
        }
    ffl_cache_release(job->context, &r.piece);
    return status;
}
