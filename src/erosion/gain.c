#include "erosion/gain.h"

#include <string.h>

enum { GAINS = FFL_MOST_GAINS * FFL_MOST_GAINS, MEASURED_SIDE = 160 };

/* Heights are compared by the mean of their fourth powers, which mostly listens to the high ground.
 * Valleys take their share of it, so that peaks come out near the wanted height. */
static const float SHARE_OF_WANTED = 0.72f, SHARE_OF_WANTED_ON_MAP = 0.86f;
static const float STEEPEST = 4, GENTLEST = 1e-3f;

void ffl_gains_init(ffl_gains *gains, const ffl_land *land)
{
    gains->side = land->finite ? 5 + (int)((FFL_MOST_GAINS - 5) * land->settings.fidelity) : 1;
    for (int i = 0; i < GAINS; i++)
        gains->total[i] = 1;
}

/* Where sample `i` of `count` lies in the grid. The terrain covers the same ground at every level. */
static int locate(const ffl_gains *gains, int i, int count, float *fraction)
{
    float at = (float)i * (float)(gains->side - 1) / (float)count;
    *fraction = at - (float)(int)at;
    return (int)at;
}

static void measure(const ffl_gains *gains, const ffl_terrain *t, float *sums)
{
    int side = gains->side, step = 1 + ffl_maxi(t->box.w, t->box.h) / MEASURED_SIDE;
    float whole = 0; /* for a grid of one gain, which needs no weights */
    memset(sums, 0, GAINS * sizeof *sums);
    for (int j = 0; j < t->box.h; j += step)
        for (int i = 0; i < t->box.w; i += step) {
            if (t->way[j * t->box.w + i] == OUTLET)
                continue;
            float u, v, power = ffl_maxf(t->area[j * t->box.w + i] / t->land->relief, 1e-3f);
            power *= power;
            power *= power;
            whole += power;
            if (side == 1)
                continue;
            float *sum = sums + locate(gains, j, t->box.h, &v) * side + locate(gains, i, t->box.w, &u);
            sum[0] += power * (1 - u) * (1 - v);
            sum[1] += power * u * (1 - v);
            sum[side] += power * (1 - u) * v;
            sum[side + 1] += power * u * v;
        }
    if (side == 1)
        sums[0] = whole;
}

typedef struct scaling {
    const ffl_gains *gains;
    ffl_terrain *t;
    const float *factors;
} scaling;

static ffl_status scale_band(ffl_job *job, void *user, size_t band)
{
    (void)job;
    const scaling *s = user;
    const int w = s->t->box.w, first = (int)band * FFL_BAND, side = s->gains->side;
    for (int j = first; j < first + band_box(s->t, band).h; j++) {
        float u, v, *steepness = s->t->steepness + j * w;
        const float *row = s->factors + locate(s->gains, j, s->t->box.h, &v) * side, same = *row;
        for (int i = 0; side == 1 && i < w; i++)
            steepness[i] = ffl_clampf(steepness[i] * same, GENTLEST, STEEPEST);
        for (int i = 0; side > 1 && i < w; i++) {
            const float *corner = row + locate(s->gains, i, w, &u);
            steepness[i] =
                ffl_clampf(steepness[i] * ffl_bilinear(corner, side, u, v), GENTLEST, STEEPEST);
        }
    }
    return FFL_OK;
}

ffl_status ffl_gains_begin(ffl_job *job, ffl_gains *gains, ffl_terrain *t)
{
    measure(gains, t, gains->wanted);
    return ffl_parallel_for(job, band_count(t), scale_band, &(scaling){gains, t, gains->total});
}

ffl_status ffl_gains_correct(ffl_job *job, ffl_gains *gains, ffl_terrain *t)
{
    const float share = t->land->finite ? SHARE_OF_WANTED_ON_MAP : SHARE_OF_WANTED;
    float factors[GAINS];
    measure(gains, t, factors);
    for (int i = 0; i < gains->side * gains->side; i++) {
        float ratio = factors[i] > 0 ? share * sqrtf(sqrtf(gains->wanted[i] / factors[i])) : 1;
        /* Neighbouring gains answer each other, so on a map each goes only half way. */
        ratio = ffl_clampf(gains->side > 1 ? sqrtf(ratio) : ratio, 0.6f, 1.6f);
        float total = ffl_clampf(gains->total[i] * ratio, 0.1f, 12);
        factors[i] = total / gains->total[i];
        gains->total[i] = total;
    }
    return ffl_parallel_for(job, band_count(t), scale_band, &(scaling){gains, t, factors});
}
