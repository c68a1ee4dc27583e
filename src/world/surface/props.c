/* Each cell of a grid has one spot where a prop may stand, placed by a hash of the cell. Whether one
 * does, and which, follows from the materials under it. So any rectangle can be worked out alone. */
#include "world/surface/props.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "world/surface/kernels.h"

enum {
    TILE_CELLS = 127, /* ground is sampled in tiles of this many cells, and so 128 samples */
    TILE_SPOTS = 128, /* but of no more than this many spots across, unless one cell holds more */
    TILES_IN_BATCH = 32,
    PROPS_IN_BATCH = 1 << 17,
    RANK_LEVELS = 6,
    LONE_SPOT_COST = 1500 /* samples that take as long as a tile of one cell */
};

/* The chance of each at a spot that is all grass, forest, scrub, soil, sand, scree, rock or snow. */
static const float TREE_CHANCE[FFL_MATERIAL_COUNT] = {0, 0.92f, 0, 0, 0, 0, 0, 0};
static const float BUSH_CHANCE[FFL_MATERIAL_COUNT] = {0.006f, 0.04f, 0.3f, 0.02f, 0, 0, 0, 0};
static const float ROCK_CHANCE[FFL_MATERIAL_COUNT] = {0.002f, 0,     0.012f, 0.02f,
                                                      0.003f, 0.14f, 0.03f,  0};
/* And of each where it is planted. */
static const float PLANTED_CHANCE[FFL_PLANTINGS] = {0, 0.92f, 0.6f, 0.35f};
static const float STEEPEST = 1.2f; /* rise over run: nothing rests on more */

typedef struct spot {
    int64_t column, row; /* of its own grid */
    uint64_t dice;
    double x, z;
    int i, j;    /* the cell of the tile's ground that it is on */
    double u, v; /* and where in that */
} spot;

typedef struct run {
    ffl_prop *props;
    size_t count;
} run;

typedef struct search {
    const ffl_world *world;
    const ffl_scatter_rules *rules;
    const ffl_scatter *area;
    bool ranked;
    int64_t column, row, columns, rows; /* the cells of ground under the area */
    int64_t side, across;               /* cells across a tile, and tiles across the area */
    int64_t first_tile;
    run batch[TILES_IN_BATCH];
} search;

/* A tile's materials, made a row at a time as spots need them. */
typedef struct ground {
    ffl_tile tile;
    const ffl_site *site;
    bool has_row[TILE_CELLS + 1];
    uint8_t (*splat)[FFL_TILE_MOST][FFL_MATERIAL_COUNT];
} ground;

static float sixteen_bits(uint64_t dice, int which)
{
    return (float)(int32_t)(dice >> 16 * which & 0xFFFF) * 0x1p-16f;
}

/* A spot keeps off its cell's east and south edges, so no two are closer than a quarter of a cell. Odd
 * rows lie half a cell further east, which hides the grid. */
static spot spot_in(const ffl_scatter_rules *rules, int64_t column, int64_t row)
{
    const double play = 0.75;
    spot s = {.column = column, .row = row, .dice = ffl_hash_cell(rules->seed, column, row)};
    s.x = ((double)column + (sixteen_bits(s.dice, 0) * play + (row & 1 ? 0.5 : 0))) * rules->cell;
    s.z = ((double)row + sixteen_bits(s.dice, 1) * play) * rules->cell;
    return s;
}

/* Each square of 2 x 2 cells deals the four quarters of [0, 1) among them; each 2 x 2 of those squares
 * deals the sixteenths of every quarter; and so on (Owen's scrambling). So a share of 4^-n keeps
 * exactly one spot in each square of 2^n cells. Stops early once the rank is past `share`. */
static float rank_of(const ffl_scatter_rules *rules, int64_t column, int64_t row, double share)
{
    uint64_t x = (uint64_t)column, z = (uint64_t)row;
    uint32_t rank = 0, unit = 1u << 24;
    for (int level = 0; level < RANK_LEVELS; level++, x >>= 1, z >>= 1) {
        uint64_t deal = ffl_hash_cell(rules->seed + rank + unit, (int64_t)(x >> 1), (int64_t)(z >> 1));
        unit /= 4;
        rank += unit * (uint32_t)(((x & 1) + 2 * (z & 1) + (deal >> 62)) & 3);
        if (rank * 0x1p-24 >= share)
            return 1;
    }
    return (float)(rank + (uint32_t)(ffl_hash_cell(~rules->seed, column, row) & (unit - 1))) * 0x1p-24f;
}

static ffl_status load_ground(ffl_job *job, const ffl_world *world, ffl_window window, ground *g)
{
    *g = (ground){.tile = {.world = world, .window = window, .stride = window.width + 2}};
    g->splat = ffl_scratch(job, sizeof *g->splat * (size_t)window.height);
    return g->splat ? ffl_site_of(job, &g->tile, &g->site) : FFL_FAIL_MEMORY(job->error);
}

/* Sets the prop's height. False if its cell is wet or too steep. */
static bool stand(const ground *g, const spot *s, ffl_prop *prop)
{
    const ffl_tile *tile = &g->tile;
    ptrdiff_t at = s->j * tile->stride + s->i;
    const ptrdiff_t corners[] = {at, at + 1, at + tile->stride, at + tile->stride + 1};
    double h[4];
    for (int c = 0; c < 4; c++) {
        h[c] = tile->height[corners[c]];
        if (tile->water[corners[c]] > 0 || h[c] <= g->site->sea_level)
            return false;
    }
    bool upper = s->u >= s->v;
    double east = upper ? h[1] - h[0] : h[3] - h[2], south = upper ? h[3] - h[1] : h[2] - h[0];
    double most = STEEPEST * tile->window.spacing_x;
    prop->y = (float)(h[0] + s->u * east + s->v * south);
    return east * east + south * south <= most * most;
}

/* The spot is at least as far out of a clearing as any corner of its cell, less the way between them.
 */
static bool is_clear_of_features(const ground *g, const spot *s)
{
    const float *past = g->site->marks.past_clearing;
    for (int corner = 0; past && corner < 4; corner++) {
        int east = corner % 2, south = corner / 2;
        double away = sqrt((s->u - east) * (s->u - east) + (s->v - south) * (s->v - south));
        if (past[(s->j + south) * g->tile.stride + s->i + east] > away * g->tile.window.spacing_x)
            return true;
    }
    return !past;
}

static float chance_of(const float chances[FFL_MATERIAL_COUNT], const uint8_t *splat)
{
    float sum = 0;
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        sum += chances[m] * (float)splat[m];
    return sum * (1 / 255.0f);
}

/* -1 if the spot stays empty. Any tree is a broadleaf until it is grown. */
static int kind_at(const ffl_scatter_rules *rules, const ground *g, int i, int j, float luck)
{
    const uint8_t *splat = g->splat[j][i];
    float wild = 1, planted[FFL_PLANTINGS];
    for (int p = 0; p < FFL_PLANTINGS; p++) {
        const float *plane = g->site->marks.plant[p];
        float share = plane ? plane[j * g->tile.stride + i] : 0;
        planted[p] = share * PLANTED_CHANCE[p];
        wild = ffl_maxf(wild - share, 0);
    }
    luck -= rules->trees * (wild * chance_of(TREE_CHANCE, splat) + planted[FFL_PLANT_TREES]);
    if (luck < 0)
        return FFL_PROP_BROADLEAF;
    luck -= rules->bushes * (wild * chance_of(BUSH_CHANCE, splat) + planted[FFL_PLANT_BUSHES]);
    if (luck < 0)
        return FFL_PROP_BUSH;
    return luck < rules->rocks * (wild * chance_of(ROCK_CHANCE, splat) + planted[FFL_PLANT_ROCKS])
               ? FFL_PROP_ROCK
               : -1;
}

/* Trees turn to conifers, and then shrink, towards the tree line. */
static void grow(const ffl_scatter_rules *rules, const ground *g, const spot *s, ffl_prop *prop)
{
    uint64_t dice = ffl_mix(s->dice);
    float vigour = sixteen_bits(s->dice, 3);
    prop->turn = 6.2831853f * sixteen_bits(dice, 2);
    prop->dice = (uint32_t)dice;
    if (prop->kind == FFL_PROP_ROCK) {
        prop->size = 0.7f + 3.3f * vigour * vigour * vigour;
    } else if (prop->kind == FFL_PROP_BUSH) {
        prop->size = rules->tree_height * (0.07f + 0.11f * vigour);
    } else {
        const ffl_site *site = g->site;
        float mild = site->climate.sea_level_temperature[s->j * g->tile.stride + s->i] -
                     (prop->y - site->sea_level) * site->climate.cooling - site->rules->tree_line;
        prop->kind =
            sixteen_bits(dice, 3) < ffl_ramp(3, 11, mild) ? FFL_PROP_BROADLEAF : FFL_PROP_CONIFER;
        prop->size =
            rules->tree_height * (0.7f + 0.6f * vigour) * (0.6f + 0.4f * ffl_ramp(-1, 3, mild));
    }
}

static bool settle(const ffl_job *job, const search *all, ground *g, const spot *s, ffl_prop *prop)
{
    int i = s->i + (s->u > 0.5), j = s->j + (s->v > 0.5);
    if (!g->has_row[j]) {
        FFL_PICK_KERNELS(ffl_cover, job->context)->splat(g->site, j, g->splat[j]);
        g->has_row[j] = true;
    }
    *prop = (ffl_prop){
        .x = s->x, .z = s->z, .kind = kind_at(all->rules, g, i, j, sixteen_bits(s->dice, 2))};
    if (prop->kind < 0 || !stand(g, s, prop) || !is_clear_of_features(g, s))
        return false;
    grow(all->rules, g, s, prop);
    prop->rank = all->ranked ? rank_of(all->rules, s->column, s->row, 1) : 0;
    return true;
}

/* Finds the spot's cell of ground. False if it is outside the area, or outside these cells. */
static bool locate(const ffl_scatter *a, const ffl_window *cells, spot *s)
{
    double x = s->x / a->spacing, z = s->z / a->spacing;
    int64_t column = ffl_floor(x), row = ffl_floor(z), i = column - cells->column, j = row - cells->row;
    if (s->x < a->west || s->x >= a->east || s->z < a->north || s->z >= a->south || i < 0 ||
        i >= cells->width || j < 0 || j >= cells->height)
        return false;
    s->i = (int)i;
    s->j = (int)j;
    s->u = x - (double)column;
    s->v = z - (double)row;
    return true;
}

static ffl_status list_spots(ffl_job *job, const search *all, const ffl_window *cells, spot **spots,
                             size_t *count)
{
    const ffl_scatter *a = all->area;
    double cell = all->rules->cell;
    int64_t west = ffl_floor(ffl_maxd(a->west, (double)cells->column * a->spacing) / cell) - 1;
    int64_t east =
        ffl_floor(ffl_mind(a->east, (double)(cells->column + cells->width) * a->spacing) / cell) + 1;
    int64_t north = ffl_floor(ffl_maxd(a->north, (double)cells->row * a->spacing) / cell) - 1;
    int64_t south =
        ffl_floor(ffl_mind(a->south, (double)(cells->row + cells->height) * a->spacing) / cell) + 1;
    spot *next = *spots = FFL_SCRATCH(job, spot, (east - west + 1) * (south - north + 1));
    if (!next)
        return FFL_FAIL_MEMORY(job->error);
    bool thinned = all->ranked && a->share < 1;
    for (int64_t row = north; row <= south; row++)
        for (int64_t column = west; column <= east; column++) {
            if (thinned && rank_of(all->rules, column, row, a->share) >= a->share)
                continue;
            *next = spot_in(all->rules, column, row);
            next += locate(a, cells, next);
        }
    *count = (size_t)(next - *spots);
    return FFL_OK;
}

static ffl_status search_tile(ffl_job *job, void *user, size_t n)
{
    search *all = user;
    double spacing = all->area->spacing;
    int64_t tile = all->first_tile + (int64_t)n, left = tile % all->across * all->side,
            top = tile / all->across * all->side;
    ffl_window w = {all->column + left,
                    all->row + top,
                    (int32_t)ffl_minl(all->side, all->columns - left),
                    (int32_t)ffl_minl(all->side, all->rows - top),
                    spacing,
                    spacing};
    spot *spots;
    size_t count;
    FFL_TRY(list_spots(job, all, &w, &spots, &count));
    if (!count)
        return FFL_OK;
    run *found = &all->batch[n];
    w.width++;
    w.height++;
    /* A few spots are quicker to sample one by one, and samples do not depend on the window. */
    bool lone = count * LONE_SPOT_COST < (size_t)w.width * (size_t)w.height;
    ffl_mark mark = ffl_scratch_mark(job);
    ground g;
    if (!lone)
        FFL_TRY(load_ground(job, all->world, w, &g));
    for (spot *s = spots; s < spots + count; s++) {
        if (lone) {
            ffl_scratch_rewind(job, mark);
            FFL_TRY(load_ground(job, all->world,
                                (ffl_window){w.column + s->i, w.row + s->j, 2, 2, spacing, spacing},
                                &g));
            s->i = s->j = 0;
        }
        found->count += settle(job, all, &g, s, &found->props[found->count]);
    }
    return FFL_OK;
}

ffl_status ffl_find_props(ffl_job *job, const ffl_world *world, const ffl_scatter *area, bool ranked,
                          ffl_props_visitor *visit, void *user)
{
    search all = {.world = world,
                  .rules = ffl_section_of(world, FFL_ROOT_SCATTER)->state,
                  .area = area,
                  .ranked = ranked,
                  .column = ffl_floor(area->west / area->spacing),
                  .row = ffl_floor(area->north / area->spacing)};
    all.columns = ffl_floor(area->east / area->spacing) + 1 - all.column;
    all.rows = ffl_floor(area->south / area->spacing) + 1 - all.row;
    all.side = (int64_t)ffl_clampd(TILE_SPOTS * all.rules->cell / area->spacing, 1, TILE_CELLS);
    all.across = (all.columns + all.side - 1) / all.side;
    int64_t tiles = all.across * ((all.rows + all.side - 1) / all.side);
    bool counts_progress = !job->scope && !job->call->total;
    if (counts_progress)
        job->call->total = (size_t)tiles;
    ffl_mark mark = ffl_scratch_mark(job);
    /* A tile has no more spots than the cells that touch it. */
    size_t across = (size_t)((double)all.side * area->spacing / all.rules->cell) + 4,
           most = across * across;
    int64_t batch = ffl_minl(tiles, ffl_clampl((int64_t)(PROPS_IN_BATCH / most), 1, TILES_IN_BATCH));
    ffl_prop *props = FFL_SCRATCH(job, ffl_prop, most * (size_t)batch);
    if (!props)
        return FFL_FAIL_MEMORY(job->error);
    for (; all.first_tile < tiles; all.first_tile += batch) {
        size_t count = (size_t)ffl_minl(tiles - all.first_tile, batch);
        for (size_t n = 0; n < count; n++)
            all.batch[n] = (run){props + n * most, 0};
        FFL_TRY(ffl_parallel_for(job, count, search_tile, &all));
        for (size_t n = 0; n < count; n++)
            visit(user, all.batch[n].props, all.batch[n].count);
        if (counts_progress)
            atomic_fetch_add(&job->call->done, count);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
