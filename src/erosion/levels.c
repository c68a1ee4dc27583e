#include "erosion/levels.h"

#include "erosion/channels.h"
#include "erosion/karst/karst.h"

static ffl_status make_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              float *const *planes)
{
    if (level >= land->solve_level)
        return ffl_gather_ground(job, land, box, level, planes);
    FFL_TRY(
        (ffl_is_carved(land) ? ffl_refine_carved : ffl_refine_ground)(job, land, box, level, planes));
    if (ffl_has_karst(land) && level == ffl_tower_level(land))
        return ffl_add_towers(job, land, box, level, planes[GROUND_HEIGHT]);
    return FFL_OK;
}

/* Lakes are filled before channels are cut, so that a lake can never dam a river. */
static ffl_status make_finished(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                float *const *planes)
{
    float *surface = planes[FINISHED_HEIGHT], *depth = planes[FINISHED_DEPTH],
          *flow = planes[FINISHED_FLOW];
    size_t count = box_count(box);
    float *bed = FFL_SCRATCH(job, float, count), *lake = FFL_SCRATCH(job, float, count);
    if (!bed || !lake)
        return FFL_FAIL_MEMORY(job->error);
    float *ground[GROUND_PLANES] = {[GROUND_HEIGHT] = bed, [GROUND_AREA] = flow, [GROUND_LAKE] = lake};
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, box, level, ground, (size_t)box.w));
    if (ffl_has_karst(land) && level > ffl_tower_level(land))
        FFL_TRY(ffl_add_towers(job, land, box, level, bed));
    for (size_t i = 0; i < count; i++) {
        surface[i] = ffl_maxf(bed[i], lake[i]);
        depth[i] = 0;
    }
    if (level <= ffl_mini(land->solve_level, FFL_CHANNEL_LEVEL))
        FFL_TRY(ffl_cut_channels(job, land, box, level, surface, depth, flow));
    for (size_t i = 0; i < count; i++)
        depth[i] = ffl_maxf(depth[i], surface[i] - bed[i]);
    FFL_PICK_KERNELS(ffl_channel, job->context)->dig(surface, depth, land->low, land->high, count);
    if (level > FFL_CHANNEL_LEVEL && level <= land->solve_level)
        FFL_TRY(ffl_paint_films(job, land, box, level, depth));
    return FFL_OK;
}

const ffl_tile_set ffl_ground_tiles = {FFL_CACHED_GROUND, GROUND_PLANES, make_ground};
const ffl_tile_set ffl_finished_tiles = {FFL_CACHED_FINISHED, FINISHED_PLANES, make_finished};
