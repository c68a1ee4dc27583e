/* Glaciers. Snow above the snow line gathers down the valleys, and melts below it. The ice smooths the
 * land that it covers, and grinds each valley into a trough that is wider and deeper the more ice there
 * is. So a side valley hangs above its trunk, and the head of each is a cirque. A trough that is ground
 * below the sea is a fjord, and one that is ground deeper than its way out holds a lake. */
#include "erosion/sweep.h"

#include <string.h>

/* Lengths are those for land that is solved at 64 m or more. Smaller lands have smaller glaciers. */
static const float LEAST_KM2 = 1.1f;   /* of snow that makes a glacier */
static const float HALF_WIDTH_M = 410; /* of a trough under 1 km2, to where its wall is steepest */
static const float SMOOTHED_M = 330;
static const float KNOBS_M = 110; /* the height of the bosses that ice leaves between troughs */
static const float DEPTH = 0.29f; /* of a trough below its river, over its half width */
static const float WALL_SLOPE = 1.05f;
static const float SPURS = 0.8f;        /* the share of the ground's ribs that shows in a wall */
static const float CIRQUE_SLOPE = 0.1f; /* the steepest floor, away from its steps */
static const float MELT = 0.5f;         /* the most below the snow line, against 1 for snow far above */
static const float SILL_SLOPE = 0.12f;  /* from a fjord's mouth down into it */

/* The depth of the hollows that the ice left, which are filled while other stages need land that
 * drains. */
static const ffl_plane GROUND_DOWN = {sizeof(float), .kept = false};
/* The share of each sample that a sheet of ice has covered. Less ice leaves the crests sharp. */
static const ffl_plane COVER = {sizeof(float), .kept = false};

static float scale_of(const ffl_land *land)
{
    return ffl_minf(cell_size(land->solve_level) / 64, 1);
}

/* From -MELT to 1. The snow line is at the peaks for no ice, and at the sea for the most. */
static float snow_at(const ffl_terrain *t, int i, float ice)
{
    const float above = (t->height[i] - t->land->base) / t->land->snow_span - 0.8f * (1 - ice);
    return ffl_clampf(ffl_minf(5 * above + 0.4f * ice, 10 * ice - MELT), -MELT, 1);
}

typedef struct grinding {
    const float *walls; /* noise */
    const float *spurs; /* metres that are left, on a wall, of the spurs and ravines that were there */
    float *trough;
} grinding;

static void grind_row(const ffl_sweep_row *row, void *user)
{
    const grinding *g = user;
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    const float *restrict walls = g->walls + row->first, *restrict spurs = g->spurs + row->first;
    float *restrict trough = g->trough + row->first;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i] * (1 + 0.42f * walls[i]) / size, bowl = ffl_minf(out, 1);
        const float far = ffl_maxf(row->out[i] - 0.7f * reach, 0);
        const float rise = size * (bowl * bowl * (0.25f + 0.1667f * bowl) + out - bowl) +
                           far * far / ffl_maxf(reach - row->out[i], 1e-3f);
        trough[i] = ffl_minf(trough[i], level + WALL_SLOPE * rise + spurs[i] * bowl * bowl * bowl);
    }
}

static const ffl_section TROUGH = {3.3f, 0, grind_row};

static ffl_status read_drive(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    float *cover = ffl_plane_in(&t->planes, &COVER), *basins;
    FFL_TRY(ffl_drive_stations(job, t, &t->land->settings.drives.ice, band, first));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BASINS, band, t->level, &basins));
    for (int i = first; i < first + (int)box_count(band); i++) {
        cover[i] = ffl_ramp(-MELT, 0.3f, snow_at(t, i, stations[i].size)) *
                   ffl_ramp(0.55f, 1, stations[i].size);
        stations[i].level = basins[i - first];
    }
    return FFL_OK;
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const int *donors = ffl_main_donors(job, b);
    float *flux = FFL_SCRATCH(job, float, b->count), *floor = FFL_SCRATCH(job, float, b->count);
    if (!donors || !flux || !floor)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), scale = scale_of(t->land);
    const float km2 = 1e-6f * cell * cell / (scale * scale), largest = ffl_largest_station(t, &TROUGH);
    const float depth = DEPTH * ffl_minf(t->land->relief / (1800 * scale), 1);
    memset(flux, 0, (size_t)b->count * sizeof *flux);
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const float snow = snow_at(t, b->sample[q], stations[b->sample[q]].size);
        /* A glacier melts over all its width. */
        const float width = snow < 0 ? 2 * HALF_WIDTH_M * scale * sqrtf(sqrtf(flux[q])) / cell : 1;
        flux[q] = ffl_maxf(flux[q] + km2 * snow * ffl_maxf(width, 1), 0);
        /* A trunk's ice may have come from beyond the piece, from ground far above it. */
        if (ffl_is_trunk(t, b->sample[q])) {
            const float ice = stations[b->sample[q]].size,
                        fed = ffl_minf(t->steepness[b->sample[q]], 0.2f);
            const float above =
                snow_at(t, b->sample[q], ice > 0 ? ice + fed * ffl_minf(4 * ice, 1) : 0);
            flux[q] = ffl_minf(1e-6f * b->catchment[q], 900) * ffl_ramp(-0.3f, 0.9f, above) * 5 * fed;
        }
        /* A continent's plains are only scoured. */
        flux[q] *= t->trunks ? ffl_ramp(0.02f, 0.09f, t->steepness[b->sample[q]]) : 1;
        flux[b->below[q]] += flux[q];
    }
    for (int q = 0; q < b->outlets; q++)
        floor[q] = INFINITY;
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        const int below = b->below[q];
        const float root = sqrtf(sqrtf(flux[q])), grown = root / sqrtf(sqrtf(root + 1e-9f));
        const float size = ffl_minf(HALF_WIDTH_M * scale * grown, largest);
        const float ground = t->height[b->sample[q]], soft = s->level;
        floor[q] = ground - depth * HALF_WIDTH_M * scale * root * (0.85f + 0.55f * soft);
        /* Soft rock is ground to a level floor, and hard rock is left as a step. */
        if (donors[below] == q)
            floor[q] = ffl_clampf(floor[below] + cell * cells_to_receiver(t, b, q) * CIRQUE_SLOPE *
                                                     ffl_maxf(1 - 3 * soft, -0.2f),
                                  floor[q] - 1.5f * depth * size, floor[q]);
        /* A trunk is the floor of its trough already. */
        floor[q] = ffl_is_trunk(t, b->sample[q]) ? ground : floor[q];
        s->level = floor[q];
        s->size = flux[q] > LEAST_KM2 && size > 0.7f * cell ? size : 0;
    }
    return ffl_smooth_stations(job, t, b, donors, 1.1f);
}

static ffl_status grind_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *smoothed)
{
    const float *cover = (const float *)ffl_plane_in(&t->planes, &COVER) + first;
    const float *smooth = (const float *)smoothed + first, base = t->land->base;
    float *height = t->height + first, *walls, *trough = FFL_SCRATCH(job, float, box_count(band));
    float *spurs = FFL_SCRATCH(job, float, box_count(band));
    if (!trough || !spurs)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_WALLS, band, t->level, &walls));
    const float knobs = ffl_minf(KNOBS_M * scale_of(t->land), 0.07f * t->land->relief);
    for (size_t i = 0; i < box_count(band); i++)
        trough[i] = height[i] + ffl_minf(cover[i] * (0.7f * (smooth[i] - height[i]) + knobs * walls[i]),
                                         height[i] - base);
    for (size_t i = 0; i < box_count(band); i++)
        spurs[i] = (SPURS - 0.6f * cover[i]) * (height[i] - smooth[i]);
    ffl_sweep(t, band, &TROUGH, &(grinding){walls, spurs, trough});
    for (size_t i = 0; i < box_count(band); i++)
        if (t->receiver[first + i] != OUTLET)
            height[i] = ffl_minf(trough[i], t->land->high);
    return FFL_OK;
}

/* Lets the sea into what now lies below it, and keeps all other ground above its own bed. */
static ffl_status drown_fjords(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box), w = t->box.w;
    const float deep = t->land->deep;
    float *depth = FFL_SCRATCH(job, float, count);
    int *stack = FFL_SCRATCH(job, int, count), end = 0;
    if (!depth || !stack)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        depth[i] = t->receiver[i] == OUTLET ? 0 : t->land->abyss;
        if (t->receiver[i] == OUTLET && t->height[i] <= deep && i > w && i < count - w - 1)
            stack[end++] = i;
    }
    ffl_chamfer(t, depth, SILL_SLOPE * cell_size(t->level));
    while (end) {
        const int at = stack[--end];
        for (int way = 0; way < WAY_SE; way++) {
            const int i = at + way_offset(way, w);
            if (t->receiver[i] == OUTLET || t->height[i] >= deep - 1)
                continue;
            t->height[i] = ffl_maxf(t->height[i], deep - 1 - depth[i]);
            t->receiver[stack[end++] = i] = OUTLET;
            t->land_count--;
        }
    }
    for (int i = 0; i < count; i++)
        if (t->receiver[i] != OUTLET)
            t->height[i] = ffl_maxf(t->height[i], t->land->base);
    return FFL_OK;
}

static ffl_status grind_troughs(ffl_job *job, ffl_terrain *t)
{
    float *ground = ffl_plane_in(&t->planes, &GROUND_DOWN);
    const size_t count = box_count(t->box);
    memcpy(ground, t->height, count * sizeof *ground);
    FFL_TRY(ffl_blur_plane(job, t, ground, SMOOTHED_M * scale_of(t->land)));
    FFL_TRY(ffl_each_band(job, t, grind_band, ground));
    if (!t->trunks)
        FFL_TRY(drown_fjords(job, t));
    memcpy(ground, t->height, count * sizeof *ground);
    FFL_TRY(ffl_fill_hollows.run(job, t));
    for (size_t i = 0; i < count; i++)
        ground[i] = t->height[i] - ground[i];
    return FFL_OK;
}

/* A lake's bed stays well above the sea, since it sinks again when its river cuts down. */
static ffl_status empty_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *depth = ffl_plane_in(&t->planes, &GROUND_DOWN);
    const float lowest = ffl_maxf(t->land->settings.sea_level, t->land->base) +
                         0.12f * cell_size(t->land->solve_level) + 1;
    for (int i = first; i < first + (int)box_count(band); i++) {
        const float room = 0.8f * ffl_maxf(t->height[i] - lowest, 0);
        t->height[i] -= depth[i] * room / sqrtf(depth[i] * depth[i] + room * room + 1e-6f);
    }
    return FFL_OK;
}

static bool has_ice(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.ice);
}

const ffl_stage ffl_grind_troughs = {
    .each_band = read_drive,
    .each_basin = set_out,
    .run = grind_troughs,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_station_plane, &COVER, &GROUND_DOWN},
    .is_wanted = has_ice,
    .follows_trunks = true};

const ffl_stage ffl_melt_ice = {
    .each_band = empty_band, .planes = {&ffl_height_plane, &GROUND_DOWN}, .is_wanted = has_ice};
