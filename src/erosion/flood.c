/* Priority flood (Barnes, Lehman and Mulla 2014), with buckets of height in place of a heap. Within a
 * bucket the order is first come, first served, so a spill level can be a bucket's depth too high.
 *
 * The heights depend on that order, so a flood has one thread. hollows.c needs no order, and is used
 * wherever other heights will do. To be quick, this takes a bucket's samples in batches, and each step
 * for a whole batch. Those loops have no branch to mispredict and no store whose address is late, so
 * their scattered reads overlap. */
#include "erosion/drainage.h"

#include <string.h>

enum { MOST_BUCKETS = 1 << 15, POLL_BUCKETS = 1024, BATCH = 32, MOST_REACHED = BATCH * WAYS };

typedef enum flood_kind { SLOPING, LEVEL, BEDS } flood_kind;

/* The first entries are the buckets' heads. The rest are used again and again, to stay in cache. */
typedef struct entry {
    int next; /* 0 at the end */
    int sample;
} entry;

typedef struct flood {
    ffl_terrain *t;
    int *spill;
    int *hollow;     /* room to list the samples of one */
    uint8_t *closed; /* a bit for each sample */
    entry *entries;
    int *last;   /* each bucket's last entry */
    int *spares; /* entries that were given back */
    int used, spare_count;
    float lowest, rate, current, top; /* the last two are buckets */
    int offsets[WAYS];
    /* For each block of three by three closed bits: the open ways from its middle, and how many. */
    uint8_t open[512][WAYS], open_count[512];
} flood;

static inline int bucket_of(const flood *f, float height)
{
    return (int)ffl_clampf((height - f->lowest) * f->rate, f->current, f->top);
}

static inline void enqueue(flood *f, const int *samples, const float *heights, int count)
{
    int buckets[MOST_REACHED], before[MOST_REACHED];
    for (int n = 0; n < count; n++)
        buckets[n] = bucket_of(f, heights[n]);
    while (f->spare_count < count)
        f->spares[f->spare_count++] = f->used++;
    const int *taken = f->spares + (f->spare_count -= count);
    int *last = f->last;
    entry *entries = f->entries;
    for (int n = 0; n < count; n++) {
        const int at = taken[n];
        before[n] = last[buckets[n]];
        last[buckets[n]] = at;
        entries[at] = (entry){0, samples[n]};
    }
    for (int n = 0; n < count; n++)
        entries[before[n]].next = taken[n];
}

static void enqueue_one(flood *f, int i)
{
    enqueue(f, &i, f->t->height + i, 1);
}

static bool is_closed(const uint8_t *closed, int i)
{
    return closed[i >> 3] >> (i & 7) & 1;
}

static void toggle(uint8_t *closed, int i)
{
    closed[i >> 3] ^= (uint8_t)(1 << (i & 7));
}

/* Closes three samples from `i` on, and returns their bits as they were. */
static inline unsigned close_three(uint8_t *closed, int i)
{
    uint8_t *at = closed + (i >> 3);
    const unsigned was = at[0] | (unsigned)at[1] << 8, now = was | 7u << (i & 7);
    at[0] = (uint8_t)now;
    at[1] = (uint8_t)(now >> 8);
    return was >> (i & 7) & 7;
}

static inline unsigned close_around(uint8_t *closed, int i, int w)
{
    const unsigned north = close_three(closed, i - w - 1), middle = close_three(closed, i - 1);
    return north | middle << 3 | close_three(closed, i + w - 1) << 6;
}

/* Floods the hollow that starts at `first` whole, so that no other way in can claim part of it. */
static void fill_level(flood *f, int first, int way_out, float level)
{
    ffl_terrain *t = f->t;
    int end = 0;
    t->receiver[f->hollow[end++] = first] = (uint8_t)(way_out | WAY_FIXED);
    for (int n = 0; n < end; n++) {
        const int i = f->hollow[n];
        t->height[i] = level;
        f->spill[i] = first;
        for (int way = 0; way < WAYS; way++) {
            const int j = i + f->offsets[way];
            if (is_closed(f->closed, j))
                continue;
            toggle(f->closed, j);
            if (t->height[j] > level)
                enqueue_one(f, j);
            else
                t->receiver[f->hollow[end++] = j] = (uint8_t)((way ^ 1) | WAY_FIXED);
        }
    }
}

typedef struct batch {
    int taken[BATCH], taken_count;
    /* Their open neighbours. A step is the number of the one taken, times WAYS, plus the way. */
    int count;
    uint8_t steps[MOST_REACHED + WAYS];
    int reached[MOST_REACHED];
    float here[MOST_REACHED], there[MOST_REACHED]; /* the heights at the ends of each step */
} batch;

static void take(flood *f, int bucket, batch *b)
{
    entry *entries = f->entries;
    int count = 0, at = entries[bucket].next, *spares = f->spares + f->spare_count;
    for (; at && count < BATCH; at = entries[at].next, count++) {
        b->taken[count] = entries[at].sample;
        spares[count] = at;
    }
    f->spare_count += b->taken_count = count;
    entries[bucket].next = at;
    f->last[bucket] = at ? f->last[bucket] : bucket;
}

/* Lists and closes the open neighbours of those taken, from number `first` on. */
static void reach(const flood *f, batch *b, int first)
{
    uint8_t *closed = f->closed;
    const float *height = f->t->height;
    const int end = b->taken_count, w = f->t->box.w;
    unsigned blocks[BATCH];
    int count = 0;
    for (int n = first; n < end; n++)
        blocks[n] = close_around(closed, b->taken[n], w);
    for (int n = first; n < end; n++) {
        uint64_t steps;
        memcpy(&steps, f->open[blocks[n]], WAYS);
        steps += (uint64_t)n * WAYS * 0x0101010101010101u;
        const int found = f->open_count[blocks[n]];
        memcpy(b->steps + count, &steps, WAYS);
        count += found;
    }
    for (int n = 0; n < count; n++) {
        const int i = b->taken[b->steps[n] / WAYS], j = i + f->offsets[b->steps[n] % WAYS];
        b->reached[n] = j;
        b->here[n] = height[i];
        b->there[n] = height[j];
    }
    b->count = count;
}

static void spread_sloping(flood *f, batch *b)
{
    float *height = f->t->height;
    const float cell = cell_size(f->t->level) * f->t->land->slack;
    reach(f, b, 0);
    for (int n = 0; n < b->count; n++) {
        const uint32_t j = f->t->first_dice + (uint32_t)b->reached[n];
        /* An uneven rise keeps rivers from crossing the fill in straight lines. */
        const float dice = (float)(int)(j * j * 0x9E3779B1u >> 24) * 0x1p-8f;
        const float rise = cell * least_slope(b->here[n]) * (1.5f + 3 * dice * dice);
        b->there[n] = ffl_maxf(b->there[n], b->here[n] + rise);
    }
    for (int n = 0; n < b->count; n++)
        height[b->reached[n]] = b->there[n];
    enqueue(f, b->reached, b->there, b->count);
}

/* A hollow is filled as soon as it is met. What was listed after it is opened, and listed anew. */
static void spread_level(flood *f, batch *b)
{
    for (int first = 0;;) {
        reach(f, b, first);
        int n = 0;
        while (n < b->count && !(b->there[n] <= b->here[n]))
            n++;
        enqueue(f, b->reached, b->there, n);
        if (n == b->count)
            return;
        for (int later = n + 1; later < b->count; later++)
            toggle(f->closed, b->reached[later]);
        first = b->steps[n] / WAYS;
        fill_level(f, b->reached[n], b->steps[n] % WAYS ^ 1, b->here[n]);
    }
}

static uint64_t eight_bytes(const uint8_t *p)
{
    return p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
           (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
}

/* Closes the outlets or, for beds, all that has no fixed way; and what lies past the end. */
static void close_start(flood *f, flood_kind kind)
{
    _Static_assert(OUTLET == 1 << 3 && WAY_FIXED == 1 << 4, "each is told by one bit");
    const uint8_t *way = f->t->receiver;
    uint8_t *closed = f->closed;
    const int count = (int)box_count(f->t->box), bit = kind == BEDS ? 4 : 3;
    const unsigned flip = kind == BEDS ? 255 : 0;
    for (int i = 0; i < count / 8; i++) {
        const uint64_t marks = eight_bytes(way + 8 * i) >> bit & 0x0101010101010101u;
        closed[i] = (uint8_t)(marks * 0x0102040810204080u >> 56 ^ flip);
    }
    memset(closed + count / 8, 255, 2 * sizeof(uint64_t)); /* the last rows are outlets */
}

/* Queues the closed samples that have an open neighbour, 48 at a time. */
static void queue_shores(flood *f)
{
    enum { RUN = 48 };
    const int w = f->t->box.w, end = (int)box_count(f->t->box) - w - 1;
    for (int i = w + 1; i < end; i += RUN) {
        uint64_t rows[3];
        for (int row = 0, at = i - w - 1; row < 3; row++, at += w)
            rows[row] = eight_bytes(f->closed + (at >> 3)) >> (at & 7);
        const uint64_t open = ~(rows[0] & rows[1] & rows[2]);
        uint64_t shores = rows[1] >> 1 & (open | open >> 1 | open >> 2) & ((UINT64_C(1) << RUN) - 1);
        for (int j = i; shores && j < end; j++, shores >>= 1)
            if (shores & 1)
                enqueue_one(f, j);
    }
}

static void list_open_ways(flood *f)
{
    int blocks[256] = {511}; /* by a bit for each open way */
    for (int way = 0; way < WAYS; way++) {
        f->offsets[way] = way_offset(way, f->t->box.w);
        for (int rest = 0; rest < 1 << way; rest++) {
            const int from = blocks[rest], block = from ^ 1 << (4 + way_offset(way, 3));
            blocks[1 << way | rest] = block;
            memcpy(f->open[block], f->open[from], WAYS);
            f->open[block][f->open_count[from]] = (uint8_t)way;
            f->open_count[block] = (uint8_t)(f->open_count[from] + 1);
        }
    }
}

static ffl_status run_flood(ffl_job *job, ffl_terrain *t, flood_kind kind, int *spill)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const int buckets = t->trunks ? MOST_BUCKETS : ffl_clampi(2 * t->land_count, 256, MOST_BUCKETS);
    const size_t count = box_count(t->box);
    flood *f = &(flood){.t = t,
                        .spill = spill,
                        .used = buckets,
                        .lowest = t->land->lowest_outlet,
                        .rate = (float)buckets / (t->land->high - t->land->lowest_outlet),
                        .top = (float)(buckets - 1)};
    f->closed = FFL_SCRATCH(job, uint8_t, count / 8 + 2 * sizeof(uint64_t));
    f->last = FFL_SCRATCH(job, int, buckets);
    f->entries = FFL_SCRATCH(job, entry, (size_t)buckets + count);
    f->spares = FFL_SCRATCH(job, int, count);
    f->hollow = FFL_SCRATCH(job, int, kind == LEVEL ? count : 0);
    if (!f->closed || !f->last || !f->entries || !f->spares || !f->hollow)
        return FFL_FAIL_MEMORY(job->error);
    for (int bucket = 0; bucket < buckets; bucket++)
        f->entries[f->last[bucket] = bucket].next = 0;
    list_open_ways(f);
    close_start(f, kind);
    if (kind != BEDS)
        queue_shores(f);
    for (const int *sink = t->lake_sinks; kind == BEDS && *sink; sink++) {
        if (!is_closed(f->closed, *sink))
            toggle(f->closed, *sink);
        enqueue_one(f, *sink);
    }
    for (int bucket = 0; bucket < buckets; bucket++) {
        if (bucket % POLL_BUCKETS == 0)
            FFL_TRY(ffl_job_poll(job));
        for (batch b; f->entries[bucket].next;) {
            f->current = (float)bucket;
            take(f, bucket, &b);
            (kind == LEVEL ? spread_level : spread_sloping)(f, &b);
        }
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* The least change to the first heights moves rivers everywhere. So land that differs from plain land
 * only by later stages is flooded as that is, and keeps its valleys. */
static bool has_plain_valleys(const ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    return !ffl_is_continent(land) && s->lowland == 0 && !ffl_is_driven(&s->drives.youth) &&
           !ffl_is_driven(&s->drives.folds) && !ffl_is_driven(&s->drives.faults) &&
           !ffl_is_driven(&s->drives.ice);
}

ffl_status ffl_flood_level(ffl_job *job, ffl_terrain *t, int *spill)
{
    return has_plain_valleys(t->land) ? run_flood(job, t, LEVEL, spill) : ffl_fill_level(job, t, spill);
}

ffl_status ffl_flood_beds(ffl_job *job, ffl_terrain *t)
{
    return run_flood(job, t, BEDS, NULL);
}

static ffl_status flood_hollows(ffl_job *job, ffl_terrain *t)
{
    return has_plain_valleys(t->land) ? run_flood(job, t, SLOPING, NULL) : ffl_fill_hollows.run(job, t);
}

const ffl_stage ffl_flood_hollows = {.run = flood_hollows,
                                     .planes = {&ffl_height_plane, &ffl_receiver_plane},
                                     .is_wanted = ffl_is_raised};
