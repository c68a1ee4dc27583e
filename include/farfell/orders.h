/* Streams whose chunks are made by workers that share no memory with them, such as those of a browser.
 *
 *   ffl_stream_take_order(stream, &order)                      after an update; send it to a worker
 *   ffl_order_fill(&order, world, bytes, &chunk, ...)          there; send the bytes back
 *   ffl_stream_deliver(stream, &order, bytes, user, &error)    the chunk arrives with the next update
 *
 * Both sides must be the same build of Farfell. See docs/streaming.md. */
#ifndef FARFELL_ORDERS_H
#define FARFELL_ORDERS_H

#include "farfell/stream.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FFL_MAX_ORDERS 256

/* One chunk to make. It holds no pointers, so it may be sent as bytes. */
typedef struct ffl_chunk_order {
    uint64_t ticket;             /* no other order of its stream has it */
    uint64_t world_key;          /* the `key` of the world to make it from */
    uint64_t bytes;              /* that ffl_order_fill writes */
    int64_t column, row;         /* counted in chunks of its level */
    double spacing_x, spacing_z; /* these and the rest as in the stream's options */
    int32_t cells, levels, colours;
    int32_t level;
} ffl_chunk_order;

/* As ffl_stream_create, but the stream makes no chunks and never waits for one. It does not call
 * `prepare`, and refuses ffl_stream_finish. Destroying it forgets its orders. */
FFL_API ffl_status ffl_stream_create_remote(const ffl_world *world, const ffl_stream_options *options,
                                            ffl_stream **stream, ffl_error *error);

/* Gives the chunk that is needed most. Returns false if the last update left no more to begin, or if
 * FFL_MAX_ORDERS are out. Every order must be delivered, even one that is no longer wanted. */
FFL_API bool ffl_stream_take_order(ffl_stream *stream, ffl_chunk_order *order);

/* False once the view or the world has moved on, so that work on the order may stop. */
FFL_API bool ffl_stream_wants(const ffl_stream *stream, const ffl_chunk_order *order);

/* Makes the chunk in `bytes`, which is aligned as malloc's memory is. `*chunk` points into it, for
 * making what else the chunk needs. */
FFL_API ffl_status ffl_order_fill(const ffl_chunk_order *order, const ffl_world *world, void *bytes,
                                  ffl_chunk **chunk, const ffl_monitor *monitor, ffl_error *error);

/* Copies the bytes, and makes `user` the chunk's own. After a failure `user` is still yours.
 *
 * With NULL for both, or after want of memory, the order is given back. The stream orders the chunk
 * again if it needs it, but a change of world that it belongs to gives way to the next. */
FFL_API ffl_status ffl_stream_deliver(ffl_stream *stream, const ffl_chunk_order *order,
                                      const void *bytes, void *user, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
