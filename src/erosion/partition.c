/* The ocean is drained off the field, highest sample first. Islands appear, grow and merge. One that
 * is about to outgrow the span keeps the sea level of that moment as its own. So every coast is a
 * contour of the field, and every strait a natural saddle. */
#include "erosion/partition.h"

#include <string.h>

static const float STRAIT = 0.03f; /* extra flooding, which opens a saddle into a strait */
static const float SHALLOWEST = -0.004f;
static const float PLAIN = 0.15f; /* what an enclosed sea becomes: above the coast's own noise */

enum { IS_LAND = 0x80 }; /* a bit of `reach`, so that it is never 0 on land */

typedef struct extent {
    int16_t west, north, east, south;
} extent;

static extent joined(extent a, extent b)
{
    return (extent){(int16_t)ffl_mini(a.west, b.west), (int16_t)ffl_mini(a.north, b.north),
                    (int16_t)ffl_maxi(a.east, b.east), (int16_t)ffl_maxi(a.south, b.south)};
}

static extent extent_at(int i, int side)
{
    int16_t x = (int16_t)(i % side), z = (int16_t)(i / side);
    return (extent){x, z, x, z};
}

/* Highest first, and equals in order of index: a stable radix sort on the bits of positive floats. */
static void sort_down(const float *values, int *order, int *spare, int count)
{
    for (int shift = 0; shift < 32; shift += 8) {
        int starts[257] = {0};
        for (int pass = 0; pass < 2; pass++) {
            for (int q = 0; q < count; q++) {
                uint32_t bits;
                memcpy(&bits, &values[order[q]], sizeof bits);
                unsigned digit = ~bits >> shift & 255;
                if (pass == 0)
                    starts[digit + 1]++;
                else
                    spare[starts[digit]++] = order[q];
            }
            for (int digit = 0; pass == 0 && digit < 256; digit++)
                starts[digit + 1] += starts[digit];
        }
        memcpy(order, spare, (size_t)count * sizeof *order);
    }
}

static int root_of(int *parent, int i)
{
    while (parent[i] != i)
        i = parent[i] = parent[parent[i]];
    return i;
}

typedef struct draining {
    int side, span;
    int *parent;      /* -1 while under water */
    extent *extents;  /* of each root */
    float *sea_level; /* of each root; above 0 once it has stopped growing */
    int offsets[WAYS];
} draining;

static void surface(draining *d, int i, float value)
{
    int roots[WAYS], count = 0;
    extent all = extent_at(i, d->side);
    bool stop = false;
    /* Most dry neighbours have one parent, so it is listed once, with no branch to mispredict. */
    for (int way = 0, last = -1; way < WAYS; way++) {
        int parent = roots[count] = d->parent[i + d->offsets[way]];
        count += (parent >= 0) & (parent != last);
        last = parent >= 0 ? parent : last;
    }
    for (int n = 0; n < count; n++) {
        int root = roots[n] = root_of(d->parent, roots[n]);
        all = joined(all, d->extents[root]);
        stop |= d->sea_level[root] > 0;
    }
    stop |= all.east - all.west >= d->span || all.south - all.north >= d->span;
    int home = stop || !count ? i : roots[0];
    d->parent[i] = home;
    d->extents[home] = all;
    d->sea_level[i] = stop ? value : 0;
    for (int n = 0; n < count; n++) {
        if (!stop)
            d->parent[roots[n]] = home;
        else if (d->sea_level[roots[n]] == 0)
            d->sea_level[roots[n]] = value;
    }
}

static void drain(draining *d, float *inland, int *order)
{
    int side = d->side, count = 0;
    for (int z = 0; z < side; z++)
        for (int x = 0, i = z * side; x < side; x++, i++) {
            if (x == 0 || z == 0 || x == side - 1 || z == side - 1)
                inland[i] = -1;
            if (inland[i] > 0)
                order[count++] = i;
        }
    sort_down(inland, order, d->parent, count);
    memset(d->parent, -1, (size_t)side * (size_t)side * sizeof *d->parent);
    for (int q = 0; q < count; q++)
        surface(d, order[q], inland[order[q]]);
    for (int q = 0; q < count; q++) {
        float own = d->sea_level[root_of(d->parent, order[q])];
        inland[order[q]] -= own > 0 ? own + STRAIT : 0;
    }
}

/* Sea is what the open ocean reaches. Leaves `reach` 0 there, and 1 elsewhere. */
static void find_ocean(float *inland, int side, uint32_t *reach, int *queue)
{
    int count = side * side, end = 1;
    for (int i = 0; i < count; i++)
        reach[i] = i > 0;
    queue[0] = 0;
    for (int q = 0; q < end; q++) {
        inland[queue[q]] = ffl_minf(inland[queue[q]], SHALLOWEST);
        for (int way = 0; way < WAY_SE; way++) {
            int j = queue[q] + way_offset(way, side);
            if (j >= 0 && j < count && reach[j] && inland[j] <= 0) {
                reach[j] = 0;
                queue[end++] = j;
            }
        }
    }
}

static void name_landmass(float *inland, int side, uint32_t *reach, int *queue, int first)
{
    extent all = extent_at(first, side);
    int end = 1;
    queue[0] = first;
    reach[first] = IS_LAND;
    for (int q = 0; q < end; q++) {
        bool coastal = false;
        all = joined(all, extent_at(queue[q], side));
        for (int way = 0; way < WAYS; way++) {
            int j = queue[q] + way_offset(way, side);
            coastal |= !reach[j];
            if (reach[j] == 1) {
                reach[j] = IS_LAND;
                queue[end++] = j;
            }
        }
        inland[queue[q]] = ffl_maxf(inland[queue[q]], coastal ? 0 : PLAIN);
    }
    for (int q = 0; q < end; q++) {
        extent at = extent_at(queue[q], side);
        reach[queue[q]] |= (uint32_t)(at.west - all.west) | (uint32_t)(at.north - all.north) << 8 |
                           (uint32_t)(all.east - at.east) << 16 |
                           (uint32_t)(all.south - at.south) << 24;
    }
}

ffl_status ffl_partition(ffl_job *job, float *inland, int side, int span, uint32_t *reach)
{
    int count = side * side;
    ffl_mark mark = ffl_scratch_mark(job);
    int *order = FFL_SCRATCH(job, int, count);
    draining d = {side,
                  span,
                  FFL_SCRATCH(job, int, count),
                  FFL_SCRATCH(job, extent, count),
                  FFL_SCRATCH(job, float, count),
                  {0}};
    for (int way = 0; way < WAYS; way++)
        d.offsets[way] = way_offset(way, side);
    if (!order || !d.parent || !d.extents || !d.sea_level)
        return FFL_FAIL_MEMORY(job->error);
    drain(&d, inland, order);
    find_ocean(inland, side, reach, order);
    for (int i = 0; i < count; i++)
        if (reach[i] == 1)
            name_landmass(inland, side, reach, order, i);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
