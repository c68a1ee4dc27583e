/* Where a steep stream runs out onto flat ground, it drops its gravel as a low cone. */
#include "erosion/sweep.h"

static const float RADIUS_M = 800;    /* of a fan under 1 km2 of catchment */
static const float FAN_SLOPE = 0.09f; /* on average; it is steeper at the apex */
static const float FEEDING_M = 700;   /* the length of stream whose slope feeds a fan */

typedef struct heaping {
    const float *ground;
    float *cone;
} heaping;

/* The cone runs on to twice its radius, and thins out by then even where the ground falls away. */
static void heap_row(const ffl_sweep_row *row, void *user)
{
    const heaping *h = user;
    const float *restrict ground = h->ground + row->first;
    float *restrict cone = h->cone + row->first;
    const float radius = row->station.size, level = row->station.level;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i] / radius, rise = FAN_SLOPE * radius;
        const float top = level + rise * (1 - out * (1.25f - 0.25f * out));
        cone[i] = ffl_maxf(cone[i], ffl_minf(top, ground[i] + 0.8f * rise * (2 - out)));
    }
}

static const ffl_section CONE = {2, 0, heap_row};

typedef struct slopes {
    int *donors;
    float *own, *fed, *ahead; /* the last two are means over the stream above and below */
} slopes;

static void feed(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const slopes *all = user;
    const int *donors = all->donors;
    float *slope = all->own, *fed = all->fed;
    const float cell = cell_size(t->level);
    for (int q = b->count - 1; q >= b->outlets; q--) {
        slope[q] = (t->height[b->sample[q]] - t->height[b->sample[b->below[q]]]) /
                   (cell * cells_to_receiver(t, b, q));
        fed[q] = donors[q] == q ? 0 : ffl_lerp(fed[donors[q]], slope[q], cell / (cell + FEEDING_M));
    }
}

static void find_apexes(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const slopes *all = user;
    const int *donors = all->donors;
    const float *slope = all->own, *fed = all->fed;
    float *ahead = all->ahead;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float cell = cell_size(t->level), largest = ffl_largest_station(t, &CONE);
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        ahead[q] = ffl_lerp(ahead[b->below[q]], slope[q], cell / (cell + FEEDING_M));
        const bool is_apex = ffl_maxf(slope[q], ahead[q]) < 0.5f * FAN_SLOPE && donors[q] != q &&
                             slope[donors[q]] >= 0.5f * FAN_SLOPE;
        const int feeder = donors[q];
        s->level = t->height[b->sample[q]];
        s->size = is_apex ? sqrtf(s->size) * RADIUS_M * sqrtf(sqrtf(1e-6f * b->catchment[feeder])) *
                                ffl_ramp(0.7f * FAN_SLOPE, 3 * FAN_SLOPE, fed[feeder])
                          : 0;
        s->size = s->size > 2 * cell ? ffl_minf(s->size, largest) : 0;
    }
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    slopes all = {NULL, FFL_SCRATCH(job, float, b->count), FFL_SCRATCH(job, float, b->count),
                  FFL_SCRATCH(job, float, b->count)};
    if (!all.own || !all.fed || !all.ahead)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        all.ahead[q] = 0;
    FFL_TRY(ffl_main_donors(job, t, b, &all.donors));
    FFL_TRY(ffl_walk(job, t, b, FFL_DOWNSTREAM, feed, &all));
    return ffl_walk(job, t, b, FFL_UPSTREAM, find_apexes, &all);
}

static ffl_status heap_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *cone = FFL_SCRATCH(job, float, box_count(band)), *height = t->height + first;
    if (!cone)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < box_count(band); i++)
        cone[i] = height[i];
    ffl_sweep(t, band, &CONE, &(heaping){height, cone});
    for (size_t i = 0; i < box_count(band); i++)
        if (t->receiver[first + i] != OUTLET)
            height[i] = ffl_minf(cone[i], ffl_maxf(height[i], t->land->base + t->land->ceiling));
    return FFL_OK;
}

static ffl_status build_fans(ffl_job *job, ffl_terrain *t)
{
    FFL_TRY(ffl_each_swept_band(job, t, heap_band, NULL));
    return ffl_fill_hollows.run(job, t);
}

const ffl_stage ffl_build_fans = {
    .each_band = ffl_drive_by_sediment,
    .each_basin = set_out,
    .run = build_fans,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_station_plane},
    .is_wanted = ffl_has_sediment};
