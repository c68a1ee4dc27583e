/* The stage's chunks, on their way to a land worker as requests and back as parcels. A parcel is the
 * chunk's own bytes, and then the crate of what is attached to it, if anything is. */
#include "failure.h"
#include "showing.h"

#include <farfell/orders.h>
#include <string.h>

typedef struct request {
    ffl_chunk_order order;
    wish wish;
} request;

typedef struct supply {
    ffl_stream *stream; /* may be NULL */
    const wish *wish;
} supply;

enum { SUPPLIES = 2 + TRACK_DETAILS };

static supply supply_at(int index)
{
    const stage *s = &on_show.stage;
    if (index < 2)
        return index ? (supply){s->groves.stream, &s->groves.wish}
                     : (supply){s->terrain.stream, &s->terrain.wish};
    const track_level *level = &s->railway.levels[index - 2];
    return (supply){level->stream, &level->wish};
}

/* NULL if it has been destroyed since. */
static ffl_stream *stream_of(const request *r)
{
    for (int i = 0; i < SUPPLIES; i++)
        if (supply_at(i).wish->serial == r->wish.serial)
            return supply_at(i).stream;
    return NULL;
}

/* The streams take turns, but the ground has several for each of the others'. */
CALL(stage_take_requests, int most)
{
    enum { GROUND_RUN = 8, OTHER_RUN = 4 };
    static int turn;
    for (int idle = 0; most > 0 && idle < SUPPLIES; turn = (turn + 1) % SUPPLIES) {
        const supply from = supply_at(turn);
        request r;
        idle++;
        for (int i = 0;
             i < (turn ? OTHER_RUN : GROUND_RUN) && ffl_stream_take_order(from.stream, &r.order);
             i++, most--, idle = 0) {
            memcpy(&r.wish, from.wish, sizeof r.wish);
            js_begin("requests");
            js_number("key", short_key(r.order.world_key));
            js_array("bytes", JS_U8, &r, sizeof r);
        }
    }
    return FFL_OK;
}

CALL(stage_wants, const request *requests, size_t bytes)
{
    bool is_wanted = false;
    for (const request *r = requests; r < requests + bytes / sizeof *r; r++)
        is_wanted |= ffl_stream_wants(stream_of(r), &r->order);
    js_begin("answers");
    js_number("isWanted", is_wanted);
    return FFL_OK;
}

/* No bytes give the request back. */
CALL(stage_deliver, const request *r, uint8_t *parcel, size_t bytes)
{
    ffl_stream *stream = stream_of(r);
    if (!stream)
        return FFL_OK;
    const cargo *type = cargo_of(r->wish.kind);
    crate c = {parcel, (size_t)r->order.bytes, .is_unpacking = true};
    ffl_chunk made = {.user = bytes > c.used ? type->carry(&c, NULL) : NULL};
    const bool is_whole = bytes > 0 && !c.failed;
    const ffl_status status = ffl_stream_deliver(stream, &r->order, is_whole ? parcel : NULL,
                                                 is_whole ? made.user : NULL, &js.error);
    if (made.user && (c.failed || status != FFL_OK))
        type->release(NULL, &made);
    return c.failed ? out_of_memory(&js.error) : status;
}

static ffl_status pack(const request *r, const void *own, void *attached)
{
    const cargo *type = cargo_of(r->wish.kind);
    crate size = {.used = (size_t)r->order.bytes};
    if (attached)
        type->carry(&size, attached);
    crate c = {.bytes = js_scratch((double)size.used)};
    if (!c.bytes)
        return FFL_ERROR_MEMORY;
    memcpy(c.bytes, own, c.used = (size_t)r->order.bytes);
    if (attached)
        type->carry(&c, attached);
    js_begin("parcels");
    js_array("bytes", JS_U8, c.bytes, c.used);
    return FFL_OK;
}

CALL(land_make_parcel, request *r)
{
    const cargo *type = cargo_of(r->wish.kind);
    ffl_chunk *chunk;
    void *own = js_scratch((double)r->order.bytes);
    TRY(own ? ffl_order_fill(&r->order, js.world, own, &chunk, &js.monitor, &js.error)
            : FFL_ERROR_MEMORY);
    ffl_status status = type->prepare(&r->wish, js.world, chunk, &js.monitor, &js.error);
    if (status == FFL_OK)
        status = pack(r, own, chunk->user);
    if (chunk->user)
        type->release(NULL, chunk);
    return status;
}
