/* The "scatter" section, and finding props. A spot holds a prop or not by the materials under it. */
#include "base/memory.h"
#include "base/scalar.h"
#include "world/surface/kernels.h"
#include "world/surface/spots.h"

enum { CELL_SIZE, TREES, BUSHES, ROCKS, TREE_HEIGHT, SALT };
enum {
    TILE_CELLS = 127, /* ground is sampled in tiles of this many cells, and so 128 samples */
    TILE_SPOTS = 256, /* but of no more than this many spots across, unless one cell holds more */
    TILES_IN_BATCH = 32,
    RANK_LEVELS = 6,
    LONE_SPOT_COST = 1500 /* samples that take as long as a tile of one cell */
};

static const double MOST_SPOTS = 0x1p28;

static const ffl_param_info PARAMS[] = {
    [CELL_SIZE] =
        FFL_NUMBER("cell_size", "m", 7, 0.25, 1000, "The mean distance between trees in a forest"),
    [TREES] = FFL_NUMBER("trees", "", 1, 0, 10, "Multiplies the chance of a tree"),
    [BUSHES] = FFL_NUMBER("bushes", "", 1, 0, 10, "Multiplies the chance of a bush"),
    [ROCKS] = FFL_NUMBER("rocks", "", 1, 0, 10, "Multiplies the chance of a boulder"),
    [TREE_HEIGHT] = FFL_NUMBER("tree_height", "m", 14, 0.1, 200, "The mean height of a tree"),
    [SALT] = FFL_SALT,
};

/* The chance of each at a spot that is all one material. */
static const float TREE_CHANCE[FFL_MATERIAL_COUNT] = {[FFL_MATERIAL_FOREST] = 0.9f};
static const float BUSH_CHANCE[FFL_MATERIAL_COUNT] = {[FFL_MATERIAL_GRASS] = 0.012f,
                                                      [FFL_MATERIAL_FOREST] = 0.04f,
                                                      [FFL_MATERIAL_SCRUB] = 0.35f,
                                                      [FFL_MATERIAL_SOIL] = 0.02f};
static const float ROCK_CHANCE[FFL_MATERIAL_COUNT] = {
    [FFL_MATERIAL_GRASS] = 0.004f, [FFL_MATERIAL_SCRUB] = 0.015f, [FFL_MATERIAL_SOIL] = 0.02f,
    [FFL_MATERIAL_SAND] = 0.004f,  [FFL_MATERIAL_SCREE] = 0.16f,  [FFL_MATERIAL_ROCK] = 0.03f};
static const float STEEPEST = 1.2f; /* rise over run: nothing rests on more */

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    const ffl_arg *args = op->args;
    *(ffl_scatter_rules *)op->state =
        (ffl_scatter_rules){ffl_hash(ffl_hash_text(op->seed, "scatter"), (uint64_t)args[SALT].number),
                            args[CELL_SIZE].number,
                            (float)args[TREES].number,
                            (float)args[BUSHES].number,
                            (float)args[ROCKS].number,
                            (float)args[TREE_HEIGHT].number};
    return FFL_OK;
}

const ffl_node_type ffl_scatter_node = {
    .info = {"scatter", "How thickly trees, bushes and boulders stand", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_scatter_rules),
    .prepare = prepare,
};

/* Each square of 2 x 2 cells deals the four quarters of [0, 1) among them; each 2 x 2 of those squares
 * deals the sixteenths of every quarter; and so on (Owen's scrambling). So a share of 4^-n keeps
 * exactly one spot in each square of 2^n cells. Stops early once the rank is past `share`. */
static float rank_of(const ffl_scatter_rules *rules, int64_t column, int64_t row, double share)
{
    uint64_t x = (uint64_t)column, z = (uint64_t)row;
    uint32_t rank = 0, unit = 1u << 24;
    for (int level = 0; level < RANK_LEVELS && rank * 0x1p-24 < share; level++, x >>= 1, z >>= 1) {
        uint64_t deal = ffl_hash_cell(rules->seed + rank + unit, (int64_t)(x >> 1), (int64_t)(z >> 1));
        unit /= 4;
        rank += unit * (uint32_t)(((x & 1) + 2 * (z & 1) + (deal >> 62)) & 3);
    }
    return (float)(rank + (uint32_t)(ffl_hash_cell(~rules->seed, column, row) & (unit - 1))) * 0x1p-24f;
}

typedef struct found {
    ffl_prop *props;
    size_t count;
} found;

typedef struct search {
    const ffl_world *world;
    const ffl_scatter_rules *rules;
    ffl_scatter area;
    int64_t column, row, columns, rows; /* the cells of ground under the area */
    int64_t side, across;               /* cells across a tile, and tiles across the area */
    size_t first_tile;
    found batch[TILES_IN_BATCH];
} search;

/* A tile's materials, made a row at a time as spots need them. */
typedef struct ground {
    ffl_tile tile;
    const ffl_site *site;
    bool has_row[TILE_CELLS + 1];
    uint8_t (*splat)[FFL_TILE_MOST][FFL_MATERIAL_COUNT];
    float (*temperature)[FFL_TILE_MOST];
} ground;

static ffl_status load_ground(ffl_job *job, const ffl_world *world, ffl_window window, ground *g)
{
    *g = (ground){.tile = {.world = world, .window = window, .stride = window.width + 2}};
    g->splat = ffl_scratch(job, sizeof *g->splat * (size_t)window.height);
    g->temperature = ffl_scratch(job, sizeof *g->temperature * (size_t)window.height);
    if (!g->splat || !g->temperature)
        return FFL_FAIL_MEMORY(job->error);
    return ffl_site_of(job, &g->tile, &g->site);
}

/* Sets the prop's height from the cell that it is in. False if the cell is wet or too steep. */
static bool stand(const ground *g, ptrdiff_t at, double u, double v, ffl_prop *prop)
{
    const ffl_tile *tile = &g->tile;
    const ptrdiff_t corners[] = {at, at + 1, at + tile->stride, at + tile->stride + 1};
    double h[4];
    for (int c = 0; c < 4; c++) {
        h[c] = tile->height[corners[c]];
        if (tile->water[corners[c]] > 0 || h[c] <= g->site->sea_level)
            return false;
    }
    double east = u >= v ? h[1] - h[0] : h[3] - h[2], south = u >= v ? h[3] - h[1] : h[2] - h[0];
    double most = STEEPEST * tile->window.spacing_x;
    prop->y = (float)(h[0] + u * east + v * south);
    return east * east + south * south <= most * most;
}

static float chance_of(const float chances[FFL_MATERIAL_COUNT], const uint8_t *splat)
{
    float sum = 0;
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        sum += chances[m] * (float)splat[m];
    return sum * (1 / 255.0f);
}

/* Sets the prop's kind and size. `mild` is degrees above the tree line. False if the spot stays empty.
 */
static bool choose(const ffl_scatter_rules *rules, const ffl_spot *spot, const uint8_t *splat,
                   float mild, ffl_prop *prop)
{
    float luck = spot->luck - rules->trees * chance_of(TREE_CHANCE, splat), vigour = spot->vigour;
    if (luck < 0) {
        bool conifer = ffl_hash_unit(ffl_mix(spot->dice + 1)) >= ffl_ramp(3, 11, mild);
        prop->kind = conifer ? FFL_PROP_CONIFER : FFL_PROP_BROADLEAF;
        prop->size =
            rules->tree_height * (0.7f + 0.6f * vigour) * (0.55f + 0.45f * ffl_ramp(-1, 3, mild));
        return true;
    }
    luck -= rules->bushes * chance_of(BUSH_CHANCE, splat);
    if (luck < 0) {
        prop->kind = FFL_PROP_BUSH;
        prop->size = rules->tree_height * (0.07f + 0.11f * vigour);
        return true;
    }
    prop->kind = FFL_PROP_ROCK;
    prop->size = 0.7f + 3.3f * vigour * vigour * vigour;
    return luck < rules->rocks * chance_of(ROCK_CHANCE, splat);
}

static bool settle(const ffl_job *job, const search *s, ground *g, const ffl_spot *spot, ffl_prop *prop)
{
    double x = spot->x / s->area.spacing, z = spot->z / s->area.spacing;
    int64_t column = ffl_floor(x), row = ffl_floor(z);
    int i = (int)(column - g->tile.window.column), j = (int)(row - g->tile.window.row);
    double u = x - (double)column, v = z - (double)row;
    if (!stand(g, j * g->tile.stride + i, u, v, prop))
        return false;
    i += u > 0.5;
    j += v > 0.5;
    if (!g->has_row[j]) {
        const ffl_cover_kernels *kernels = FFL_PICK_KERNELS(ffl_cover, job->context);
        kernels->splat(g->site, j, g->splat[j]);
        kernels->temperature(g->site, j, g->temperature[j]);
        g->has_row[j] = true;
    }
    return choose(s->rules, spot, g->splat[j][i], g->temperature[j][i] - g->site->rules->tree_line,
                  prop);
}

/* Lists the spots that are wanted and lie on these cells of ground, with their props begun. */
static ffl_status list_spots(ffl_job *job, const search *s, const ffl_window *cells, ffl_spot **spots,
                             found *out)
{
    const ffl_scatter *a = &s->area;
    double cell = s->rules->cell;
    int64_t west = ffl_floor(ffl_maxd(a->west, (double)cells->column * a->spacing) / cell) - 1;
    int64_t east =
        ffl_floor(ffl_mind(a->east, (double)(cells->column + cells->width) * a->spacing) / cell) + 1;
    int64_t north = ffl_floor(ffl_maxd(a->north, (double)cells->row * a->spacing) / cell) - 1;
    int64_t south =
        ffl_floor(ffl_mind(a->south, (double)(cells->row + cells->height) * a->spacing) / cell) + 1;
    size_t most = (size_t)((east - west + 1) * (south - north + 1));
    *spots = FFL_SCRATCH(job, ffl_spot, most);
    out->props = FFL_SCRATCH(job, ffl_prop, most);
    if (!*spots || !out->props)
        return FFL_FAIL_MEMORY(job->error);
    for (int64_t row = north; row <= south; row++)
        for (int64_t column = west; column <= east; column++) {
            float rank = rank_of(s->rules, column, row, a->share);
            if (rank >= a->share)
                continue;
            ffl_spot spot = ffl_spot_in(s->rules, column, row);
            int64_t i = ffl_floor(spot.x / a->spacing) - cells->column,
                    j = ffl_floor(spot.z / a->spacing) - cells->row;
            if (spot.x < a->west || spot.x >= a->east || spot.z < a->north || spot.z >= a->south ||
                i < 0 || i >= cells->width || j < 0 || j >= cells->height)
                continue;
            uint64_t dice = ffl_mix(spot.dice);
            (*spots)[out->count] = spot;
            out->props[out->count++] = (ffl_prop){.x = spot.x,
                                                  .z = spot.z,
                                                  .rank = rank,
                                                  .turn = 6.2831850f * ffl_hash_unit(dice),
                                                  .dice = (uint32_t)dice};
        }
    return FFL_OK;
}

static ffl_status search_tile(ffl_job *job, void *user, size_t n)
{
    search *s = user;
    double spacing = s->area.spacing;
    int64_t left = (int64_t)(s->first_tile + n) % s->across * s->side,
            top = (int64_t)(s->first_tile + n) / s->across * s->side;
    ffl_window w = {s->column + left,
                    s->row + top,
                    (int32_t)ffl_minl(s->side, s->columns - left),
                    (int32_t)ffl_minl(s->side, s->rows - top),
                    spacing,
                    spacing};
    ffl_spot *spots;
    found all = {0};
    FFL_TRY(list_spots(job, s, &w, &spots, &all));
    w.width++;
    w.height++;
    /* A few spots are quicker to sample one by one. Samples do not depend on the window. */
    bool lone = all.count * LONE_SPOT_COST < (size_t)w.width * (size_t)w.height;
    ffl_mark mark = ffl_scratch_mark(job);
    ground g;
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (lone) {
            ffl_scratch_rewind(job, mark);
            w = (ffl_window){ffl_floor(spots[i].x / spacing),
                             ffl_floor(spots[i].z / spacing),
                             2,
                             2,
                             spacing,
                             spacing};
        }
        if (lone || i == 0)
            FFL_TRY(load_ground(job, s->world, w, &g));
        if (settle(job, s, &g, &spots[i], &all.props[i]))
            all.props[kept++] = all.props[i];
    }
    if (!kept)
        return FFL_OK;
    ffl_prop *props = FFL_ALLOC(job->context, ffl_prop, kept);
    if (!props)
        return FFL_FAIL_MEMORY(job->error);
    s->batch[n] = (found){memcpy(props, all.props, kept * sizeof *props), kept};
    return FFL_OK;
}

static ffl_status search_tiles(ffl_job *job, search *s, ffl_prop *props, size_t capacity, size_t *count)
{
    size_t tiles = (size_t)(s->across * ((s->rows + s->side - 1) / s->side));
    job->call->total = tiles;
    for (s->first_tile = 0; s->first_tile < tiles; s->first_tile += TILES_IN_BATCH) {
        size_t batch = (size_t)ffl_minl((int64_t)(tiles - s->first_tile), TILES_IN_BATCH);
        ffl_status status = ffl_parallel_for(job, batch, search_tile, s);
        for (size_t n = 0; n < batch; n++) {
            for (size_t i = 0; i < s->batch[n].count; i++, ++*count)
                if (*count < capacity)
                    props[*count] = s->batch[n].props[i];
            ffl_free(job->context, s->batch[n].props);
            s->batch[n] = (found){0};
        }
        FFL_TRY(status);
        atomic_fetch_add(&job->call->done, batch);
    }
    return FFL_OK;
}

static const ffl_scatter DEFAULTS = {.size = sizeof DEFAULTS, .share = 1};

void ffl_scatter_init(ffl_scatter *scatter, size_t size)
{
    ffl_sized_init(scatter, size, &DEFAULTS, sizeof DEFAULTS);
}

static ffl_status plan(search *s, ffl_error *error)
{
    ffl_scatter *a = &s->area;
    double cell = s->rules->cell;
    a->spacing = a->spacing == 0 ? s->world->info.spacing : a->spacing;
    FFL_TRY(ffl_window_check(&(ffl_window){0, 0, 1, 1, a->spacing, a->spacing}, error));
    if (!(a->share >= 0 && a->share <= 1))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "share", "share is %g; it must be from 0 to 1",
                        a->share);
    if (!(a->west <= a->east && a->north <= a->south))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, a->west <= a->east ? "south" : "east",
                        "east may not be less than west, nor south less than north");
    if (ffl_maxd(ffl_maxd(-a->west, a->east), ffl_maxd(-a->north, a->south)) > FFL_MAX_POSITION)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "", "the area must lie within %g m of the origin",
                        FFL_MAX_POSITION);
    if (((a->east - a->west) / cell + 1) * ((a->south - a->north) / cell + 1) > MOST_SPOTS)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "",
                        "the area holds over 2^28 cells of %g m; ask for it in parts", cell);
    if (a->spacing > 1024 * cell)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "spacing",
                        "a spacing of %g m is over 1024 times the scatter's cell_size", a->spacing);
    s->column = ffl_floor(a->west / a->spacing);
    s->row = ffl_floor(a->north / a->spacing);
    s->columns = ffl_floor(a->east / a->spacing) + 1 - s->column;
    s->rows = ffl_floor(a->south / a->spacing) + 1 - s->row;
    FFL_TRY(
        ffl_window_check(&(ffl_window){s->column, s->row, (int32_t)ffl_minl(s->columns, INT32_MAX),
                                       (int32_t)ffl_minl(s->rows, INT32_MAX), a->spacing, a->spacing},
                         error));
    s->side = (int64_t)ffl_clampd(TILE_SPOTS * cell / a->spacing, 1, TILE_CELLS);
    s->across = (s->columns + s->side - 1) / s->side;
    return FFL_OK;
}

ffl_status ffl_world_scatter(const ffl_world *world, const ffl_scatter *scatter, ffl_prop *props,
                             size_t capacity, size_t *count, const ffl_monitor *monitor,
                             ffl_error *error)
{
    FFL_NEED(count, error);
    *count = 0;
    FFL_NEED(world, error);
    FFL_NEED(scatter, error);
    if (capacity)
        FFL_NEED(props, error);
    search s = {
        .world = world, .rules = ffl_section_of(world, FFL_ROOT_SCATTER)->state, .area = DEFAULTS};
    FFL_TRY(ffl_sized_read(&s.area, sizeof s.area, scatter, "ffl_scatter", error));
    FFL_TRY(plan(&s, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = search_tiles(&job, &s, props, capacity, count);
    ffl_job_end(&job);
    return status;
}
