/* Lists basins from their mouths up. A large one is listed in parts: its main streams, and then their
 * tributaries, which share nothing and so go to any thread. */
#include "erosion/basins.h"

#include "base/memory.h"

#include <string.h>

/* A river that leaves the mountains needs slope to carry their gravel, so it keeps this share of the
 * mean steepness of its catchment. */
static const float CARRIED_STEEPNESS = 0.15f;

enum {
    PART_ENTRIES = 256, /* of the main streams, whose tributaries are one part */
    MOST_CARRIED = 4
};

typedef struct ffl_basin_part {
    ffl_basins basins;
    float *catchment;
    float *steepness, *load; /* each entry's own, and the sum over its catchment; or NULL */
    int start;               /* of a tributary: where its other entries go in a list of the whole */
    int *joins;              /* of a tributary: each outlet's entry in the main streams */
    const struct ffl_basin_part *streams;
    const struct parting *whole; /* if the parts have been put in one list */
    float *carried[MOST_CARRIED];
    int carried_count;
} part;

/* Lists all that drains to the first `count` samples, or only the main streams and the first sample of
 * each tributary. Returns the new count. */
static inline int list_donors(const ffl_draining *d, int *restrict sample, int *restrict below,
                              int count, bool only_main)
{
    for (int q = 0, outlets = count; q < count; q++) {
        const int i = sample[q];
        const int donors = only_main && q >= outlets && !(d->ways[i] & WAY_MAIN) ? 0 : d->donors[i];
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
    /* Most often a continent's trunks are all outlets, and then need no look. */
    int ways = 0;
    for (int q = outlets; t->trunks && q < p->basins.count; q++)
        ways |= t->receiver[p->basins.sample[q]];
    const ffl_trunk *trunks = ways & WAY_TRUNK ? t->trunks : NULL;
    for (int q = p->basins.count - 1; q >= outlets; q--) {
        if (trunks && trunks[p->basins.sample[q]].area > 0)
            catchment[q] = trunks[p->basins.sample[q]].area;
        catchment[below[q]] += catchment[q];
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
    const ffl_draining *d;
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
    int joins[PART_ENTRIES] = {0}, outlets = 0;
    const int first = streams->outlets + (int)n * PART_ENTRIES;
    for (int q = first; q < ffl_mini(first + PART_ENTRIES, streams->count); q++) {
        const int i = sample[outlets] = streams->sample[joins[outlets] = q];
        outlets += !(g->d->ways[i] & WAY_MAIN) & (g->d->donors[i] != 0);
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
    whole.part = &(part){.whole = g};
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

ffl_status ffl_visit_basins(ffl_job *job, ffl_terrain *t, const ffl_draining *d, const int *mouths,
                            int outlets)
{
    const size_t most = most_entries(t, (size_t)outlets);
    int *sample = FFL_SCRATCH(job, int, most), *below = FFL_SCRATCH(job, int, most), mains = 0;
    if (!sample || !below)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(sample, mouths, (size_t)outlets * sizeof *sample);
    for (int q = 0; d->spring_gap && q < outlets; q++)
        mains += (d->ways[sample[q]] & WAY_MAIN) != 0;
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
    const part *p = b->part && b->part->load ? b->part : &whole;
    if (!slope || (p == &whole && !make_sums(job, t, true, &whole)))
        return NULL;
    if (p == &whole)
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

typedef struct walking {
    const parting *g;
    const ffl_basins *whole;
    ffl_stretch_task *run;
    void *user;
} walking;

static void walk_stretch(const walking *w, int first, int end)
{
    ffl_basins stretch = *w->whole;
    stretch.outlets = first;
    stretch.count = end;
    w->run(w->g->t, &stretch, w->user);
}

static ffl_status walk_tributaries(ffl_job *job, void *user, size_t n)
{
    (void)job;
    const walking *w = user;
    const part *p = w->g->tributaries[n];
    if (p)
        walk_stretch(w, p->start, p->start + p->basins.count - p->basins.outlets);
    return FFL_OK;
}

ffl_status ffl_walk(ffl_job *job, ffl_terrain *t, const ffl_basins *b, ffl_heading heading,
                    ffl_stretch_task *run, void *user)
{
    if (!b->part || !b->part->whole) {
        run(t, b, user);
        return FFL_OK;
    }
    walking w = {b->part->whole, b, run, user};
    if (heading == FFL_UPSTREAM)
        walk_stretch(&w, b->outlets, w.g->streams->basins.count);
    FFL_TRY(ffl_parallel_for(job, w.g->count, walk_tributaries, &w));
    if (heading == FFL_DOWNSTREAM)
        walk_stretch(&w, b->outlets, w.g->streams->basins.count);
    return FFL_OK;
}
