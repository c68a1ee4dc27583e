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
typedef struct table_kind {
    double cell_m, level_m;
    float least_depth_m; /* at 32 m a river is a film, shallower than this */
} table_kind;

enum { BANKS, LAKES, TABLES };
static const table_kind KINDS[TABLES] = {[BANKS] = {4, 16, 0}, [LAKES] = {32, 256, 0.2f}};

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
    ffl_cache_key key; /* of the block in hand */
    ffl_cached block;
} table;

static table table_for(const ffl_world *base, int kind, double spacing)
{
    table t = {.base = base, .kind = kind, .cell = KINDS[kind].cell_m};
    while (t.cell < ffl_mind(spacing, FFL_MAX_SPACING))
        t.cell *= 2;
    t.level_cells = ffl_maxd(KINDS[kind].level_m / t.cell, 1.5);
    return t;
}

double ffl_water_table_reach(double spacing)
{
    table t = table_for(NULL, LAKES, spacing);
    return (2 * t.level_cells + 2) * t.cell;
}

double ffl_water_table_cell(double spacing)
{
    return table_for(NULL, LAKES, spacing).cell;
}

/* The unedited ground round a block. */
typedef struct survey {
    int reach, side;
    float *heights, *water;
    int *along; /* from each sample to the nearest wet one in its row, or more than `reach` */
} survey;

static void find_along_rows(const table *t, const survey *s)
{
    for (int j = 0; j < s->side; j++)
        for (int i = s->reach; i < s->reach + NODES; i++) {
            int at = j * s->side + i, away = 0;
            while (abs(away) <= s->reach && s->water[at + away] <= KINDS[t->kind].least_depth_m)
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
    const float level = s->heights[nearest] + s->water[nearest];
    float lowest = level;
    for (int n = 0; n < 9 && (t->kind == LAKES || least > 2); n++) {
        int beside = at + (n / 3 - 1) * s->side + n % 3 - 1;
        if (t->kind == LAKES || s->water[beside] <= 0)
            lowest = ffl_minf(lowest, s->heights[beside] + s->water[beside]);
    }
    double past = ffl_maxd(sqrt(least) / t->level_cells - 1, 0);
    return level - DRAINING * (level - lowest) -
           (float)(0.25 * t->level_cells * t->cell * past * past / (1 - past));
}

static ffl_status make_block(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const table *t = user;
    survey s = {.reach = (int)(2 * t->level_cells)};
    s.side = NODES + 2 * s.reach;
    s.heights = FFL_SCRATCH(job, float, s.side *s.side);
    s.water = FFL_SCRATCH(job, float, s.side *s.side);
    s.along = FFL_SCRATCH(job, int, s.side *s.side);
    if (!s.heights || !s.water || !s.along)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_window window = {
        key->x * BLOCK - s.reach, key->z * BLOCK - s.reach, s.side, s.side, t->cell, t->cell};
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = s.heights},
                                  {.layer = FFL_LAYER_WATER, .data = s.water}};
    FFL_TRY(ffl_world_fill(job, t->base, &window, targets, 2));
    float *levels = *result = FFL_ALLOC(job->context, float, NODES *NODES);
    if (!levels)
        return FFL_FAIL_MEMORY(job->error);
    *bytes = sizeof *levels * NODES * NODES;
    find_along_rows(t, &s);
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
                            t->kind, 0, block_x, block_z};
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
    if (!world->base || !world->water.count ||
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
