/* Splits the change from the source into rock that was cut away and sediment that was laid down. */
#include "erosion/carve/source.h"
#include "erosion/levels.h"

/* Points that lie close together share one read; others are halved until they do. */
static ffl_status read_sediment(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                                size_t count, int level, float *out)
{
    const double rate = 1.0 / cell_size(level);
    ffl_box box;
    if (!ffl_box_of_points(x, z, count, level, &box)) {
        const size_t half = count / 2;
        FFL_TRY(read_sediment(job, land, x, z, half, level, out));
        return read_sediment(job, land, x + half, z + half, count - half, level, out + half);
    }
    const ffl_mark mark = ffl_scratch_mark(job);
    float *planes[GROUND_PLANES] = {[GROUND_SEDIMENT] = FFL_SCRATCH(job, float, box_count(box))};
    if (!planes[GROUND_SEDIMENT])
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, box, level, planes, (size_t)box.w));
    for (size_t i = 0; i < count; i++) {
        const int64_t column = ffl_floor(x[i] * rate), row = ffl_floor(z[i] * rate);
        out[i] =
            ffl_bilinear(planes[GROUND_SEDIMENT] + box_index(box, column, row), box.w,
                         (float)(x[i] * rate - (double)column), (float)(z[i] * rate - (double)row));
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_land_wear(ffl_job *job, const ffl_land *land, const ffl_places *points, float *wear,
                         float *deposit)
{
    const size_t count = (size_t)points->window.width;
    float *source = FFL_SCRATCH(job, float, count), *room = FFL_SCRATCH(job, float, count);
    if (!source || !room)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_at(job, land, points, (ffl_land_planes){.height = wear}));
    FFL_TRY(ffl_read_source(job, land, points, source, room));
    FFL_TRY(read_sediment(job, land, points->x, points->z, count,
                          ffl_level_for(ffl_mind(points->window.spacing_x, points->window.spacing_z)),
                          deposit));
    for (size_t i = 0; i < count; i++) {
        const float risen = wear[i] - source[i];
        deposit[i] = ffl_maxf(ffl_minf(deposit[i], room[i] + ffl_minf(risen, 0)), ffl_maxf(risen, 0));
        wear[i] = deposit[i] - risen;
    }
    return FFL_OK;
}
