/* The "climate" section. Each point of a coarse lattice looks upwind along a fan of rays: air that has
 * climbed to reach it brings rain, and air that has come down from a higher crest is dry. The fan has a
 * fixed reach, so a block of the lattice needs only a margin, and blocks are cached. */
#include "world/surface/climate.h"

#include "base/cache.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "world/surface/coarse.h"
#include "world/surface/rules.h"

enum { TEMPERATURE, COOLING, MOISTURE, WIND, RAIN_SHADOW, REACH, WATER, VARIETY, SCALE, SALT };
enum { BLOCK = 32, RAYS = 3, MOST_STEPS = 24 };

/* Each cell of a large heightmap's lattice is a long read, so a close view of one takes small blocks.
 */
enum { SMALL_BLOCK = 4, LARGE_SAMPLES = 1 << 26, CLOSE_SAMPLES_A_CELL = 64 };

static const float FULL_SHADOW_M = 700; /* a crest this far above a place gives half the most drought */
static const float FULL_LIFT_M = 400;   /* and a climb of this much, half the most rain */
static const float MOST_DROUGHT = 0.85f, MOST_RAIN = 0.35f;
static const double FAN_SPREAD = 0.3; /* the outer rays' sideways step for each step upwind */
static const float VARIETY_DEGREES = 9, VARIETY_MOISTURE = 0.6f;

static const ffl_param_info PARAMS[] = {
    [TEMPERATURE] = FFL_INPUT("temperature", "C", 15, false, "The yearly mean at sea level"),
    [COOLING] = FFL_NUMBER("cooling", "C/km", 7, 0, 1e4, "How fast it gets colder with height"),
    [MOISTURE] =
        FFL_INPUT("moisture", "", 0.58, false, "On open plains: from 0, desert, to 1, rainforest"),
    [WIND] = FFL_NUMBER("wind", "degrees", 270, 0, 360, "Where it blows from: 0 is north and 90 east"),
    [RAIN_SHADOW] =
        FFL_NUMBER("rain_shadow", "", 0.6, 0, 2, "How much mountains wet one side and dry the other"),
    [REACH] =
        FFL_NUMBER("reach", "m", 12000, 100, 1e6, "How far downwind mountains and the sea are felt"),
    [WATER] =
        FFL_NUMBER("water", "", 0.2, 0, 1, "Moisture that rivers, lakes and the sea add near them"),
    [VARIETY] = FFL_NUMBER("variety", "", 0.25, 0, 2, "How much regions differ in warmth and moisture"),
    [SCALE] = FFL_NUMBER("scale", "m", 30000, 100, 1e8, "The width of those regions"),
    [SALT] = FFL_SALT,
};

enum { WARMTH, WETNESS, FIELDS };

typedef struct block {
    float values[FIELDS][BLOCK * BLOCK];
} block;

/* The cells that a point looks at, relative to it, and the box around them and the point. */
typedef struct fan {
    int steps, x[RAYS][MOST_STEPS], z[RAYS][MOST_STEPS];
    int west, east, north, south;
} fan;

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    ffl_noise *regions = op->state;
    uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "climate"), (uint64_t)op->args[SALT].number);
    for (int f = 0; f < FIELDS; f++) {
        double unit = f == WARMTH ? VARIETY_DEGREES : VARIETY_MOISTURE;
        FFL_TRY(ffl_noise_init(&regions[f],
                               &(ffl_noise_settings){.seed = ffl_hash(seed, (uint64_t)f),
                                                     .octaves = 4,
                                                     .scale = op->args[SCALE].number,
                                                     .lacunarity = 2,
                                                     .persistence = 0.5,
                                                     .factor = 2 * unit * op->args[VARIETY].number},
                               error));
    }
    return FFL_OK;
}

static fan lay_fan(const ffl_op *op, double cell)
{
    double wind = op->args[WIND].number, east = ffl_rough_sine(wind),
           south = -ffl_rough_sine(wind + 90);
    fan f = {.steps = ffl_clampi((int)(op->args[REACH].number / cell + 0.5), 1, MOST_STEPS)};
    for (int ray = 0; ray < RAYS; ray++)
        for (int k = 0; k < f.steps; k++) {
            double aside = (ray - 1) * FAN_SPREAD;
            int x = f.x[ray][k] = (int)ffl_floor((k + 1) * (east + aside * south) + 0.5);
            int z = f.z[ray][k] = (int)ffl_floor((k + 1) * (south - aside * east) + 0.5);
            int back = k < f.steps / 4 ? -1 : 0; /* the nearest are also looked at downwind */
            f.west = ffl_mini(f.west, ffl_mini(x, back * x));
            f.east = ffl_maxi(f.east, ffl_maxi(x, back * x));
            f.north = ffl_mini(f.north, ffl_mini(z, back * z));
            f.south = ffl_maxi(f.south, ffl_maxi(z, back * z));
        }
    return f;
}

/* Adds to one row of a block. `land` is at its first point, and holds heights above the sea, or 0. */
static void blow_over(const ffl_op *op, const fan *f, const float *land, int stride, int side,
                      float *moisture)
{
    /* Air stays at the height of the ridges just ahead, so a valley within a range is as wet as they
     * are. */
    float level[BLOCK];
    memcpy(level, land, (size_t)side * sizeof *level);
    for (int ray = 0; ray < RAYS; ray++)
        for (int k = 0; k < f->steps / 4; k++)
            for (int i = 0; i < side; i++)
                level[i] = ffl_maxf(level[i], land[i - f->z[ray][k] * stride - f->x[ray][k]]);
    float shadow[BLOCK] = {0}, upwind[BLOCK] = {0}, sea[BLOCK] = {0}, total = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        float crest[BLOCK] = {0};
        for (int k = 0; k < f->steps; k++) {
            const float *there = land + f->z[ray][k] * stride + f->x[ray][k];
            float far = (float)k / (float)f->steps, weight = 1 - far * far;
            total += weight;
            for (int i = 0; i < side; i++) {
                crest[i] = ffl_maxf(crest[i], (there[i] - level[i]) * weight);
                upwind[i] += there[i] * weight;
                sea[i] += there[i] > 0 ? 0 : weight;
            }
        }
        for (int i = 0; i < side; i++)
            shadow[i] += crest[i] / RAYS;
    }
    float strength = (float)op->args[RAIN_SHADOW].number, water = (float)op->args[WATER].number;
    for (int i = 0; i < side; i++) {
        float lift = ffl_maxf(level[i] - upwind[i] / total, 0);
        moisture[i] += strength * (MOST_RAIN * lift / (lift + FULL_LIFT_M) -
                                   MOST_DROUGHT * shadow[i] / (shadow[i] + FULL_SHADOW_M)) +
                       0.5f * water * sea[i] / total;
    }
}

static ffl_status add_wind(ffl_job *job, const ffl_world *world, const ffl_window *window,
                           float *moisture)
{
    const ffl_op *op = ffl_section_of(world, FFL_ROOT_CLIMATE);
    fan f = lay_fan(op, window->spacing_x);
    ffl_domain around = {.window = *window};
    around.window.column += f.west;
    around.window.row += f.north;
    around.window.width += f.east - f.west;
    around.window.height += f.south - f.north;
    size_t count = ffl_domain_count(&around);
    float *land = FFL_SCRATCH(job, float, count);
    if (!land)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, world->natural, &around, land));
    for (size_t i = 0; i < count; i++)
        land[i] = ffl_maxf(land[i] - (float)world->info.sea_level, 0);
    int stride = around.window.width, side = window->width;
    for (int j = 0; j < side; j++)
        blow_over(op, &f, land + (j - f.north) * stride - f.west, stride, side, moisture + j * side);
    return FFL_OK;
}

typedef struct lattice {
    const ffl_world *world;
    double cell;
    int side; /* of a block, whose rows are packed */
} lattice;

static ffl_status make_block(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const lattice *l = user;
    const ffl_op *op = ffl_section_of(l->world, FFL_ROOT_CLIMATE);
    ffl_domain domain = {
        .window = {key->x * l->side, key->z * l->side, l->side, l->side, l->cell, l->cell}};
    block *work = FFL_SCRATCH(job, block, 1);
    float *region = FFL_SCRATCH(job, float, BLOCK *BLOCK);
    if (!work || !region)
        return FFL_FAIL_MEMORY(job->error);
    for (int f = 0; f < FIELDS; f++) {
        const ffl_op *input = op->args[f == WARMTH ? TEMPERATURE : MOISTURE].op;
        FFL_TRY(ffl_evaluate(job, input, &domain, work->values[f]));
        FFL_TRY(ffl_noise_grid(job, (const ffl_noise *)op->state + f, &domain.window, region,
                               (size_t)l->side));
        for (int i = 0; i < l->side * l->side; i++)
            work->values[f][i] += region[i];
    }
    FFL_TRY(add_wind(job, l->world, &domain.window, work->values[WETNESS]));
    block *made = FFL_ALLOC(job->context, block, 1);
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    *made = *work;
    *result = made;
    *bytes = sizeof *made;
    return FFL_OK;
}

/* Copies the part of a block that lies in the window, whose fields are packed one after the other. */
static void copy_block(const block *from, int side, const ffl_cache_key *key, const ffl_window *w,
                       float *values)
{
    int left = (int)(key->x * side - w->column), top = (int)(key->z * side - w->row);
    int first = ffl_maxi(left, 0), count = ffl_mini(left + side, w->width) - first;
    for (int f = 0; f < FIELDS; f++)
        for (int j = ffl_maxi(top, 0); j < ffl_mini(top + side, w->height); j++)
            memcpy(values + (f * w->height + j) * w->width + first,
                   &from->values[f][(j - top) * side + first - left], (size_t)count * sizeof *values);
}

ffl_status ffl_climate_over(ffl_job *job, const ffl_tile *tile, ffl_climate *climate)
{
    const ffl_world *world = tile->world;
    const ffl_op *op = ffl_section_of(world, FFL_ROOT_CLIMATE);
    /* A far view gets a coarser lattice, so that climate never costs more than the ground itself. */
    double spacing = ffl_maxd(tile->window.spacing_x, tile->window.spacing_z);
    lattice l = {world, ffl_coarse_cell(ffl_maxd(op->args[REACH].number / MOST_STEPS, 4 * spacing)),
                 BLOCK};
    const ffl_window *extent = &world->info.extent;
    bool is_large = (int64_t)extent->width * extent->height > LARGE_SAMPLES;
    if (is_large && l.cell >= CLOSE_SAMPLES_A_CELL * spacing)
        l.side = SMALL_BLOCK;
    ffl_window w = ffl_coarse_window(&tile->window, l.cell);
    float *values = FFL_SCRATCH(job, float, FIELDS *w.width *w.height);
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    uint64_t ground = ffl_hash_double(world->natural->key, world->info.sea_level);
    ffl_cache_key key = {.source = ffl_hash_double(ffl_hash(op->key, ground), l.cell), .level = l.side};
    for (key.z = ffl_floor_div(w.row, l.side); key.z * l.side < w.row + w.height; key.z++)
        for (key.x = ffl_floor_div(w.column, l.side); key.x * l.side < w.column + w.width; key.x++) {
            ffl_cached cached;
            ffl_mark mark = ffl_scratch_mark(job);
            FFL_TRY(ffl_cache_get(job, &key, make_block, &l, &cached));
            copy_block(cached.data, l.side, &key, &w, values);
            ffl_cache_release(job->context, &cached);
            ffl_scratch_rewind(job, mark);
        }
    climate->cooling = (float)(op->args[COOLING].number / 1000);
    climate->water = (float)op->args[WATER].number;
    climate->upwind_x = (float)ffl_rough_sine(op->args[WIND].number);
    climate->upwind_z = (float)-ffl_rough_sine(op->args[WIND].number + 90);
    FFL_TRY(ffl_coarse_spread(job, tile, &w, values, &climate->sea_level_temperature));
    return ffl_coarse_spread(job, tile, &w, values + w.width * w.height, &climate->moisture);
}

const ffl_node_type ffl_climate_node = {
    .info = {"climate", "Temperature and moisture, from which biomes follow", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = FIELDS * sizeof(ffl_noise),
    .prepare = prepare,
};
