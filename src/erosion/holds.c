#include "erosion/holds.h"

#include "erosion/channels.h"
#include "erosion/stream_beds.h"

static const float BESIDE = 1.5f; /* cells */
static const float BANK_M = 0.8f; /* above the water, where a river has no floor */

enum { FADE = 3 }; /* cells to either side of a hold's edge */

/* Each sample gets a weighted sum of itself and the 2 FADE that follow it, `step` apart. */
static void sum_along(const float *restrict from, float *restrict to, size_t count, size_t step)
{
    for (size_t i = 0; i < count; i++) {
        const float *at = from + i;
        to[i] = (at[0] + at[6 * step]) + 2 * (at[step] + at[5 * step]) +
                3 * (at[2 * step] + at[4 * step]) + 4 * at[3 * step];
    }
}

/* A hold that ended at a line would have a trench worn along it. So it sinks away instead. */
static ffl_status hold_floors(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *holds)
{
    const ffl_box wide = box_grown(box, FADE);
    const size_t count = box_count(wide), w = (size_t)wide.w;
    const float cell = cell_size(level);
    float *levels, *shares = FFL_SCRATCH(job, float, count), *spare = FFL_SCRATCH(job, float, count);
    if (!shares || !spare)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_floor_levels_over(job, land, wide, level, BESIDE * cell, &levels));
    for (size_t i = 0; i < count; i++) {
        shares[i] = levels[i] < FFL_NO_RIVER ? 0x1p-8f : 0;
        levels[i] *= shares[i];
    }
    for (int n = 0; n < 2; n++) {
        float *plane = n ? shares : levels;
        sum_along(plane, spare, count - 2 * FADE, 1);
        sum_along(spare, plane, count - 2 * FADE * (w + 1), w);
    }
    for (int row = 0; row < box.h; row++) {
        const float *restrict sums = levels + row * w, *restrict held = shares + row * w;
        float *restrict out = holds + row * box.w;
        for (int i = 0; i < box.w; i++) {
            const float loose = 1 - held[i];
            const float height = (sums[i] - 0.3f * cell * loose * loose) / ffl_maxf(held[i], 0x1p-8f);
            out[i] = held[i] > 0 ? height : FFL_NO_LAKE;
        }
    }
    return FFL_OK;
}

ffl_status ffl_holds_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, float **holds)
{
    if (ffl_has_worked_beds(land)) {
        if (!(*holds = FFL_SCRATCH(job, float, box_count(box))))
            return FFL_FAIL_MEMORY(job->error);
        const ffl_mark mark = ffl_scratch_mark(job);
        FFL_TRY(hold_floors(job, land, box, level, *holds));
        ffl_scratch_rewind(job, mark);
        return FFL_OK;
    }
    FFL_TRY(ffl_river_levels_over(job, land, box, level, BESIDE * cell_size(level), holds));
    float *hold = *holds;
    for (size_t i = 0; i < box_count(box); i++)
        hold[i] = hold[i] < FFL_NO_RIVER ? hold[i] + BANK_M : FFL_NO_LAKE;
    return FFL_OK;
}
