/* Hands a remote stream's queue to the caller, and takes back what the caller's workers made. Such a
 * stream has no builders, so nothing here needs its lock. */
#include "farfell/orders.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "chunks/state.h"
#include "world/world.h"

#include <string.h>

ffl_status ffl_stream_create_remote(const ffl_world *world, const ffl_stream_options *options,
                                    ffl_stream **stream, ffl_error *error)
{
    FFL_TRY(ffl_stream_create(world, options, stream, error));
    (*stream)->runner_count = 0;
    (*stream)->dockets = FFL_ALLOC_ZEROED(world->context, ffl_docket, FFL_MAX_ORDERS);
    if ((*stream)->dockets)
        return FFL_OK;
    ffl_stream_destroy(*stream);
    *stream = NULL;
    return FFL_FAIL_MEMORY(error);
}

/* Ticket 0 finds a free one. */
static ffl_docket *find_docket(const ffl_stream *stream, uint64_t ticket)
{
    for (int i = 0; stream && stream->dockets && i < FFL_MAX_ORDERS; i++)
        if (stream->dockets[i].ticket == ticket)
            return &stream->dockets[i];
    return NULL;
}

bool ffl_stream_take_order(ffl_stream *stream, ffl_chunk_order *order)
{
    FFL_IN_DEFAULT_MODE(bool, ffl_stream_take_order(stream, order));
    ffl_docket *docket = order ? find_docket(stream, 0) : NULL;
    while (docket && stream->queue_next < stream->queue_count && stream->held < stream->capacity) {
        const ffl_chunk_shape *shape = &stream->forest.shape;
        ffl_quad *quad = stream->queue[stream->queue_next++];
        const ffl_chunk_key key = quad->key;
        stream->held++;
        if (ffl_chunk_is_empty(stream->queue_world, shape, key)) {
            ffl_block *block;
            ffl_error error;
            ffl_status status =
                ffl_chunk_build(stream->context, stream->queue_world, shape, key, NULL, &block, &error);
            ffl_stream_accept(stream, quad, status, block, &error);
            continue;
        }
        docket->ticket = ++stream->last_ticket;
        docket->key = key;
        docket->order.quad = quad;
        quad->order = &docket->order;
        *order = (ffl_chunk_order){.ticket = docket->ticket,
                                   .world_key = stream->queue_world->info.key,
                                   .bytes = ffl_chunk_bytes(shape),
                                   .column = key.x,
                                   .row = key.z,
                                   .spacing_x = shape->spacing_x,
                                   .spacing_z = shape->spacing_z,
                                   .cells = shape->cells,
                                   .levels = shape->levels,
                                   .colours = shape->colours,
                                   .level = key.level};
        return true;
    }
    return false;
}

bool ffl_stream_wants(const ffl_stream *stream, const ffl_chunk_order *order)
{
    const ffl_docket *docket = order ? find_docket(stream, order->ticket) : NULL;
    return docket && docket->order.quad;
}

static bool is_sound(const ffl_chunk_order *order, const ffl_chunk_shape *shape)
{
    const int64_t farthest = (int64_t)1 << 52;
    return order->cells >= FFL_MIN_CELLS && order->cells <= FFL_MAX_CELLS && order->cells % 2 == 0 &&
           order->level >= 0 && order->level < order->levels && order->levels <= FFL_MAX_LEVELS &&
           order->column > -farthest && order->column < farthest && order->row > -farthest &&
           order->row < farthest && order->bytes == ffl_chunk_bytes(shape);
}

ffl_status ffl_order_fill(const ffl_chunk_order *order, const ffl_world *world, void *bytes,
                          ffl_chunk **chunk, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_order_fill(order, world, bytes, chunk, monitor, error));
    FFL_NEED(chunk, error);
    *chunk = NULL;
    FFL_NEED(order, error);
    FFL_NEED(world, error);
    FFL_NEED(bytes, error);
    const ffl_chunk_shape shape = {order->cells, order->levels, order->spacing_x, order->spacing_z,
                                   order->colours != 0};
    if (!is_sound(order, &shape))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "order",
                        "the order is damaged, or comes from another build of Farfell");
    ffl_block *block = bytes;
    ffl_chunk_place(&shape, (ffl_chunk_key){order->column, order->row, order->level}, block);
    FFL_TRY(ffl_chunk_fill(world, &shape, monitor, block, error));
    *chunk = &block->chunk;
    return FFL_OK;
}

ffl_status ffl_stream_deliver(ffl_stream *stream, const ffl_chunk_order *order, const void *bytes,
                              void *user, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_stream_deliver(stream, order, bytes, user, error));
    FFL_NEED(stream, error);
    FFL_NEED(order, error);
    ffl_docket *docket = order->ticket ? find_docket(stream, order->ticket) : NULL;
    if (!docket)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "order",
                        "the stream did not give this order, or it has been delivered");
    if (user)
        FFL_NEED(bytes, error);
    ffl_quad *quad = docket->order.quad;
    docket->ticket = 0;
    docket->order.quad = NULL;
    const ffl_chunk_shape *shape = &stream->forest.shape;
    ffl_block *block = bytes ? ffl_alloc(stream->context, 1, ffl_chunk_bytes(shape)) : NULL;
    if (!block) {
        if (quad)
            quad->order = NULL;
        stream->is_refused |= quad != NULL;
        stream->held--;
        return bytes ? FFL_FAIL_MEMORY(error) : FFL_OK;
    }
    memcpy(block, bytes, ffl_chunk_bytes(shape));
    ffl_chunk_adopt_copy(shape, docket->key, block);
    block->chunk.user = user;
    ffl_stream_accept(stream, quad, FFL_OK, block, NULL);
    return FFL_OK;
}
