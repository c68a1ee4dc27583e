/* Scree, fans and valley floors. A stream that comes off steep ground carries more than a gentler bed
 * can take on, so it builds its bed up. Each raised sample is then the tip of a cone. */
#include "erosion/carve/solve.h"

#include <string.h>

static const float SCREE_SLOPE = 0.62f;

/* The slope of the cone that a sample is the tip of. */
static const ffl_plane REPOSE = {sizeof(float), .kept = false};

static ffl_status build_beds(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    float *repose = ffl_plane_in(&t->planes, &REPOSE);
    float *load = FFL_SCRATCH(job, float, b->count), *top = FFL_SCRATCH(job, float, b->count);
    if (!load || !top)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), amount = t->land->settings.sediment;
    const float share = 0.3f + 0.5f * amount, len = 0.8f, thick = 0.2f * amount;
    for (int q = 0; q < b->count; q++) {
        top[q] = ffl_maxf(t->height[b->sample[q]], t->land->deep);
        load[q] = 0;
    }
    /* The slope that a stream remembers: that of the last stretch, which is longer for a larger one. */
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const float run = cell * cells_to_receiver(t, b, q), area = b->catchment[q];
        const float slope = ffl_minf((top[q] - top[b->below[q]]) / run, 1.5f), own = cell * cell;
        const float carried =
            ffl_lerp((load[q] + own * slope) / area, slope, run / (run + len * sqrtf(area)));
        load[b->below[q]] += carried * area;
        load[q] = carried;
    }
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        if (t->receiver[i] & WAY_FIXED)
            continue;
        const float slope = ffl_minf(share * load[q], SCREE_SLOPE), ground = top[q];
        const float most = ffl_minf(ground + thick * slope * sqrtf(b->catchment[q]) * 4,
                                    t->target[i] + 0.6f * t->room[i]);
        top[q] = ffl_maxf(ground,
                          ffl_minf(top[b->below[q]] + slope * cell * cells_to_receiver(t, b, q), most));
        t->steepness[i] = top[q] - ground;
        repose[i] = slope;
    }
    return FFL_OK;
}

typedef struct tip {
    float x, z, top, slope, thickness;
} tip;

/* A cone thins toward its rim, so that it cannot pour over a brink. */
static float cone_at(const tip *c, float x, float z, float ground, float k)
{
    const float fall = c->slope * sqrtf((x - c->x) * (x - c->x) + (z - c->z) * (z - c->z));
    return ffl_minf(c->top - fall, ground + 1.2f * c->thickness - k * fall);
}

/* Each sample takes the highest of its neighbours' cones, in sweeps down the rows and back. */
static void sweep(const ffl_terrain *t, const tip *tips, int *owner, float *top, int back)
{
    static const int BEHIND[] = {WAY_W, WAY_N, WAY_NW, WAY_NE};
    const int w = t->box.w, h = t->box.h;
    const float k = 0.3f;
    for (int j = 2; j < h - 2; j++)
        for (int i = 2; i < w - 2; i++) {
            const int x = back ? w - 1 - i : i, z = back ? h - 1 - j : j, at = z * w + x;
            for (int n = 0; n < 4; n++) {
                const int other = owner[at + way_offset(BEHIND[n] ^ back, w)];
                if (!other || other == owner[at])
                    continue;
                const float height = cone_at(&tips[other], (float)x, (float)z, t->height[at], k);
                if (height > top[at]) {
                    top[at] = height;
                    owner[at] = other;
                }
            }
        }
}

static ffl_status spread_cones(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box), w = t->box.w;
    const float cell = cell_size(t->level);
    float *sediment = t->steepness, *top = ffl_plane_in(&t->planes, &REPOSE);
    int tip_count = 1, *owner = FFL_SCRATCH(job, int, count);
    for (int i = 0; i < count; i++)
        tip_count += sediment[i] > 0.5f * cell * top[i];
    tip *tips = FFL_SCRATCH(job, tip, tip_count);
    if (!owner || !tips)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0, n = 0; i < count; i++) {
        const int row = i / w;
        owner[i] = sediment[i] > 0.5f * cell * top[i] ? ++n : 0;
        if (owner[i])
            tips[n] = (tip){(float)(i - row * w), (float)row, t->height[i] + sediment[i],
                            cell * (1.15f * top[i] + 0.01f), sediment[i]};
        top[i] = t->height[i] + sediment[i];
    }
    for (int n = 0; n < 4; n++) {
        FFL_TRY(ffl_job_poll(job));
        sweep(t, tips, owner, top, n % 2);
    }
    for (int i = 0; i < count; i++) {
        const bool is_dry = t->receiver[i] != OUTLET && !(t->receiver[i] & WAY_FIXED);
        sediment[i] =
            is_dry ? ffl_maxf(ffl_minf(top[i], t->target[i] + 0.7f * t->room[i]) - t->height[i], 0) : 0;
        t->height[i] += sediment[i];
    }
    return FFL_OK;
}

static bool deposits(const ffl_land *land)
{
    return ffl_is_carved(land) && land->settings.sediment > 0;
}

const ffl_stage ffl_spread_fans = {
    .each_basin = build_beds,
    .run = spread_cones,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_steepness_plane, &REPOSE},
    .is_wanted = deposits};
