/* Plains and low hills are old surfaces that their streams are still cutting into, so they have flat
 * tops and sharp, branching valleys. Half of what their regions ask for is lifted late, as upland. */
#include "erosion/continents/pieces.h"
#include "erosion/upland.h"

static const float MOST_LIFT_M = 110, LIFT_SHARE = 0.55f; /* of the target */
static const float KEEN = 0.012f;                         /* for the most lift */
static const float HILLS_M = 350, MOUNTAINS_M = 600;      /* targets between which the lift fades */

static ffl_status lift_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_upland *uplands = (ffl_upland *)ffl_plane_in(&t->planes, &ffl_upland_plane) + first;
    const ffl_shore *shores = (const ffl_shore *)ffl_plane_in(&t->planes, &ffl_shore_plane) + first;
    float *target = t->target + first, *rock, *karst;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_LAKELAND, band, t->level, &rock));
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.karst, band, t->level, &karst));
    for (size_t i = 0; i < box_count(band); i++) {
        const float kept = ffl_ramp(MOUNTAINS_M, HILLS_M, target[i]) * (1 - karst[i]) *
                           (1 - (float)shores[i].alluvium / 255);
        const float lift = kept * ffl_minf(LIFT_SHARE * target[i], MOST_LIFT_M);
        const float hard = ffl_maxf(1 + 0.8f * rock[i], 0.35f), size = lift / MOST_LIFT_M;
        target[i] -= 0.6f * lift;
        ffl_add_upland(&uplands[i], (ffl_upland){.lift = lift,
                                                 .depth = lift,
                                                 .keen = KEEN * size * hard * hard,
                                                 .wall = 0.08f + 0.24f * size,
                                                 .ravines = 380 * kept});
    }
    return FFL_OK;
}

const ffl_stage ffl_lift_plains = {.each_band = lift_band,
                                   .planes = {&ffl_target_plane, &ffl_upland_plane},
                                   .is_wanted = ffl_is_finest};
