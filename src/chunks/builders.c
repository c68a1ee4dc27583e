/* Takes squares from the queue and builds their chunks, on workers or on the caller's thread. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "chunks/state.h"
#include "world/world.h"

typedef struct watch {
    ffl_order order;
    const ffl_monitor *outer; /* the caller's, in ffl_stream_finish */
    double done;
} watch;

static bool still_wanted(void *user, double done)
{
    (void)done;
    watch *w = user;
    if (w->outer && w->outer->report && !w->outer->report(w->outer->user, w->done))
        return false;
    return !atomic_load(&w->order.cancelled);
}

/* A block may come back with a failure, as the caller's `release` must still see it. */
static ffl_status build(const ffl_stream *stream, const ffl_world *world, ffl_chunk_key key,
                        const ffl_monitor *monitor, ffl_block **block, ffl_error *error)
{
    FFL_TRY(ffl_chunk_build(stream->context, world, &stream->forest.shape, key, monitor, block, error));
    if ((*block)->empty || !stream->options.prepare)
        return FFL_OK;
    ffl_status status;
    FFL_CALL_HOST(ffl_host_float_mode(stream->context),
                  status = stream->options.prepare(stream->options.user, world, &(*block)->chunk,
                                                   monitor, error));
    if (status != FFL_OK && error->status == FFL_OK)
        ffl_error_set(error, status, "prepare", "the stream's prepare function failed");
    return status;
}

void ffl_stream_accept(ffl_stream *stream, ffl_quad *quad, ffl_status status, ffl_block *block,
                       const ffl_error *error)
{
    if (quad)
        quad->order = NULL;
    if (quad && status == FFL_OK) {
        quad->built = block;
        stream->built_for_change++;
        if (!block->empty)
            stream->fresh.chunks[stream->fresh.count++] = &block->chunk;
        return;
    }
    stream->is_refused |= quad && status != FFL_ERROR_MEMORY && status != FFL_ERROR_CANCELLED;
    if (quad && stream->failure.status == FFL_OK) {
        stream->failure = *error;
        stream->failure.status = status;
    }
    ffl_forest_drop(&stream->forest, block);
    stream->held -= block == NULL;
}

bool ffl_stream_build_next(ffl_stream *stream, const ffl_monitor *monitor)
{
    if (stream->dockets || stream->queue_next == stream->queue_count ||
        stream->held == stream->capacity)
        return false;
    ffl_quad *quad = stream->queue[stream->queue_next++];
    ffl_chunk_key key = quad->key;
    const ffl_world *world = stream->queue_world;
    watch w = {.order.quad = quad,
               .outer = monitor,
               .done = (double)stream->held / (double)(stream->held + stream->pending)};
    atomic_init(&w.order.cancelled, false);
    quad->order = &w.order;
    stream->held++;
    stream->running++;
    ffl_world_retain(world);
    ffl_mutex_unlock(&stream->lock);

    ffl_block *block = NULL;
    ffl_error error = {.status = FFL_OK, .node = FFL_NO_NODE};
    ffl_status status = build(stream, world, key, &(ffl_monitor){still_wanted, &w}, &block, &error);
    ffl_world_release(world);

    ffl_mutex_lock(&stream->lock);
    ffl_stream_accept(stream, w.order.quad, status, block, &error);
    stream->running--;
    ffl_condition_wake_all(&stream->finished);
    return true;
}

void ffl_stream_free_shell(ffl_stream *stream)
{
    ffl_condition_destroy(&stream->finished);
    ffl_mutex_destroy(&stream->lock);
    ffl_free(stream->context, stream);
}

/* One chunk a turn, so that other streams and the engine's own jobs get theirs. */
static void take_turn(ffl_async *async)
{
    ffl_runner *runner = (ffl_runner *)async;
    ffl_stream *stream = runner->stream;
    ffl_mutex_lock(&stream->lock);
    bool again = ffl_stream_build_next(stream, NULL) && stream->queue_next < stream->queue_count;
    if (again) {
        ffl_mutex_unlock(&stream->lock);
        if (ffl_pool_post(stream->context, async))
            return;
        ffl_mutex_lock(&stream->lock);
    }
    runner->posted = false;
    bool last = --stream->posted_count == 0 && stream->closed;
    ffl_mutex_unlock(&stream->lock);
    if (last)
        ffl_stream_free_shell(stream);
}

static ffl_runner *claim_runner(ffl_stream *stream)
{
    ffl_runner *claimed = NULL;
    ffl_mutex_lock(&stream->lock);
    size_t unclaimed = stream->queue_count - stream->queue_next + stream->running;
    for (int i = 0; i < stream->runner_count && (size_t)stream->posted_count < unclaimed; i++) {
        if (!stream->runners[i].posted) {
            claimed = &stream->runners[i];
            *claimed = (ffl_runner){.async.run = take_turn, .stream = stream, .posted = true};
            stream->posted_count++;
            break;
        }
    }
    ffl_mutex_unlock(&stream->lock);
    return claimed;
}

bool ffl_stream_wake(ffl_stream *stream)
{
    for (int i = 0; i < stream->runner_count; i++) {
        ffl_runner *runner = claim_runner(stream);
        if (!runner)
            break;
        if (!ffl_pool_post(stream->context, &runner->async)) {
            ffl_mutex_lock(&stream->lock);
            runner->posted = false;
            stream->posted_count--;
            ffl_mutex_unlock(&stream->lock);
            return false;
        }
    }
    return stream->runner_count > 0;
}
