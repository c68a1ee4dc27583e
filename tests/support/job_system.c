#include "support/job_system.h"

#include <time.h>

typedef struct queued_job {
    void (*run)(void *job);
    void *job;
    pthread_t thread;
    struct queued_job *next;
} queued_job;

static void *run_queued(void *user)
{
    const queued_job *queued = user;
    queued->run(queued->job);
    return NULL;
}

static void submit(void *user, void (*run)(void *job), void *job)
{
    job_system *system = user;
    atomic_fetch_add(&system->submitted, 1);
    if (system->timing == JOBS_INLINE) {
        run(job);
        return;
    }
    queued_job *queued = allocate(1, sizeof *queued);
    *queued = (queued_job){.run = run, .job = job};
    if (system->timing == JOBS_ON_THREADS && pthread_create(&queued->thread, NULL, run_queued, queued))
        abort();
    while (!atomic_compare_exchange_weak(&system->queue, &queued->next, queued))
        continue;
}

ffl_context *new_context_on(job_system *system, ledger *books, int threads)
{
    ffl_context_options options = options_with_ledger(books, threads);
    options.submit = submit;
    options.submit_user = system;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    return context;
}

void finish_jobs(job_system *system)
{
    for (queued_job *queued; (queued = atomic_exchange(&system->queue, NULL));)
        for (queued_job *next; queued; queued = next) {
            next = queued->next;
            if (system->timing == JOBS_ON_THREADS)
                pthread_join(queued->thread, NULL);
            else
                run_queued(queued);
            free(queued);
        }
}

bool await_count(atomic_int *value, int goal)
{
    for (int i = 0; i < 100000 && atomic_load(value) < goal; i++)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    return atomic_load(value) >= goal;
}
