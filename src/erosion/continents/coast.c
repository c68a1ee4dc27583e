/* The coast of a piece, before its trunks have made their banks and mouths. */
#include "erosion/continents/laying.h"

static const float SHORE_NOISE = 1.9f, MOST_COAST = 2.5f; /* in cells of the tier above */
static const float PLAIN_NOISE = 3.5f;                    /* frays the edges of alluvium */

ffl_status ffl_refine_coast(ffl_job *job, ffl_laying *l)
{
    const size_t count = box_count(l->box);
    const float scale = (float)l->scale;
    bool is_even = true;
    for (size_t i = 0; i < box_count(l->above); i++) {
        l->old_coast[i] = ffl_clampf(l->old_coast[i], -MOST_COAST, MOST_COAST);
        is_even &= l->old_coast[i] == l->old_coast[0] && l->old_alluvium[i] == 0;
    }
    for (size_t i = 0; is_even && i < count; i++)
        l->coast[i] = scale * l->old_coast[0];
    if (is_even)
        return FFL_OK;
    const ffl_noise *noises = l->t->land->settings.continents->noises;
    const ffl_window window = {
        l->box.x + ffl_noise_shift(l) * l->scale, l->box.z, l->box.w, l->box.h, 1 / scale, 1 / scale};
    float *values = FFL_SCRATCH(job, float, 3 * count), *ragged;
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < 3; n++)
        FFL_TRY(ffl_noise_grid(job, &noises[FFL_REGION_WARP_X + n], &window, values + n * count,
                               (size_t)l->box.w));
    FFL_TRY(ffl_rough_trait_over(job, l->t->land, FFL_TRAIT_RAGGED, l->box, l->t->level, &ragged));
    for (int j = 0, at = 0; j < l->box.h; j++)
        for (int i = 0; i < l->box.w; i++, at++) {
            const float u = (float)(i % l->scale) / scale - FFL_WARP * values[at];
            const float v = (float)(j % l->scale) / scale - FFL_WARP * values[count + at];
            const int column = ffl_clampi(i / l->scale + (int)ffl_floor(u), 0, l->above.w - 2);
            const int row = ffl_clampi(j / l->scale + (int)ffl_floor(v), 0, l->above.h - 2);
            const float old = ffl_bilinear(l->old_coast + row * l->above.w + column, l->above.w,
                                           u - floorf(u), v - floorf(v));
            const float laid = ffl_bilinear(l->old_alluvium + row * l->above.w + column, l->above.w,
                                            u - floorf(u), v - floorf(v));
            l->fray[at] = values[2 * count + at];
            l->alluvium[at] = ffl_clampf(laid + PLAIN_NOISE * laid * (1 - laid) * l->fray[at], 0, 1);
            const float near = ffl_ramp(0.99f * MOST_COAST, 0.4f * MOST_COAST, fabsf(old));
            l->coast[at] = scale * (old + near * SHORE_NOISE * ragged[at] * l->fray[at]);
        }
    return FFL_OK;
}

ffl_status ffl_draw_first_coast(ffl_job *job, ffl_laying *l)
{
    const ffl_terrain *t = l->t;
    const float cell = cell_size(t->level);
    float *inland, *hills;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_INLAND, l->box, t->level, &inland));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, l->box, t->level, &hills));
    for (size_t i = 0; i < box_count(l->box); i++)
        l->coast[i] = inland[i] / cell;
    for (const ffl_inland_sea *sea = l->seas; sea < l->seas + l->sea_count; sea++) {
        const ffl_box middle = {ffl_floor(sea->x / cell), ffl_floor(sea->z / cell), 1, 1};
        const ffl_box near = box_overlap(box_grown(middle, (int)(FFL_BASIN_M / cell) + 2), l->box);
        for (int64_t z = near.z; z < near.z + near.h; z++)
            for (int64_t x = near.x; x < near.x + near.w; x++) {
                const ptrdiff_t i = box_index(l->box, x, z);
                const float beyond = ffl_beyond_sea(sea, (double)x * cell, (double)z * cell);
                const float from_middle = (beyond + sea->radius) * (1 + 0.6f * hills[i]);
                l->coast[i] = ffl_minf(l->coast[i], (from_middle - sea->radius) / cell - 0.3f);
            }
    }
    return FFL_OK;
}

bool ffl_is_shallows(const ffl_terrain *t, int i)
{
    enum { CLEAR = 3 };
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    if (shores[i].inland > 0 || shores[i].inland == -INT8_MAX || t->height[i] != t->land->deep ||
        ffl_beyond_core(t, i) > (float)(ffl_piece_margin(t->level) - CLEAR - 1))
        return false;
    for (int row = -CLEAR; row <= CLEAR; row++)
        for (int column = -CLEAR; column <= CLEAR; column++)
            if (t->trunks[i + row * t->box.w + column].area > 0)
                return false;
    return true;
}
