#include "render/supply.h"

#include <farfell/orders.h>
#include <stdlib.h>
#include <string.h>

void *crate_carry(crate *c, void *data, size_t bytes)
{
    const size_t at = c->used;
    c->used += bytes;
    if (!c->is_unpacking) {
        if (c->bytes && bytes)
            memcpy(c->bytes + at, data, bytes);
        return data;
    }
    void *copy = bytes && !c->failed ? malloc(bytes) : NULL;
    c->failed |= bytes && !copy;
    return copy ? memcpy(copy, c->bytes + at, bytes) : NULL;
}

const cargo *cargo_of(cargo_kind kind)
{
    return kind == CARGO_GROUND ? &ground_cargo : kind == CARGO_GROVE ? &grove_cargo : &track_cargo;
}

bool supply_open(wish *w, const ffl_world *world, ffl_stream_options *options, ffl_stream **stream,
                 ffl_error *error)
{
    static uint32_t last_serial;
    options->prepare = cargo_of(w->kind)->prepare;
    options->release = cargo_of(w->kind)->release;
    options->user = w;
#ifdef __wasm__
    const ffl_status status = ffl_stream_create_remote(world, options, stream, error);
#else
    const ffl_status status = ffl_stream_create(world, options, stream, error);
#endif
    if (status == FFL_OK)
        w->serial = ++last_serial;
    return status == FFL_OK;
}
