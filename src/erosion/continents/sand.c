/* Sand keeps off water and the plains of rivers, so that a river can cross a desert. */
#include "erosion/continents/pieces.h"
#include "erosion/dry.h"
#include "erosion/sample.h"

#include <string.h>

/* Sand starts this far from water, and is at its deepest this much further on. */
static const float CLEAR_M = 220, SAND_RISE_M = 1100;

/* The share of its sand that a sample loses, in 255ths. */
static const ffl_plane SWEPT = {sizeof(uint8_t), .kept = true};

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
    uint8_t *swept = ffl_plane_in(&t->planes, &SWEPT);
    bool is_sandy;
    FFL_TRY(has_sand(job, t, &is_sandy));
    if (!is_sandy) {
        memset(swept, 255, count);
        return FFL_OK;
    }
    float *dry = FFL_SCRATCH(job, float, count);
    if (!dry)
        return FFL_FAIL_MEMORY(job->error);
    ffl_distance_from_water(t, dry);
    for (size_t i = 0; i < count; i++)
        swept[i] = (uint8_t)(255 - 255 * ffl_ramp(0.6f * 255, 0, shores[i].alluvium) *
                                       ffl_ramp(clear, clear + SAND_RISE_M, dry[i]));
    return FFL_OK;
}

const ffl_stage ffl_sweep_sand = {
    .run = sweep_sand,
    .planes = {&ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane, &ffl_shore_plane, &SWEPT},
    .is_wanted = ffl_is_continent};

typedef struct reader {
    const ffl_land *land;
    int level;
    ffl_landmass_name name;
    ffl_cached piece;
} reader;

static ffl_status swept_at(ffl_job *job, reader *r, double x, double z, float *swept)
{
    const int64_t column = ffl_floor(x), row = ffl_floor(z);
    const ffl_box home = ffl_piece_core((ffl_landmass_name){0, 0, 1, 1}, r->level);
    const ffl_landmass_name name = {ffl_floor_div(column - home.x, home.w),
                                    ffl_floor_div(row - home.z, home.h), 1, 1};
    if (!r->piece.data || name.x != r->name.x || name.z != r->name.z) {
        ffl_cache_release(job->context, &r->piece);
        FFL_TRY(ffl_landmass_get(job, r->land, r->name = name, r->level, &r->piece));
    }
    const ffl_landmass *m = r->piece.data;
    const uint8_t *north =
        (const uint8_t *)ffl_plane_in(&m->planes, &SWEPT) + box_index(m->box, column, row);
    const uint8_t *south = north + m->box.w;
    *swept = ffl_bilinear((const float[]){north[0], north[1], south[0], south[1]}, 2,
                          (float)(x - (double)column), (float)(z - (double)row));
    return FFL_OK;
}

ffl_status ffl_clear_river_plains(ffl_job *job, const ffl_land *land, const ffl_places *at, float *sand)
{
    const ffl_window *w = &at->window;
    reader r = {land, .level = ffl_maxi(ffl_level_for(ffl_mind(w->spacing_x, w->spacing_z)),
                                        land->solve_level)};
    const double rate = 1.0 / cell_size(r.level);
    ffl_status status = FFL_OK;
    for (int j = 0; j < w->height && r.level <= land->layout_level; j++)
        for (int i = 0; i < w->width && status == FFL_OK; i++, sand++) {
            if (*sand <= 0)
                continue;
            float swept = 0;
            status =
                swept_at(job, &r, (at->x ? at->x[i] : (double)(w->column + i) * w->spacing_x) * rate,
                         (at->x ? at->z[i] : (double)(w->row + j) * w->spacing_z) * rate, &swept);
            *sand *= 1 - swept / 255;
        }
    ffl_cache_release(job->context, &r.piece);
    return status;
}
