/* How high a river climbs depends on all its course, so no formula gives the steepness for a target
 * height. The solve measures instead, and corrects a smooth field of gains: one for a whole landmass,
 * or a grid of them to follow the heights of a map. */
#include "erosion/geography.h"

#include <string.h>

enum { GAINS = FFL_MOST_GAINS * FFL_MOST_GAINS, MEASURED_SIDE = 160 };

static const float STEEPEST = 4, GENTLEST = 1e-3f;

/* Where sample `i` of `count` lies in the grid. The terrain covers the same ground at every level. */
static int locate(int side, int i, int count, float *fraction)
{
    float at = (float)i * (float)(side - 1) / (float)count;
    *fraction = at - (float)(int)at;
    return (int)at;
}

static float fourth_power(const ffl_terrain *t, float height)
{
    float power = ffl_maxf(height / t->land->relief, 1e-3f);
    power *= power;
    return power * power;
}

/* For a grid of one gain, which needs no weights. Each row's land is first listed, with no branch. */
static float measure_whole(const ffl_terrain *t, const float *heights, int step)
{
    float whole = 0, land[MEASURED_SIDE + 1] = {0};
    for (int j = 0, w = t->box.w; j < t->box.h; j += step) {
        int count = 0;
        for (int i = j * w; i < (j + 1) * w; i += step) {
            land[count] = heights[i];
            count += t->receiver[i] != OUTLET;
        }
        for (int n = 0; n < count; n++)
            land[n] = fourth_power(t, land[n]);
        for (int n = 0; n < count; n++)
            whole += land[n];
    }
    return whole;
}

/* Heights are compared by the sum of their fourth powers, which mostly listens to the high ground. */
static void measure(const ffl_terrain *t, const float *heights, float *sums)
{
    int side = t->land->gain_side, step = 1 + ffl_maxi(t->box.w, t->box.h) / MEASURED_SIDE;
    memset(sums, 0, GAINS * sizeof *sums);
    if (side == 1) {
        sums[0] = measure_whole(t, heights, step);
        return;
    }
    for (int j = 0; j < t->box.h; j += step)
        for (int i = 0; i < t->box.w; i += step) {
            if (t->receiver[j * t->box.w + i] == OUTLET)
                continue;
            float u, v, power = fourth_power(t, heights[j * t->box.w + i]);
            float *sum = sums + locate(side, j, t->box.h, &v) * side + locate(side, i, t->box.w, &u);
            sum[0] += power * (1 - u) * (1 - v);
            sum[1] += power * u * (1 - v);
            sum[side] += power * (1 - u) * v;
            sum[side + 1] += power * u * v;
        }
}

static ffl_status scale_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *factors)
{
    (void)job;
    const int w = band.w, side = t->land->gain_side;
    for (int j = first / w; j < first / w + band.h; j++) {
        float u, v, *steepness = t->steepness + j * w;
        const float *row = (const float *)factors + locate(side, j, t->box.h, &v) * side, same = *row;
        for (int i = 0; side == 1 && i < w; i++)
            steepness[i] = ffl_clampf(steepness[i] * same, GENTLEST, STEEPEST);
        for (int i = 0; side > 1 && i < w; i++) {
            const float *corner = row + locate(side, i, w, &u);
            steepness[i] =
                ffl_clampf(steepness[i] * ffl_bilinear(corner, side, u, v), GENTLEST, STEEPEST);
        }
    }
    if (t->land->settings.lowland > 0)
        ffl_keep_lowland_gentle(t, first, (int)box_count(band));
    return FFL_OK;
}

static ffl_status apply_gains(ffl_job *job, ffl_terrain *t)
{
    if (!t->land->gain_side)
        return FFL_OK;
    for (int i = 0; i < GAINS; i++)
        t->gains.total[i] = t->parent ? t->parent->gains.total[i] : 1;
    measure(t, t->target, t->gains.wanted);
    return ffl_each_band(job, t, scale_band, t->gains.total);
}

const ffl_stage ffl_apply_gains = {
    .run = apply_gains,
    .planes = {&ffl_receiver_plane, &ffl_target_plane, &ffl_steepness_plane},
    .is_wanted = ffl_is_raised};

ffl_status ffl_correct_gains(ffl_job *job, ffl_terrain *t, const float *reached)
{
    const float share = t->land->settings.geography->target_share;
    const int side = t->land->gain_side;
    ffl_gains *gains = &t->gains;
    float factors[GAINS];
    measure(t, reached, factors);
    for (int i = 0; i < side * side; i++) {
        float ratio = factors[i] > 0 ? share * sqrtf(sqrtf(gains->wanted[i] / factors[i])) : 1;
        /* Neighbouring gains answer each other, so on a map each goes only half way. */
        ratio = ffl_clampf(side > 1 ? sqrtf(ratio) : ratio, 0.6f, 1.6f);
        float total = ffl_clampf(gains->total[i] * ratio, 0.1f, 12);
        factors[i] = total / gains->total[i];
        gains->total[i] = total;
    }
    return ffl_each_band(job, t, scale_band, factors);
}
