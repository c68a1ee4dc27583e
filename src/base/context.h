/* The inside of a context. Only src/base reads its fields. */
#ifndef FFL_BASE_CONTEXT_H
#define FFL_BASE_CONTEXT_H

#include "base/job.h"
#include "base/simd.h"
#include "base/thread.h"

typedef struct ffl_cache_queue {
    struct ffl_cache_entry *oldest, *newest;
    uint64_t bytes;
} ffl_cache_queue;

struct ffl_context {
    ffl_context_options options;
    ffl_simd simd;
    ffl_float_mode host_mode;
    atomic_int users;       /* the creator, recipes and worlds: the last one stops the workers */
    atomic_int holds;       /* users as one, and each worker or submitted job: the last frees all */
    atomic_uint serial;     /* see ffl_context_serial */
    atomic_uint news;       /* counts, under the lock, the times that waiting threads were woken */
    ffl_mutex lock;         /* guards everything below */
    ffl_condition has_work; /* idle workers wait here */
    ffl_condition changed;  /* threads that wait for a batch or a cached result wait here */

    struct ffl_batch *batches; /* newest first */
    struct ffl_async *first_async, *last_async;
    ffl_thread *workers;
    int worker_count; /* our threads, or the most jobs to have out with the caller's system */
    int jobs_out;
    bool stopping;

    struct ffl_arena *idle_arenas;

    struct ffl_cache_entry **buckets;
    size_t bucket_count, entry_count;
    ffl_cache_queue idle, favoured,
        held; /* the entries that nobody is reading; held ones are not evicted */
    struct ffl_cache_ghost *ghosts;
    uint64_t cached_bytes, reserved_bytes;
    uint64_t quick_stored_kib;     /* see store.h */
    uint64_t demand, making_calls; /* see cache.c */
};

/* Adds a user; ffl_context_destroy removes one. */
ffl_context *ffl_context_retain(ffl_context *context);

/* Removes one of `holds`. */
void ffl_context_let_go(ffl_context *context);

/* A number that this context has not given before. */
uint32_t ffl_context_serial(ffl_context *context);

/* The parts' own clean-up, for the last hold. */
void ffl_arenas_free(ffl_context *context);
void ffl_cache_free(ffl_context *context);

#endif
