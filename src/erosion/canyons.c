/* Time. Young land was worn low, and has been lifted only lately, as a plateau. The walls that its
 * rivers have cut step back at each soft bed of the rock. */
#include "erosion/hills.h"
#include "erosion/upland.h"

static const float MOST_LIFTED = 0.9f; /* of the target, for the youngest land */
static const float KEEN = 2.2f;        /* on land 100 km wide and 1 km high */
static const float KEEN_ON_CONTINENTS = 3;
static const float BEDDED_WALL = 0.5f; /* of the talus: the mean slope of cliffs and benches */
static const float OLD_HILLS =
    0.007f; /* the sides of those on the worn land, among which its rivers wound */
/* Under a hard rim, rivers cut further back, and there are fewer hills and ravines, by this factor. */
static const float CAPPED = 0.5f;
static const float RAVINES_M = 230;
/* Streams cross the benches in slots, which are this keen and fall this steeply beside the even wall's.
 */
static const float SLOT_KEEN = 0.21f, SLOT_FALL = 0.5f;

/* The heights at which each bed ends on an even wall and on a stepped one, as shares of the rim's. */
static const struct {
    float even, stepped;
} BEDS[] = {
    {0, 0},          {0.02f, 0.02f},  {0.08f, 0.15f}, /* the inner gorge, in two cliffs */
    {0.16f, 0.26f},  {0.205f, 0.43f}, {0.27f, 0.48f}, {0.56f, 0.52f}, /* a wide bench */
    {0.68f, 0.59f},  {0.87f, 0.8f},                                   /* scree */
    {0.915f, 0.98f},                                                  /* the cliff under the rim */
    {1, 1},
};

/* The pile of beds at a sample. */
typedef struct pile {
    float rim;  /* above land->base */
    float beds; /* how far they step the walls, from 0 to 1 */
} pile;

static const ffl_plane PILES = {sizeof(pile), .kept = false};

static float keenness(const ffl_land *land)
{
    return ffl_is_continent(land) ? KEEN_ON_CONTINENTS
                                  : KEEN * land->relief / 1000 * (float)land->settings.size / 1e5f;
}

static ffl_status hold_back(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const ffl_land *land = t->land;
    ffl_upland *uplands = (ffl_upland *)ffl_plane_in(&t->planes, &ffl_upland_plane) + first;
    ffl_hill *hills = (ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    pile *piles = (pile *)ffl_plane_in(&t->planes, &PILES) + first;
    float *target = t->target + first, *youth, *bedded, *rock, *walls;
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.youth, band, t->level, &youth));
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.beds, band, t->level, &bedded));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_ROCK, band, t->level, &rock));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_WALLS, band, t->level, &walls));
    const float keen = keenness(land);
    for (size_t i = 0; i < box_count(band); i++) {
        const float beds = ffl_is_continent(land) ? 1 : bedded[i];
        const float wall = land->talus * ffl_lerp(1, BEDDED_WALL, beds),
                    capped = ffl_lerp(1, CAPPED, beds);
        ffl_upland u = {.keen = keen * capped * ffl_maxf(1 + 1.2f * rock[i], 0.3f),
                        .wall = wall * ffl_maxf(1 + 1.1f * walls[i], 0.5f),
                        .ravines =
                            RAVINES_M * capped * youth[i] * ffl_clampf(1 + 2.2f * rock[i], 0.3f, 1.8f),
                        .hard = beds * youth[i]};
        if (t->grades) { /* A continent's table is lifted and cut already, but for its walls. */
            piles[i] = (pile){t->grades[first + i].table, beds * youth[i]};
            u.depth = youth[i] * piles[i].rim;
            u.wall /= ffl_maxf(youth[i], 0.1f);
        } else {
            const float share = MOST_LIFTED * youth[i];
            u.lift = u.depth = share * ffl_minf(target[i], land->relief);
            piles[i] = (pile){u.lift, beds};
            target[i] *= 1 - share;
            ffl_add_hill(land, &hills[i], 2 * walls[i],
                         OLD_HILLS * capped * ffl_minf(land->relief / 1500, 1) * youth[i]);
        }
        uplands[i] = u.depth > 0 ? u : (ffl_upland){0};
    }
    return FFL_OK;
}

static bool is_young(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.youth);
}

const ffl_stage ffl_hold_back_lift = {
    .each_band = hold_back,
    .planes = {&ffl_target_plane, &ffl_upland_plane, &ffl_hill_plane, &PILES},
    .is_wanted = is_young};

static float stepped(float share)
{
    if (share <= 0 || share >= 1)
        return share;
    int bed = 1;
    while (BEDS[bed].even < share)
        bed++;
    return ffl_lerp(BEDS[bed - 1].stepped, BEDS[bed].stepped,
                    (share - BEDS[bed - 1].even) / (BEDS[bed].even - BEDS[bed - 1].even));
}

static ffl_status step_walls(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const pile *piles = ffl_plane_in(&t->planes, &PILES);
    const float cell = cell_size(t->level), base = t->land->base;
    const float keen = SLOT_KEEN * keenness(t->land);
    float *even = ffl_carried(job, b);
    if (!even)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->mouths; q++)
        even[q] = t->height[b->sample[q]];
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        even[q] = t->height[i];
        const float below = t->height[b->sample[b->below[q]]], rim = piles[i].rim + 1e-3f;
        const float share = (even[q] - base) / rim, fall = even[q] - even[b->below[q]];
        const float slot = below + fall * ffl_lerp(SLOT_FALL, 1, ffl_ramp(0.9f, 1.1f, share)) +
                           cell * keen * 1e6f / b->catchment[q];
        const float bedded = ffl_minf(base + rim * stepped(share), slot);
        t->height[i] = ffl_maxf(ffl_lerp(even[q], bedded, piles[i].beds),
                                below + t->land->slack * cell * least_slope(below));
    }
    return FFL_OK;
}

static bool has_beds(const ffl_land *land)
{
    return is_young(land) && (ffl_is_continent(land) || ffl_is_driven(&land->settings.drives.beds));
}

const ffl_stage ffl_step_walls = {.each_basin = step_walls,
                                  .in_parts = true,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &PILES},
                                  .is_wanted = has_beds};
