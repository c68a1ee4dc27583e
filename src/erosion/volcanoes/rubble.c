/* The crust of a flow is pushed up into ridges across its way, and breaks into blocks. */
#include "erosion/sheet.h"
#include "erosion/volcanoes/lava.h"

enum { RIDGE_LEVEL = 3, FINEST_LEVEL = 0 };

static const float RUBBLE = 0.55f;                 /* its height, in cells of each level */
static const float RIDGE_M = 3, RIDGE_FALL_M = 24; /* their height, and the fall from one to the next */

ffl_status ffl_roughen_lava(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    if (level > RIDGE_LEVEL + 1 || level < FINEST_LEVEL)
        return FFL_OK;
    const size_t count = box_count(box);
    const ffl_box solved = box_coarser(box, land->solve_level - level);
    float *steepness, *heaps, *patches;
    FFL_TRY(ffl_solved_steepness_over(job, land, solved, land->solve_level, &steepness));
    int has_flow = 0;
    for (size_t i = 0; i < box_count(solved); i++)
        has_flow |= steepness[i] < -FFL_FLOW_PORES;
    if (!has_flow)
        return FFL_OK;
    FFL_TRY(ffl_solved_steepness_over(job, land, box, level, &steepness));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, box, level + 80, &heaps));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, box, level + 80, &patches));
    const float rubble = RUBBLE * cell_size(level) / (1 + 0.06f * cell_size(level)),
                ridge = level == RIDGE_LEVEL ? RIDGE_M : 0;
    for (size_t i = 0; i < count; i++) {
        const float turns = height[i] / RIDGE_FALL_M + 1.3f * patches[i] + 0.22f * heaps[i];
        const float wave = ffl_ramp(0, 0.5f, fabsf(turns - (float)ffl_floor(turns) - 0.5f));
        height[i] += ffl_ramp(-FFL_FLOW_PORES, -1, steepness[i]) *
                     (rubble * heaps[i] * (0.6f + 0.4f * heaps[i]) * ffl_ramp(-0.5f, 0.4f, patches[i]) +
                      ridge * wave * ffl_ramp(0.5f, -0.3f, patches[i]));
    }
    return FFL_OK;
}
