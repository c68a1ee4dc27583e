#include "world/tile.h"

#include "base/pool.h"
#include "base/scalar.h"
#include "world/edits/edited.h"
#include "world/layer_kernels.h"
#include "world/water/water.h"

enum { TILE_SIDE = 128, TALL_SIDE = 512, SLACK = FFL_TILE_MOST - TILE_SIDE, MOST_RUNS = 64 };

typedef struct tile_run {
    atomic_size_t taken;
    atomic_int workers;
} tile_run;

typedef struct tiling {
    const ffl_world *world;
    const ffl_window *window;
    int tile_height, across, down;
    size_t count, run_count, run_length;
    tile_run *runs;
    bool counts_progress;
    ffl_tile_visitor *visit;
    const void *user;
} tiling;

/* The last tile takes a little more rather than leave a sliver, so 129 samples are one tile. */
static int tile_count(int samples, int side)
{
    return ffl_maxi(1, (samples - SLACK + side - 1) / side);
}

static ffl_status visit_tile(ffl_job *job, const tiling *t, size_t i)
{
    int across = (int)(i % (size_t)t->across), down = (int)(i / (size_t)t->across);
    ffl_tile tile = {.world = t->world,
                     .window = *t->window,
                     .first_column = across * TILE_SIDE,
                     .first_row = down * t->tile_height};
    tile.window.column += tile.first_column;
    tile.window.row += tile.first_row;
    tile.window.width = across + 1 < t->across ? TILE_SIDE : t->window->width - tile.first_column;
    tile.window.height = down + 1 < t->down ? t->tile_height : t->window->height - tile.first_row;
    tile.stride = tile.window.width + 2;
    FFL_TRY(t->visit(job, &tile, t->user));
    if (t->counts_progress)
        atomic_fetch_add(&job->call->done, 1);
    return FFL_OK;
}

/* Tiles that are worked on at once come from runs far apart. Neighbours need the same cached parents,
 * and one thread would mostly wait for the other to make them. So a thread joins a run that another is
 * in only when all the others are used up. */
static ffl_status take_turn(ffl_job *job, void *user, size_t turn)
{
    const tiling *t = user;
    for (size_t tried = 0;; tried++) {
        const size_t number = (turn + tried) % t->run_count;
        tile_run *run = &t->runs[number];
        const bool is_busy = atomic_fetch_add(&run->workers, 1) > 0 && tried < t->run_count;
        const size_t step = is_busy ? t->run_length : atomic_fetch_add(&run->taken, 1);
        const size_t i = number * t->run_length + step;
        const bool is_found = step < t->run_length && i < t->count;
        const ffl_status status = is_found ? visit_tile(job, t, i) : FFL_OK;
        atomic_fetch_sub(&run->workers, 1);
        if (is_found)
            return status;
    }
}

ffl_status ffl_each_tile(ffl_job *job, const ffl_world *world, const ffl_window *window, bool tall,
                         ffl_tile_visitor *visit, const void *user)
{
    tiling t = {.world = world, .window = window, .visit = visit, .user = user};
    t.tile_height = tall ? TALL_SIDE : TILE_SIDE;
    t.across = tile_count(window->width, TILE_SIDE);
    t.down = tile_count(window->height, t.tile_height);
    t.count = (size_t)t.across * (size_t)t.down;
    t.run_count = (size_t)ffl_minl((int64_t)t.count,
                                   ffl_mini(ffl_pool_worker_count(job->context) + 1, MOST_RUNS));
    t.run_length = (t.count + t.run_count - 1) / t.run_count;
    tile_run runs[MOST_RUNS];
    t.runs = runs;
    for (size_t i = 0; i < t.run_count; i++) {
        atomic_init(&runs[i].taken, 0);
        atomic_init(&runs[i].workers, 0);
    }
    /* Outside any scope, no other thread is working on this call. */
    t.counts_progress = !job->scope && !job->call->total;
    if (t.counts_progress)
        job->call->total = t.count;
    return ffl_parallel_for(job, t.count, take_turn, &t);
}

static ffl_domain with_rim(const ffl_tile *tile)
{
    const ffl_window *w = &tile->window;
    return (ffl_domain){
        .window = {w->column - 1, w->row - 1, w->width + 2, w->height + 2, w->spacing_x, w->spacing_z}};
}

/* Returns the start of the field's rim, and points `field` at its first sample. */
static float *new_field(ffl_job *job, const ffl_tile *tile, const float **field)
{
    float *values = FFL_SCRATCH(job, float, tile->stride *(tile->window.height + 2) + FFL_MAX_LANES);
    *field = values ? values + tile->stride + 1 : NULL;
    return values;
}

/* One over the distance between a sample's two neighbours. A heightmap holds its last value beyond its
 * edge, so a sample on the edge counts only the distance within it, or its slope would be halved. */
static float neighbour_weight(int64_t index, double spacing, int64_t first, int count, double pixel)
{
    double at = (double)index * spacing, slack = 1e-6 * spacing;
    double low = (double)first * pixel, high = (double)(first + count - 1) * pixel;
    if (count < 2 || at < low - slack || at > high + slack)
        return (float)(0.5 / spacing);
    return (float)(1 / (ffl_mind(spacing, high - at) + ffl_mind(spacing, at - low)));
}

static ffl_status make_gradients(ffl_job *job, ffl_tile *tile)
{
    const ffl_window *w = &tile->window, *e = &tile->world->info.extent;
    float *gx = new_field(job, tile, &tile->gradient_x), *gz = new_field(job, tile, &tile->gradient_z);
    if (!gx || !gz)
        return FFL_FAIL_MEMORY(job->error);
    float weight_x[FFL_TILE_MOST + FFL_MAX_LANES] = {0};
    for (int i = 0; i < w->width; i++)
        weight_x[i] = neighbour_weight(w->column + i, w->spacing_x, e->column, e->width, e->spacing_x);
    const ffl_layer_kernels *kernels = FFL_PICK_KERNELS(ffl_layer, job->context);
    for (int j = 0; j < w->height; j++) {
        ptrdiff_t at = (j + 1) * tile->stride + 1;
        kernels->gradients(tile->height + j * tile->stride, tile->stride, w->width, weight_x,
                           neighbour_weight(w->row + j, w->spacing_z, e->row, e->height, e->spacing_z),
                           gx + at, gz + at);
    }
    return FFL_OK;
}

static ffl_status make_waters(ffl_job *job, ffl_tile *tile, unsigned fields)
{
    const float **const wanted[] = {fields & FFL_FIELD_WATER ? &tile->water : NULL,
                                    fields & FFL_FIELD_FLOW ? &tile->flow : NULL,
                                    fields & FFL_FIELD_STREAMS ? &tile->streams : NULL};
    float *made[3] = {0};
    for (int i = 0; i < 3; i++)
        if (wanted[i] && !*wanted[i] && !(made[i] = new_field(job, tile, wanted[i])))
            return FFL_FAIL_MEMORY(job->error);
    if (!made[0] && !made[1] && !made[2])
        return FFL_OK;
    ffl_domain domain = with_rim(tile);
    FFL_TRY(ffl_sample_water(job, ffl_unedited(tile->world), &domain,
                             (ffl_water_planes){made[0], made[1], .streams = made[2]}));
    if (!made[0])
        return FFL_OK;
    const float *heights = tile->height - tile->stride - 1;
    FFL_TRY(ffl_edits_move_water(job, tile->world, &domain.window, heights, made[0]));
    FFL_PICK_KERNELS(ffl_layer, job->context)
        ->flood(heights, (float)tile->world->info.sea_level, ffl_domain_count(&domain), made[0]);
    return FFL_OK;
}

ffl_status ffl_tile_need(ffl_job *job, ffl_tile *tile, unsigned fields)
{
    if (!tile->height && fields & (FFL_FIELD_HEIGHT | FFL_FIELD_GRADIENT | FFL_FIELD_WATER)) {
        ffl_domain domain = with_rim(tile);
        float *heights = new_field(job, tile, &tile->height);
        if (!heights)
            return FFL_FAIL_MEMORY(job->error);
        FFL_TRY(ffl_evaluate(job, tile->world->height, &domain, heights));
    }
    if (!tile->gradient_x && fields & FFL_FIELD_GRADIENT)
        FFL_TRY(make_gradients(job, tile));
    return make_waters(job, tile, fields);
}
