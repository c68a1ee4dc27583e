/* Soil creeps off the crests of the solved land. slope_kernel.c does the same at finer levels. */
#include "erosion/terrain.h"

#include <string.h>

static const float ROUNDED_M = 50; /* about the half width of the crest that is rounded */
enum { MOST_STEPS = 4 };

static const ffl_plane BEFORE = {sizeof(float), .kept = false};

/* A sample only sinks, and stays above its lowest neighbour, so the land still drains. */
static void creep_run(const ffl_terrain *t, const float *before, const float *soil, float rate,
                      int count, float *restrict height)
{
    const float cell = cell_size(t->level);
    const int w = t->box.w;
    for (int i = 0; i < count; i++) {
        float hollow = 0, low = before[i];
        for (int way = 0; way < WAYS; way++) {
            const float beside = before[i + way_offset(way, w)];
            hollow += (beside - before[i]) * (way < WAY_SE ? 0.14f : 0.06f);
            low = ffl_minf(low, beside);
        }
        const float strain = (before[i] - low) / cell / (FFL_STEEPEST_SOIL * soil[i] + 0.01f);
        const float goal = before[i] + rate * soil[i] * ffl_ramp(1.1f, 0.5f, strain) * hollow;
        height[i] = ffl_minf(before[i], ffl_maxf(goal, low + 2 * cell * least_slope(low)));
    }
}

static ffl_status creep(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *rate)
{
    const float *before = ffl_plane_in(&t->planes, &BEFORE);
    const int end = first + (int)box_count(band);
    float *soil;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.soil, band, t->level, &soil));
    for (int i = first; i < end; i++)
        if (t->receiver[i] != OUTLET) { /* and each row ends in one */
            const uint8_t *way = t->receiver + i, *outlet = memchr(way, OUTLET, (size_t)(end - i));
            creep_run(t, before + i, soil + (i - first), *(const float *)rate, (int)(outlet - way),
                      t->height + i);
            i += (int)(outlet - way);
        }
    return FFL_OK;
}

static ffl_status note_heights(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *before)
{
    (void)job;
    memcpy((float *)before + first, t->height + first, box_count(band) * sizeof(float));
    return FFL_OK;
}

static ffl_status round_hills(ffl_job *job, ffl_terrain *t)
{
    const float cells = ROUNDED_M / cell_size(t->level), wanted = ffl_minf(cells * cells, MOST_STEPS);
    for (int step = 0; (float)step < wanted; step++) {
        float rate = ffl_minf(wanted - (float)step, 1);
        FFL_TRY(ffl_each_band(job, t, note_heights, ffl_plane_in(&t->planes, &BEFORE)));
        FFL_TRY(ffl_each_band(job, t, creep, &rate));
    }
    return FFL_OK;
}

static bool has_soil(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.soil);
}

const ffl_stage ffl_round_hills = {.run = round_hills,
                                   .planes = {&ffl_height_plane, &ffl_receiver_plane, &BEFORE},
                                   .is_wanted = has_soil};
