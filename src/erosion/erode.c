/* Erodes a landmass coarse to fine. At each level, routing alternates with a damped move toward the
 * heights at which that routing would be in balance. */
#include "base/hash.h"
#include "base/memory.h"
#include "erosion/gain.h"
#include "erosion/solve.h"

enum {
    MARGIN = 3,
    FINEST_STEPS = 8
}; /* layout cells of sea around a landmass; steps at the solve level */

/* The sea reaches at most this many solve cells up a valley, or it would drown whole plains. */
static const float ESTUARY_CELLS = 16;
/* A river that leaves the mountains needs slope to carry their gravel, so it keeps this share of the
 * mean steepness of its catchment. */
static const float CARRIED_STEEPNESS = 0.15f;
static const float DAMPING = 0.33f;
static const float JITTER = 1.15f; /* parent cells by which a level reads its parent askew */

void ffl_terrain_free(ffl_context *context, ffl_terrain *t)
{
    ffl_free(context, t->height);
    ffl_free(context, t->steepness);
    ffl_free(context, t->area);
    ffl_free(context, t->way);
    ffl_free(context, t->donors);
    *t = (ffl_terrain){0};
}

static ffl_status new_terrain(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                              ffl_terrain *t)
{
    int scale = 1 << (land->layout_level - level);
    ffl_box wide = box_grown(name, MARGIN);
    ffl_box box = {wide.x * scale, wide.z * scale, wide.w * scale, wide.h * scale};
    size_t count = box_count(box);
    *t = (ffl_terrain){.land = land,
                       .box = box,
                       .level = level,
                       .height = FFL_ALLOC(job->context, float, count),
                       .steepness = FFL_ALLOC(job->context, float, count),
                       .area = FFL_ALLOC(job->context, float, count),
                       .way = FFL_ALLOC(job->context, uint8_t, count),
                       .donors = FFL_ALLOC(job->context, uint8_t, count)};
    if (!t->height || !t->steepness || !t->area || !t->way || !t->donors)
        return FFL_FAIL_MEMORY(job->error);
    return ffl_lay_ground(job, t, name);
}

typedef struct seeding {
    ffl_terrain *t;
    const ffl_terrain *parent;
} seeding;

/* Reading the parent through a warp bends its straight rivers, and bumps give new ones a start. */
static ffl_status seed_band(ffl_job *job, void *user, size_t band)
{
    const seeding *s = user;
    ffl_terrain *t = s->t;
    const ffl_box box = band_box(t, band), old = s->parent->box;
    const int first = (int)band * FFL_BAND;
    const float base = ffl_base_level(t->land), cell = cell_size(t->level);
    const uint64_t seed = ffl_hash(t->land->settings.seed, (uint64_t)t->level + 200);
    float *bend_x, *bend_z;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, box, t->level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, box, t->level + 32, &bend_z));
    for (int j = 0, n = 0; j < box.h; j++)
        for (int i = 0, at = (first + j) * box.w; i < box.w; i++, at++, n++) {
            if (t->way[at] == OUTLET)
                continue;
            float dice = ffl_hash_unit(ffl_mix(seed + (uint64_t)at));
            if (!s->parent->height) {
                t->height[at] = base + t->area[at] * (0.8f + (t->land->finite ? 0.1f : 0.3f) * dice);
                continue;
            }
            float u = ffl_clampf(0.5f * (float)i + JITTER * bend_x[n], 0, (float)(old.w - 2));
            float v = ffl_clampf(0.5f * (float)(first + j) + JITTER * bend_z[n], 0, (float)(old.h - 2));
            const float *corner = s->parent->height + (int)v * old.w + (int)u;
            float fall = 0.5f * (fabsf(corner[1] - corner[0]) + fabsf(corner[old.w] - corner[0]));
            t->height[at] = ffl_bilinear(corner, old.w, u - (float)(int)u, v - (float)(int)v) +
                            dice * (0.5f * fall + 0.05f * cell * t->steepness[at]);
        }
    return FFL_OK;
}

/* The slope at which each sample of the basins is in balance, in scratch memory. */
static float *slopes_of(ffl_job *job, const ffl_terrain *t, const ffl_basins *b)
{
    float *slope = FFL_SCRATCH(job, float, b->count + FFL_MAX_LANES);
    float *load = FFL_SCRATCH(job, float, b->count);
    if (!slope || !load)
        return NULL;
    for (int q = 0; q < b->count; q++)
        slope[q] = load[q] = t->steepness[b->sample[q]];
    for (int q = b->count - 1; q >= b->outlets; q--)
        load[b->below[q]] += load[q];
    const float cell_area = cell_size(2 * t->level);
    for (int q = 0; q < b->count; q++)
        slope[q] = ffl_lerp(slope[q], load[q] * cell_area / b->area[q], CARRIED_STEEPNESS);
    for (int q = b->count; q < b->count + FFL_MAX_LANES; q++)
        slope[q] = 1;
    FFL_PICK_KERNELS(ffl_solve, job->context)
        ->stable_slopes(slope, b->area, t->land->talus, b->count, slope);
    return slope;
}

static float run_of(const ffl_terrain *t, const ffl_basins *b, int q)
{
    static const float LENGTHS[2] = {1, 1.41421356f};
    return LENGTHS[t->way[b->sample[q]] >> 2 & 1];
}

/* Leaves in the terrain's `area` the balanced height above the base level, for the gains. */
static ffl_status relax(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const void *user)
{
    (void)user;
    const float cell = cell_size(t->level), base = ffl_base_level(t->land);
    float *balanced = slopes_of(job, t, b), *height = b->area;
    if (!balanced)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        balanced[q] = t->height[b->sample[q]];
    const float sea = t->land->settings.sea_level;
    const float estuary = (sea - t->land->deep) / (ESTUARY_CELLS * cell_size(t->land->solve_level));
    for (int q = b->outlets; q < b->count; q++) {
        float below = balanced[b->below[q]], run = cell * run_of(t, b, q);
        balanced[q] = ffl_maxf(below + run * balanced[q], ffl_minf(below + run * estuary, sea));
    }
    float most = t->land->ceiling;
    FFL_PICK_KERNELS(ffl_solve, job->context)->cap_heights(balanced, base, most, b->count, height);
    for (int q = 0; q < b->outlets; q++)
        height[q] = balanced[q];
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q];
        float below = height[b->below[q]];
        t->height[i] = height[q] =
            ffl_maxf(ffl_lerp(t->height[i], height[q], DAMPING), below + cell * least_slope(below));
        t->area[i] = balanced[q] - base;
    }
    return FFL_OK;
}

/* Buries large valleys in sediment. The burial runs on up their sides at a gentle slope, which is what
 * makes their floors flat. */
static ffl_status deposit(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const void *user)
{
    (void)user;
    const float cell = cell_size(t->level), finest = cell_size(t->land->solve_level);
    const float base = ffl_base_level(t->land), brook = 100 * finest * finest;
    float *slope = slopes_of(job, t, b);
    if (!slope)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = b->outlets; q < b->count; q++) {
        int i = b->sample[q];
        float depth = 0, below = t->height[b->sample[b->below[q]]], size = b->area[q] / brook;
        if (size > 1)
            depth = finest * ffl_minf(t->steepness[i], 0.25f) * sqrtf(sqrtf(ffl_minf(size, 100))) *
                    ffl_ramp(1, 16, size);
        float fill = ffl_maxf(ffl_minf(0.55f * slope[q], 0.025f), 1.5f * least_slope(below));
        t->height[i] = ffl_maxf(t->height[i] + ffl_minf(depth, 0.4f * (t->height[i] - base)),
                                below + cell * run_of(t, b, q) * fill);
    }
    return FFL_OK;
}

static ffl_status erode_level(ffl_job *job, ffl_terrain *t, const ffl_terrain *parent, ffl_gains *gains)
{
    FFL_TRY(ffl_gains_begin(job, gains, t));
    FFL_TRY(ffl_parallel_for(job, band_count(t), seed_band, &(seeding){t, parent}));
    FFL_TRY(ffl_flood(job, t, FFL_FLOOD_SLOPING, NULL, t->area));
    int steps = FINEST_STEPS + 4 * ffl_mini(t->level - t->land->solve_level, 3);
    for (int step = 0; step < steps; step++) {
        FFL_TRY(ffl_route(job, t, relax, NULL));
        if (step < steps - 5)
            FFL_TRY(ffl_gains_correct(job, gains, t));
    }
    return FFL_OK;
}

ffl_status ffl_erode(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                     ffl_terrain *t)
{
    ffl_gains gains;
    ffl_gains_init(&gains, land);
    *t = (ffl_terrain){0};
    for (int at = land->layout_level; at >= level; at--) {
        ffl_terrain parent = *t;
        ffl_status status = new_terrain(job, land, name, at, t);
        if (status == FFL_OK)
            status = erode_level(job, t, &parent, &gains);
        ffl_terrain_free(job->context, &parent);
        FFL_TRY(status);
    }
    return ffl_route(job, t, deposit, NULL);
}
