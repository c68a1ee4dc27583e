/* Splits the change from the source into rock that was cut away and sediment that was laid down. */
#include "erosion/carve/source.h"
#include "erosion/levels.h"
#include "erosion/plane_at.h"

static ffl_status sediment_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                float **sediment)
{
    *sediment = FFL_SCRATCH(job, float, box_count(box));
    if (!*sediment)
        return FFL_FAIL_MEMORY(job->error);
    float *planes[GROUND_PLANES] = {[GROUND_SEDIMENT] = *sediment};
    return ffl_tiles_read(job, land, &ffl_ground_tiles, box, level, planes, (size_t)box.w);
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
    FFL_TRY(ffl_plane_at(job, land, sediment_over, points->x, points->z, count,
                         ffl_level_for(ffl_mind(points->window.spacing_x, points->window.spacing_z)),
                         deposit));
    for (size_t i = 0; i < count; i++) {
        const float risen = wear[i] - source[i];
        deposit[i] = ffl_maxf(ffl_minf(deposit[i], room[i] + ffl_minf(risen, 0)), ffl_maxf(risen, 0));
        wear[i] = deposit[i] - risen;
    }
    return FFL_OK;
}
