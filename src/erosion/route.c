/* Routing. Basins share nothing, so however they are shared among threads, the bits are the same. */
#include "erosion/drainage.h"

#include "base/hash.h"

#include <string.h>

typedef struct routing {
    ffl_terrain *t;
    ffl_basin_visitor *visit;
    const void *user;
    /* For each set of donors: their offsets, and how many. Copying all eight avoids a branch. */
    int offsets[256][WAYS];
    uint8_t counts[256];
} routing;

/* The rows of a band that have a row on either side. */
static void inner_rows(const ffl_terrain *t, size_t band, int rim, int *first, int *end)
{
    *first = ffl_maxi((int)band * FFL_BAND, rim);
    *end = ffl_mini(((int)band + 1) * FFL_BAND, t->box.h - rim);
}

static ffl_status choose_ways(ffl_job *job, void *user, size_t band)
{
    ffl_terrain *t = ((routing *)user)->t;
    uint32_t salt = (uint32_t)ffl_hash(t->land->settings.seed, (uint64_t)t->level + 100);
    int w = t->box.w, row, end;
    for (inner_rows(t, band, 2, &row, &end); row < end; row++)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->choose_ways(t->height + row * w + 2, w, (uint32_t)t->box.x + 2,
                          (uint32_t)(t->box.z + row), salt, w - 4, t->way + row * w + 2);
    return FFL_OK;
}

static ffl_status find_donors(ffl_job *job, void *user, size_t band)
{
    ffl_terrain *t = ((routing *)user)->t;
    int w = t->box.w, row, end;
    for (inner_rows(t, band, 1, &row, &end); row < end; row++)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->find_donors(t->way + row * w + 1, w, w - 2, t->donors + row * w + 1);
    return FFL_OK;
}

/* Lists the outlets that water arrives at. They lie along coasts, so runs of eight samples that are all
 * inland or all open sea are skipped. */
static int find_mouths(const ffl_terrain *t, int first, int end, int *restrict mouths)
{
    enum { RUN = sizeof(uint64_t) };
    int count = 0;
    for (int start = first; start < end; start += RUN) {
        uint64_t ways = UINT64_MAX, donors = UINT64_MAX;
        if (start + RUN <= end) {
            memcpy(&ways, t->way + start, RUN);
            memcpy(&donors, t->donors + start, RUN);
        }
        if (!donors || !(ways & OUTLET * 0x0101010101010101u))
            continue;
        for (int i = start; i < ffl_mini(start + RUN, end); i++) {
            mouths[count] = i;
            count += (t->way[i] == OUTLET) & (t->donors[i] != 0);
        }
    }
    return count;
}

/* The basins whose outlets lie in the band. */
static ffl_status walk_basins(ffl_job *job, void *user, size_t band)
{
    const routing *r = user;
    ffl_terrain *t = r->t;
    int w = t->box.w, row, end, count = 0;
    size_t most = (size_t)t->land_count + (size_t)FFL_BAND * w + WAYS;
    int *restrict sample = FFL_SCRATCH(job, int, most), *restrict below = FFL_SCRATCH(job, int, most);
    if (!sample || !below)
        return FFL_FAIL_MEMORY(job->error);
    for (inner_rows(t, band, 1, &row, &end); row < end; row++)
        count += find_mouths(t, row * w + 1, (row + 1) * w - 1, sample + count);
    ffl_basins basins = {.outlets = count, .sample = sample, .below = below};
    for (int q = 0; q < count; q++) {
        int i = sample[q], donors = t->donors[i], found[WAYS];
        for (int k = 0; k < WAYS; k++)
            found[k] = i + r->offsets[donors][k];
        memcpy(sample + count, found, sizeof found);
        for (int k = 0; k < WAYS; k++)
            below[count + k] = q;
        count += r->counts[donors];
    }
    basins.count = count;
    basins.area = FFL_SCRATCH(job, float, count + FFL_MAX_LANES);
    if (!basins.area)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < count + FFL_MAX_LANES; q++)
        basins.area[q] = cell_size(2 * t->level);
    for (int q = count - 1; q >= basins.outlets; q--)
        basins.area[below[q]] += basins.area[q];
    return count ? r->visit(job, t, &basins, r->user) : FFL_OK;
}

ffl_status ffl_route(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, const void *user)
{
    routing r = {.t = t, .visit = visit, .user = user};
    for (int k = 0; k < WAYS; k++)
        for (int rest = 0; rest < 1 << k; rest++) {
            memcpy(r.offsets[1 << k | rest], r.offsets[rest], sizeof r.offsets[0]);
            r.offsets[1 << k | rest][r.counts[rest]] = way_offset(k, t->box.w);
            r.counts[1 << k | rest] = (uint8_t)(r.counts[rest] + 1);
        }
    FFL_TRY(ffl_parallel_for(job, band_count(t), choose_ways, &r));
    FFL_TRY(ffl_parallel_for(job, band_count(t), find_donors, &r));
    return ffl_parallel_for(job, band_count(t), walk_basins, &r);
}
