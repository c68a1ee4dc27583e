/* A river that swings from side to side planes its valley to a flat floor between bluffs. Remains of
 * older and higher floors stand beside it as terraces. */
#include "base/hash.h"
#include "erosion/sweep.h"
#include "erosion/upland.h"

/* Half the width of the floor under 1 km2 of catchment. It grows as the power 7/16 of that. */
static const float HALF_WIDTH_M = 80;
static const float HALVING_SLOPE = 0.045f; /* a river this steep has half the floor */
static const float CROSS_SLOPE = 0.0016f;  /* of a floor, toward its river */
static const float BLUFF_SLOPE = 0.29f;
static const float TERRACE_RISE = 0.36f; /* metres, times the root of the half width */

static const float SCAR_M = 1300; /* the width of the bite that a meander takes from a bluff */

typedef struct planing {
    const float *bluffs, *terraces, *scars[2]; /* noises */
    float *floor;
    float *fill; /* how far the ground may be raised to it */
} planing;

/* Compilers widen this loop only if what it writes are parameters. */
static void plane_run(const ffl_sweep_row *row, const planing *p, float *restrict floor,
                      float *restrict fill)
{
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    const float step = TERRACE_RISE * sqrtf(size), benches = size * ffl_ramp(120, 400, size);
    const float bite = 0.6f * ffl_minf(size, 0.8f * SCAR_M);
    const float *restrict bluffs = p->bluffs + row->first, *restrict terraces =
                                                               p->terraces + row->first;
    const float *restrict low_scars = p->scars[0] + row->first, *restrict high_scars =
                                                                    p->scars[1] + row->first;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], mean = size * (1 + 0.55f * bluffs[i]);
        const float inner = ffl_clampf(mean + bite * low_scars[i], 0.3f * size, 1.5f * size);
        const float middle = ffl_clampf(
            mean + benches * (0.5f + 1.5f * terraces[i]) + bite * high_scars[i], inner, 2.3f * size);
        const float outer =
            middle +
            benches * ffl_clampf(-0.1f - terraces[i] - bluffs[i] + 0.5f * low_scars[i], 0, 0.8f);
        const float beyond = ffl_maxf(out - outer, 0);
        /* The last bluff steepens to a wall at the reach, so that the cut ends with no seam. */
        const float rise = CROSS_SLOPE * out + ffl_clampf(BLUFF_SLOPE * (out - inner), 0, step) +
                           ffl_clampf(BLUFF_SLOPE * (out - middle), 0, 1.4f * step) +
                           BLUFF_SLOPE * beyond * (reach - outer) / ffl_maxf(reach - out, 1e-3f);
        floor[i] = ffl_minf(floor[i], level + rise);
        fill[i] = ffl_maxf(fill[i], out < outer ? 3 * step : 0);
    }
}

static void plane_row(const ffl_sweep_row *row, void *user)
{
    const planing *p = user;
    plane_run(row, p, p->floor + row->first, p->fill + row->first);
}

/* Domes that meet in creases, so that an edge which they push out is a row of bays between cusps. */
static ffl_status scars_over(ffl_job *job, const ffl_terrain *t, ffl_box band, int age,
                             const float **scars)
{
    const ffl_noise_settings settings = {.basis = FFL_BASIS_CELL_F1,
                                         .seed = ffl_hash(t->land->settings.seed, 520 + (uint64_t)age),
                                         .octaves = 1,
                                         .scale = SCAR_M * (1 + 0.4 * age),
                                         .lacunarity = 2,
                                         .factor = 0.5,
                                         .offset = 0.5};
    const ffl_window window = box_window(band, t->level);
    ffl_noise noise;
    FFL_TRY(ffl_noise_init(&noise, &settings, job->error));
    float *out = FFL_SCRATCH(job, float, box_count(band));
    if (!out)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_noise_grid(job, &noise, &window, out, (size_t)band.w));
    for (size_t i = 0; i < box_count(band); i++)
        out[i] = 0.6f - 3 * out[i] * out[i];
    *scars = out;
    return FFL_OK;
}

static ffl_section section_of(const ffl_terrain *t)
{
    return (ffl_section){3.3f, 5 * cell_size(t->land->solve_level), plane_row};
}

typedef struct courses {
    int *donors;
    float *slope; /* a mean over some way down the river */
} courses;

static void size_floors(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const courses *c = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const ffl_section section = section_of(t);
    const float cell = cell_size(t->level), largest = ffl_largest_station(t, &section);
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        const int below = b->below[q];
        s->level = t->height[b->sample[q]];
        const float own =
            (s->level - t->height[b->sample[below]]) / (cell * cells_to_receiver(t, b, q));
        c->slope[q] = c->donors[below] == q ? ffl_lerp(c->slope[below], own, 0.3f) : own;
        const float root = sqrtf(1e-6f * b->catchment[q]), steep = c->slope[q] / HALVING_SLOPE;
        s->size *= HALF_WIDTH_M * root / sqrtf(sqrtf(sqrtf(root))) / (1 + steep * steep);
        s->size = s->size > 0.6f * cell ? ffl_minf(s->size, largest) : 0;
    }
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    courses c = {.slope = FFL_SCRATCH(job, float, b->count)};
    if (!c.slope)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        c.slope[q] = 0;
    FFL_TRY(ffl_main_donors(job, t, b, &c.donors));
    FFL_TRY(ffl_walk(job, t, b, FFL_UPSTREAM, size_floors, &c));
    return ffl_smooth_stations(job, t, b, c.donors, 0.8f);
}

static ffl_status plane_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const size_t count = box_count(band);
    float *bluffs, *terraces, *height = t->height + first;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BLUFFS, band, t->level, &bluffs));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level, &terraces));
    planing p = {
        bluffs, terraces, {NULL}, FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!p.floor || !p.fill)
        return FFL_FAIL_MEMORY(job->error);
    for (int age = 0; age < 2; age++)
        FFL_TRY(scars_over(job, t, band, age, &p.scars[age]));
    for (size_t i = 0; i < count; i++) {
        p.floor[i] = t->land->high;
        p.fill[i] = 0;
    }
    const ffl_section section = section_of(t);
    ffl_sweep(t, band, &section, &p);
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    for (size_t i = 0; i < count; i++) {
        const float hard = uplands ? uplands[first + i].hard : 0;
        const float spared = uplands ? hard * hard * uplands[first + i].depth : 0;
        if (t->receiver[first + i] != OUTLET)
            height[i] = ffl_minf(height[i] + (1 - hard) * p.fill[i], p.floor[i] + spared);
    }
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
