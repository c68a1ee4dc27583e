/* A context whose one worker runs only when told to, and whose memory is counted: for scripted runs on
 * a simulated clock. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include "bench.h"

typedef struct bench_worker {
    void (*run)(void *job); /* NULL while no job waits */
    void *job;
    size_t bytes, peak_bytes;
} bench_worker;

/* `worker` starts zeroed. Give it one more turn after destroying the context. */
ffl_context *bench_worker_context(bench_worker *worker);

/* Runs the job that waits, if any, and returns the processor seconds that it took. */
double bench_work(bench_worker *worker);

#endif
