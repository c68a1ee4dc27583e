/* One frame of a stream: choose, morph, queue, and tell the caller. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "chunks/morph.h"
#include "chunks/state.h"

#include <math.h>
#include <string.h>

enum {
    MAX_PLACES = 256,
    CHUNKS_WITHOUT_WORKERS = 2,
    /* Between two selections in ffl_stream_finish: enough to make their cost small. */
    FINISH_BATCH = 128
};

/* Leaves room within the world's limit for the chunks round the viewer. */
static const double MAX_VIEW_POSITION = FFL_MAX_POSITION * 0.75;

static const ffl_view default_view = {.size = sizeof(ffl_view),
                                      .max_arrivals = 64,
                                      .distance = 50000,
                                      .seconds = 1.0 / 60,
                                      .focal_pixels = 935,
                                      .max_error_pixels = 1.5,
                                      .max_triangles = 2400000,
                                      .max_awaited = 64};

void ffl_view_init(ffl_view *view, size_t size)
{
    ffl_sized_init(view, size, &default_view, sizeof default_view);
}

static ffl_status check_places(const ffl_view *view, ffl_error *error)
{
    if (view->place_count > MAX_PLACES)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "place_count", "a view has at most %d places, not %zu",
                        MAX_PLACES, view->place_count);
    if (view->place_count > 0 && !view->places)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "places", "places is NULL");
    for (size_t i = 0; i < view->place_count; i++) {
        const ffl_area *p = &view->places[i];
        if (!(-MAX_VIEW_POSITION <= p->west && p->west <= p->east && p->east <= MAX_VIEW_POSITION &&
              -MAX_VIEW_POSITION <= p->north && p->north <= p->south && p->south <= MAX_VIEW_POSITION))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "places",
                            "place %zu must have west <= east and north <= south, within %g m", i,
                            MAX_VIEW_POSITION);
    }
    return FFL_OK;
}

static ffl_status read_view(const ffl_view *theirs, ffl_view *view, ffl_error *error)
{
    *view = default_view;
    if (!theirs)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "view", "view is NULL");
    FFL_TRY(ffl_sized_read(view, sizeof *view, theirs, "ffl_view", error));
    for (int c = 0; c < 3; c++)
        if (!(fabs(view->position[c]) <= MAX_VIEW_POSITION))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "position",
                            "the position must be within %g m of the origin", MAX_VIEW_POSITION);
    const struct {
        const char *name;
        double value;
    } positive[] = {{"distance", view->distance},
                    {"focal_pixels", view->focal_pixels},
                    {"max_error_pixels", view->max_error_pixels},
                    {"max_arrivals", view->max_arrivals},
                    {"max_triangles", (double)view->max_triangles}};
    for (size_t i = 0; i < sizeof positive / sizeof *positive; i++)
        if (!(positive[i].value > 0) || !isfinite(positive[i].value))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, positive[i].name, "%s must be above 0, not %g",
                            positive[i].name, positive[i].value);
    if (!isfinite(view->facing_x) || !isfinite(view->facing_z))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "facing_x", "facing_x and facing_z must be finite");
    if (!(view->seconds >= 0))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "seconds", "seconds must be 0 or more, not %g",
                        view->seconds);
    return check_places(view, error);
}

void ffl_stream_release(ffl_stream *stream, ffl_chunk *chunk)
{
    if (chunk->user && stream->options.release)
        FFL_CALL_HOST(ffl_host_float_mode(stream->context),
                      stream->options.release(stream->options.user, chunk));
    ffl_free(stream->context, chunk);
}

void ffl_stream_retire_frame(ffl_stream *stream)
{
    size_t count = stream->freed.count;
    for (size_t i = 0; i < count; i++)
        ffl_stream_release(stream, stream->freed.chunks[i]);
    stream->freed.count = stream->frame.freed_count = 0;
    stream->arrived.count = stream->frame.arrived_count = 0;
    ffl_mutex_lock(&stream->lock);
    stream->held -= count;
    ffl_mutex_unlock(&stream->lock);
}

void ffl_stream_enqueue(ffl_stream *stream, ffl_quad *quad)
{
    stream->pending++;
    if (!quad->order)
        stream->queue[stream->queue_count++] = quad;
}

/* Within about 45 degrees of the facing, or near enough to that to hold up a square that is. */
static bool is_ahead(const ffl_quad *quad, const ffl_view *view)
{
    const double cosine = 0.7, margin = 1.2;
    const ffl_area *a = &quad->area;
    const double x = (a->west + a->east) / 2 - view->position[0];
    const double z = (a->north + a->south) / 2 - view->position[2];
    const double length = sqrt(view->facing_x * view->facing_x + view->facing_z * view->facing_z);
    const double least =
        cosine * sqrt(x * x + z * z) - margin * ffl_maxd(a->east - a->west, a->south - a->north);
    return !quad->parent || x * view->facing_x + z * view->facing_z >= least * length;
}

void ffl_stream_enqueue_missing(ffl_stream *stream, const ffl_view *view)
{
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < stream->selection.count; i++) {
            ffl_quad *quad = stream->selection.wanted[i];
            if (!quad->block && is_ahead(quad, view) == (pass == 0))
                ffl_stream_enqueue(stream, quad);
        }
}

/* With the lock. `amount` is the share of a morph that has passed; infinity for all of them. */
static void step(ffl_stream *stream, const ffl_view *view, double amount, size_t batch)
{
    ffl_selection *selection = &stream->selection;
    stream->queue_next = stream->queue_count = stream->pending = 0;
    ffl_stream_begin_change(stream);
    /* A replacement goes first, as it may become the shown tree. A repair goes after the morph, which
     * may remove the squares that it would queue. */
    bool replacing = !stream->replaced && ffl_stream_advance_change(stream, view);
    if (!replacing) {
        stream->queue_count = stream->pending = 0;
        ffl_stream_begin_change(stream);
        replacing = !stream->replaced && ffl_stream_advance_change(stream, view);
    }

    const size_t room = stream->capacity - (stream->replaced ? stream->repair_count : 0);
    selection->max_chunks = room < stream->full_chunks ? room : stream->full_chunks;
    selection->share = 1;
    selection->guide = NULL;
    ffl_select(stream->shown, view, selection);
    stream->reach = selection->reach;
    do
        stream->moving = ffl_morph_step(stream->shown, amount < 1 ? (float)amount : 1);
    while (stream->moving && isinf(amount));

    if (!replacing) {
        stream->moving |= stream->replaced != NULL;
        ffl_stream_advance_change(stream, view);
        ffl_stream_enqueue_missing(stream, view);
        stream->queue_world = stream->shown->world;
    }
    stream->queue_count = stream->queue_count < batch ? stream->queue_count : batch;
}

/* With the lock, which it lets go of meanwhile. Dropped blocks that the caller knows go to `freed`;
 * the others are released here. */
static void sweep(ffl_stream *stream)
{
    ffl_block *unknown = NULL;
    size_t kept = 0, released = 0;
    for (size_t i = 0; i < stream->fresh.count; i++)
        if (!((ffl_block *)stream->fresh.chunks[i])->dropped)
            stream->fresh.chunks[kept++] = stream->fresh.chunks[i];
    stream->fresh.count = kept;
    while (stream->forest.dropped) {
        ffl_block *block = stream->forest.dropped;
        stream->forest.dropped = block->next;
        if (block->announced) {
            stream->freed.chunks[stream->freed.count++] = &block->chunk;
        } else {
            block->next = unknown;
            unknown = block;
        }
    }
    if (!unknown)
        return;
    ffl_mutex_unlock(&stream->lock);
    for (ffl_block *next; unknown; unknown = next, released++) {
        next = unknown->next;
        ffl_stream_release(stream, &unknown->chunk);
    }
    ffl_mutex_lock(&stream->lock);
    stream->held -= released;
}

static void list_drawn(ffl_stream *stream, ffl_quad *quad, const ffl_view *view)
{
    double distance2 = ffl_area_distance2(&quad->area, view->position[0], view->position[2]);
    quad->in_view = quad->shown && (distance2 < stream->reach * stream->reach || distance2 == 0);
    if (quad->split) {
        for (int c = 0; c < 4; c++)
            list_drawn(stream, quad->children[c], view);
    } else if (quad->in_view && !quad->empty) {
        ffl_chunk *chunk = &quad->block->chunk;
        if (!quad->described) {
            memcpy(chunk->morph, quad->morph, sizeof chunk->morph);
            chunk->parent = quad->parent ? &quad->parent->block->chunk : NULL;
            quad->described = true;
        }
        stream->drawn.chunks[stream->drawn.count++] = chunk;
    }
}

static bool is_settled(const ffl_stream *stream)
{
    return stream->pending == 0 && !stream->moving && !stream->waiting.world;
}

/* With the lock. Returns, and forgets, the first failure since the last frame. */
static ffl_status publish(ffl_stream *stream, const ffl_view *view, ffl_error *error)
{
    ffl_chunk_list emptied = stream->arrived;
    stream->arrived = stream->fresh;
    stream->fresh = emptied;
    for (size_t i = 0; i < stream->arrived.count; i++)
        ((ffl_block *)stream->arrived.chunks[i])->announced = true;
    stream->drawn.count = 0;
    for (ffl_quad *root = stream->shown->roots; root; root = root->next)
        list_drawn(stream, root, view);
    stream->frame = (ffl_frame){.arrived = stream->arrived.chunks,
                                .arrived_count = stream->arrived.count,
                                .freed = stream->freed.chunks,
                                .freed_count = stream->freed.count,
                                .drawn = stream->drawn.chunks,
                                .drawn_count = stream->drawn.count,
                                .reach = stream->reach,
                                .world = stream->replaced ? stream->replaced : stream->shown->world,
                                .bytes = stream->held * stream->chunk_bytes,
                                .pending = stream->pending,
                                .settled = is_settled(stream)};
    ffl_status status = (ffl_status)stream->failure.status;
    if (status != FFL_OK && error)
        *error = stream->failure;
    stream->failure.status = FFL_OK;
    return status;
}

static ffl_status begin_frame(ffl_stream *stream, const ffl_view *theirs, ffl_view *view,
                              const ffl_frame **frame, ffl_error *error)
{
    FFL_NEED(stream, error);
    FFL_NEED(frame, error);
    ffl_stream_retire_frame(stream);
    *frame = &stream->frame;
    return read_view(theirs, view, error);
}

ffl_status ffl_stream_update(ffl_stream *stream, const ffl_view *view, const ffl_frame **frame,
                             ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_update(stream, view, frame, error));
    ffl_view own;
    FFL_TRY(begin_frame(stream, view, &own, frame, error));
    double morph_seconds = stream->options.morph_seconds;
    ffl_mutex_lock(&stream->lock);
    ffl_forest_warm(&stream->forest);
    stream->seconds_of_change += own.seconds;
    ffl_stream_end_repair(stream, stream->dockets ? 0 : (size_t)ffl_maxi(own.max_awaited, 0));
    step(stream, &own, morph_seconds > 0 ? own.seconds / morph_seconds : INFINITY,
         (size_t)own.max_arrivals);
    sweep(stream);
    ffl_status status = publish(stream, &own, error);
    ffl_mutex_unlock(&stream->lock);

    if (!ffl_stream_wake(stream)) {
        ffl_mutex_lock(&stream->lock);
        for (int i = 0; i < CHUNKS_WITHOUT_WORKERS; i++)
            ffl_stream_build_next(stream, NULL);
        ffl_mutex_unlock(&stream->lock);
    }
    return status;
}

/* With the lock. Works through one batch; returns false if the budget allows none. */
static bool work(ffl_stream *stream, const ffl_monitor *monitor)
{
    if (stream->held == stream->capacity && stream->running == 0 && stream->pending > 0)
        return false;
    size_t before = stream->built_for_change;
    ffl_mutex_unlock(&stream->lock);
    ffl_stream_wake(stream);
    ffl_mutex_lock(&stream->lock);
    while (stream->failure.status == FFL_OK && ffl_stream_build_next(stream, monitor))
        continue;
    if (stream->built_for_change == before && stream->running > 0)
        ffl_condition_wait(&stream->finished, &stream->lock);
    return true;
}

ffl_status ffl_stream_finish(ffl_stream *stream, const ffl_view *view, const ffl_monitor *monitor,
                             const ffl_frame **frame, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_finish(stream, view, monitor, frame, error));
    ffl_view own;
    FFL_TRY(begin_frame(stream, view, &own, frame, error));
    if (stream->dockets)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "stream",
                        "a remote stream cannot wait for its chunks");
    ffl_mutex_lock(&stream->lock);
    do {
        step(stream, &own, INFINITY, FINISH_BATCH);
        sweep(stream);
    } while (!is_settled(stream) && stream->failure.status == FFL_OK && work(stream, monitor));
    ffl_status status = publish(stream, &own, error);
    ffl_mutex_unlock(&stream->lock);
    return status;
}
