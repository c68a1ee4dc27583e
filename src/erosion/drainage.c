/* Follows water down the land. Basins share nothing, so however they are shared among threads, the bits
 * are the same. */
#include "erosion/drainage.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

/* A river that leaves the mountains needs slope to carry their gravel, so it keeps this share of the
 * mean steepness of its catchment. */
static const float CARRIED_STEEPNESS = 0.15f;

enum {
    LEAST_PARTED = 1 << 14, /* samples of land */
    PART_ENTRIES = 256,     /* of the main streams, whose tributaries are one part */
    MOST_CARRIED = 4,
    MAIN = 64 /* added to the way of a main stream */
};

typedef struct draining {
    ffl_basin_visitor *visit;
    void *user;
    bool in_parts;
    int spring_gap;  /* main streams start this many samples apart; 0 if there are none */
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
    const draining *d = user;
    uint32_t salt = (uint32_t)ffl_hash(t->land->settings.seed, (uint64_t)t->level + 100);
    int w = t->box.w, row, end;
    for (inner_rows(t, band, 2, &row, &end); row < end; row++)
        FFL_PICK_KERNELS(ffl_solve, job->context)
            ->choose_ways(t->height + row * w + 2, w, (uint32_t)t->box.x + 2,
                          (uint32_t)(t->box.z + row), salt, w - 4, t->receiver + row * w + 2);
    memcpy(d->ways + first, t->receiver + first, box_count(band));
    return FFL_OK;
}

/* The main streams are all that lies downstream of a grid of springs. No tributary has one of those,
 * so none is large. Whichever thread marks a stream, the same ones are marked in the end. */
static void mark_main_streams(const draining *d, const ffl_terrain *t, ffl_box band)
{
    atomic_uchar *ways = (atomic_uchar *)d->ways;
    const int gap = d->spring_gap, top = (int)(band.z - t->box.z);
    for (int row = (top + gap - 1) / gap * gap; row < top + band.h; row += gap)
        for (int spring = row * band.w; spring < (row + 1) * band.w; spring += gap)
            for (int i = spring; !(atomic_load_explicit(&ways[i], memory_order_relaxed) & MAIN);
                 i = receiver_of(t, i))
                atomic_store_explicit(&ways[i], t->receiver[i] | MAIN, memory_order_relaxed);
}

static ffl_status find_donors(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const draining *d = user;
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
            count += ((d->ways[i] & ~MAIN) == OUTLET) & (d->donors[i] != 0);
        }
    }
    return count;
}

typedef struct ffl_basin_part {
    ffl_basins basins;
    float *catchment;
    float *steepness, *load; /* each entry's own, and the sum over its catchment; or NULL */
    int start;               /* of a tributary: where its other entries go in a list of the whole */
    int *joins;              /* of a tributary: each outlet's entry in the main streams */
    const struct ffl_basin_part *streams;
    float *carried[MOST_CARRIED];
    int carried_count;
} part;

/* Lists all that drains to the first `count` samples, or only the main streams and the first sample of
 * each tributary. Returns the new count. */
static inline int list_donors(const draining *d, int *restrict sample, int *restrict below, int count,
                              bool only_main)
{
    for (int q = 0, outlets = count; q < count; q++) {
        const int i = sample[q];
        const int donors = only_main && q >= outlets && !(d->ways[i] & MAIN) ? 0 : d->donors[i];
        int found[WAYS];
        for (int k = 0; k < WAYS; k++)
            found[k] = i + d->offsets[donors][k];
        memcpy(sample + count, found, sizeof found);
        for (int k = 0; k < WAYS; k++)
            below[count + k] = q;
        count += d->counts[donors];
    }
    return count;
}

static void begin_sums(const ffl_terrain *t, const part *p)
{
    const int count = p->basins.count, *sample = p->basins.sample;
    const float cell_area = cell_size(2 * t->level);
    for (int q = 0; q < count + FFL_MAX_LANES; q++)
        p->catchment[q] = cell_area;
    for (int q = 0; p->load && q < count; q++)
        p->steepness[q] = p->load[q] = t->steepness[sample[q]];
}

/* Each sample's donors are added in the order of their ways, in whatever part they are. */
static void sum_downstream(const ffl_terrain *t, const part *p)
{
    const int *below = p->basins.below, outlets = p->basins.outlets;
    float *restrict catchment = p->catchment, *restrict load = p->load;
    const ffl_trunk *trunks = t->trunks;
    for (int q = p->basins.count - 1; q >= outlets; q--) {
        const float given = trunks ? trunks[p->basins.sample[q]].area : 0;
        const float area = catchment[q] = given > 0 ? given : catchment[q];
        catchment[below[q]] += area;
        if (load)
            load[below[q]] += load[q];
    }
}

static bool make_sums(ffl_job *job, const ffl_terrain *t, bool has_load, part *p)
{
    const int room = p->basins.count + FFL_MAX_LANES;
    p->basins.catchment = p->catchment = FFL_SCRATCH(job, float, (has_load ? 3 : 1) * (size_t)room);
    if (!p->catchment)
        return false;
    p->steepness = has_load ? p->catchment + room : NULL;
    p->load = has_load ? p->steepness + room : NULL;
    begin_sums(t, p);
    return true;
}

typedef struct parting {
    const draining *d;
    ffl_terrain *t;
    part *streams;
    part **tributaries; /* NULL where there are none */
    size_t count;
    int *sample, *below; /* the lists of the main streams, which have room for the whole */
    float *catchment;
} parting;

static size_t most_entries(const ffl_terrain *t, size_t outlets)
{
    return (size_t)t->land_count + outlets + WAYS;
}

static ffl_status list_tributaries(ffl_job *job, void *user, size_t n)
{
    const parting *g = user;
    const ffl_basins *streams = &g->streams->basins;
    const size_t most = most_entries(g->t, 0);
    int *sample = FFL_SCRATCH(job, int, most), *below = FFL_SCRATCH(job, int, most);
    if (!sample || !below)
        return FFL_FAIL_MEMORY(job->error);
    int joins[PART_ENTRIES], outlets = 0;
    const int first = streams->outlets + (int)n * PART_ENTRIES;
    for (int q = first; q < ffl_mini(first + PART_ENTRIES, streams->count); q++) {
        const int i = sample[outlets] = streams->sample[joins[outlets] = q];
        outlets += !(g->d->ways[i] & MAIN) & (g->d->donors[i] != 0);
    }
    if (!outlets)
        return FFL_OK;
    const size_t count = (size_t)list_donors(g->d, sample, below, outlets, false);
    const size_t room = count + FFL_MAX_LANES;
    part *p = g->tributaries[n] =
        ffl_alloc(job->context, 1, sizeof *p + sizeof joins + 5 * room * sizeof(int));
    if (!p)
        return FFL_FAIL_MEMORY(job->error);
    int *kept = (int *)(p + 1) + PART_ENTRIES;
    float *sums = (float *)(kept + 2 * room);
    *p = (part){.basins = {outlets, (int)count, memcpy(kept, sample, count * sizeof *sample),
                           memcpy(kept + room, below, count * sizeof *below), sums, .part = p},
                .catchment = sums,
                .steepness = sums + room,
                .load = g->streams->load ? sums + 2 * room : NULL,
                .joins = memcpy(p + 1, joins, (size_t)outlets * sizeof *joins),
                .streams = g->streams};
    begin_sums(g->t, p);
    sum_downstream(g->t, p);
    for (int q = 0; q < outlets; q++) {
        g->streams->catchment[joins[q]] = p->catchment[q];
        if (p->load)
            g->streams->load[joins[q]] = p->load[q];
    }
    return FFL_OK;
}

static ffl_status visit_tributaries(ffl_job *job, void *user, size_t n)
{
    const parting *g = user;
    return g->tributaries[n] ? g->d->visit(job, g->t, &g->tributaries[n]->basins, g->d->user) : FFL_OK;
}

static ffl_status append_tributaries(ffl_job *job, void *user, size_t n)
{
    (void)job;
    const parting *g = user;
    const part *p = g->tributaries[n];
    if (!p)
        return FFL_OK;
    const int outlets = p->basins.outlets, moved = p->start - outlets, *below = p->basins.below;
    const size_t count = (size_t)(p->basins.count - outlets);
    memcpy(g->sample + p->start, p->basins.sample + outlets, count * sizeof *g->sample);
    memcpy(g->catchment + p->start, p->catchment + outlets, count * sizeof *g->catchment);
    int q = outlets;
    for (; q < p->basins.count && below[q] < outlets; q++)
        g->below[q + moved] = p->joins[below[q]];
    for (int *restrict to = g->below + moved, end = p->basins.count; q < end; q++)
        to[q] = below[q] + moved;
    return FFL_OK;
}

/* Even a visitor that needs the whole gains by the parts, since each keeps to one stretch of ground. */
static ffl_status visit_whole(ffl_job *job, parting *g)
{
    ffl_basins whole = g->streams->basins;
    for (size_t n = 0; n < g->count; n++)
        if (g->tributaries[n]) {
            g->tributaries[n]->start = whole.count;
            whole.count += g->tributaries[n]->basins.count - g->tributaries[n]->basins.outlets;
        }
    whole.catchment = g->catchment = FFL_SCRATCH(job, float, whole.count + FFL_MAX_LANES);
    if (!g->catchment)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(g->catchment, g->streams->catchment, (size_t)g->streams->basins.count * sizeof(float));
    for (int q = whole.count; q < whole.count + FFL_MAX_LANES; q++)
        g->catchment[q] = 1;
    FFL_TRY(ffl_parallel_for(job, g->count, append_tributaries, g));
    return g->d->visit(job, g->t, &whole, g->d->user);
}

static ffl_status list_and_visit(ffl_job *job, parting *g)
{
    FFL_TRY(ffl_parallel_for(job, g->count, list_tributaries, g));
    sum_downstream(g->t, g->streams);
    if (!g->d->in_parts)
        return visit_whole(job, g);
    FFL_TRY(g->d->visit(job, g->t, &g->streams->basins, g->d->user));
    return ffl_parallel_for(job, g->count, visit_tributaries, g);
}

static ffl_status visit_parts(ffl_job *job, parting g)
{
    const ffl_basins *streams = &g.streams->basins;
    g.count = (size_t)(streams->count - streams->outlets + PART_ENTRIES - 1) / PART_ENTRIES;
    g.tributaries = ffl_scratch(job, g.count * sizeof(void *));
    if (!g.tributaries)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t n = 0; n < g.count; n++)
        g.tributaries[n] = NULL;
    const ffl_status status = list_and_visit(job, &g);
    for (size_t n = 0; n < g.count; n++)
        ffl_free(job->context, g.tributaries[n]);
    return status;
}

/* The basins whose outlets lie in the band. */
static ffl_status walk_basins(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const draining *d = user;
    const size_t most = most_entries(t, box_count(band));
    int *sample = FFL_SCRATCH(job, int, most), *below = FFL_SCRATCH(job, int, most);
    if (!sample || !below)
        return FFL_FAIL_MEMORY(job->error);
    int end, mains = 0;
    inner_samples(t, band, &first, &end);
    const int outlets = find_mouths(d, first, end, sample);
    if (!outlets)
        return FFL_OK;
    for (int q = 0; d->spring_gap && q < outlets; q++)
        mains += (d->ways[sample[q]] & MAIN) != 0;
    const int count = mains ? list_donors(d, sample, below, outlets, true)
                            : list_donors(d, sample, below, outlets, false);
    part p = {.basins = {outlets, count, sample, below, .mouths = outlets}};
    p.basins.part = d->in_parts ? &p : NULL;
    if (!make_sums(job, t, d->in_parts && t->steepness, &p))
        return FFL_FAIL_MEMORY(job->error);
    if (mains)
        return visit_parts(job, (parting){d, t, &p, .sample = sample, .below = below});
    sum_downstream(t, &p);
    return d->visit(job, t, &p.basins, d->user);
}

static ffl_status drain(ffl_job *job, ffl_terrain *t, draining *d)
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
    return drain(job, t, &(draining){.visit = visit, .user = user});
}

ffl_status ffl_drain_in_parts(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user)
{
    return drain(job, t, &(draining){.visit = visit, .user = user, .in_parts = true});
}

float *ffl_carried(ffl_job *job, const ffl_basins *b)
{
    float *values = FFL_SCRATCH(job, float, b->count + FFL_MAX_LANES);
    if (!values)
        return NULL;
    memset(values + b->count, 0, FFL_MAX_LANES * sizeof *values);
    part *p = b->part;
    for (int q = b->mouths; q < b->outlets; q++)
        values[q] = p->streams->carried[p->carried_count][p->joins[q]];
    if (p)
        p->carried[p->carried_count++] = values;
    return values;
}

float *ffl_stable_slopes(ffl_job *job, const ffl_terrain *t, const ffl_basins *b)
{
    float *restrict slope = FFL_SCRATCH(job, float, b->count + FFL_MAX_LANES);
    const ffl_mark mark = ffl_scratch_mark(job);
    part whole = {.basins = *b};
    const part *p = b->part ? b->part : &whole;
    if (!slope || (!b->part && !make_sums(job, t, true, &whole)))
        return NULL;
    if (!b->part)
        sum_downstream(t, &whole);
    const float cell_area = cell_size(2 * t->level), *own = p->steepness, *load = p->load;
    for (int q = 0; q < b->count; q++)
        slope[q] = ffl_lerp(own[q], load[q] * cell_area / b->catchment[q], CARRIED_STEEPNESS);
    for (int q = b->count; q < b->count + FFL_MAX_LANES; q++)
        slope[q] = 1;
    FFL_PICK_KERNELS(ffl_solve, job->context)
        ->stable_slopes(slope, b->catchment, t->land->talus, b->count, slope);
    ffl_scratch_rewind(job, mark);
    return slope;
}
