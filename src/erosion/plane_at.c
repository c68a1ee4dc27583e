#include "erosion/plane_at.h"

/* Points that lie close together share one read; others are halved until they do. */
ffl_status ffl_plane_at(ffl_job *job, const ffl_land *land, ffl_plane_reader *read, const double *x,
                        const double *z, size_t count, int level, float *out)
{
    ffl_box box;
    if (!ffl_box_of_points(x, z, count, level, &box)) {
        const size_t half = count / 2;
        FFL_TRY(ffl_plane_at(job, land, read, x, z, half, level, out));
        return ffl_plane_at(job, land, read, x + half, z + half, count - half, level, out + half);
    }
    const ffl_mark mark = ffl_scratch_mark(job);
    const double rate = 1.0 / cell_size(level);
    float *plane;
    FFL_TRY(read(job, land, box, level, &plane));
    for (size_t i = 0; i < count; i++) {
        const int64_t column = ffl_floor(x[i] * rate), row = ffl_floor(z[i] * rate);
        out[i] = plane ? ffl_bilinear(plane + box_index(box, column, row), box.w,
                                      (float)(x[i] * rate - (double)column),
                                      (float)(z[i] * rate - (double)row))
                       : 0;
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
