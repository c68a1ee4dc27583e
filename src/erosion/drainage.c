/* Follows water down the land. Basins share nothing, so however they are shared among threads, the bits
 * are the same. */
#include "erosion/basins.h"

#include "base/hash.h"
#include "erosion/hills.h"

#include <string.h>

enum { LEAST_PARTED = 1 << 13 }; /* samples of land */

/* How far the dice may mark a way down. Streams that wind much would cut hills into knolls. */
static const float WANDER = 0.85f, HILL_WANDER = 0.7f;

/* The rows of a band that are at least `rim` from the terrain's top and bottom. */
static void inner_rows(const ffl_terrain *t, ffl_box band, int rim, int *first, int *end)
{
    *first = ffl_maxi((int)(band.z - t->box.z), rim);
    *end = ffl_mini((int)(band.z - t->box.z) + band.h, t->box.h - rim);
}

/* The same with a rim of 1, as samples. The rows run on, since no water reaches their ends. */
static void inner_samples(const ffl_terrain *t, ffl_box band, int *first, int *end)
{
    inner_rows(t, band, 1, first, end);
    *first = *first * t->box.w + 1;
    *end = *end * t->box.w - 1;
}

static ffl_status choose_ways(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const ffl_draining *d = user;
    uint32_t salt = (uint32_t)ffl_hash(t->land->settings.seed, (uint64_t)t->level + 100);
    const float wander = ffl_has_hills(t->land) ? HILL_WANDER : WANDER;
    int w = t->box.w, row, end;
    for (inner_rows(t, band, 2, &row, &end); row < end; row++)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->choose_ways(t->height + row * w + 2, w, (uint32_t)t->box.x + 2,
                          (uint32_t)(t->box.z + row), salt, wander, w - 4, t->receiver + row * w + 2);
    memcpy(d->ways + first, t->receiver + first, box_count(band));
    return FFL_OK;
}

/* The main streams are all that lies downstream of a grid of springs. No tributary has one of those,
 * so none is large. Whichever thread marks a stream, the same ones are marked in the end. */
static void mark_main_streams(const ffl_draining *d, const ffl_terrain *t, ffl_box band)
{
    atomic_uchar *ways = (atomic_uchar *)d->ways;
    const int gap = d->spring_gap, top = (int)(band.z - t->box.z);
    for (int row = (top + gap - 1) / gap * gap; row < top + band.h; row += gap)
        for (int spring = row * band.w; spring < (row + 1) * band.w; spring += gap)
            for (int i = spring; !(atomic_load_explicit(&ways[i], memory_order_relaxed) & WAY_MAIN);
                 i = receiver_of(t, i))
                atomic_store_explicit(&ways[i], t->receiver[i] | WAY_MAIN, memory_order_relaxed);
}

static ffl_status find_donors(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const ffl_draining *d = user;
    if (d->spring_gap)
        mark_main_streams(d, t, band);
    int end;
    inner_samples(t, band, &first, &end);
    if (first < end)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->find_donors(t->receiver + first, t->box.w, end - first, d->donors + first);
    return FFL_OK;
}

/* Lists the outlets that water arrives at. They lie along coasts, so runs of eight samples that are all
 * inland or all open sea are skipped. */
static int find_mouths(const ffl_draining *d, int first, int end, int *restrict mouths)
{
    enum { RUN = sizeof(uint64_t) };
    int count = 0;
    for (int start = first; start < end; start += RUN) {
        uint64_t ways = UINT64_MAX, donors = UINT64_MAX;
        if (start + RUN <= end) {
            memcpy(&ways, d->ways + start, RUN);
            memcpy(&donors, d->donors + start, RUN);
        }
        if (!donors || !(ways & OUTLET * 0x0101010101010101u))
            continue;
        for (int i = start; i < ffl_mini(start + RUN, end); i++) {
            mouths[count] = i;
            count += ((d->ways[i] & ~WAY_MAIN) == OUTLET) & (d->donors[i] != 0);
        }
    }
    return count;
}

/* The basins whose outlets lie in the band. */
static ffl_status walk_basins(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    int *mouths = FFL_SCRATCH(job, int, box_count(band)), end;
    if (!mouths)
        return FFL_FAIL_MEMORY(job->error);
    inner_samples(t, band, &first, &end);
    const int count = find_mouths(user, first, end, mouths);
    return count ? ffl_visit_basins(job, t, user, mouths, count) : FFL_OK;
}

static ffl_status drain(ffl_job *job, ffl_terrain *t, ffl_draining *d)
{
    ffl_mark mark = ffl_scratch_mark(job);
    d->donors = FFL_SCRATCH(job, uint8_t, box_count(t->box));
    d->ways = FFL_SCRATCH(job, uint8_t, box_count(t->box));
    if (!d->donors || !d->ways)
        return FFL_FAIL_MEMORY(job->error);
    for (int k = 0; k < WAYS; k++)
        for (int rest = 0; rest < 1 << k; rest++) {
            memcpy(d->offsets[1 << k | rest], d->offsets[rest], sizeof d->offsets[0]);
            d->offsets[1 << k | rest][d->counts[rest]] = way_offset(k, t->box.w);
            d->counts[1 << k | rest] = (uint8_t)(d->counts[rest] + 1);
        }
    /* With this gap, the main streams and the largest tributary take about equally long. The trunks of
     * a continent leave it no large basin. */
    while (t->land_count >= LEAST_PARTED && !t->trunks &&
           d->spring_gap * d->spring_gap * d->spring_gap < t->land_count / 3)
        d->spring_gap++;
    FFL_TRY(ffl_each_band(job, t, choose_ways, d));
    FFL_TRY(ffl_each_band(job, t, find_donors, d));
    FFL_TRY(ffl_each_band(job, t, walk_basins, d));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_drain(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user)
{
    return drain(job, t, &(ffl_draining){.visit = visit, .user = user});
}

ffl_status ffl_drain_in_parts(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user)
{
    return drain(job, t, &(ffl_draining){.visit = visit, .user = user, .in_parts = true});
}
