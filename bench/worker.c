#include "worker.h"

#include <stdlib.h>

static void *allocate(void *user, size_t bytes)
{
    bench_worker *worker = user;
    worker->bytes += bytes;
    worker->peak_bytes = worker->bytes > worker->peak_bytes ? worker->bytes : worker->peak_bytes;
    return malloc(bytes);
}

static void release(void *user, void *memory, size_t bytes)
{
    ((bench_worker *)user)->bytes -= bytes;
    free(memory);
}

/* A context of two threads has one job out at a time. */
static void submit(void *user, void (*run)(void *job), void *job)
{
    bench_worker *worker = user;
    worker->run = run;
    worker->job = job;
}

double bench_work(bench_worker *worker)
{
    double start = bench_cpu();
    void (*run)(void *job) = worker->run;
    worker->run = NULL;
    if (run)
        run(worker->job);
    return bench_cpu() - start;
}

ffl_context *bench_worker_context(bench_worker *worker)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 2;
    options.allocate = allocate;
    options.release = release;
    options.submit = submit;
    options.allocator_user = options.submit_user = worker;
    ffl_context *context;
    MUST(ffl_context_create(&options, &context, &error));
    return context;
}
