/* A sea that is lower than the one the land was made for bares its bed, which has hollows. They are
 * flooded to where they spill.
 *
 * The world is covered in sheets that overlap by half, each flooded on its own with its edge as an
 * outlet. No sheet can fill a hollow too high, and one that holds it whole fills it just right, so a
 * sample takes the highest level of its four sheets. Hollows too wide for a sheet come from the sheets
 * of coarser levels, whose sills can be a little off. */
#include "base/hash.h"
#include "base/heap.h"
#include "base/memory.h"
#include "erosion/levels.h"
#include "erosion/water/water.h"

#include <string.h>

enum {
    HALF = 384,
    SIDE = 2 * HALF,
    COUNT = SIDE * SIDE,
    LEVEL_STEP = 2,
    FINEST_LEVEL = 0,
    MOST_PONDS = UINT16_MAX,
    /* From this many samples across, a pond may not have fitted a sheet of the finer level. */
    WIDE = (HALF >> LEVEL_STEP) * 7 / 8
};

typedef struct pond {
    float level;
    bool is_wide;
} pond;

typedef struct sheet {
    uint16_t pond_at[COUNT]; /* 0 for none */
    pond ponds[];
} sheet;

typedef struct shelf {
    const ffl_land *land;
    const ffl_lift *lift; /* or NULL */
    float sea_level;
} shelf;

typedef struct flood {
    float *own, *surface; /* the land's, and that lifted */
    bool *closed;
    ffl_heap heap;
} flood;

/* A lagoon that low land cuts off from the old sea fills to a little above that sea. */
static float highest_pond(const ffl_land *land)
{
    return land->settings.sea_level + cell_size(land->solve_level);
}

static void push(flood *f, int i)
{
    ffl_heap_push(&f->heap, f->surface[i], i);
}

/* Lifts one row of the sheet, and closes what cannot be in a pond: the two outermost samples all round,
 * the sea, the higher land, which drains by itself, and ground in which this land has no say. */
static ffl_status lay_row(ffl_job *job, const shelf *s, const ffl_cache_key *key, int row, flood *f)
{
    const double cell = cell_size(key->level);
    double *x = FFL_SCRATCH(job, double, 2 * SIDE), *z = FFL_SCRATCH(job, double, 2 * SIDE);
    float *lifted = FFL_SCRATCH(job, float, 2 * SIDE);
    if (!x || !z || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < 2 * SIDE; n++) {
        const int column = n / 2;
        x[n] = (double)(key->x * HALF + column) * cell;
        z[n] = (double)(key->z * HALF + row) * cell;
        lifted[n] = f->own[row * SIDE + column] + (float)(n % 2);
    }
    if (s->lift)
        FFL_TRY(s->lift->apply(job, s->lift->user, x, z, 2 * SIDE, cell, lifted));
    for (int column = 0, i = row * SIDE; column < SIDE; column++, i++, lifted += 2) {
        f->surface[i] = lifted[0];
        f->closed[i] = ffl_mini(column, row) < 2 || ffl_maxi(column, row) >= SIDE - 2 ||
                       lifted[0] <= s->sea_level || f->own[i] > highest_pond(s->land) ||
                       lifted[1] <= lifted[0];
    }
    return ffl_job_poll(job);
}

/* Every closed sample beside an open one is an outlet, at its own height. */
static void start(flood *f)
{
    for (int i = SIDE; i < COUNT - SIDE; i++) {
        if (!f->closed[i] || i % SIDE == 0 || i % SIDE == SIDE - 1)
            continue;
        bool is_shore = false;
        for (int way = 0; way < WAYS; way++)
            is_shore |= !f->closed[i + way_offset(way, SIDE)];
        if (is_shore)
            push(f, i);
    }
}

/* A pond's level is a multiple of 2^-14 m, so that its bed and its depth add up to it exactly. */
static float level_over(float spill)
{
    return -floorf(-spill * 0x1p14f) * 0x1p-14f;
}

/* Floods all that is reached from the spill and lies no higher than its level. `queue` gets those
 * samples, after the spill itself. Returns how many it holds, or 1 if they are no hollow of the sea
 * bed.
 */
static int spread(const shelf *s, flood *f, int spill, int *queue)
{
    const float level = level_over(f->surface[spill]);
    bool is_hollow = false;
    int end = 1;
    queue[0] = spill;
    for (int q = 0; q < end; q++)
        for (int way = 0; way < WAYS; way++) {
            int j = queue[q] + way_offset(way, SIDE);
            if (f->closed[j])
                continue;
            f->closed[j] = true;
            is_hollow |=
                f->surface[j] < f->surface[queue[q]] && f->own[j] < s->land->settings.sea_level;
            if (f->surface[j] <= level)
                queue[end++] = j;
            else
                push(f, j);
        }
    return is_hollow ? end : 1;
}

static bool is_wide(const int *samples, int count)
{
    int west = SIDE, east = 0, north = SIDE, south = 0;
    for (const int *i = samples; i < samples + count; i++) {
        west = ffl_mini(west, *i % SIDE);
        east = ffl_maxi(east, *i % SIDE);
        north = ffl_mini(north, *i / SIDE);
        south = ffl_maxi(south, *i / SIDE);
    }
    return ffl_maxi(east - west, south - north) >= WIDE;
}

static ffl_status make_sheet(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const shelf *s = user;
    flood f = {FFL_SCRATCH(job, float, COUNT),
               FFL_SCRATCH(job, float, COUNT),
               FFL_SCRATCH(job, bool, COUNT),
               {FFL_SCRATCH(job, uint64_t, COUNT), 0}};
    float *depth = f.surface; /* until the rows are laid */
    int *queue = FFL_SCRATCH(job, int, COUNT);
    sheet *made = ffl_scratch(job, sizeof *made + (MOST_PONDS + 1) * sizeof(pond));
    if (!f.surface || !f.closed || !f.heap.entries || !f.own || !queue || !made)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, s->land, &ffl_finished_tiles,
                           (ffl_box){key->x * HALF, key->z * HALF, SIDE, SIDE}, key->level,
                           (float *[]){f.own, depth, NULL}, SIDE));
    for (int i = 0; i < COUNT; i++) {
        f.own[i] += ffl_maxf(depth[i], 0);
        made->pond_at[i] = 0;
    }
    ffl_mark mark = ffl_scratch_mark(job);
    for (int row = 0; row < SIDE; row++) {
        FFL_TRY(lay_row(job, s, key, row, &f));
        ffl_scratch_rewind(job, mark);
    }
    start(&f);
    int last = 0;
    made->ponds[0] = (pond){FFL_NO_LAKE, false};
    while (f.heap.count && last < MOST_PONDS) {
        int spill = ffl_heap_pop(&f.heap), end = spread(s, &f, spill, queue);
        if (end > 1)
            made->ponds[++last] = (pond){level_over(f.surface[spill]), is_wide(queue, end)};
        for (int q = 1; q < end; q++)
            made->pond_at[queue[q]] = (uint16_t)last;
    }
    *bytes = sizeof *made + (size_t)(last + 1) * sizeof(pond);
    *result = ffl_alloc(job->context, 1, *bytes);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(*result, made, *bytes);
    return FFL_OK;
}

/* The four sheets over one square of HALF samples, kept while samples stay in that square. */
typedef struct stack {
    int64_t x, z;
    ffl_cached sheets[4];
} stack;

static void release(ffl_context *context, stack *held)
{
    for (int i = 0; i < 4; i++)
        ffl_cache_release(context, &held->sheets[i]);
}

/* Raises `stands` to the level of any pond around a position, which is in samples of the level. */
static ffl_status look_up(ffl_job *job, const shelf *s, int level, bool only_wide, double x, double z,
                          stack *held, float *stands)
{
    const int64_t column = ffl_floor(x), row = ffl_floor(z);
    const int64_t square_x = ffl_floor_div(column, HALF), square_z = ffl_floor_div(row, HALF);
    if (square_x != held->x || square_z != held->z)
        release(job->context, held);
    held->x = square_x;
    held->z = square_z;
    for (int i = 0; i < 4; i++) {
        ffl_cache_key key = {
            ffl_hash_double(s->lift ? s->lift->key : s->land->settings.key, s->sea_level),
            FFL_CACHED_SHELF, level, square_x - i % 2, square_z - i / 2};
        if (!held->sheets[i].data)
            FFL_TRY(ffl_cache_get(job, &key, make_sheet, s, &held->sheets[i]));
        const sheet *over = held->sheets[i].data;
        const int west = (int)(column - key.x * HALF), north = (int)(row - key.z * HALF);
        for (int j = north; j <= north + (z > (double)row) && j < SIDE; j++)
            for (int k = west; k <= west + (x > (double)column) && k < SIDE; k++) {
                const pond *p = &over->ponds[over->pond_at[j * SIDE + k]];
                *stands = p->is_wide || !only_wide ? ffl_maxf(*stands, p->level) : *stands;
            }
    }
    return FFL_OK;
}

ffl_status ffl_flood_shelf(ffl_job *job, const ffl_land *land, const ffl_lift *lift, float sea_level,
                           const ffl_lifted *samples)
{
    const ffl_lifted *at = samples;
    const shelf s = {land, lift, sea_level};
    const int first = ffl_maxi(ffl_level_for(at->spacing), FINEST_LEVEL);
    ffl_status status = FFL_OK;
    for (int level = first; status == FFL_OK && (level == first || level <= land->solve_level + 1);
         level += LEVEL_STEP) {
        stack held = {0};
        for (size_t i = 0; i < at->count && status == FFL_OK; i++) {
            if (at->ground[i] <= sea_level || at->surface[i] > highest_pond(land))
                continue;
            float stands = FFL_NO_LAKE;
            status = look_up(job, &s, level, level > first, at->x[i] / cell_size(level),
                             at->z[i] / cell_size(level), &held, &stands);
            at->water[i] = ffl_maxf(at->water[i], stands - at->ground[i]);
        }
        release(job->context, &held);
    }
    return status;
}
