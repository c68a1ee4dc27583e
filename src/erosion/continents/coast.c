/* The coast of a piece, before its trunks have made their banks and mouths. */
#include "erosion/continents/laying.h"

static const float SHORE_NOISE = 1.9f, MOST_COAST = 2.5f; /* in cells of the tier above */
static const float PLAIN_NOISE = 3.5f;                    /* frays the edges of alluvium */

enum { BLOCK = 7 }; /* cells of the tier above that are refined together */

/* Whether all that the warp can reach from a block is open sea or deep inland, with no alluvium. */
static bool is_even(const ffl_laying *l, ffl_box old)
{
    const ffl_box near = box_overlap(box_grown(old, 3), (ffl_box){0, 0, l->above.w, l->above.h});
    const float coast = l->old_coast[old.z * l->above.w + old.x];
    bool is_same = fabsf(coast) == MOST_COAST;
    for (int64_t row = near.z; is_same && row < near.z + near.h; row++)
        for (int64_t i = row * l->above.w + near.x, end = i + near.w; i < end; i++)
            is_same &= l->old_coast[i] == coast && l->old_alluvium[i] == 0;
    return is_same;
}

static ffl_status noise_over(ffl_job *job, const ffl_laying *l, ffl_region_noise noise, ffl_box part,
                             float *out)
{
    const double step = 1.0 / l->scale;
    const ffl_window window = {l->box.x + part.x + ffl_noise_shift(l) * l->scale,
                               l->box.z + part.z,
                               part.w,
                               part.h,
                               step,
                               step};
    return ffl_noise_grid(job, &l->t->land->settings.continents->noises[noise], &window, out,
                          (size_t)part.w);
}

static ffl_status refine_block(ffl_job *job, const ffl_laying *l, ffl_box part, const float *ragged)
{
    enum { MOST = BLOCK * BLOCK << 2 * FFL_TIER_LEVELS };
    float *east = FFL_SCRATCH(job, float, 2 * MOST), *south = east + MOST;
    if (!east)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(noise_over(job, l, FFL_REGION_WARP_X, part, east));
    FFL_TRY(noise_over(job, l, FFL_REGION_WARP_Z, part, south));
    const float scale = (float)l->scale, rate = 1 / scale;
    const int shift = FFL_TIER_LEVELS - ffl_levels_up_tier(l->t->level), mask = l->scale - 1;
    for (int j = (int)part.z, n = 0; j < part.z + part.h; j++)
        for (int i = (int)part.x, at = j * l->box.w + i; i < part.x + part.w; i++, at++, n++) {
            /* The 4 keeps these above 0, where a cast rounds down. */
            const float u = (float)(i & mask) * rate - FFL_WARP * east[n] + 4;
            const float v = (float)(j & mask) * rate - FFL_WARP * south[n] + 4;
            const int corner = ffl_clampi((j >> shift) + (int)v - 4, 0, l->above.h - 2) * l->above.w +
                               ffl_clampi((i >> shift) + (int)u - 4, 0, l->above.w - 2);
            const float across = u - (float)(int)u, down = v - (float)(int)v;
            const float old = ffl_bilinear(l->old_coast + corner, l->above.w, across, down);
            const float laid = ffl_bilinear(l->old_alluvium + corner, l->above.w, across, down);
            const float near = ffl_ramp(0.99f * MOST_COAST, 0.4f * MOST_COAST, fabsf(old));
            l->alluvium[at] = ffl_clampf(laid + PLAIN_NOISE * laid * (1 - laid) * l->fray[at], 0, 1);
            l->coast[at] = scale * (old + near * SHORE_NOISE * ragged[at] * l->fray[at]);
        }
    return FFL_OK;
}

ffl_status ffl_refine_coast(ffl_job *job, ffl_laying *l)
{
    const ffl_box all = {0, 0, l->box.w, l->box.h};
    float *ragged;
    FFL_TRY(ffl_rough_trait_over(job, l->t->land, FFL_TRAIT_RAGGED, l->box, l->t->level, &ragged));
    FFL_TRY(noise_over(job, l, FFL_REGION_SHORE, all, l->fray));
    for (size_t i = 0; i < box_count(l->above); i++)
        l->old_coast[i] = ffl_clampf(l->old_coast[i], -MOST_COAST, MOST_COAST);
    const ffl_mark mark = ffl_scratch_mark(job);
    const int side = BLOCK * l->scale;
    for (int z = 0; z < all.h; z += side)
        for (int x = 0; x < all.w; x += side) {
            const ffl_box part = box_overlap(all, (ffl_box){x, z, side, side});
            const ffl_box old = {x / l->scale, z / l->scale, BLOCK, BLOCK};
            const float coast = (float)l->scale * l->old_coast[old.z * l->above.w + old.x];
            for (int64_t row = z; row < z + part.h; row++)
                for (int64_t i = row * all.w + x, end = i + part.w; i < end; i++)
                    l->coast[i] = coast;
            if (!is_even(l, old))
                FFL_TRY(refine_block(job, l, part, ragged));
            ffl_scratch_rewind(job, mark);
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
