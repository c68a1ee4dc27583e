#include "erosion/upland.h"

enum { MOST_PASSES = 40, RAVINE_ROUNDS = 2 };

static const float NO_LIMIT = 1e6f; /* as the rise of a wall */

const ffl_plane ffl_upland_plane = {sizeof(ffl_upland), .stays = true};

static const ffl_plane RISE = {sizeof(float), .kept = false}; /* of a wall, in a cell */
static const ffl_plane SPARE = {sizeof(float), .kept = false};

static ffl_status find_rises(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    float *rise = ffl_plane_in(&t->planes, &RISE);
    const float cell = cell_size(t->level), steepest = 1.2f * t->land->talus;
    for (int i = first; i < first + (int)box_count(band); i++) {
        const float wall = uplands[i].wall, old = ffl_minf(4 * t->steepness[i], steepest);
        rise[i] = t->receiver[i] == OUTLET || uplands[i].depth == 0
                      ? NO_LIMIT
                      : cell * sqrtf(wall * wall + old * old);
    }
    return FFL_OK;
}

static ffl_status cut_streams(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    float *old = FFL_SCRATCH(job, float, b->count), *top = FFL_SCRATCH(job, float, b->count);
    if (!old || !top)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), ceiling = t->land->base + t->land->ceiling;
    for (int q = 0; q < b->count; q++) {
        old[q] = t->height[b->sample[q]];
        top[q] = ffl_maxf(old[q], ffl_minf(old[q] + uplands[b->sample[q]].lift, ceiling));
    }
    /* A stream saws through whatever rises across it. */
    for (int q = b->count - 1; q >= b->outlets; q--)
        top[b->below[q]] = ffl_minf(top[b->below[q]], top[q] - 0.3f * (old[q] - old[b->below[q]]));
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float run = cell * cells_to_receiver(t, b, q), below = t->height[b->sample[b->below[q]]];
        const float km2 = 1e-6f * b->catchment[q];
        const float young = below + (old[q] - old[b->below[q]]) + run * uplands[i].keen / km2;
        t->height[i] =
            ffl_maxf(ffl_minf(young, top[q]), below + t->land->slack * cell * least_slope(below));
    }
    return FFL_OK;
}

typedef struct pass {
    const float *from;
    float *to, times;
} pass;

/* The two outermost rows are outlets, and so are the ends of each row. */
static ffl_status retreat_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const pass *p = user;
    const float *rise = ffl_plane_in(&t->planes, &RISE);
    const int end = first + (int)box_count(band), rim = 2 * band.w;
    const int from = ffl_clampi(rim, first, end),
              to = ffl_clampi((int)box_count(t->box) - rim, from, end);
    for (int i = first; i < from; i++)
        p->to[i] = p->from[i];
    FFL_PICK_KERNELS(ffl_wall, job->context)
        ->retreat(p->from + from, rise + from, p->times, band.w, to - from, p->to + from);
    for (int i = to; i < end; i++)
        p->to[i] = p->from[i];
    return FFL_OK;
}

/* The furthest that a wall may have to fall back. */
static float widest_wall(const ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    const float canyon = 4 * ffl_clampf(s->drives.youth.high, 0, 1) * land->relief;
    const float gap =
        ffl_is_driven(&s->drives.folds) ? ffl_minf(0.12f * s->fold_width, land->relief) : 0;
    return ffl_maxf(ffl_maxf(canyon, gap), ffl_minf(500, land->relief));
}

static ffl_status retreat(ffl_job *job, ffl_terrain *t, float times)
{
    float *spare = ffl_plane_in(&t->planes, &SPARE);
    const int passes =
        (int)(ffl_minf(widest_wall(t->land) / cell_size(t->level), MOST_PASSES) / times) + 1;
    for (int done = 0; done < passes; done += 2) {
        FFL_TRY(ffl_each_band(job, t, retreat_band, &(pass){t->height, spare, times}));
        FFL_TRY(ffl_each_band(job, t, retreat_band, &(pass){spare, t->height, times}));
    }
    return FFL_OK;
}

static ffl_status retreat_walls(ffl_job *job, ffl_terrain *t)
{
    return retreat(job, t, 1);
}

/* One implicit step of stream power (Braun and Willett 2013). */
static ffl_status notch_steps(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job, (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float cell = cell_size(t->level), rill = 1.5f * cell;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float run = cell * cells_to_receiver(t, b, q), below = t->height[b->sample[b->below[q]]];
        const float reach = 1e-3f / RAVINE_ROUNDS * uplands[i].ravines *
                            ffl_clampf(sqrtf(b->catchment[q]) - rill, 0, 3000);
        const float cut = ffl_lerp(t->height[i], below, reach / (reach + run));
        t->height[i] = ffl_minf(t->height[i], ffl_maxf(cut, below + 1.5f * run * least_slope(below)));
    }
    return FFL_OK;
}

/* Finer levels would wear the sides of the valleys down to the slopes of the land in balance. */
static ffl_status hold_slopes(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float rate = 1 / cell_size(t->level);
    for (int i = first; i < first + (int)box_count(band); i++) {
        if (t->receiver[i] == OUTLET)
            continue;
        float step = 0;
        for (int way = 0; way < WAY_SE; way++)
            step = ffl_maxf(step, fabsf(t->height[i] - t->height[i + way_offset(way, band.w)]));
        const float slope = rate * ffl_minf(step, uplands[i].depth);
        t->steepness[i] = ffl_maxf(t->steepness[i], ffl_minf(slope * (0.45f + 0.8f * slope), 2));
    }
    return FFL_OK;
}

static bool has_hard_beds(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.youth) || ffl_is_driven(&land->settings.drives.folds);
}

static ffl_status notch_upland(ffl_job *job, ffl_terrain *t)
{
    if (ffl_step_walls.is_wanted(t->land))
        FFL_TRY(retreat(job, t, 3.3f));
    for (int round = 0; has_hard_beds(t->land) && round < RAVINE_ROUNDS; round++)
        FFL_TRY(ffl_drain_in_parts(job, t, notch_steps, NULL));
    return ffl_each_band(job, t, hold_slopes, NULL);
}

static bool has_upland(const ffl_land *land)
{
    return land->settings.lowland > 0 || has_hard_beds(land);
}

const ffl_stage ffl_cut_upland = {.each_band = find_rises,
                                  .each_basin = cut_streams,
                                  .run = retreat_walls,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                             &ffl_steepness_plane, &ffl_upland_plane, &RISE, &SPARE},
                                  .is_wanted = has_upland};

const ffl_stage ffl_notch_upland = {.run = notch_upland,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                               &ffl_steepness_plane, &ffl_upland_plane, &RISE, &SPARE},
                                    .is_wanted = has_upland};
