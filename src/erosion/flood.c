/* Priority flood (Barnes, Lehman and Mulla 2014), with buckets of height in place of a heap. Within a
 * bucket the order is first come, first served, so a spill level can be a bucket's depth too high. */
#include "erosion/drainage.h"

#include <string.h>

enum { MOST_BUCKETS = 1 << 15, POLL_BUCKETS = 1024 };

typedef enum flood_kind { SLOPING, LEVEL, BEDS } flood_kind;

typedef struct flood {
    ffl_terrain *t;
    flood_kind kind;
    int *spill;
    uint8_t *closed;
    int *next;         /* links each bucket's samples; 0 ends a list, and is always an outlet */
    int *first, *last; /* by bucket, and then one more for the hollow that is being filled */
    int buckets, current;
    float lowest, rate;
    int offsets[WAYS];
} flood;

static void append(flood *f, int bucket, int i)
{
    *(f->first[bucket] ? &f->next[f->last[bucket]] : &f->first[bucket]) = i;
    f->last[bucket] = i;
    f->next[i] = 0;
}

static void enqueue(flood *f, int i)
{
    float bucket = (f->t->height[i] - f->lowest) * f->rate;
    append(f, (int)ffl_clampf(bucket, (float)f->current, (float)(f->buckets - 1)), i);
}

static unsigned open_ways(const flood *f, int i)
{
    unsigned open = 0;
    for (int way = 0; way < WAYS; way++)
        open |= (unsigned)!f->closed[i + f->offsets[way]] << way;
    return open;
}

/* Floods the hollow that starts at `first` whole, so that no other way in can claim part of it. */
static void fill_level(flood *f, int first, int way_out, float level)
{
    ffl_terrain *t = f->t;
    t->receiver[first] = (uint8_t)(way_out | WAY_FIXED);
    append(f, f->buckets, first);
    for (int i = first; i; i = f->next[i]) {
        t->height[i] = level;
        f->spill[i] = first;
        for (int way = 0; way < WAYS; way++) {
            int j = i + f->offsets[way];
            if (f->closed[j])
                continue;
            f->closed[j] = 1;
            if (t->height[j] > level) {
                enqueue(f, j);
                continue;
            }
            t->receiver[j] = (uint8_t)((way ^ 1) | WAY_FIXED);
            append(f, f->buckets, j);
        }
    }
    f->first[f->buckets] = 0;
}

static void spread(flood *f, int i)
{
    static const uint8_t LOWEST_BIT[16] = {0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0};
    ffl_terrain *t = f->t;
    float here = t->height[i], rise = cell_size(t->level) * least_slope(here);
    for (unsigned open = open_ways(f, i); open; open &= open - 1) {
        int way = open & 15 ? LOWEST_BIT[open & 15] : 4 + LOWEST_BIT[open >> 4],
            j = i + f->offsets[way];
        f->closed[j] = 1;
        if (f->kind != LEVEL) {
            /* An uneven rise keeps rivers from crossing the fill in straight lines. */
            float dice = (float)(int)((uint32_t)j * (uint32_t)j * 0x9E3779B1u >> 24) * 0x1p-8f;
            t->height[j] = ffl_maxf(t->height[j], here + rise * (1.5f + 3 * dice * dice));
        } else if (t->height[j] <= here) {
            fill_level(f, j, way ^ 1, here);
            open = open_ways(f, i) | 1u << way;
            continue;
        }
        enqueue(f, j);
    }
}

static void start(flood *f)
{
    const ffl_terrain *t = f->t;
    int w = t->box.w, count = (int)box_count(t->box);
    const bool beds = f->kind == BEDS;
    const uint8_t *way = t->receiver;
    uint8_t *closed = f->closed;
    for (int i = 0; i < count; i++)
        closed[i] = beds ? !(way[i] & WAY_FIXED) : way[i] == OUTLET;
    if (beds) {
        for (const int *sink = t->lake_sinks; *sink; sink++) {
            f->closed[*sink] = 1;
            enqueue(f, *sink);
        }
        return;
    }
    for (int i = w + 1; i < count - w - 1; i++) {
        uint64_t run[3];
        /* Open sea is skipped six samples at a time. */
        if (i + w + 7 < count) {
            for (int row = 0; row < 3; row++)
                memcpy(&run[row], f->closed + i + (row - 1) * w - 1, sizeof *run);
            if ((run[0] & run[1] & run[2]) == 0x0101010101010101u) {
                i += 5;
                continue;
            }
        }
        if (f->closed[i] && open_ways(f, i))
            enqueue(f, i);
    }
}

static ffl_status run_flood(ffl_job *job, ffl_terrain *t, flood_kind kind, int *spill)
{
    ffl_mark mark = ffl_scratch_mark(job);
    flood f = {.t = t, .kind = kind, .spill = spill};
    f.buckets = ffl_clampi(2 * t->land_count, 256, MOST_BUCKETS);
    f.lowest = t->land->lowest_outlet;
    f.rate = (float)f.buckets / (t->land->high - f.lowest);
    f.first = FFL_SCRATCH(job, int, f.buckets + 1);
    f.last = FFL_SCRATCH(job, int, f.buckets + 1);
    f.closed = FFL_SCRATCH(job, uint8_t, box_count(t->box));
    f.next = FFL_SCRATCH(job, int, box_count(t->box));
    if (!f.first || !f.last || !f.closed || !f.next)
        return FFL_FAIL_MEMORY(job->error);
    memset(f.first, 0, (size_t)(f.buckets + 1) * sizeof *f.first);
    for (int way = 0; way < WAYS; way++)
        f.offsets[way] = way_offset(way, t->box.w);
    start(&f);
    for (; f.current < f.buckets; f.current++) {
        if (f.current % POLL_BUCKETS == 0)
            FFL_TRY(ffl_job_poll(job));
        while (f.first[f.current]) {
            int i = f.first[f.current];
            f.first[f.current] = f.next[i];
            spread(&f, i);
        }
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_flood_level(ffl_job *job, ffl_terrain *t, int *spill)
{
    return run_flood(job, t, LEVEL, spill);
}

ffl_status ffl_flood_beds(ffl_job *job, ffl_terrain *t)
{
    return run_flood(job, t, BEDS, NULL);
}

static ffl_status fill_hollows(ffl_job *job, ffl_terrain *t)
{
    return run_flood(job, t, SLOPING, NULL);
}

const ffl_stage ffl_fill_hollows = {.run = fill_hollows,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane},
                                    .is_wanted = ffl_is_raised};
