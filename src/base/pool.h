/* The context's workers: our own threads, or jobs handed to the caller's system. */
#ifndef FFL_BASE_POOL_H
#define FFL_BASE_POOL_H

#include "base/job.h"

/* Background work. Embed it in a struct of your own; the pool does not touch it once `run` begins. */
typedef struct ffl_async {
    void (*run)(struct ffl_async *async);
    struct ffl_async *next;
} ffl_async;

/* Queues `async` behind earlier ones. Returns false, and does nothing, if there are no workers. */
bool ffl_pool_post(ffl_context *context, ffl_async *async);

int ffl_pool_worker_count(const ffl_context *context);

/* With the context locked: works on one batch that was started for `result`, unlocking meanwhile.
 * Returns false if there is none. Such work only ever needs results that `result` needs, so helping
 * cannot lead a thread to wait for itself. */
bool ffl_pool_help(ffl_job *job, const void *result);

/* As ffl_parallel_for, for items that each get a result from the cache. A thread that finds another
 * making its result goes on to the next item meanwhile. */
ffl_status ffl_parallel_gets(ffl_job *job, size_t count, ffl_task *run, void *user);

/* With the context locked: if the job is on an item of that kind, does the next one and returns true.
 */
bool ffl_pool_skip_ahead(ffl_job *job);

/* With the context locked: wakes the threads that wait for a batch or a cached result. */
void ffl_pool_tell_of_change(ffl_context *context);

/* With the context locked: stays awake for some tens of microseconds, unlocked. Returns true as soon as
 * there is new work or a change, and false if the caller may now sleep. */
bool ffl_pool_linger(ffl_context *context);

/* For the context's creation and end. Starting fails only for lack of memory. */
bool ffl_pool_start(ffl_context *context);
void ffl_pool_stop(ffl_context *context);

#endif
