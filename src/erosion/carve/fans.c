/* Scree, fans and valley floors. A stream that comes off steep ground carries more than a gentler bed
 * can take on, so it builds its bed up. Each raised sample is then the tip of a cone. */
#include "erosion/carve/solve.h"

#include <string.h>

enum { SWEEPS = 4, ROUNDINGS = 3 };

static const float SCREE_SLOPE = 0.62f;
static const float MEMORY = 0.8f; /* how far a stream carries its load, in widths of its catchment */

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
    const float share = 0.22f + 0.5f * amount; /* of the remembered slope, at which a bed is built */
    for (int q = 0; q < b->count; q++) {
        top[q] = ffl_maxf(t->height[b->sample[q]], t->land->deep);
        load[q] = 0;
    }
    /* The slope that a stream remembers: that of the last stretch, which is longer for a larger one. */
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const float run = cell * cells_to_receiver(t, b, q), area = b->catchment[q];
        const float slope = ffl_minf((top[q] - top[b->below[q]]) / run, 1.5f), own = cell * cell;
        const float carried =
            ffl_lerp((load[q] + own * slope) / area, slope, run / (run + MEMORY * sqrtf(area)));
        load[b->below[q]] += carried * area;
        load[q] = carried;
    }
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        if (t->receiver[i] & WAY_FIXED)
            continue;
        const float slope = ffl_minf(share * load[q], SCREE_SLOPE), ground = top[q];
        const float most = ffl_minf(ground + 0.8f * amount * slope * sqrtf(b->catchment[q]),
                                    t->target[i] + 0.6f * t->headroom[i]);
        top[q] = ffl_maxf(ground,
                          ffl_minf(top[b->below[q]] + slope * cell * cells_to_receiver(t, b, q), most));
        t->steepness[i] = top[q] - ground;
        repose[i] = slope;
    }
    return FFL_OK;
}

typedef struct tip {
    float x, z, top, fall, thickness; /* in cells, and the fall across one */
} tip;

typedef struct cones {
    tip *tips;  /* from 1 */
    int *owner; /* by sample: the tip whose cone is highest there, or 0 */
    float *top, *lobes;
} cones;

/* A cone flattens and thins toward its rim, so that it cannot pour over a brink. */
static float cone_at(const tip *c, float x, float z, float ground, float lobe)
{
    const float out = sqrtf((x - c->x) * (x - c->x) + (z - c->z) * (z - c->z) + 1) - 1;
    const float fall = c->fall * (out + lobe * 4 * out / (16 + out));
    const float toe = 1 - 0.3f * fall / (fall + c->thickness);
    return ffl_minf(c->top - toe * fall, ground + 1.5f * c->thickness - 0.25f * fall);
}

/* Each sample takes the highest of its neighbours' cones, in a sweep down the rows or back. */
static void sweep(const ffl_terrain *t, const cones *c, int back)
{
    static const int BEHIND[] = {WAY_W, WAY_N, WAY_NW, WAY_NE};
    const int w = t->box.w, h = t->box.h;
    for (int j = 2; j < h - 2; j++)
        for (int i = 2; i < w - 2; i++) {
            const int x = back ? w - 1 - i : i, z = back ? h - 1 - j : j, at = z * w + x;
            for (int n = 0; n < 4; n++) {
                const int other = c->owner[at + way_offset(BEHIND[n] ^ back, w)];
                if (!other || other == c->owner[at])
                    continue;
                const float height =
                    cone_at(&c->tips[other], (float)x, (float)z, t->height[at], c->lobes[at]);
                if (height > c->top[at]) {
                    c->top[at] = height;
                    c->owner[at] = other;
                }
            }
        }
}

/* Rounds the tips of the cones, and the creases where they meet. */
static void round_off(const ffl_terrain *t, float *top, float *old)
{
    const int count = (int)box_count(t->box), w = t->box.w;
    const float cell = cell_size(t->level);
    memcpy(old, top, (size_t)count * sizeof *top);
    for (int i = 2 * w; i < count - 2 * w; i++)
        if (old[i] > t->height[i])
            top[i] +=
                0.2f * (ffl_clampf(old[i + 1] + old[i - 1] - 2 * old[i], -0.3f * cell, 0.2f * cell) +
                        ffl_clampf(old[i + w] + old[i - w] - 2 * old[i], -0.3f * cell, 0.2f * cell));
}

static ffl_status lay_cones(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box), w = t->box.w;
    const float cell = cell_size(t->level);
    float *sediment = t->steepness, *repose = ffl_plane_in(&t->planes, &REPOSE);
    cones c = {.owner = FFL_SCRATCH(job, int, count), .top = repose};
    int tips = 0;
    for (int i = 0; c.owner && i < count; i++)
        c.owner[i] = sediment[i] > 0.5f * cell * repose[i] ? ++tips : 0;
    if (!c.owner || !(c.tips = FFL_SCRATCH(job, tip, tips + 1)))
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        const int row = i / w;
        c.tips[c.owner[i]] = (tip){(float)(i - row * w), (float)row, t->height[i] + sediment[i],
                                   cell * (1.3f * repose[i] + 0.01f), sediment[i]};
        c.top[i] = t->height[i] + sediment[i];
    }
    FFL_TRY(ffl_carving_noise(job, t->land, t->box, t->level, 40 * cell, 2, &c.lobes));
    for (int n = 0; n < SWEEPS; n++) {
        FFL_TRY(ffl_job_poll(job));
        sweep(t, &c, n % 2);
    }
    /* An even ceiling would copy the source's own lines onto the sediment. */
    for (int i = 0; i < count; i++)
        c.top[i] = ffl_minf(c.top[i], ffl_maxf(t->height[i], t->target[i] + (0.5f + 0.3f * c.lobes[i]) *
                                                                                t->headroom[i]));
    for (int n = 0; n < ROUNDINGS; n++)
        round_off(t, c.top, c.lobes);
    for (int i = 0; i < count; i++) {
        const bool is_dry = t->receiver[i] != OUTLET && !(t->receiver[i] & WAY_FIXED);
        sediment[i] =
            is_dry
                ? ffl_maxf(ffl_minf(c.top[i], t->target[i] + 0.7f * t->headroom[i]) - t->height[i], 0)
                : 0;
        t->height[i] += sediment[i];
    }
    return FFL_OK;
}

/* Cones dam the valleys that they reach across, which then fill up behind them. */
static ffl_status spread_cones(ffl_job *job, ffl_terrain *t)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(lay_cones(job, t));
    ffl_scratch_rewind(job, mark);
    float *noise;
    FFL_TRY(ffl_carving_noise(job, t->land, t->box, t->level, 50 * cell_size(t->level), 3, &noise));
    FFL_TRY(ffl_silt_hollows(job, t, noise));
    ffl_scratch_rewind(job, mark);
    return ffl_cut_washes(job, t);
}

static bool deposits(const ffl_land *land)
{
    return ffl_is_carved(land) && land->settings.sediment > 0;
}

const ffl_stage ffl_spread_fans = {.each_basin = build_beds,
                                   .run = spread_cones,
                                   .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane,
                                              &ffl_room_plane, &ffl_steepness_plane, &REPOSE,
                                              &ffl_uncut_plane},
                                   .is_wanted = deposits};
