/* Follows water down the land. Basins share nothing, so however they are shared among threads, the bits
 * are the same. */
#include "erosion/drainage.h"

#include "base/hash.h"

#include <string.h>

/* A river that leaves the mountains needs slope to carry their gravel, so it keeps this share of the
 * mean steepness of its catchment. */
static const float CARRIED_STEEPNESS = 0.15f;

typedef struct draining {
    ffl_basin_visitor *visit;
    void *user;
    uint8_t *donors; /* by sample: a bit for each way from which water arrives */
    /* For each set of donors: their offsets, and how many. Copying all eight avoids a branch. */
    int offsets[256][WAYS];
    uint8_t counts[256];
    uint8_t *ways; /* a copy of the receivers, which a visitor may change while outlets are sought */
} draining;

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
    (void)first, (void)user;
    uint32_t salt = (uint32_t)ffl_hash(t->land->settings.seed, (uint64_t)t->level + 100);
    int w = t->box.w, row, end;
    for (inner_rows(t, band, 2, &row, &end); row < end; row++)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->choose_ways(t->height + row * w + 2, w, (uint32_t)t->box.x + 2,
                          (uint32_t)(t->box.z + row), salt, w - 4, t->receiver + row * w + 2);
    return FFL_OK;
}

static ffl_status find_donors(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const draining *d = user;
    memcpy(d->ways + first, t->receiver + first, box_count(band));
    int end;
    inner_samples(t, band, &first, &end);
    if (first < end)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->find_donors(t->receiver + first, t->box.w, end - first, d->donors + first);
    return FFL_OK;
}

/* Lists the outlets that water arrives at. They lie along coasts, so runs of eight samples that are all
 * inland or all open sea are skipped. */
static int find_mouths(const draining *d, int first, int end, int *restrict mouths)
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
            count += (d->ways[i] == OUTLET) & (d->donors[i] != 0);
        }
    }
    return count;
}

/* The basins whose outlets lie in the band. */
static ffl_status walk_basins(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const draining *d = user;
    size_t most = (size_t)t->land_count + box_count(band) + WAYS;
    int *restrict sample = FFL_SCRATCH(job, int, most), *restrict below = FFL_SCRATCH(job, int, most);
    if (!sample || !below)
        return FFL_FAIL_MEMORY(job->error);
    int end;
    inner_samples(t, band, &first, &end);
    int count = find_mouths(d, first, end, sample);
    const int outlets = count;
    for (int q = 0; q < count; q++) {
        int i = sample[q], donors = d->donors[i], found[WAYS];
        for (int k = 0; k < WAYS; k++)
            found[k] = i + d->offsets[donors][k];
        memcpy(sample + count, found, sizeof found);
        for (int k = 0; k < WAYS; k++)
            below[count + k] = q;
        count += d->counts[donors];
    }
    float *catchment = FFL_SCRATCH(job, float, count + FFL_MAX_LANES);
    if (!catchment)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < count + FFL_MAX_LANES; q++)
        catchment[q] = cell_size(2 * t->level);
    for (int q = count - 1; q >= outlets; q--) {
        catchment[q] = ffl_is_trunk(t, sample[q]) ? t->trunks[sample[q]].area : catchment[q];
        catchment[below[q]] += catchment[q];
    }
    return count ? d->visit(job, t, &(ffl_basins){outlets, count, sample, below, catchment}, d->user)
                 : FFL_OK;
}

ffl_status ffl_drain(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user)
{
    ffl_mark mark = ffl_scratch_mark(job);
    draining d = {.visit = visit,
                  .user = user,
                  .donors = FFL_SCRATCH(job, uint8_t, box_count(t->box)),
                  .ways = FFL_SCRATCH(job, uint8_t, box_count(t->box))};
    if (!d.donors || !d.ways)
        return FFL_FAIL_MEMORY(job->error);
    for (int k = 0; k < WAYS; k++)
        for (int rest = 0; rest < 1 << k; rest++) {
            memcpy(d.offsets[1 << k | rest], d.offsets[rest], sizeof d.offsets[0]);
            d.offsets[1 << k | rest][d.counts[rest]] = way_offset(k, t->box.w);
            d.counts[1 << k | rest] = (uint8_t)(d.counts[rest] + 1);
        }
    FFL_TRY(ffl_each_band(job, t, choose_ways, &d));
    FFL_TRY(ffl_each_band(job, t, find_donors, &d));
    FFL_TRY(ffl_each_band(job, t, walk_basins, &d));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

float *ffl_stable_slopes(ffl_job *job, const ffl_terrain *t, const ffl_basins *b)
{
    float *slope = FFL_SCRATCH(job, float, b->count + FFL_MAX_LANES);
    ffl_mark mark = ffl_scratch_mark(job);
    float *load = FFL_SCRATCH(job, float, b->count);
    if (!slope || !load)
        return NULL;
    for (int q = 0; q < b->count; q++)
        slope[q] = load[q] = t->steepness[b->sample[q]];
    for (int q = b->count - 1; q >= b->outlets; q--)
        load[b->below[q]] += load[q];
    const float cell_area = cell_size(2 * t->level);
    for (int q = 0; q < b->count; q++)
        slope[q] = ffl_lerp(slope[q], load[q] * cell_area / b->catchment[q], CARRIED_STEEPNESS);
    for (int q = b->count; q < b->count + FFL_MAX_LANES; q++)
        slope[q] = 1;
    FFL_PICK_KERNELS(ffl_solve, job->context)
        ->stable_slopes(slope, b->catchment, t->land->talus, b->count, slope);
    ffl_scratch_rewind(job, mark);
    return slope;
}
