/* What workers attach to the chunks of the renderer's streams. On the desktop they are threads. In a
 * browser they share no memory with the renderer, so a wish goes out with each order, and what they
 * made comes back in a crate. */
#ifndef VIEWER_RENDER_SUPPLY_H
#define VIEWER_RENDER_SUPPLY_H

#include <farfell/stream.h>
#include <stdatomic.h>

typedef enum cargo_kind { CARGO_GROUND, CARGO_GROVE, CARGO_TRACK } cargo_kind;

/* All that a worker needs to know, besides the world and the chunk. */
typedef struct wish {
    cargo_kind kind;
    uint32_t serial; /* of the stream; no other has it */
    int detail;      /* texels to a cell, or an ffl_track_detail */
    atomic_int layer;
    bool has_main_line;
} wish;

typedef struct crate {
    uint8_t *bytes; /* NULL only measures what would be packed */
    size_t used;
    bool is_unpacking, failed;
} crate;

/* Packing appends `data` and returns it. Unpacking returns a copy of the next bytes, from malloc; or
 * NULL, if there are none or it has failed. */
void *crate_carry(crate *c, void *data, size_t bytes);

typedef struct cargo {
    /* As in a stream's options, with a wish for their `user`. */
    ffl_status (*prepare)(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error);
    /* It calls OpenGL only for what has been uploaded, since a worker may release what it made. */
    void (*release)(void *user, ffl_chunk *chunk);
    /* Carries a chunk's `user` and all that it points to. What it unpacks can always be released. */
    void *(*carry)(crate *c, void *made);
} cargo;

extern const cargo ground_cargo, grove_cargo, track_cargo;

const cargo *cargo_of(cargo_kind kind);

/* Makes a stream that attaches what is wished for. The wish must stay where it is. */
bool supply_open(wish *w, const ffl_world *world, ffl_stream_options *options, ffl_stream **stream,
                 ffl_error *error);

#endif
