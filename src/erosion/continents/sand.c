/* Sand keeps off the plains of rivers, so that a great river can cross a desert. */
#include "erosion/continents/pieces.h"
#include "erosion/sample.h"

typedef struct reader {
    const ffl_land *land;
    int level;
    ffl_landmass_name name;
    ffl_cached piece;
} reader;

static ffl_status alluvium_at(ffl_job *job, reader *r, double x, double z, float *alluvium)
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
    const ffl_shore *north =
        (const ffl_shore *)ffl_plane_in(&m->planes, &ffl_shore_plane) + box_index(m->box, column, row);
    const ffl_shore *south = north + m->box.w;
    *alluvium = ffl_bilinear(
        (const float[]){north[0].alluvium, north[1].alluvium, south[0].alluvium, south[1].alluvium}, 2,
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
            float alluvium = 0;
            status =
                alluvium_at(job, &r, (at->x ? at->x[i] : (double)(w->column + i) * w->spacing_x) * rate,
                            (at->x ? at->z[i] : (double)(w->row + j) * w->spacing_z) * rate, &alluvium);
            *sand *= ffl_ramp(0.6f * 255, 0, alluvium);
        }
    ffl_cache_release(job->context, &r.piece);
    return status;
}
