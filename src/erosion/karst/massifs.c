/* Where limestone is left standing. Its beds are gently folded, so it crops out in belts along the
 * strike. This needs no solve, and so is the same from any distance. */
#include "erosion/bearing.h"
#include "erosion/karst/karst.h"

static const double MASSIF_LENGTH_M = 42000, MASSIF_WIDTH_M = 17000;
static const double BELT_LENGTH_M = 48000, BELT_WIDTH_M = 5200;
static const double BED_LENGTH_M = 30000, BED_WIDTH_M = 1500; /* a pure bed leaves a string of towers */
static const double BEND_M = 2700, BEND_LENGTH_M = 25000;     /* how all three stray from the strike */

ffl_status ffl_limestone_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              float **amount, float **mass)
{
    const size_t count = box_count(box), padded = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    float *belts = FFL_SCRATCH(job, float, padded), *beds = FFL_SCRATCH(job, float, padded), *patches;
    *mass = FFL_SCRATCH(job, float, padded);
    if (!x || !z || !belts || !beds || !*mass)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.karst, box, level, amount));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_BLUFFS, box, level, &patches));
    const double cell = cell_size(level), step = 7.3 * cell / BEND_LENGTH_M;
    const double east = cell * ffl_east_of(land->settings.strike),
                 south = -cell * ffl_north_of(land->settings.strike);
    FFL_TRY(ffl_noise_grid(job, &land->noises[FFL_NOISE_SWELL],
                           &(ffl_window){box.x, box.z, box.w, box.h, step, step}, belts,
                           (size_t)box.w));
    for (size_t i = 0; i < padded; i++) {
        const int64_t down = (int64_t)i / box.w;
        const double column = (double)(box.x + (int64_t)i % box.w), row = (double)(box.z + down);
        x[i] = (column * east + row * south) / MASSIF_LENGTH_M + 31.7;
        z[i] = (row * east - column * south + (i < count ? BEND_M * belts[i] : 0)) / MASSIF_WIDTH_M;
    }
    const ffl_noise *roll = &land->noises[FFL_NOISE_ROLL];
    FFL_TRY(ffl_noise_points(job, roll, x, NULL, z, count, *mass));
    for (size_t i = 0; i < count; i++) {
        x[i] *= MASSIF_LENGTH_M / BELT_LENGTH_M;
        z[i] *= MASSIF_WIDTH_M / BELT_WIDTH_M;
    }
    FFL_TRY(ffl_noise_points(job, roll, x, NULL, z, count, belts));
    for (size_t i = 0; i < count; i++) {
        x[i] *= BELT_LENGTH_M / BED_LENGTH_M;
        z[i] *= BELT_WIDTH_M / BED_WIDTH_M;
    }
    FFL_TRY(ffl_noise_points(job, roll, x, NULL, z, count, beds));
    /* A massif has a sharp front. Beds matter most on the plain, where all but the purest are gone. */
    for (size_t i = 0; i < count; i++) {
        const float thick = 0.8f * (*mass)[i] + 0.55f * belts[i] + 0.12f * patches[i] - 0.05f;
        const float whole = ffl_ramp(-0.03f, 0.06f, thick);
        (*mass)[i] = ffl_clampf(0.31f + 0.24f * whole + thick * (0.3f + 0.45f * whole) +
                                    beds[i] * (0.75f - 0.5f * whole),
                                0, 1);
    }
    return FFL_OK;
}

ffl_status ffl_add_mean_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               const float *area, const float *lake, float *height)
{
    float *amount, *mass;
    FFL_TRY(ffl_limestone_over(job, land, box, level, &amount, &mass));
    const float own = cell_size(level) * cell_size(level), sea = land->settings.sea_level;
    for (size_t i = 0; i < box_count(box); i++) {
        if (height[i] <= ffl_maxf(sea, lake[i]))
            continue;
        const float left = 0.9f * mass[i]; /* by the dry valleys */
        const float mean = 0.85f * ffl_massif_base(left) + 51 * ffl_ramp(0.1f, 0.6f, left);
        height[i] += mean * ffl_towers_grown(amount[i]) * ffl_ramp(40 * own, 10 * own, area[i]) *
                     ffl_ramp(0, 3, height[i] - sea);
    }
    return FFL_OK;
}
