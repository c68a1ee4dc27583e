#include "chunks/chunk.h"

#include "base/job.h"
#include "base/memory.h"
#include "world/world.h"

#include <math.h>

/* Each level of natural ground adds about half as much relief as the level before it. */
static const float NEXT_LEVEL_SHARE = 0.5f;
/* Level ground still has materials and rivers to show, so its error counts as this many cells. */
static const float LEAST_ERROR_CELLS = 0.1f;

/* The layers of one level, `stride` samples from row to row. */
typedef struct layers {
    float *heights, *normals;
    uint8_t *colours;
    int stride;
} layers;

/* A chunk's arrays while they may still be written. */
typedef struct arrays {
    float *positions, *normals, *parent_heights, *parent_normals;
    uint8_t *colours, *parent_colours;
} arrays;

ffl_area ffl_chunk_bounds(const ffl_world *world)
{
    const ffl_window *extent = &ffl_world_get_info(world)->extent;
    if (extent->width == 0)
        return (ffl_area){-INFINITY, -INFINITY, INFINITY, INFINITY};
    return (ffl_area){(double)extent->column * extent->spacing_x,
                      (double)extent->row * extent->spacing_z,
                      (double)(extent->column + extent->width - 1) * extent->spacing_x,
                      (double)(extent->row + extent->height - 1) * extent->spacing_z};
}

size_t ffl_chunk_bytes(const ffl_chunk_shape *shape)
{
    size_t side = (size_t)ffl_chunk_side(shape);
    return sizeof(ffl_block) + side * side * (10 * sizeof(float) + (shape->colours ? 8 : 0));
}

static arrays lay_out(ffl_block *block, const ffl_chunk_shape *shape)
{
    ffl_chunk *chunk = &block->chunk;
    int count = chunk->vertex_count = ffl_chunk_side(shape) * ffl_chunk_side(shape);
    arrays out = {0};
    chunk->positions = out.positions = (float *)(block + 1);
    chunk->normals = out.normals = out.positions + 3 * count;
    chunk->parent_normals = out.parent_normals = out.normals + 3 * count;
    chunk->parent_heights = out.parent_heights = out.parent_normals + 3 * count;
    if (shape->colours) {
        chunk->colours = out.colours = (uint8_t *)(out.parent_heights + count);
        chunk->parent_colours = out.parent_colours = out.colours + 4 * count;
    }
    return out;
}

static ffl_status sample(ffl_job *job, const ffl_world *world, const ffl_window *window, bool colours,
                         const ffl_monitor *monitor, layers *out)
{
    size_t count = (size_t)window->width * (size_t)window->height;
    *out = (layers){FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, 3 * count),
                    FFL_SCRATCH(job, uint8_t, 4 * count), window->width};
    if (!out->heights || !out->normals || !out->colours)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = out->heights},
                                  {.layer = FFL_LAYER_NORMAL, .data = out->normals},
                                  {.layer = FFL_LAYER_COLOUR, .data = out->colours}};
    return ffl_world_sample(world, window, targets, colours ? 3 : 2, monitor, job->error);
}

/* A vertex lies on a vertex of the coarser level, or halfway along one of its edges or north-west to
 * south-east diagonals: always the mean of two coarse samples. `shift` is 0 for a chunk with no parent,
 * which morphs to itself. */
static void fill_vertices(const ffl_chunk *chunk, const ffl_area *bounds, const layers *fine,
                          const layers *coarse, int shift, const arrays *out)
{
    int cells = chunk->window.width - 1, v = 0;
    for (int row = 0; row < cells + 3; row++) {
        int j = ffl_clampi(row - 1, 0, cells);
        double z =
            ffl_clampd(j * chunk->window.spacing_z, bounds->north - chunk->z, bounds->south - chunk->z);
        for (int column = 0; column < cells + 3; column++, v++) {
            int i = ffl_clampi(column - 1, 0, cells), own = j * fine->stride + i;
            int a = (j >> shift) * coarse->stride + (i >> shift);
            int b = ((j + shift) >> shift) * coarse->stride + ((i + shift) >> shift);
            out->positions[3 * v] = (float)ffl_clampd(i * chunk->window.spacing_x,
                                                      bounds->west - chunk->x, bounds->east - chunk->x);
            out->positions[3 * v + 1] = fine->heights[own];
            out->positions[3 * v + 2] = (float)z;
            out->parent_heights[v] = (coarse->heights[a] + coarse->heights[b]) * 0.5f;
            for (int c = 0; c < 3; c++) {
                out->normals[3 * v + c] = fine->normals[3 * own + c];
                out->parent_normals[3 * v + c] =
                    (coarse->normals[3 * a + c] + coarse->normals[3 * b + c]) * 0.5f;
            }
            for (int c = 0; out->colours && c < 4; c++) {
                out->colours[4 * v + c] = fine->colours[4 * own + c];
                out->parent_colours[4 * v + c] =
                    (uint8_t)((coarse->colours[4 * a + c] + coarse->colours[4 * b + c] + 1) / 2);
            }
        }
    }
}

/* Sets the bounds, and returns the farthest that a vertex moves as it morphs. */
static float measure(ffl_chunk *chunk)
{
    float low = INFINITY, high = -INFINITY, travel = 0;
    for (int v = 0; v < chunk->vertex_count; v++) {
        float own = chunk->positions[3 * v + 1], parent = chunk->parent_heights[v];
        low = ffl_minf(low, ffl_minf(own, parent));
        high = ffl_maxf(high, ffl_maxf(own, parent));
        travel = ffl_maxf(travel, fabsf(own - parent));
    }
    chunk->low = low;
    chunk->high = high;
    return travel;
}

static void hang_skirt(const arrays *out, int side, float depth)
{
    for (int row = 0; row < side; row++) {
        int step = row == 0 || row == side - 1 ? 1 : side - 1;
        for (int v = row * side; v < (row + 1) * side; v += step) {
            out->positions[3 * v + 1] -= depth;
            out->parent_heights[v] -= depth;
        }
    }
}

static ffl_status fill(ffl_job *job, const ffl_world *world, const ffl_chunk_shape *shape,
                       const ffl_monitor *monitor, ffl_block *block)
{
    ffl_chunk *chunk = &block->chunk;
    const ffl_window *window = &chunk->window;
    bool has_parent = chunk->level + 1 < shape->levels;
    layers fine, coarse;
    FFL_TRY(sample(job, world, window, shape->colours, monitor, &fine));
    coarse = fine;
    if (has_parent) {
        /* Heights depend on the spacing, so every second sample would not be the parent's. */
        ffl_window half = {window->column / 2,   window->row / 2,       shape->cells / 2 + 1,
                           shape->cells / 2 + 1, window->spacing_x * 2, window->spacing_z * 2};
        FFL_TRY(sample(job, world, &half, shape->colours, monitor, &coarse));
    }

    ffl_area bounds = ffl_chunk_bounds(world);
    arrays out = lay_out(block, shape);
    fill_vertices(chunk, &bounds, &fine, &coarse, has_parent, &out);
    float travel = measure(chunk);
    float cell = (float)ffl_maxd(window->spacing_x, window->spacing_z);
    if (!has_parent)
        travel = (chunk->high - chunk->low) * 0.25f;
    block->error = ffl_maxf(travel * NEXT_LEVEL_SHARE, cell * LEAST_ERROR_CELLS);
    /* Deep enough for the gap to either neighbouring level, where the caller does not morph. */
    hang_skirt(&out, ffl_chunk_side(shape), 2 * travel + cell);
    return FFL_OK;
}

bool ffl_chunk_is_empty(const ffl_world *world, const ffl_chunk_shape *shape, ffl_chunk_key key)
{
    ffl_area area = ffl_chunk_area(shape, key), bounds = ffl_chunk_bounds(world);
    return !ffl_areas_overlap(&area, &bounds);
}

void ffl_chunk_place(const ffl_chunk_shape *shape, ffl_chunk_key key, ffl_block *block)
{
    ffl_area area = ffl_chunk_area(shape, key);
    double scale = (double)((int64_t)1 << key.level);
    ffl_window window = {key.x * shape->cells, key.z * shape->cells,     shape->cells + 1,
                         shape->cells + 1,     shape->spacing_x * scale, shape->spacing_z * scale};
    *block = (ffl_block){.chunk = {.window = window,
                                   .x = area.west,
                                   .z = area.north,
                                   .size_x = shape->cells * window.spacing_x,
                                   .size_z = shape->cells * window.spacing_z,
                                   .level = key.level}};
}

ffl_status ffl_chunk_fill(const ffl_world *world, const ffl_chunk_shape *shape,
                          const ffl_monitor *monitor, ffl_block *block, ffl_error *error)
{
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, NULL, error);
    ffl_status status = fill(&job, world, shape, monitor, block);
    ffl_job_end(&job);
    return status;
}

void ffl_chunk_adopt_copy(const ffl_chunk_shape *shape, ffl_chunk_key key, ffl_block *block)
{
    const ffl_block copy = *block;
    ffl_chunk_place(shape, key, block);
    lay_out(block, shape);
    block->chunk.low = copy.chunk.low;
    block->chunk.high = copy.chunk.high;
    block->error = copy.error;
}

ffl_status ffl_chunk_build(ffl_context *context, const ffl_world *world, const ffl_chunk_shape *shape,
                           ffl_chunk_key key, const ffl_monitor *monitor, ffl_block **block,
                           ffl_error *error)
{
    bool empty = ffl_chunk_is_empty(world, shape, key);
    ffl_block *made = ffl_alloc(context, 1, empty ? sizeof *made : ffl_chunk_bytes(shape));
    *block = NULL;
    if (!made)
        return FFL_FAIL_MEMORY(error);
    ffl_chunk_place(shape, key, made);
    made->empty = empty;
    ffl_status status = empty ? FFL_OK : ffl_chunk_fill(world, shape, monitor, made, error);
    if (status == FFL_OK)
        *block = made;
    else
        ffl_free(context, made);
    return status;
}
