/* Time. Young land was worn low, and has been lifted only lately. Its rivers have had time to cut back
 * just so far into the old surface: a long way if they are large, and hardly at all if they are small.
 * The walls that they leave step back at each soft bed of the rock. */
#include "erosion/sweep.h"

enum { ROUNDS = 2 };

static const float MOST_LIFTED = 0.9f;   /* of the target, for the youngest land */
static const float COAST_RAMP = 0.03f;   /* of the land's size; the lift grows over this from the sea */
static const float RIVER_SLOPE = 0.52f;  /* under 1 km2, on land 100 km wide and 1 km high */
static const float TRUNK_SLOPE = 0.003f; /* which even the largest river keeps there */
static const float STEEPEST_FLOOR = 0.3f;  /* steeper streams make only notches in the walls */
static const float LEAST_CANYON_M2 = 4e6f; /* on a continent, smaller streams make only notches */
static const float DAMPING = 0.4f;
static const float WALL_STEEPNESS = 1.5f;

/* The beds from the old surface down: where each ends, as a share of the relief, and its slope. */
static const struct {
    float foot, slope;
} BEDS[] = {{0, 0.35f},     {0.11f, 2.4f}, {0.21f, 0.5f}, {0.28f, 2.2f}, {0.32f, 0.4f},
            {0.35f, 0.08f}, {0.53f, 2.8f}, {0.63f, 0.5f}, {0.66f, 0.1f}, {INFINITY, 1.3f}};

static const ffl_plane LIFT = {sizeof(float), .kept = false};
static const ffl_plane OLD_SURFACE = {sizeof(float), .kept = false};

static ffl_status hold_back(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *lift = (float *)ffl_plane_in(&t->planes, &LIFT) + first, *youth;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.youth, band, t->level, &youth));
    for (size_t i = 0; i < box_count(band); i++) {
        const float share = MOST_LIFTED * youth[i];
        lift[i] = share * ffl_minf(t->target[first + i], t->land->relief);
        t->target[first + i] *= 1 - share;
    }
    return FFL_OK;
}

/* It is the widths that are blended, since a bench is wide. */
static float run_per_rise(const ffl_land *land, int bed)
{
    return ffl_lerp(1 / land->talus, 1 / BEDS[bed].slope, land->settings.beds);
}

/* A wall's shape: how far out from the rim it has reached a depth, and the reverse. */
static float out_at(const ffl_land *land, float depth)
{
    float out = ffl_minf(depth, 0) * run_per_rise(land, 0);
    for (int bed = 1; depth > BEDS[bed - 1].foot * land->relief; bed++)
        out += (ffl_minf(depth, BEDS[bed].foot * land->relief) - BEDS[bed - 1].foot * land->relief) *
               run_per_rise(land, bed);
    return out;
}

static float depth_at(const ffl_land *land, float out)
{
    int bed = 0;
    for (float width = 0; out > width;) {
        out -= width;
        bed++;
        width = (BEDS[bed].foot - BEDS[bed - 1].foot) * land->relief * run_per_rise(land, bed);
    }
    return (bed ? BEDS[bed - 1].foot * land->relief : 0) + out / run_per_rise(land, bed);
}

static float river_slope(const ffl_land *land, float catchment)
{
    const float high = land->relief / 1000, wide = (float)land->settings.size / 1e5f;
    return high * (RIVER_SLOPE * wide / (1e-6f * catchment) + TRUNK_SLOPE / wide);
}

/* The heights to which streams on the present courses would cut, in scratch memory. */
static float *cut_heights(ffl_job *job, const ffl_terrain *t, const ffl_basins *b)
{
    const ffl_land *land = t->land;
    const float *lift = ffl_plane_in(&t->planes, &LIFT), *old = ffl_plane_in(&t->planes, &OLD_SURFACE);
    float *cut = FFL_SCRATCH(job, float, b->count);
    for (int q = 0; cut && q < b->outlets; q++)
        cut[q] = t->height[b->sample[q]];
    for (int q = b->outlets; cut && q < b->count; q++) {
        const int i = b->sample[q];
        const float run = cell_size(t->level) * cells_to_receiver(t, b, q), below = cut[b->below[q]];
        const float rim = land->base + lift[i];
        const float wall = rim - depth_at(land, out_at(land, rim - below) - run);
        const float river = below + run * river_slope(land, b->catchment[q]);
        cut[q] =
            ffl_maxf(ffl_minf(ffl_minf(wall, river), old[i]), below + 1.5f * run * least_slope(below));
    }
    return cut;
}

typedef struct retreat {
    const float *walls; /* noise */
    float *out;         /* from the rim */
} retreat;

static void retreat_row(const ffl_sweep_row *row, void *user)
{
    const retreat *r = user;
    const float *restrict walls = r->walls + row->first, from = row->station.level;
    float *restrict out = r->out + row->first;
    for (int i = 0; i < row->count; i++)
        out[i] = ffl_maxf(out[i], from - row->out[i] * ffl_maxf(1 + 0.8f * walls[i], 0.7f));
}

static const ffl_section WALL = {1.45f, 0, retreat_row};

/* The rivers keep their old courses as the land rises. */
static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const float *lift = ffl_plane_in(&t->planes, &LIFT), *old = ffl_plane_in(&t->planes, &OLD_SURFACE);
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *cut = cut_heights(job, t, b), largest = ffl_largest_station(t, &WALL);
    if (!cut)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const bool has_floor =
            river_slope(t->land, b->catchment[q]) < STEEPEST_FLOOR && cut[q] < old[i];
        const float rim = t->land->base + lift[i], out = out_at(t->land, rim - cut[q]);
        const float top = out_at(t->land, rim - old[i] - 0.1f * t->land->relief);
        stations[i] = (ffl_station){.level = out, .size = has_floor ? ffl_minf(out - top, largest) : 0};
        t->height[i] = has_floor ? cut[q] : old[i];
    }
    return FFL_OK;
}

/* Cliffs fall back evenly from their rivers, which makes amphitheatres between sharp points. */
static ffl_status retreat_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const float *lift = (const float *)ffl_plane_in(&t->planes, &LIFT) + first;
    float *height = t->height + first, *walls, *out = FFL_SCRATCH(job, float, box_count(band));
    if (!out)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_WALLS, band, t->level, &walls));
    for (size_t i = 0; i < box_count(band); i++)
        out[i] = -1e9f;
    ffl_sweep(t, band, &WALL, &(retreat){walls, out});
    for (size_t i = 0; i < box_count(band); i++)
        if (t->receiver[first + i] != OUTLET)
            height[i] =
                ffl_minf(height[i], t->land->base + ffl_maxf(lift[i] - depth_at(t->land, out[i]), 0));
    return FFL_OK;
}

static ffl_status notch_walls(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const float *cut = cut_heights(job, t, b), cell = cell_size(t->level);
    if (!cut)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = b->outlets; q < b->count; q++) {
        float *height = &t->height[b->sample[q]];
        const float below = t->height[b->sample[b->below[q]]];
        const float pace = river_slope(t->land, b->catchment[q]) < STEEPEST_FLOOR ? 1 : DAMPING;
        *height = ffl_maxf(ffl_lerp(*height, ffl_minf(cut[q], *height), pace),
                           below + 2 * cell * least_slope(below));
    }
    return FFL_OK;
}

/* Finer levels would wear the walls and their rims down to the slopes of the old surface. */
static void hold_walls(ffl_terrain *t, const float *old, float *spare)
{
    const size_t count = box_count(t->box);
    for (size_t i = 0; i < count; i++)
        spare[i] =
            t->receiver[i] != OUTLET && t->height[i] < old[i] - 0.05f * cell_size(t->level) ? 0 : 1;
    ffl_chamfer(t, spare, 0.25f);
    for (size_t i = 0; i < count; i++)
        t->steepness[i] = ffl_maxf(t->steepness[i], WALL_STEEPNESS * ffl_ramp(1, 0.25f, spare[i]));
}

static ffl_status cut_canyons(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    const float ramp = COAST_RAMP * (float)t->land->settings.size, cell = cell_size(t->level);
    float *lift = ffl_plane_in(&t->planes, &LIFT), *old = ffl_plane_in(&t->planes, &OLD_SURFACE);
    float *spare = FFL_SCRATCH(job, float, count);
    if (!spare)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        spare[i] = t->receiver[i] == OUTLET && t->height[i] <= t->land->deep ? 0 : 1.2f;
    ffl_chamfer(t, spare, cell / ramp);
    FFL_TRY(ffl_blur_plane(job, t, spare, 0.15f * ramp));
    for (size_t i = 0; i < count; i++) {
        lift[i] *= ffl_ramp(0.05f, 1, spare[i]);
        old[i] = ffl_minf(t->height[i] + lift[i], t->land->base + t->land->ceiling);
    }
    FFL_TRY(ffl_drain(job, t, set_out, NULL));
    FFL_TRY(ffl_each_band(job, t, retreat_band, NULL));
    FFL_TRY(ffl_fill_hollows.run(job, t));
    for (int round = 0; round < ROUNDS; round++)
        FFL_TRY(ffl_drain(job, t, notch_walls, NULL));
    hold_walls(t, old, spare);
    return FFL_OK;
}

static bool is_young(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.youth) && !ffl_is_continent(land);
}

const ffl_stage ffl_hold_back_lift = {
    .each_band = hold_back, .planes = {&ffl_target_plane, &LIFT}, .is_wanted = is_young};

const ffl_stage ffl_cut_canyons = {.run = cut_canyons,
                                   .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                              &ffl_steepness_plane, &ffl_station_plane, &LIFT,
                                              &OLD_SURFACE},
                                   .is_wanted = is_young};

/* A continent's table is lifted already, and its rivers have cut it. Only the walls are left to step
 * back. */
static ffl_status find_rims(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *lift = ffl_plane_in(&t->planes, &LIFT), *old = ffl_plane_in(&t->planes, &OLD_SURFACE);
    for (int i = first; i < first + (int)box_count(band); i++) {
        lift[i] = t->grades[i].table;
        old[i] = t->height[i];
    }
    return ffl_drive_stations(job, t, &t->land->settings.drives.youth, band, first);
}

static ffl_status set_out_on_table(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job, (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float largest = ffl_largest_station(t, &WALL), top = out_at(t->land, -0.1f * t->land->relief);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float depth = t->land->base + t->grades[i].table - t->height[i], youth = stations[i].size;
        const float out = out_at(t->land, depth) * youth;
        const bool has_floor =
            b->catchment[q] > LEAST_CANYON_M2 && depth > 0.06f * t->land->relief && youth > 0;
        stations[i] = (ffl_station){.level = out, .size = has_floor ? ffl_minf(out - top, largest) : 0};
    }
    return FFL_OK;
}

static ffl_status step_walls(ffl_job *job, ffl_terrain *t)
{
    float *spare = FFL_SCRATCH(job, float, box_count(t->box));
    if (!spare)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, retreat_band, NULL));
    FFL_TRY(ffl_fill_hollows.run(job, t));
    hold_walls(t, ffl_plane_in(&t->planes, &OLD_SURFACE), spare);
    return FFL_OK;
}

static bool has_young_table(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.youth) && ffl_is_continent(land);
}

const ffl_stage ffl_step_walls = {.each_band = find_rims,
                                  .each_basin = set_out_on_table,
                                  .run = step_walls,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                             &ffl_steepness_plane, &ffl_station_plane, &LIFT,
                                             &OLD_SURFACE},
                                  .is_wanted = has_young_table,
                                  .follows_trunks = true};
