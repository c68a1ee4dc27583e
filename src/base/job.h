/* A job is one thread's share of one call. It carries what all work needs: scratch memory, the way to
 * report a failure, the caller's monitor, and the means to spread work over the context's threads. */
#ifndef FFL_BASE_JOB_H
#define FFL_BASE_JOB_H

#include "base/error.h"
#include "base/float_mode.h"

#include <stdatomic.h>

/* What the threads of one call share. */
typedef struct ffl_call {
    ffl_monitor monitor;
    atomic_bool stopped;   /* the monitor cancelled */
    atomic_bool reporting; /* held while the monitor runs */
    atomic_size_t done;    /* progress is done / total; whoever knows the work sets both */
    size_t total;
    bool wants_only_heights; /* so no node need make ready for a call about its water */
    bool has_made;           /* a result for the cache; under the context's lock */
} ffl_call;

/* Names a result that is being made, within the one that needs it. A thread that waits for that
 * result may help with any work started inside the scope. */
typedef struct ffl_scope {
    const void *result;
    const struct ffl_scope *outer;
    struct ffl_cache_entry *entry; /* the result, if it is one for the cache */
} ffl_scope;

typedef struct ffl_job {
    ffl_context *context;
    ffl_call *call;
    ffl_error *error; /* may be NULL */
    struct ffl_arena *arena;
    const ffl_scope *scope;
} ffl_job;

/* Every public call that does real work is begin, work, end. `call` is the caller's storage. */
void ffl_job_begin(ffl_job *job, ffl_call *call, ffl_context *context, const ffl_monitor *monitor,
                   ffl_error *error);
void ffl_job_end(ffl_job *job);

/* Reports progress, and returns FFL_ERROR_CANCELLED once the call should stop. */
ffl_status ffl_job_poll(ffl_job *job);

/* Calls run(job, user, i) for each i below `count`, lowest first, on any threads that are free. Each
 * call gets its own thread's job, is preceded by a poll, and has its scratch memory rewound after it.
 * The first failure stops the rest and is returned. May be nested. */
typedef ffl_status ffl_task(ffl_job *job, void *user, size_t i);
ffl_status ffl_parallel_for(ffl_job *job, size_t count, ffl_task *run, void *user);

/* Scratch memory: a stack that the context keeps between calls. Blocks are aligned to 64 bytes, not
 * cleared, and followed by at least 64 spare bytes, so a vector may run over the end. Returns NULL
 * when out of memory; the caller then returns FFL_FAIL_MEMORY(job->error). */
void *ffl_scratch(ffl_job *job, size_t bytes);
#define FFL_SCRATCH(job, type, count) ((type *)ffl_scratch(job, sizeof(type) * (size_t)(count)))

typedef struct ffl_mark {
    struct ffl_arena_block *block;
    size_t used;
} ffl_mark;

ffl_mark ffl_scratch_mark(const ffl_job *job);
void ffl_scratch_rewind(ffl_job *job, ffl_mark mark);

#endif
