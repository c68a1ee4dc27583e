/* Fills hollows, and touches no other ground. A sample must end above its lowest neighbour by some
 * rise, so the filled heights are shortest paths from the outlets, and the present ones are those paths
 * with a few faults. They are mended as by Ramalingam and Reps (1996).
 *
 * Samples are taken from the lowest up. One that nothing lower supports is opened: its height becomes
 * infinite, and its higher neighbours are checked in their turn. One that passes is final, and the open
 * samples beside it are settled from there. So each is taken twice, however hollows nest. */
#include "base/heap.h"
#include "base/memory.h"
#include "erosion/continents/pieces.h"
#include "erosion/drainage.h"

#include <float.h>

enum { STRIP_ROWS = 16, MOST_PUSHED = WAYS + 1 }; /* the last by one step */

/* An entry of the heap is a sample, plus one of these. At one height, checks come first. */
enum { CHECK = 0, SETTLE = 1 << 30 };
enum { QUEUED = 128 }; /* added to the receiver of a sample that is to be checked */

/* The heights of open samples. One that is due has a final neighbour, and is queued behind it. */
static const float OPEN = INFINITY, DUE = FLT_MAX;

/* An uneven rise keeps rivers from crossing the fill in straight lines. In least slopes. */
static const float LEAST_RISE = 1.5f, MOST_RISE = 4.5f;

typedef struct filling {
    const ffl_terrain *t;
    float run;      /* over which samples rise; 0 to fill hollows level */
    int first, end; /* the samples that may change: those of these whole rows, */
    int west, east; /* from this column up to that */
    ffl_heap heap;
    size_t capacity;
} filling;

/* Rounding leaves each product in the order of `low`, which least_slope would not. */
static inline float above(float low, float run)
{
    const float gain = run * FFL_LEAST_SLOPE_GAIN;
    return ffl_maxf(low * (1 + gain), low * (1 - gain)) + run * FFL_LEAST_SLOPE;
}

/* The least height for a sample whose lowest neighbour is at `low`. */
static inline float needed(const filling *f, int i, float low)
{
    const uint32_t j = f->t->first_dice + (uint32_t)i;
    const float dice = (float)(int)(j * j * 0x9E3779B1u >> 24) * 0x1p-8f;
    return above(low, f->run * (LEAST_RISE + (MOST_RISE - LEAST_RISE) * dice * dice));
}

static inline bool supports(const filling *f, float low, int i, float height)
{
    return low < height && needed(f, i, low) <= height;
}

static inline float least_of(float a, float b, float c)
{
    return ffl_minf(ffl_minf(a, b), c);
}

static inline float lowest_around(const float *at, int w)
{
    return least_of(least_of(at[-w - 1], at[-w], at[-w + 1]), ffl_minf(at[-1], at[1]),
                    least_of(at[w - 1], at[w], at[w + 1]));
}

static ffl_status make_room(ffl_job *job, filling *f, int more)
{
    const size_t count = (size_t)f->heap.count + (size_t)more;
    if (count <= f->capacity)
        return FFL_OK;
    uint64_t *entries = ffl_grow(job->context, f->heap.entries, &f->capacity, count, sizeof *entries);
    if (!entries)
        return FFL_FAIL_MEMORY(job->error);
    f->heap.entries = entries;
    return FFL_OK;
}

/* Lists the samples of a row that have no support. There must be room for all. */
static int find_pits(ffl_job *job, const filling *f, int row, int *pits)
{
    const ffl_terrain *t = f->t;
    const int w = t->box.w, first = row * w + f->west;
    if (first < f->first || first >= f->end || f->east <= f->west)
        return 0;
    const int likely = FFL_PICK_KERNELS(ffl_solve, job->context)
                           ->find_flats(t->height + first, t->receiver + first, w, f->east - f->west,
                                        1.25f * MOST_RISE * f->run, pits);
    int count = 0;
    for (int n = 0; n < likely; n++) {
        const int i = pits[count] = first + pits[n];
        count += !supports(f, lowest_around(t->height + i, w), i, t->height[i]);
    }
    return count;
}

static inline void queue_check(filling *f, int i)
{
    f->t->receiver[i] |= QUEUED;
    ffl_heap_push(&f->heap, f->t->height[i], i | CHECK);
}

static ffl_status queue_pits(ffl_job *job, filling *f, const int *pits, int count)
{
    FFL_TRY(make_room(job, f, count));
    for (int n = 0; n < count; n++)
        queue_check(f, pits[n]);
    return FFL_OK;
}

/* Whether all that may change around an opened sample is sure of other support. Most hollows are one
 * such sample, which can be raised at once. */
static bool is_alone(const filling *f, int i)
{
    const int w = f->t->box.w;
    const float *height = f->t->height;
    bool alone = true;
    for (int middle = i - w; middle <= i + w && alone; middle += w) {
        if (middle < f->first || middle >= f->end)
            continue;
        const float *at = height + middle - 2;
        float columns[5];
        for (int k = 0; k < 5; k++)
            columns[k] = least_of(at[k - w], at[k], at[k + w]);
        for (int k = 0, j = middle - 1; k < 3; k++, j++) {
            const float low = least_of(columns[k], columns[k + 1], columns[k + 2]);
            alone &= (j == i) | ((height[j] < DUE) & (needed(f, j, low) <= height[j]));
        }
    }
    return alone;
}

static void open_sample(filling *f, int i, float low)
{
    const ffl_terrain *t = f->t;
    const float was = t->height[i];
    const int column = i % t->box.w;
    t->height[i] = OPEN;
    if (f->run > 0 && column > f->west && column < f->east - 1 && is_alone(f, i)) {
        t->height[i] = needed(f, i, low);
        return;
    }
    int higher[WAYS + 1], count = 0;
    float final = OPEN; /* the lowest neighbour that will not change */
    for (int way = 0; way < WAYS; way++) {
        const int j = higher[count] = i + way_offset(way, t->box.w);
        const float height = t->height[j];
        const int to_column = column + way_x(way);
        const bool may_change = (height >= was) & (j >= f->first) & (j < f->end) &
                                (to_column >= f->west) & (to_column < f->east) &
                                (t->receiver[j] != OUTLET);
        count += may_change & (height < DUE) & !(t->receiver[j] & QUEUED);
        final = ffl_minf(final, may_change ? OPEN : height);
    }
    for (int n = 0; n < count; n++)
        queue_check(f, higher[n]);
    if (final < DUE)
        ffl_heap_push(&f->heap, needed(f, i, final), i | SETTLE);
}

/* For a sample whose height is final. */
static void queue_open_neighbours(filling *f, int i)
{
    float *height = f->t->height;
    int open[WAYS + 1], count = 0;
    for (int way = 0; way < WAYS; way++) {
        const int j = open[count] = i + way_offset(way, f->t->box.w);
        count += height[j] == OPEN;
    }
    for (int n = 0; n < count; n++) {
        height[open[n]] = DUE;
        ffl_heap_push(&f->heap, needed(f, open[n], height[i]), open[n] | SETTLE);
    }
}

/* Floods the hollow that starts at `first` whole, and leads the ways across it to there. */
static void settle_level(const filling *f, int first, float level, int *spill, int *hollow)
{
    const ffl_terrain *t = f->t;
    int end = 0, way_out = 0;
    while (t->height[first + way_offset(way_out, t->box.w)] != level)
        way_out++;
    t->receiver[hollow[end++] = first] = (uint8_t)(way_out | WAY_FIXED);
    t->height[first] = level;
    for (int n = 0; n < end; n++) {
        spill[hollow[n]] = first;
        for (int way = 0; way < WAYS; way++) {
            const int j = hollow[n] + way_offset(way, t->box.w);
            if (t->height[j] >= DUE) {
                t->height[j] = level;
                t->receiver[hollow[end++] = j] = (uint8_t)((way ^ 1) | WAY_FIXED);
            }
        }
    }
}

/* The last two are for hollows that are filled level, and else NULL. */
static ffl_status fill(ffl_job *job, filling *f, int *spill, int *hollow)
{
    float *height = f->t->height;
    for (unsigned step = 1; f->heap.count; step++) {
        if (step % (1 << 16) == 0)
            FFL_TRY(ffl_job_poll(job));
        FFL_TRY(make_room(job, f, MOST_PUSHED));
        const float level = ffl_heap_least(&f->heap);
        const int entry = ffl_heap_pop(&f->heap), i = entry & ~SETTLE;
        if (entry == i) {
            f->t->receiver[i] &= QUEUED - 1;
            const float low = lowest_around(height + i, f->t->box.w);
            if (supports(f, low, i, height[i]))
                queue_open_neighbours(f, i);
            else
                open_sample(f, i, low);
        } else if (height[i] >= DUE && spill) {
            settle_level(f, i, level, spill, hollow);
        } else if (height[i] >= DUE) {
            height[i] = level;
            queue_open_neighbours(f, i);
        }
    }
    return FFL_OK;
}

typedef struct tiling {
    int across, down;
} tiling;

typedef struct round_of_tiles {
    const ffl_terrain *t;
    tiling now, before; /* before the first, each row is a tile */
} round_of_tiles;

/* The first row or column of tile `n`. */
static int seam(int n, int tiles, int length)
{
    return (int)((int64_t)n * length / tiles);
}

/* Only the seams of the round before can have pits. */
static ffl_status queue_seams(ffl_job *job, filling *f, tiling before)
{
    const ffl_terrain *t = f->t;
    const int w = t->box.w;
    int *pits = FFL_SCRATCH(job, int, ffl_maxi(w, t->box.h));
    if (!pits)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = f->first / w * before.down / t->box.h; seam(n, before.down, t->box.h) < f->end / w;
         n++)
        FFL_TRY(queue_pits(job, f, pits, find_pits(job, f, seam(n, before.down, t->box.h), pits)));
    for (int n = 1; n < before.across; n++) {
        const int column = seam(n, before.across, w);
        int count = 0;
        for (int i = f->first + column; column >= f->west && column < f->east && i < f->end; i += w)
            if (t->receiver[i] != OUTLET && !(t->receiver[i] & QUEUED) &&
                !supports(f, lowest_around(t->height + i, w), i, t->height[i]))
                pits[count++] = i;
        FFL_TRY(queue_pits(job, f, pits, count));
    }
    return FFL_OK;
}

/* A tile's first row and column stay as they are, and so part it from the others. Ground that drains to
 * them is filled too low, if anything. The next round, with other seams, mends that. */
static ffl_status fill_tile(ffl_job *job, void *user, size_t number)
{
    const round_of_tiles *r = user;
    const ffl_terrain *t = r->t;
    const int w = t->box.w, h = t->box.h, x = (int)number % r->now.across,
              z = (int)number / r->now.across;
    filling f = {.t = t,
                 .run = cell_size(t->level) * t->land->slack,
                 .first = ffl_maxi(seam(z, r->now.down, h) + 1, 2) * w,
                 .end = ffl_mini(seam(z + 1, r->now.down, h), h - 2) * w,
                 .west = ffl_maxi(seam(x, r->now.across, w) + 1, 2),
                 .east = ffl_mini(seam(x + 1, r->now.across, w), w - 2)};
    ffl_status status = queue_seams(job, &f, r->before);
    if (status == FFL_OK)
        status = fill(job, &f, NULL, NULL);
    ffl_free(job->context, f.heap.entries);
    return status;
}

static ffl_status fill_hollows(ffl_job *job, ffl_terrain *t)
{
    if (t->trunks && !t->parent && t->level < FFL_FINEST_TIER + FFL_TIER_LEVELS)
        FFL_TRY(ffl_sink_trunks(job, t));
    const tiling rounds[] = {{1, t->box.h / STRIP_ROWS + 1}, {7, 7}, {3, 3}, {1, 1}};
    round_of_tiles r = {t, {1, t->box.h}, {0}};
    for (size_t n = 0; n < sizeof rounds / sizeof *rounds; n++) {
        r = (round_of_tiles){t, rounds[n], r.now};
        FFL_TRY(ffl_parallel_for(job, (size_t)r.now.across * (size_t)r.now.down, fill_tile, &r));
    }
    return FFL_OK;
}

const ffl_stage ffl_fill_hollows = {.run = fill_hollows,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane},
                                    .is_wanted = ffl_is_raised};

typedef struct pit_lists {
    const filling *f;
    int *pits;   /* each band's start at its first sample */
    int *counts; /* by a band's first row */
} pit_lists;

static ffl_status list_pits(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)t;
    const pit_lists *l = user;
    int count = 0;
    for (int row = first / band.w; row < first / band.w + band.h; row++) {
        l->counts[row] = 0;
        count += find_pits(job, l->f, row, l->pits + first + count);
    }
    l->counts[first / band.w] = count;
    return FFL_OK;
}

/* A lake is filled whole, so this has no tiles. */
ffl_status ffl_fill_level(ffl_job *job, ffl_terrain *t, int *spill)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const int w = t->box.w;
    filling f = {.t = t, .first = 2 * w, .end = (t->box.h - 2) * w, .west = 2, .east = w - 2};
    pit_lists l = {&f, FFL_SCRATCH(job, int, box_count(t->box)), FFL_SCRATCH(job, int, t->box.h)};
    if (!l.pits || !l.counts)
        return FFL_FAIL_MEMORY(job->error);
    ffl_status status = ffl_each_band(job, t, list_pits, &l);
    for (int row = 0; row < t->box.h && status == FFL_OK; row++)
        status = queue_pits(job, &f, l.pits + row * w, l.counts[row]);
    if (status == FFL_OK)
        status = fill(job, &f, spill, l.pits);
    ffl_free(job->context, f.heap.entries);
    ffl_scratch_rewind(job, mark);
    return status;
}
