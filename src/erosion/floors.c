/* A river that swings from side to side planes its valley to a flat floor between bluffs. Remains of
 * older and higher floors stand beside it as terraces. */
#include "erosion/sweep.h"
#include "erosion/upland.h"

/* Half the width of the floor under 1 km2 of catchment. It grows as the power 7/16 of that. */
static const float HALF_WIDTH_M = 68;
static const float HALVING_SLOPE = 0.035f; /* a river this steep has half the floor */
static const float CROSS_SLOPE = 0.0016f;  /* of a floor, toward its river */
static const float BLUFF_SLOPE = 0.42f;
static const float TERRACE_RISE = 0.45f; /* metres, times the root of the half width */

typedef struct planing {
    const float *bluffs, *terraces; /* noises */
    float *floor;
    float *fill; /* how far the ground may be raised to it */
} planing;

static void plane_row(const ffl_sweep_row *row, void *user)
{
    const planing *p = user;
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    const float step = TERRACE_RISE * sqrtf(size), benches = size * ffl_ramp(120, 400, size);
    const float *restrict bluffs = p->bluffs + row->first, *restrict terraces =
                                                               p->terraces + row->first;
    float *restrict floor = p->floor + row->first, *restrict fill = p->fill + row->first;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], inner = size * ffl_clampf(1 + 0.75f * bluffs[i], 0.5f, 1.5f);
        const float middle = inner + benches * ffl_clampf(0.3f + 1.4f * terraces[i], 0, 0.9f);
        const float outer = middle + benches * ffl_clampf(0.2f - terraces[i] - bluffs[i], 0, 0.7f);
        const float beyond = ffl_maxf(out - outer, 0);
        /* The last bluff steepens to a wall at the reach, so that the cut ends with no seam. */
        const float rise = CROSS_SLOPE * out + ffl_clampf(BLUFF_SLOPE * (out - inner), 0, step) +
                           ffl_clampf(BLUFF_SLOPE * (out - middle), 0, 1.4f * step) +
                           BLUFF_SLOPE * beyond * (reach - outer) / ffl_maxf(reach - out, 1e-3f);
        floor[i] = ffl_minf(floor[i], level + rise);
        fill[i] = ffl_maxf(fill[i], out < outer ? 3 * step : 0);
    }
}

static ffl_section section_of(const ffl_terrain *t)
{
    return (ffl_section){3.3f, 5 * cell_size(t->land->solve_level), plane_row};
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    int *donors;
    FFL_TRY(ffl_main_donors(job, t, b, &donors));
    float *slope = FFL_SCRATCH(job, float, b->count);
    if (!slope)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_section section = section_of(t);
    const float cell = cell_size(t->level), largest = ffl_largest_station(t, &section);
    for (int q = 0; q < b->outlets; q++)
        slope[q] = 0;
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        const int below = b->below[q];
        s->level = t->height[b->sample[q]];
        const float own =
            (s->level - t->height[b->sample[below]]) / (cell * cells_to_receiver(t, b, q));
        slope[q] = donors[below] == q ? ffl_lerp(slope[below], own, 0.3f) : own;
        const float root = sqrtf(1e-6f * b->catchment[q]), steep = slope[q] / HALVING_SLOPE;
        s->size *= HALF_WIDTH_M * root / sqrtf(sqrtf(sqrtf(root))) / (1 + steep * steep);
        s->size = s->size > 0.6f * cell ? ffl_minf(s->size, largest) : 0;
    }
    return ffl_smooth_stations(job, t, b, donors, 0.8f);
}

static ffl_status plane_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const size_t count = box_count(band);
    float *bluffs, *terraces, *height = t->height + first;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BLUFFS, band, t->level, &bluffs));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level, &terraces));
    planing p = {bluffs, terraces, FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!p.floor || !p.fill)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        p.floor[i] = t->land->high;
        p.fill[i] = 0;
    }
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const ffl_section section = section_of(t);
    ffl_sweep(t, band, &section, &p);
    for (size_t i = 0; i < count; i++)
        if (t->receiver[first + i] != OUTLET)
            height[i] =
                ffl_minf(height[i] + p.fill[i],
                         p.floor[i] + (uplands ? 2 * ffl_maxf(uplands[first + i].ravines - 30, 0) : 0));
    return FFL_OK;
}

static ffl_status widen_floors(ffl_job *job, ffl_terrain *t)
{
    FFL_TRY(ffl_each_swept_band(job, t, plane_band, NULL));
    return ffl_fill_hollows.run(job, t);
}

const ffl_stage ffl_widen_floors = {
    .each_band = ffl_drive_by_sediment,
    .each_basin = set_out,
    .run = widen_floors,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_station_plane},
    .is_wanted = ffl_has_sediment,
    .follows_trunks = true};
