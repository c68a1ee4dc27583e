/* A stream's options, birth and death. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "chunks/state.h"
#include "world/world.h"

#include <math.h>

enum {
    MIN_CHUNKS = 64, /* room for the roots round a viewer, twice over */
    MAX_CHUNKS = 65536,
    /* A quad has a block, or was wanted by this selection or the last, of either tree. */
    QUADS_PER_CHUNK = 3
};

static const double ENDLESS_ROOT_METRES = 32000;
/* The share of the budget for wanted chunks; the rest is for those that are still morphing out. */
static const double WANTED_SHARE = 0.9;

static const ffl_stream_options defaults = {.size = sizeof(ffl_stream_options),
                                            .cells = 32,
                                            .colours = 1,
                                            .budget_bytes = (uint64_t)192 << 20,
                                            .draft = 0.125,
                                            .morph_seconds = 0.4};

void ffl_stream_options_init(ffl_stream_options *options, size_t size)
{
    ffl_sized_init(options, size, &defaults, sizeof defaults);
}

static ffl_status check_options(const ffl_stream_options *options, ffl_error *error)
{
    if (options->cells < FFL_MIN_CELLS || options->cells > FFL_MAX_CELLS || options->cells % 2)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "cells",
                        "cells must be an even number from %d to %d, not %d", FFL_MIN_CELLS,
                        FFL_MAX_CELLS, (int)options->cells);
    if (options->levels < 0 || options->levels > FFL_MAX_LEVELS)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "levels", "levels must be from 0 to %d, not %d",
                        FFL_MAX_LEVELS, (int)options->levels);
    if (!(options->draft > 0 && options->draft <= 1))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "draft",
                        "draft must be above 0 and at most 1, not %g", options->draft);
    if (!(options->draft_seconds >= 0))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "draft_seconds",
                        "draft_seconds must be 0 or more, not %g", options->draft_seconds);
    if (!(options->morph_seconds >= 0) || !isfinite(options->morph_seconds))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "morph_seconds",
                        "morph_seconds must be 0 or more, not %g", options->morph_seconds);
    return FFL_OK;
}

static ffl_status choose_shape(const ffl_stream_options *options, const ffl_window *extent,
                               ffl_chunk_shape *shape, ffl_error *error)
{
    bool finite = extent->width > 0;
    *shape = (ffl_chunk_shape){options->cells, options->levels, options->spacing_x, options->spacing_z,
                               options->colours != 0};
    if (shape->spacing_x == 0)
        shape->spacing_x = finite ? extent->spacing_x : 1;
    if (shape->spacing_z == 0)
        shape->spacing_z = options->spacing_x != 0 || !finite ? shape->spacing_x : extent->spacing_z;
    ffl_window finest = {0, 0, 2, 2, shape->spacing_x, shape->spacing_z};
    FFL_TRY(ffl_window_check(&finest, error));

    double coarsest = ffl_maxd(shape->spacing_x, shape->spacing_z);
    if (shape->levels == 0) {
        double width = extent->width * extent->spacing_x, height = extent->height * extent->spacing_z;
        double root = finite ? ffl_maxd(width, height) * 0.5 : ENDLESS_ROOT_METRES;
        double spacing = coarsest;
        for (shape->levels = 1; shape->levels < FFL_MAX_LEVELS && spacing * shape->cells < root &&
                                spacing * 2 <= FFL_MAX_SPACING;
             shape->levels++)
            spacing *= 2;
    }
    coarsest *= (double)(1 << (shape->levels - 1));
    if (coarsest > FFL_MAX_SPACING)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "levels",
                        "%d levels make the coarsest spacing %g m; the limit is %g m",
                        (int)shape->levels, coarsest, FFL_MAX_SPACING);
    return FFL_OK;
}

static ffl_status share_budget(ffl_stream *stream, ffl_error *error)
{
    ffl_stream_options *options = &stream->options;
    uint64_t own = ffl_chunk_bytes(&stream->forest.shape);
    stream->chunk_bytes =
        options->user_bytes > UINT64_MAX - own ? UINT64_MAX : own + options->user_bytes;
    uint64_t chunks = options->budget_bytes / stream->chunk_bytes;
    if (chunks < MIN_CHUNKS)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "budget_bytes",
                        "the budget must hold at least %d chunks, which is %.0f bytes", MIN_CHUNKS,
                        (double)MIN_CHUNKS * (double)stream->chunk_bytes);
    /* Equal chunks have no coarser draft to stand in for them. */
    if (stream->forest.shape.levels == 1)
        options->draft = 1;
    stream->capacity = chunks < MAX_CHUNKS ? (size_t)chunks : MAX_CHUNKS;
    stream->full_chunks = (size_t)((double)stream->capacity * WANTED_SHARE / (1 + options->draft));
    return FFL_OK;
}

static ffl_status make_indices(ffl_stream *stream, ffl_topology topology, ffl_error *error)
{
    int side = ffl_chunk_side(&stream->forest.shape);
    ffl_window grid = {0, 0, side, side, 1, 1};
    ffl_mesh mesh;
    size_t vertex_count;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.topology = topology;
    mesh.index_bytes = 2;
    FFL_TRY(ffl_mesh_grid_counts(&grid, &mesh, &vertex_count, &stream->index_counts[topology], error));
    mesh.indices = stream->indices[topology] =
        FFL_ALLOC(stream->context, uint16_t, stream->index_counts[topology]);
    return mesh.indices ? ffl_mesh_grid(NULL, &grid, &mesh, NULL, error) : FFL_FAIL_MEMORY(error);
}

static ffl_status equip(ffl_stream *stream, const ffl_world *world, ffl_error *error)
{
    FFL_TRY(choose_shape(&stream->options, &ffl_world_get_info(world)->extent, &stream->forest.shape,
                         error));
    FFL_TRY(share_budget(stream, error));
    FFL_TRY(make_indices(stream, FFL_TOPOLOGY_LIST, error));
    FFL_TRY(make_indices(stream, FFL_TOPOLOGY_STRIP, error));

    ffl_context *context = stream->context;
    size_t capacity = stream->capacity;
    stream->forest.quad_capacity = capacity * QUADS_PER_CHUNK;
    stream->forest.quads = FFL_ALLOC(context, ffl_quad, stream->forest.quad_capacity);
    stream->selection.heap = FFL_ALLOC(context, ffl_candidate, capacity);
    stream->selection.wanted = FFL_ALLOC(context, ffl_quad *, capacity);
    stream->queue = FFL_ALLOC(context, ffl_quad *, 2 * capacity); /* the stale and the missing */
    bool complete =
        stream->forest.quads && stream->selection.heap && stream->selection.wanted && stream->queue;
    ffl_chunk_list *lists[] = {&stream->fresh, &stream->arrived, &stream->freed, &stream->drawn};
    for (size_t i = 0; i < sizeof lists / sizeof(ffl_chunk_list *); i++) {
        lists[i]->chunks = FFL_ALLOC(context, ffl_chunk *, capacity);
        complete &= lists[i]->chunks != NULL;
    }
    return complete ? FFL_OK : FFL_FAIL_MEMORY(error);
}

ffl_status ffl_stream_create(const ffl_world *world, const ffl_stream_options *options,
                             ffl_stream **stream, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_create(world, options, stream, error));
    FFL_NEED(stream, error);
    *stream = NULL;
    FFL_NEED(world, error);
    ffl_stream_options own = defaults;
    if (options)
        FFL_TRY(ffl_sized_read(&own, sizeof own, options, "ffl_stream_options", error));
    FFL_TRY(check_options(&own, error));

    ffl_context *context = world->context;
    ffl_stream *made = FFL_ALLOC_ZEROED(context, ffl_stream, 1);
    if (!made)
        return FFL_FAIL_MEMORY(error);
    made->context = context;
    made->options = own;
    made->runner_count = ffl_mini(ffl_pool_worker_count(context), FFL_MAX_RUNNERS);
    ffl_mutex_init(&made->lock);
    ffl_condition_init(&made->finished);
    for (int i = 0; i < 2; i++) {
        made->trees[i].forest = &made->forest;
        made->trees[i].selection = 1;
    }
    made->shown = &made->trees[0];
    made->coming = &made->trees[1];
    ffl_world_retain(world);
    made->frame.world = made->shown->world = world;

    ffl_status status = equip(made, world, error);
    if (status == FFL_OK)
        *stream = made;
    else
        ffl_stream_destroy(made);
    return status;
}

static void stop_building(ffl_stream *stream)
{
    ffl_mutex_lock(&stream->lock);
    stream->queue_next = stream->queue_count = 0;
    ffl_tree_clear(stream->shown);
    ffl_tree_clear(stream->coming);
    while (stream->running > 0)
        ffl_condition_wait(&stream->finished, &stream->lock);
    ffl_mutex_unlock(&stream->lock);
}

void ffl_stream_destroy(ffl_stream *stream)
{
    if (!stream)
        return;
    stop_building(stream);
    ffl_stream_retire_frame(stream);
    for (ffl_block *block = stream->forest.dropped, *next; block; block = next) {
        next = block->next;
        ffl_stream_release(stream, &block->chunk);
    }
    void *arrays[] = {stream->indices[0],     stream->indices[1],       stream->forest.quads,
                      stream->selection.heap, stream->selection.wanted, stream->queue,
                      stream->fresh.chunks,   stream->arrived.chunks,   stream->freed.chunks,
                      stream->drawn.chunks,   stream->dockets};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        ffl_free(stream->context, arrays[i]);

    /* A runner that has not started is not waited for. The worlds go last: they hold the context. */
    const ffl_world *worlds[] = {stream->shown->world, stream->coming->world, stream->replaced,
                                 stream->waiting.world};
    ffl_mutex_lock(&stream->lock);
    stream->closed = true;
    bool last = stream->posted_count == 0;
    ffl_mutex_unlock(&stream->lock);
    if (last)
        ffl_stream_free_shell(stream);
    for (size_t i = 0; i < sizeof worlds / sizeof(ffl_world *); i++)
        ffl_world_release(worlds[i]);
}

const uint16_t *ffl_stream_get_indices(const ffl_stream *stream, ffl_topology topology, size_t *count)
{
    bool valid = stream && (topology == FFL_TOPOLOGY_LIST || topology == FFL_TOPOLOGY_STRIP);
    if (count)
        *count = valid ? stream->index_counts[topology] : 0;
    return valid ? stream->indices[topology] : NULL;
}
