#include "erosion/levels.h"

#include "erosion/channels.h"
#include "erosion/hills.h"
#include "erosion/karst/karst.h"
#include "erosion/volcanoes/lava.h"

static ffl_status make_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              float *const *planes)
{
    if (level >= land->solve_level)
        return ffl_gather_ground(job, land, box, level, planes);
    FFL_TRY(
        (ffl_is_carved(land) ? ffl_refine_carved : ffl_refine_ground)(job, land, box, level, planes));
    if (ffl_is_driven(&land->settings.drives.volcanoes))
        FFL_TRY(ffl_roughen_lava(job, land, box, level, planes[GROUND_HEIGHT]));
    if (ffl_has_karst(land) && level == ffl_tower_level(land))
        return ffl_add_towers(job, land, box, level, planes[GROUND_HEIGHT], planes[GROUND_STRAIN]);
    return FFL_OK;
}

/* Fine ground is kept only once a finer level is being made from it. */
static ffl_status get_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes)
{
    if (level > FFL_LEAN_LEVEL || level >= land->solve_level ||
        ffl_tiles_in_use(job, land, &ffl_ground_tiles, level))
        return ffl_tiles_read(job, land, &ffl_ground_tiles, box, level, planes, (size_t)box.w);
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(make_ground(job, land, box, level, planes));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Lakes are filled before channels are cut, so that a lake can never dam a river. The flow may be NULL
 * at levels with no films. */
static ffl_status make_finished(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                float *const *planes)
{
    const ffl_channel_kernels *kernels = FFL_PICK_KERNELS(ffl_channel, job->context);
    float *surface = planes[FINISHED_HEIGHT], *depth = planes[FINISHED_DEPTH],
          *flow = planes[FINISHED_FLOW];
    size_t count = box_count(box);
    float *bed = FFL_SCRATCH(job, float, count);
    if (!bed)
        return FFL_FAIL_MEMORY(job->error);
    float *ground[GROUND_PLANES] = {[GROUND_HEIGHT] = bed, [GROUND_AREA] = flow, [GROUND_LAKE] = depth};
    FFL_TRY(get_ground(job, land, box, level, ground));
    if (ffl_has_karst(land) && level > ffl_tower_level(land))
        FFL_TRY(ffl_shows_towers(land, level)
                    ? ffl_add_towers(job, land, box, level, bed, NULL)
                    : ffl_add_mean_towers(job, land, box, level, flow, depth, bed));
    /* Terraces show a level early. Finer ground is not made from these, which would notch them. */
    if (level == land->solve_level - 1 && ffl_has_fill(land))
        FFL_TRY(ffl_cut_valleys(job, land, box, level, bed));
    kernels->flood(bed, surface, depth, count);
    if (level <= ffl_mini(land->solve_level, FFL_CHANNEL_LEVEL))
        FFL_TRY(ffl_cut_channels(job, land, box, level, surface, depth, flow));
    kernels->dig(bed, surface, depth, land->low, land->high, count);
    if (level > FFL_CHANNEL_LEVEL && level <= land->solve_level)
        FFL_TRY(ffl_paint_films(job, land, box, level, depth));
    return FFL_OK;
}

static ffl_status make_heights(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               float *const *planes)
{
    float *finished[FINISHED_PLANES] = {
        [FINISHED_HEIGHT] = planes[0], [FINISHED_DEPTH] = FFL_SCRATCH(job, float, box_count(box))};
    if (!finished[FINISHED_DEPTH])
        return FFL_FAIL_MEMORY(job->error);
    /* The mean height of towers goes by the flow. */
    if (ffl_has_karst(land) && !ffl_shows_towers(land, level) &&
        !(finished[FINISHED_FLOW] = FFL_SCRATCH(job, float, box_count(box))))
        return FFL_FAIL_MEMORY(job->error);
    return make_finished(job, land, box, level, finished);
}

const ffl_tile_set ffl_ground_tiles = {FFL_CACHED_GROUND, GROUND_PLANES, make_ground};
const ffl_tile_set ffl_finished_tiles = {FFL_CACHED_FINISHED, FINISHED_PLANES, make_finished};
const ffl_tile_set ffl_height_tiles = {FFL_CACHED_HEIGHTS, 1, make_heights};
