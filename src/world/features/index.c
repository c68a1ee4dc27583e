/* The tree needs no pointers: the root of a run of entries is the middle one, and its two branches are
 * the entries before and after it. */
#include "world/features/index.h"

#include "base/memory.h"
#include "world/features/footprint.h"

typedef struct ffl_index_entry {
    ffl_area own, branch; /* the second holds this entry and all below it */
    uint32_t number;
} entry;

static void sift_down(uint64_t *heap, size_t at, size_t count)
{
    uint64_t value = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* Heapsort, since qsort may allocate behind the context's back. */
static void sort(uint64_t *values, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(values, i, count);
    while (count > 1) {
        uint64_t largest = values[0];
        values[0] = values[--count];
        sift_down(values, 0, count);
        values[count] = largest;
    }
}

typedef struct areas {
    const char *first;
    size_t stride;
} areas;

/* The low half of a key is the rectangle's number, and the high half its rank along an axis. */
static ffl_area area_of(areas all, uint64_t key)
{
    return *(const ffl_area *)(const void *)(all.first + (uint32_t)key * all.stride);
}

static ffl_area centre_of(ffl_area a)
{
    double x = 0.5 * (a.west + a.east), z = 0.5 * (a.north + a.south);
    return (ffl_area){x, z, x, z};
}

/* Splits the rectangles across the longer side of their centres' bounds. */
static void build(areas all, uint64_t *keys, entry *entries, size_t count)
{
    if (!count)
        return;
    ffl_area branch = area_of(all, keys[0]), centres = centre_of(branch);
    for (size_t i = 1; i < count; i++) {
        branch = ffl_area_joined(branch, area_of(all, keys[i]));
        centres = ffl_area_joined(centres, centre_of(area_of(all, keys[i])));
    }
    double wide = centres.east - centres.west, deep = centres.south - centres.north;
    for (size_t i = 0; i < count && (wide > 0 || deep > 0); i++) {
        ffl_area centre = centre_of(area_of(all, keys[i]));
        double share =
            wide >= deep ? (centre.west - centres.west) / wide : (centre.north - centres.north) / deep;
        keys[i] = (uint64_t)(share * UINT32_MAX) << 32 | (uint32_t)keys[i];
    }
    sort(keys, count);
    size_t middle = count / 2;
    entries[middle] = (entry){area_of(all, keys[middle]), branch, (uint32_t)keys[middle]};
    build(all, keys, entries, middle);
    build(all, keys + middle + 1, entries + middle + 1, count - middle - 1);
}

ffl_status ffl_area_index_build(ffl_context *context, const ffl_area *first, size_t stride,
                                size_t count, ffl_area_index *index, ffl_error *error)
{
    uint64_t *keys = FFL_ALLOC(context, uint64_t, count);
    entry *entries = keys ? FFL_ALLOC(context, entry, count) : NULL;
    if (entries) {
        for (size_t i = 0; i < count; i++)
            keys[i] = i;
        build((areas){(const char *)first, stride}, keys, entries, count);
        *index = (ffl_area_index){entries, count};
    }
    ffl_free(context, keys);
    return entries ? FFL_OK : FFL_FAIL_MEMORY(error);
}

/* Only counts, while `found` has no numbers. */
static void search(const entry *entries, size_t count, const ffl_area *area, ffl_found *found)
{
    if (!count)
        return;
    size_t middle = count / 2;
    const entry *e = &entries[middle];
    found->tested++;
    if (!ffl_areas_meet(e->branch, *area))
        return;
    if (ffl_areas_meet(e->own, *area)) {
        if (found->numbers)
            found->numbers[found->count] = e->number;
        found->count++;
    }
    search(entries, middle, area, found);
    search(e + 1, count - middle - 1, area, found);
}

ffl_status ffl_area_index_find(ffl_job *job, const ffl_area_index *index, ffl_area area,
                               ffl_found *found)
{
    *found = (ffl_found){0};
    search(index->entries, index->count, &area, found);
    if (!found->count)
        return FFL_OK;
    *found = (ffl_found){.numbers = FFL_SCRATCH(job, uint64_t, found->count)};
    if (!found->numbers)
        return FFL_FAIL_MEMORY(job->error);
    search(index->entries, index->count, &area, found);
    sort(found->numbers, found->count);
    return FFL_OK;
}

enum { BATCH = 1024 };

/* The lowest numbers found from `least` up. A full batch keeps its lower half, and lowers `end`. */
typedef struct batch {
    uint64_t numbers[BATCH], least, end;
    size_t count;
    bool (*wanted)(void *user, size_t number);
    void *user;
} batch;

static void collect(const entry *entries, size_t count, const ffl_area *area, batch *b)
{
    size_t middle = count / 2;
    if (!count || !ffl_areas_meet(entries[middle].branch, *area))
        return;
    const entry *e = &entries[middle];
    if (e->number >= b->least && e->number < b->end && ffl_areas_meet(e->own, *area) &&
        (!b->wanted || b->wanted(b->user, e->number)))
        b->numbers[b->count++] = e->number;
    if (b->count == BATCH) {
        sort(b->numbers, BATCH);
        b->end = b->numbers[b->count = BATCH / 2];
    }
    collect(entries, middle, area, b);
    collect(e + 1, count - middle - 1, area, b);
}

void ffl_area_index_visit_if(const ffl_area_index *index, ffl_area area,
                             bool (*wanted)(void *user, size_t number),
                             void (*visit)(void *user, size_t number), void *user)
{
    batch b;
    b.wanted = wanted;
    b.user = user;
    for (b.least = 0; b.least < UINT64_MAX; b.least = b.end) {
        b.count = 0;
        b.end = UINT64_MAX;
        collect(index->entries, index->count, &area, &b);
        sort(b.numbers, b.count);
        for (size_t i = 0; i < b.count; i++)
            visit(user, (size_t)b.numbers[i]);
    }
}

void ffl_area_index_visit(const ffl_area_index *index, ffl_area area,
                          void (*visit)(void *user, size_t number), void *user)
{
    ffl_area_index_visit_if(index, area, NULL, visit, user);
}
