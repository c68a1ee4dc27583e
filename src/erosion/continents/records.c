/* Reads what pieces have recorded of their cores, one byte to a sample, at any place. */
#include "erosion/continents/pieces.h"

ffl_status ffl_read_record(ffl_job *job, ffl_record_reader *r, double x, double z, float *value)
{
    const double rate = 1.0 / cell_size(r->level), east = x * rate + 0.5, south = z * rate + 0.5;
    const int64_t column = ffl_floor(east), row = ffl_floor(south);
    const ffl_landmass *m = r->piece.data;
    if (!m || column < r->core.x || column >= r->core.x + r->core.w || row < r->core.z ||
        row >= r->core.z + r->core.h) {
        const ffl_box home = ffl_piece_core((ffl_landmass_name){0, 0, 1, 1}, r->level);
        const ffl_landmass_name name = {ffl_floor_div(column - home.x, home.w),
                                        ffl_floor_div(row - home.z, home.h), 1, 1};
        ffl_cache_release(job->context, &r->piece);
        FFL_TRY(ffl_landmass_get(job, r->land, name, r->level, &r->piece));
        m = r->piece.data;
        r->core = ffl_piece_core(name, r->level);
        r->bytes = ffl_plane_in(&m->planes, r->plane);
    }
    const ptrdiff_t size = (ptrdiff_t)r->plane->bytes;
    const int8_t *at = r->bytes + size * box_index(m->box, column, row - 1) + r->offset;
    float rows[3];
    for (int n = 0; n < 3; n++, at += size * m->box.w)
        rows[n] = ffl_spline(at[-size], at[0], at[size], (float)(east - (double)column));
    *value = ffl_spline(rows[0], rows[1], rows[2], (float)(south - (double)row));
    return FFL_OK;
}
