/* The inside of a stream. `lock` guards all of it but the frame; a builder takes the lock only to
 * pick a square and to leave its result in `built`, which no query reads. */
#ifndef FFL_CHUNKS_STATE_H
#define FFL_CHUNKS_STATE_H

#include "base/pool.h"
#include "base/thread.h"
#include "chunks/select.h"

enum { FFL_MAX_RUNNERS = 64 };

/* One turn on one of the context's workers. */
typedef struct ffl_runner {
    ffl_async async; /* first, so that a pointer to it is a pointer to the runner */
    ffl_stream *stream;
    bool posted;
} ffl_runner;

/* An order of a remote stream that is out. */
typedef struct ffl_docket {
    ffl_order order;
    uint64_t ticket; /* 0 while the docket is free */
    ffl_chunk_key key;
} ffl_docket;

typedef struct ffl_chunk_list {
    ffl_chunk **chunks; /* room for the stream's capacity */
    size_t count;
} ffl_chunk_list;

/* A world that waits for the change under way. */
typedef struct ffl_change {
    const ffl_world *world;
    ffl_area area; /* where the caller says that it differs */
    bool everywhere;
    bool is_keyed; /* it also differs wherever its keys do */
} ffl_change;

struct ffl_stream {
    ffl_context *context;
    ffl_stream_options options;
    uint64_t chunk_bytes; /* charged for each block */
    size_t capacity;      /* blocks that the budget allows */
    size_t held;          /* blocks that exist or are being built */
    uint16_t *indices[2];
    size_t index_counts[2];

    ffl_forest forest;
    ffl_tree trees[2];
    ffl_tree *shown, *coming;
    ffl_selection selection;
    size_t full_chunks; /* the most that the shown tree may want; the rest is room for a change */
    double reach;
    bool moving;

    const ffl_world *replaced; /* still drawn, while the shown tree's stale chunks are rebuilt */
    size_t repair_count;       /* of those chunks, at first */
    bool is_urgent;            /* only its edits differ from the shown tree's world */
    bool is_refused;           /* the change under way has a chunk that can never be built */
    bool is_forced;            /* it may differ where keys do not tell */
    ffl_change waiting;
    size_t built_for_change;
    double seconds_of_change; /* since the coming tree was begun */

    ffl_mutex lock;
    ffl_condition finished; /* signalled as each build ends */
    ffl_quad **queue;
    size_t queue_next, queue_count;
    const ffl_world *queue_world;
    size_t pending, running;
    ffl_runner runners[FFL_MAX_RUNNERS];
    int runner_count, posted_count;
    ffl_docket *dockets; /* FFL_MAX_ORDERS of them; NULL unless the stream is remote */
    uint64_t last_ticket;
    bool closed; /* destroyed by its owner; the last runner frees what is left */
    ffl_error failure;

    ffl_chunk_list fresh; /* built, and not yet announced */
    ffl_chunk_list arrived, freed, drawn;
    ffl_frame frame;
};

/* ---- builders.c */

/* Without the lock: gives the queue to idle workers. Returns false if the context has none. */
bool ffl_stream_wake(ffl_stream *stream);

/* With the lock, which it lets go of meanwhile: builds the queue's next chunk on this thread.
 * Returns false if the queue is empty, or the stream is remote. */
bool ffl_stream_build_next(ffl_stream *stream, const ffl_monitor *monitor);

/* With the lock: takes in what a build left. `quad` is NULL if it was cancelled. */
void ffl_stream_accept(ffl_stream *stream, ffl_quad *quad, ffl_status status, ffl_block *block,
                       const ffl_error *error);

/* Frees the struct itself, once it is closed and no runner is posted. */
void ffl_stream_free_shell(ffl_stream *stream);

/* ---- change.c; all with the lock */

/* Starts the waiting change, if no other is under way. */
void ffl_stream_begin_change(ffl_stream *stream);

/* Shows a repair that is ready. One of edits, of up to `most` chunks, it first helps to finish, and
 * lets go of the lock meanwhile. */
void ffl_stream_end_repair(ffl_stream *stream, size_t most);

/* If a change is under way: shows it when it is ready, or else queues its work and returns true. */
bool ffl_stream_advance_change(ffl_stream *stream, const ffl_view *view);

/* ---- update.c */

/* With the lock: counts the quad as pending and, unless it is in hand, queues it. */
void ffl_stream_enqueue(ffl_stream *stream, ffl_quad *quad);

/* The same for each quad of the last selection that has no block, those ahead of the viewer first. */
void ffl_stream_enqueue_missing(ffl_stream *stream, const ffl_view *view);

/* Without the lock: releases the chunks of the last frame's `freed`, and empties its other news. */
void ffl_stream_retire_frame(ffl_stream *stream);

/* Without the lock: releases a chunk for good. */
void ffl_stream_release(ffl_stream *stream, ffl_chunk *chunk);

#endif
