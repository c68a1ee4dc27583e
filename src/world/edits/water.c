/* Fresh water over edited ground. An edit never moves a lake or a river: their surfaces stay, so raised
 * ground stands out of them, and a dug bed is deeper. Ground that is dug beside them fills up to the
 * water table, which is the level of the nearest water.
 *
 * The table is made from the unedited world alone. So an edit changes no water outside itself, and two
 * pits agree whatever the order in which they were dug. */
#include "base/cache.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "world/edits/edited.h"
#include "world/edits/edits.h"
#include "world/swath.h"

#include <stdlib.h>

enum { BLOCK = 32, NODES = BLOCK + 1 };

/* One table for all water and a coarser one for lakes. Each is level for `level_m` from the water, and
 * then sinks out of reach over as far again. */
enum { BANKS, LAKES, TABLES };
static const struct {
    double cell_m, level_m;
} KINDS[TABLES] = {[BANKS] = {4, 16}, [LAKES] = {32, 256}};

static const float NO_TABLE = -1e30f;
/* Where the land falls below the water, as behind a lake's rim, the table falls this many times as
 * fast, so that a pit on the slope stays dry. */
static const float DRAINING = 5;
/* A stream this far above the table is too narrow to fill a pit, and runs over its floor instead. */
static const float PERCHED_M = 2;

typedef struct table {
    const ffl_world *base;
    int kind;
    double cell, level_cells;
    double spacing;    /* a power of two, about that of the samples */
    ffl_cache_key key; /* of the block in hand */
    ffl_cached block;
} table;

static table table_for(const ffl_world *base, int kind, double spacing)
{
    table t = {.base = base, .kind = kind, .cell = KINDS[kind].cell_m};
    while (t.cell < ffl_mind(spacing, FFL_MAX_SPACING))
        t.cell *= 2;
    for (t.spacing = t.cell; kind == LAKES && t.spacing >= 2 * ffl_maxd(spacing, 1);)
        t.spacing /= 2;
    t.level_cells = ffl_maxd(KINDS[kind].level_m / t.cell, 1.5);
    return t;
}

double ffl_water_table_reach(double spacing)
{
    table t = table_for(NULL, LAKES, spacing);
    return (BLOCK + 2 * t.level_cells + 1) * t.cell;
}

double ffl_water_table_cell(double spacing)
{
    return table_for(NULL, LAKES, spacing).cell;
}

/* The unedited ground round a block. */
typedef struct survey {
    int reach, side;
    ffl_window window;
    float *surfaces, *water;
    float *levels; /* of the water that counts, and elsewhere NO_TABLE */
    int *along;    /* from each sample to the nearest wet one in its row, or more than `reach` */
} survey;

static ffl_status sample_water(ffl_job *job, const table *t, const ffl_window *window, float *heights,
                               float *water)
{
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = heights},
                                  {.layer = FFL_LAYER_WATER, .data = water}};
    return ffl_world_fill(job, t->base, window, targets, 2);
}

static bool is_one_lake(const survey *s, int a, int b)
{
    return s->water[a] > 0 && s->water[b] > 0 && fabsf(s->surfaces[a] - s->surfaces[b]) < 0.002f;
}

/* Coarse samples can put a lake at another level than fine ones, so each is measured again where it is
 * deepest. A lake is water that is level over two samples or more. */
static ffl_status measure_lakes(ffl_job *job, const table *t, const survey *s)
{
    const int count = s->side * s->side;
    const int64_t finer = (int64_t)(t->cell / t->spacing);
    memset(s->along, 0, (size_t)count * sizeof *s->along);
    int *measured = s->along;
    for (int at = 0; at + s->side < count; at++) {
        if (measured[at] || !(is_one_lake(s, at, at + 1) || is_one_lake(s, at, at + s->side)))
            continue;
        int deepest = at;
        for (int i = 0; i < count; i++)
            deepest = is_one_lake(s, at, i) && s->water[i] > s->water[deepest] ? i : deepest;
        const ffl_window spot = {(s->window.column + deepest % s->side) * finer,
                                 (s->window.row + deepest / s->side) * finer,
                                 1,
                                 1,
                                 t->spacing,
                                 t->spacing};
        float height, depth;
        FFL_TRY(sample_water(job, t, &spot, &height, &depth));
        for (int i = 0; i < count; i++)
            if (is_one_lake(s, at, i)) {
                measured[i] = true;
                s->levels[i] = depth > 0 ? height + depth : NO_TABLE;
            }
    }
    return FFL_OK;
}

static void find_along_rows(const survey *s)
{
    for (int j = 0; j < s->side; j++)
        for (int i = s->reach; i < s->reach + NODES; i++) {
            int at = j * s->side + i, away = 0;
            while (abs(away) <= s->reach && s->levels[at + away] == NO_TABLE)
                away = away < 0 ? -away : -away - 1;
            s->along[at] = away;
        }
}

static float table_at_node(const table *t, const survey *s, int at)
{
    int nearest = -1, least = s->reach * s->reach;
    for (int down = -s->reach; down <= s->reach; down++) {
        int across = s->along[at + down * s->side], squared = across * across + down * down;
        if (squared < least) {
            least = squared;
            nearest = at + down * s->side + across;
        }
    }
    if (nearest < 0)
        return NO_TABLE;
    float lowest = s->surfaces[nearest];
    for (int n = 0; n < 9 && (t->kind == LAKES || least > 2); n++) {
        int beside = at + (n / 3 - 1) * s->side + n % 3 - 1;
        if (t->kind == LAKES || s->water[beside] <= 0)
            lowest = ffl_minf(lowest, s->surfaces[beside]);
    }
    double past = ffl_maxd(sqrt(least) / t->level_cells - 1, 0);
    return s->levels[nearest] - DRAINING * (s->surfaces[nearest] - lowest) -
           (float)(0.25 * t->level_cells * t->cell * past * past / (1 - past));
}

static ffl_status make_block(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const table *t = user;
    survey s = {.reach = (int)(2 * t->level_cells)};
    s.side = NODES + 2 * s.reach;
    s.window = (ffl_window){
        key->x * BLOCK - s.reach, key->z * BLOCK - s.reach, s.side, s.side, t->cell, t->cell};
    const int count = s.side * s.side;
    s.surfaces = FFL_SCRATCH(job, float, count);
    s.water = FFL_SCRATCH(job, float, count);
    s.levels = FFL_SCRATCH(job, float, count);
    s.along = FFL_SCRATCH(job, int, count);
    if (!s.surfaces || !s.water || !s.levels || !s.along)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(sample_water(job, t, &s.window, s.surfaces, s.water));
    for (int i = 0; i < count; i++) {
        s.surfaces[i] += s.water[i];
        s.levels[i] = t->kind == BANKS && s.water[i] > 0 ? s.surfaces[i] : NO_TABLE;
    }
    if (t->kind == LAKES)
        FFL_TRY(measure_lakes(job, t, &s));
    float *levels = *result = FFL_ALLOC(job->context, float, NODES *NODES);
    if (!levels)
        return FFL_FAIL_MEMORY(job->error);
    *bytes = sizeof *levels * NODES * NODES;
    find_along_rows(&s);
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            *levels++ = table_at_node(t, &s, (s.reach + j) * s.side + s.reach + i);
    return FFL_OK;
}

/* Raises `level` to the table's. */
static ffl_status consult(ffl_job *job, table *t, double x, double z, float *level)
{
    const int64_t column = ffl_floor(x / t->cell), row = ffl_floor(z / t->cell);
    const int64_t block_x = ffl_floor_div(column, BLOCK), block_z = ffl_floor_div(row, BLOCK);
    if (!t->block.data || block_x != t->key.x || block_z != t->key.z) {
        ffl_cache_release(job->context, &t->block);
        t->key =
            (ffl_cache_key){ffl_hash_double(ffl_hash_text(t->base->info.key, "water table"), t->cell),
                            t->kind, (int32_t)t->spacing, block_x, block_z};
        FFL_TRY(ffl_cache_get(job, &t->key, make_block, t, &t->block));
    }
    const float *corner =
        (const float *)t->block.data + (row - block_z * BLOCK) * NODES + column - block_x * BLOCK;
    if (ffl_minf(ffl_minf(corner[0], corner[1]), ffl_minf(corner[NODES], corner[NODES + 1])) > NO_TABLE)
        *level = ffl_maxf(*level, ffl_bilinear(corner, NODES, (float)(x / t->cell - (double)column),
                                               (float)(z / t->cell - (double)row)));
    return FFL_OK;
}

static ffl_status move_water(ffl_job *job, table tables[TABLES], const ffl_window *w,
                             const float *before, const float *heights, float *water)
{
    const bool has_banks = tables[BANKS].cell < KINDS[LAKES].cell_m;
    for (int j = 0, at = 0; j < w->height; j++)
        for (int i = 0; i < w->width; i++, at++) {
            const float surface = before[at] + water[at];
            if (heights[at] > before[at])
                water[at] = ffl_maxf(surface - heights[at], 0);
            if (heights[at] >= before[at])
                continue;
            float level = NO_TABLE;
            for (int t = has_banks ? BANKS : LAKES; t < TABLES; t++)
                FFL_TRY(consult(job, &tables[t], (double)(w->column + i) * w->spacing_x,
                                (double)(w->row + j) * w->spacing_z, &level));
            if (water[at] > 0 && level > surface - PERCHED_M)
                level = surface;
            water[at] = ffl_maxf(water[at], ffl_minf(level, surface) - heights[at]);
        }
    return FFL_OK;
}

ffl_status ffl_edits_move_water(ffl_job *job, const ffl_world *world, const ffl_window *window,
                                const float *heights, float *water)
{
    const ffl_domain domain = {.window = *window};
    const double spacing = ffl_maxd(window->spacing_x, window->spacing_z);
    const ffl_area a = ffl_domain_area(&domain);
    if (!world->base || !world->water.is_wet ||
        !ffl_sheets_differ(
            ffl_sheet_of(world, FFL_GROUND_SHEET), NULL,
            &(ffl_area){a.west - spacing, a.north - spacing, a.east + spacing, a.south + spacing}))
        return FFL_OK;
    ffl_mark mark = ffl_scratch_mark(job);
    float *before = FFL_SCRATCH(job, float, ffl_domain_count(&domain));
    if (!before)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, world->base->height, &domain, before));
    table tables[TABLES] = {table_for(world->base, BANKS, spacing),
                            table_for(world->base, LAKES, spacing)};
    ffl_status status = move_water(job, tables, window, before, heights, water);
    for (int t = 0; t < TABLES; t++)
        ffl_cache_release(job->context, &tables[t].block);
    ffl_scratch_rewind(job, mark);
    return status;
}
