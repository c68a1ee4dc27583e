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

typedef struct peak {
    uint32_t depth; /* the bits of a positive float, inverted */
    int16_t x, z;
} peak;

/* Highest first, and equals in the order given: a stable radix sort. Returns the array that has them.
 */
static peak *sort_down(peak *from, peak *to, int count)
{
    enum { PASSES = 3, BITS = 11, DIGITS = 1 << BITS };
    for (int shift = 0; shift < PASSES * BITS; shift += BITS) {
        int starts[DIGITS + 1] = {0};
        for (int q = 0; q < count; q++)
            starts[(from[q].depth >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (int q = 0; q < count; q++)
            to[starts[(from[q].depth >> shift) % DIGITS]++] = from[q];
        peak *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static int root_of(int *parent, int i)
{
    while (parent[i] != i)
        i = parent[i] = parent[parent[i]];
    return i;
}

enum { BAND_ROWS = 16, MATTERS = WAYS };

typedef struct draining {
    float *inland;
    int side, span;
    int *parent;      /* -1 for the sea */
    extent *extents;  /* of each root */
    float *sea_level; /* of each root; above 0 once it has stopped growing */
    uint8_t *dry;     /* by sample: a bit for each way to one that surfaces before it */
    peak *order;      /* each band lists those that matter from its own first sample on */
    int *listed;      /* and counts them here */
    int offsets[WAYS];
    /* For each set of dry neighbours: the way to one if they hang together, and else WAYS; and the same
     * for samples that do not matter. */
    uint8_t one_way[256], ways_up[256];
} draining;

static bool hang_together(unsigned dry)
{
    static const int RING[WAYS] = {WAY_E, WAY_SE, WAY_S, WAY_SW, WAY_W, WAY_NW, WAY_N, WAY_NE};
    int gaps = 0;
    for (int n = 0; n < WAYS; n += 2)
        gaps += !(dry >> RING[n] & 1) && (dry >> RING[n + 1] & 1 || dry >> RING[(n + 2) % WAYS] & 1);
    return dry && gaps <= 1;
}

/* Most samples only add to the island beside them. If their dry neighbours hang together, they join no
 * two. If one is in their row and one in their column, they widen none. The rest matter. */
static void list_ways_up(draining *d)
{
    for (unsigned dry = 0; dry < 256; dry++) {
        const bool widens = !(dry & (1 << WAY_E | 1 << WAY_W)) || !(dry & (1 << WAY_S | 1 << WAY_N));
        int way = 0;
        while (way < WAYS && !(dry >> way & 1))
            way++;
        d->one_way[dry] = (uint8_t)(hang_together(dry) ? way : WAYS);
        d->ways_up[dry] = widens ? MATTERS : d->one_way[dry];
    }
}

static ffl_status sift_band(ffl_job *job, void *user, size_t band)
{
    (void)job;
    const draining *d = user;
    const int side = d->side, top = (int)band * BAND_ROWS;
    peak *order = d->order + top * side;
    int count = 0;
    for (int z = top; z < ffl_mini(top + BAND_ROWS, side); z++) {
        const float *restrict row = d->inland + z * side;
        uint8_t *restrict dry = d->dry + z * side;
        /* Equals surface in the order of their samples. */
        for (int x = 1; z > 0 && z < side - 1 && x < side - 1; x++) {
            const float own = row[x], *north = row + x - side, *south = row + x + side;
            dry[x] = (uint8_t)((north[-1] >= own) << WAY_NW | (north[0] >= own) << WAY_N |
                               (north[1] >= own) << WAY_NE | (row[x - 1] >= own) << WAY_W |
                               (row[x + 1] > own) << WAY_E | (south[-1] > own) << WAY_SW |
                               (south[0] > own) << WAY_S | (south[1] > own) << WAY_SE);
        }
        for (int x = 0, i = z * side; x < side; x++, i++) {
            d->parent[i] = -1;
            if (!(row[x] > 0))
                continue;
            const int way = d->ways_up[dry[x]];
            d->parent[i] = way == MATTERS ? i : way == WAY_E ? i + 1 : d->parent[i - 1];
            uint32_t bits;
            memcpy(&bits, &row[x], sizeof bits);
            order[count] = (peak){~bits, (int16_t)x, (int16_t)z};
            count += way == MATTERS;
        }
        /* Each now leads straight to one that matters. */
        for (int i = z * side + side - 2; i > z * side; i--)
            d->parent[i] = d->parent[i] > i ? d->parent[d->parent[i]] : d->parent[i];
    }
    d->listed[band] = count;
    return FFL_OK;
}

static void surface(const draining *d, peak at)
{
    const int i = at.z * d->side + at.x;
    const float value = d->inland[i];
    int roots[WAYS], count = 0;
    extent all = {at.x, at.z, at.x, at.z};
    bool stop = false;
    const int only = d->one_way[d->dry[i]];
    if (only < WAYS)
        roots[count++] = d->parent[i + d->offsets[only]];
    /* Most dry neighbours have one parent, so it is listed once, with no branch to mispredict. */
    for (int way = 0, last = -1; only == WAYS && way < WAYS; way++) {
        const int parent = roots[count] = d->parent[i + d->offsets[way]], is_dry = d->dry[i] >> way & 1;
        count += is_dry & (parent != last);
        last = is_dry ? parent : last;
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

/* A sample that surfaced after its island had stopped has its own height as its sea level. */
static ffl_status lower_band(ffl_job *job, void *user, size_t band)
{
    (void)job;
    const draining *d = user;
    const int first = (int)band * BAND_ROWS * d->side;
    for (int i = first, last = -1, root = 0;
         i < ffl_mini(first + BAND_ROWS * d->side, d->side * d->side); i++) {
        if (d->parent[i] < 0)
            continue;
        if (d->parent[i] != last)
            for (root = last = d->parent[i]; d->parent[root] != root;)
                root = d->parent[root];
        const float own = ffl_minf(d->sea_level[root], d->inland[i]);
        d->inland[i] -= own > 0 ? own + STRAIT : 0;
    }
    return FFL_OK;
}

static ffl_status drain(ffl_job *job, float *inland, int side, int span)
{
    const int samples = side * side, bands = (side + BAND_ROWS - 1) / BAND_ROWS;
    draining d = {.inland = inland,
                  .side = side,
                  .span = span,
                  .parent = FFL_SCRATCH(job, int, samples),
                  .extents = FFL_SCRATCH(job, extent, samples),
                  .sea_level = FFL_SCRATCH(job, float, samples),
                  .dry = FFL_SCRATCH(job, uint8_t, samples),
                  .order = FFL_SCRATCH(job, peak, samples),
                  .listed = FFL_SCRATCH(job, int, bands)};
    if (!d.parent || !d.extents || !d.sea_level || !d.dry || !d.order || !d.listed)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < side; i++)
        inland[i] = inland[samples - 1 - i] = inland[i * side] = inland[i * side + side - 1] = -1;
    for (int way = 0; way < WAYS; way++)
        d.offsets[way] = way_offset(way, side);
    list_ways_up(&d);
    FFL_TRY(ffl_parallel_for(job, (size_t)bands, sift_band, &d));
    int count = 0;
    for (int band = 0; band < bands; count += d.listed[band++])
        memmove(d.order + count, d.order + band * BAND_ROWS * side,
                (size_t)d.listed[band] * sizeof(peak));
    peak *spare = FFL_SCRATCH(job, peak, count);
    if (!spare)
        return FFL_FAIL_MEMORY(job->error);
    const peak *sorted = sort_down(d.order, spare, count);
    for (int q = 0; q < count; q++)
        surface(&d, sorted[q]);
    return ffl_parallel_for(job, (size_t)bands, lower_band, &d);
}

/* Samples of one row, from `west` to `east`. */
typedef struct run {
    int16_t z, west, east;
} run;

enum { OCEAN, LOW, HIGH, NAMED };

static run take_run(uint8_t *marks, int side, int x, int z, uint8_t from, uint8_t to)
{
    uint8_t *row = marks + z * side;
    int west = x, east = x;
    while (west > 0 && row[west - 1] == from)
        west--;
    while (east < side - 1 && row[east + 1] == from)
        east++;
    memset(row + west, to, (size_t)(east - west) + 1);
    return (run){(int16_t)z, (int16_t)west, (int16_t)east};
}

/* Changes the mark of the patch around sample `first`, and lists and counts its runs. With a `slant` of
 * 1, samples that meet at a corner are joined. */
static int fill_patch(uint8_t *marks, int side, int first, int slant, uint8_t to, run *runs)
{
    const uint8_t from = marks[first];
    int count = 0;
    runs[count++] = take_run(marks, side, first % side, first / side, from, to);
    for (int q = 0; q < count; q++)
        for (int z = runs[q].z - 1; z <= runs[q].z + 1; z += 2) {
            if (z < 0 || z == side)
                continue;
            const uint8_t *row = marks + z * side, *end = row + runs[q].east + slant + 1;
            for (const uint8_t *at = row + runs[q].west - slant;
                 (at = memchr(at, from, (size_t)(end - at)));)
                runs[count++] = take_run(marks, side, (int)(at - row), z, from, to);
        }
    return count;
}

static void name_landmass(const run *runs, int count, int side, uint32_t *reach)
{
    extent all = {runs->west, runs->z, runs->east, runs->z};
    for (const run *r = runs; r < runs + count; r++)
        all = joined(all, (extent){r->west, r->z, r->east, r->z});
    for (const run *r = runs; r < runs + count; r++)
        for (int x = r->west, z = r->z; x <= r->east; x++)
            reach[z * side + x] = IS_LAND | (uint32_t)(x - all.west) | (uint32_t)(z - all.north) << 8 |
                                  (uint32_t)(all.east - x) << 16 | (uint32_t)(all.south - z) << 24;
}

/* Sea is what the open ocean reaches. All else is land. */
static ffl_status find_landmasses(ffl_job *job, float *restrict inland, int side, uint32_t *reach)
{
    const int count = side * side;
    uint8_t *restrict marks = FFL_SCRATCH(job, uint8_t, count);
    run *runs = FFL_SCRATCH(job, run, count / 2 + side);
    if (!marks || !runs)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        marks[i] = inland[i] <= 0 ? LOW : HIGH;
    fill_patch(marks, side, 0, 0, OCEAN, runs);
    for (int i = 0; i < count; i++)
        marks[i] = marks[i] == OCEAN ? OCEAN : HIGH;
    for (int i = side + 1; i < count - side - 1; i++) {
        const uint8_t *north = marks + i - side, *south = marks + i + side;
        const int within = north[-1] & north[0] & north[1] & marks[i - 1] & marks[i + 1] & south[-1] &
                           south[0] & south[1];
        const float land = ffl_maxf(inland[i], within ? PLAIN : 0),
                    sea = ffl_minf(inland[i], SHALLOWEST);
        inland[i] = marks[i] ? land : sea;
    }
    memset(reach, 0, (size_t)count * sizeof *reach);
    for (const uint8_t *at = marks; (at = memchr(at, HIGH, (size_t)(marks + count - at)));)
        name_landmass(runs, fill_patch(marks, side, (int)(at - marks), 1, NAMED, runs), side, reach);
    return FFL_OK;
}

ffl_status ffl_partition(ffl_job *job, float *inland, int side, int span, uint32_t *reach)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(drain(job, inland, side, span));
    ffl_scratch_rewind(job, mark);
    FFL_TRY(find_landmasses(job, inland, side, reach));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
