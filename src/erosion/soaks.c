/* Rain soaks into the rubble of even ridges and the gravel of terraces, so finer levels cut few gullies
 * there. They would otherwise notch each scarp at one spacing. */
#include "erosion/hills.h"

static const float SOAKED = 0.78f;  /* the share of the rain */
static const float TREAD_CELLS = 8; /* level ground that drains more is the bed of a stream */

/* From 0 to 1: how level the sample is, unless it is a bed. */
static float tread_at(const ffl_terrain *t, int i)
{
    if (t->receiver[i] == OUTLET || t->catchment[i] > TREAD_CELLS * cell_size(2 * t->level))
        return 0;
    return ffl_ramp(0.045f, 0.02f, (t->height[i] - t->height[receiver_of(t, i)]) / cell_size(t->level));
}

static ffl_status find_soaks(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    const float cell = cell_size(t->level);
    const bool has_terraces = ffl_has_fill(t->land) && t->level == t->land->solve_level;
    for (int i = first; i < first + (int)box_count(band); i++) {
        float share = hills[i].even;
        /* A scarp lies under the edge of a tread. */
        for (int way = 0; has_terraces && t->receiver[i] != OUTLET && way < WAYS; way++) {
            const int j = i + way_offset(way, band.w);
            if (t->height[j] > t->height[i] - 0.01f * cell &&
                t->height[j] < t->height[i] + 0.25f * cell)
                share = ffl_maxf(share, tread_at(t, j));
        }
        /* Waves would take a beach with such a steepness for rock, and cut a cliff in it. */
        share *= ffl_ramp(0.04f * cell, 0.08f * cell, t->height[i] - t->land->settings.sea_level);
        t->steepness[i] = ffl_lerp(t->steepness[i], -SOAKED, share);
    }
    return FFL_OK;
}

const ffl_stage ffl_soak_rain = {.each_band = find_soaks,
                                 .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                            &ffl_catchment_plane, &ffl_steepness_plane,
                                            &ffl_hill_plane},
                                 .is_wanted = ffl_has_soaks};
