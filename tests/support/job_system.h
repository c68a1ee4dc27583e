/* Stand-ins for an engine's job system, and a way to wait for another thread without hanging a test. */
#ifndef TESTS_JOB_SYSTEM_H
#define TESTS_JOB_SYSTEM_H

#include "support/support.h"

#include <pthread.h>

typedef enum job_timing {
    JOBS_ON_THREADS, /* each on a thread of its own */
    JOBS_AT_THE_END, /* as in a system that is busy: only in finish_jobs */
    JOBS_INLINE,     /* as in a system whose queue is full: before submit returns */
    JOB_TIMINGS
} job_timing;

typedef struct job_system {
    job_timing timing;
    atomic_int submitted;
    _Atomic(struct queued_job *) queue;
} job_system;

ffl_context *new_context_on(job_system *system, ledger *books, int threads);

/* Returns when every job submitted has run. */
void finish_jobs(job_system *system);

/* False if `value` has not reached `goal` within 20 seconds. */
bool await_count(atomic_int *value, int goal);

#endif
