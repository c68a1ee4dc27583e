/* The patterns in the rock that frost and ice bring out. */
#include "erosion/continents/regions.h"
#include "erosion/ice.h"
#include "erosion/strike.h"

#include <string.h>

typedef struct pattern {
    ffl_basis basis;
    int octaves;
    double scale, persistence;
    /* Only for a pattern that is drawn out along the strike. */
    double length, width; /* along it and across, against the scale */
    float skew;           /* how far it is sheared along it */
    float lean;           /* metres that it shifts for each of height */
} pattern;

static const pattern PATTERNS[FFL_ROCK_NOISES] = {
    [FFL_ROCK_RANGES] = {FFL_BASIS_SIMPLEX, 3, 11000, 0.75, 3.5, 1, 0, 0},
    [FFL_ROCK_HARDNESS] = {FFL_BASIS_SIMPLEX, 3, 10000, 0.55, 0, 0, 0, 0},
    [FFL_ROCK_RELICS] = {FFL_BASIS_SIMPLEX, 2, 19000, 0.5, 0, 0, 0, 0},
    [FFL_ROCK_STRENGTH] = {FFL_BASIS_SIMPLEX, 3, 7000, 0.85, 5, 1, 0, 0},
    [FFL_ROCK_BEDS] = {FFL_BASIS_SIMPLEX, 1, 26000, 0, 2.5, 1, 0, 0},
    [FFL_ROCK_UPLAND] = {FFL_BASIS_PERLIN, 2, 5200, 0.4, 0, 0, 0, 0},
    [FFL_ROCK_KNOBS] = {FFL_BASIS_SIMPLEX, 4, 1900, 0.58, 0, 0, 0, 0},
    [FFL_ROCK_SPURS] = {FFL_BASIS_SIMPLEX, 3, 2200, 0.6, 0, 0, 0, 0},
    [FFL_ROCK_STRATA] = {FFL_BASIS_SIMPLEX, 3, 2400, 0.6, 5, 1, 0, 2},
    [FFL_ROCK_JOINTS] = {FFL_BASIS_SIMPLEX, 2, 1700, 0.7, 1, 6, 0.4f, 0},
    [FFL_ROCK_LOBES] = {FFL_BASIS_SIMPLEX, 1, 900, 0, 0, 0, 0, 0},
    [FFL_ROCK_FRET_EAST] = {FFL_BASIS_SIMPLEX, 2, 2000, 0.5, 0, 0, 0, 0},
    [FFL_ROCK_FRET_SOUTH] = {FFL_BASIS_SIMPLEX, 2, 2000, 0.5, 0, 0, 0, 0},
    [FFL_ROCK_SWAY_EAST] = {FFL_BASIS_SIMPLEX, 2, 8000, 0.4, 0, 0, 0, 0},
    [FFL_ROCK_SWAY_SOUTH] = {FFL_BASIS_SIMPLEX, 2, 8000, 0.4, 0, 0, 0, 0}};

/* The part of a band that has land in it or beside it. Its width is 0 if there is none. */
static ffl_box near_land(const ffl_terrain *t, ffl_box band)
{
    const int top = (int)(band.z - t->box.z);
    int west = band.w, east = 0;
    for (int row = ffl_maxi(top - 1, 0); row < ffl_mini(top + band.h + 1, t->box.h); row++) {
        const uint8_t *way = t->receiver + row * band.w;
        int first = 0, end = band.w;
        while (first < west && way[first] == OUTLET)
            first++;
        while (end > east && way[end - 1] == OUTLET)
            end--;
        west = first, east = end;
    }
    return (ffl_box){band.x + west - 1, band.z, east > west ? east - west + 2 : 0, band.h};
}

static ffl_status draw_in_frame(ffl_job *job, const ffl_terrain *t, ffl_rock_noise which, ffl_box box,
                                bool is_straight, float **drawn)
{
    const pattern *p = &PATTERNS[which];
    const float *height = t->height + (box.z - t->box.z) * t->box.w + (box.x - t->box.x);
    const float unit = (float)p->scale * ffl_ice_scale(t->land), lean = p->lean / unit;
    ffl_frame f;
    FFL_TRY((is_straight ? ffl_new_straight_frame : ffl_new_frame)(job, t, box, unit, &f));
    for (int j = 0; lean > 0 && j < box.h; j++)
        for (int i = 0; i < box.w; i++)
            f.across[j * box.w + i] += lean * height[j * t->box.w + i];
    for (size_t i = 0; p->skew > 0 && i < f.count; i++)
        f.along[i] += p->skew * f.across[i];
    const ffl_pattern shape = {p->basis, 400 + (uint64_t)which, p->octaves, p->length,
                               p->width, p->persistence};
    return ffl_stretched(job, t, &f, shape, drawn);
}

/* Where two belts of a continent meet, its grain jumps. There a pattern gives way to a straight one. */
static ffl_status bridge_belts(ffl_job *job, const ffl_terrain *t, ffl_rock_noise which, ffl_box box,
                               float *drawn)
{
    float *grain, *straight, least = 1;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_GRAIN, box, t->level, &grain));
    for (size_t i = 0; i < box_count(box); i++)
        least = ffl_minf(least, grain[i]);
    if (least == 1)
        return FFL_OK;
    FFL_TRY(draw_in_frame(job, t, which, box, true, &straight));
    for (size_t i = 0; i < box_count(box); i++)
        drawn[i] = ffl_lerp(drawn[i], straight[i], 1 - grain[i]);
    return FFL_OK;
}

static ffl_status draw_out(ffl_job *job, const ffl_terrain *t, ffl_rock_noise which, ffl_box box,
                           float *values)
{
    float *drawn;
    FFL_TRY(draw_in_frame(job, t, which, box, false, &drawn));
    if (ffl_is_continent(t->land))
        FFL_TRY(bridge_belts(job, t, which, box, drawn));
    for (int j = 0; j < box.h; j++)
        memcpy(values + j * t->box.w, drawn + j * box.w, (size_t)box.w * sizeof *drawn);
    return FFL_OK;
}

ffl_status ffl_rock_over(ffl_job *job, const ffl_terrain *t, ffl_box band, ffl_rock_noise which,
                         float **values)
{
    if (!(*values = FFL_SCRATCH(job, float, box_count(band))))
        return FFL_FAIL_MEMORY(job->error);
    memset(*values, 0, box_count(band) * sizeof **values);
    const ffl_box used = near_land(t, band);
    if (!used.w)
        return FFL_OK;
    const pattern *p = &PATTERNS[which];
    float *first = *values + (used.x - band.x);
    if (p->length > 0)
        return draw_out(job, t, which, used, first);
    /* A fourth octave would be too fine for the cells of a large land. */
    const int octaves = ffl_mini(p->octaves, t->land->solve_level < FFL_COARSEST_SOLVE ? 4 : 3);
    const ffl_own_noise own = {
        p->basis, 900 + (uint64_t)which, octaves, p->scale * ffl_ice_scale(t->land), p->persistence, 1};
    const ffl_window window = box_window(used, t->level);
    ffl_noise noise;
    FFL_TRY(ffl_make_own_noise(t->land, own, &noise, job->error));
    return ffl_noise_grid(job, &noise, &window, first, (size_t)band.w);
}
