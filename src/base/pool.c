/* A parallel-for is a batch on its owner's stack. The owner works through it too, and at the end
 * waits only for items that others have begun, so it never depends on a worker becoming free. */
#include "base/pool.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/scalar.h"

enum { MOST_GETS = 64 }; /* each may add to a thread's stack */

typedef struct ffl_batch {
    struct ffl_batch *older;
    ffl_task *run;
    void *user;
    size_t count;
    atomic_size_t next;
    ffl_call *call;
    const ffl_scope *scope;
    ffl_error *error;
    ffl_status status; /* under the lock, as are those below */
    int helpers;
    bool is_of_gets;
    uintptr_t submitter; /* the owner's thread while it hands jobs to the caller's system, else 0 */
} batch;

void ffl_pool_tell_of_change(ffl_context *context)
{
    atomic_fetch_add(&context->news, 1);
    ffl_condition_wake_all(&context->changed);
}

/* A solve is thousands of short loops, and waking a thread takes longer than the gap between two. */
bool ffl_pool_linger(ffl_context *context)
{
    enum { LOOKS = 2000 };
    const unsigned old = atomic_load(&context->news);
    ffl_mutex_unlock(&context->lock);
    for (int n = 0; n < LOOKS && atomic_load_explicit(&context->news, memory_order_relaxed) == old; n++)
        ffl_thread_pause();
    ffl_mutex_lock(&context->lock);
    return atomic_load(&context->news) != old;
}

static ffl_status run_item(ffl_job *job, ffl_task *run, void *user, size_t i)
{
    FFL_TRY(ffl_job_poll(job));
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = run(job, user, i);
    ffl_scratch_rewind(job, mark);
    return status;
}

/* Runs up to `most` items on the thread that `own` belongs to. */
static void work_through(ffl_job *own, batch *b, size_t most)
{
    ffl_error error;
    ffl_job job = {own->context, b->call, &error, own->arena, b->scope};
    for (size_t i; most-- && (i = atomic_fetch_add(&b->next, 1)) < b->count;) {
        ffl_status status = run_item(&job, b->run, b->user, i);
        if (status == FFL_OK)
            continue;
        atomic_store(&b->next, b->count);
        ffl_mutex_lock(&job.context->lock);
        if (b->status == FFL_OK) {
            b->status = status;
            if (b->error)
                *b->error = error;
        }
        ffl_mutex_unlock(&job.context->lock);
    }
    own->arena = job.arena;
}

static bool is_within(const ffl_scope *scope, const void *result)
{
    while (scope && scope->result != result)
        scope = scope->outer;
    return scope != NULL;
}

/* The newest batch with items left, for `result` or, if that is NULL, for anything. The newest is
 * the most deeply nested, which is what the others are waiting for. */
static batch *find_batch(const ffl_context *context, const void *result)
{
    for (batch *b = context->batches; b; b = b->older)
        if (atomic_load(&b->next) < b->count && (!result || is_within(b->scope, result)))
            return b;
    return NULL;
}

static bool help(ffl_job *job, const void *result, bool end_job)
{
    ffl_context *context = job->context;
    batch *b = find_batch(context, result);
    if (!b)
        return false;
    b->helpers++;
    ffl_mutex_unlock(&context->lock);
    work_through(job, b, SIZE_MAX);
    if (end_job)
        ffl_job_end(job);
    ffl_mutex_lock(&context->lock);
    if (--b->helpers == 0)
        ffl_pool_tell_of_change(context);
    return true;
}

bool ffl_pool_help(ffl_job *job, const void *result)
{
    return help(job, result, false);
}

bool ffl_pool_skip_ahead(ffl_job *job)
{
    batch *b = job->context->batches;
    while (b && b->scope != job->scope)
        b = b->older;
    if (!b || !b->is_of_gets || atomic_load(&b->next) >= b->count)
        return false;
    ffl_mutex_unlock(&job->context->lock);
    work_through(job, b, 1);
    ffl_mutex_lock(&job->context->lock);
    return true;
}

/* With the context locked: does one piece of any work, or returns false. */
static bool work_once(ffl_context *context)
{
    ffl_job job = {.context = context};
    if (help(&job, NULL, true))
        return true;
    ffl_async *async = context->first_async;
    if (!async)
        return false;
    context->first_async = async->next;
    ffl_mutex_unlock(&context->lock);
    async->run(async);
    ffl_mutex_lock(&context->lock);
    return true;
}

static void run_worker(void *user)
{
    ffl_context *context = user;
    ffl_float_swap(FFL_FLOAT_DEFAULT); /* a thread may inherit its maker's mode */
    ffl_mutex_lock(&context->lock);
    for (;;) {
        if (work_once(context))
            continue;
        if (context->stopping)
            break;
        if (!ffl_pool_linger(context))
            ffl_condition_wait(&context->has_work, &context->lock);
    }
    ffl_mutex_unlock(&context->lock);
    ffl_context_let_go(context);
}

/* With the context locked: does all there is to do if `may_work`, and ends a submitted job. */
static void finish_submitted(ffl_context *context, bool may_work)
{
    ffl_float_mode host = ffl_float_swap(FFL_FLOAT_DEFAULT);
    while (may_work && work_once(context))
        continue;
    ffl_float_swap(host);
    context->jobs_out--;
    ffl_mutex_unlock(&context->lock);
    ffl_context_let_go(context);
}

static void run_for_async(void *user)
{
    ffl_context *context = user;
    ffl_mutex_lock(&context->lock);
    finish_submitted(context, true);
}

/* A job system whose queue is full may run a job inside `submit`. That thread may be in the middle of
 * making a result, and would wait for itself if it took up outer work that needs it. It is about to
 * work through its batch anyway, so such a job does nothing. */
static void run_for_batch(void *user)
{
    ffl_context *context = user;
    ffl_mutex_lock(&context->lock);
    const batch *b = context->batches;
    while (b && b->submitter != ffl_thread_id())
        b = b->older;
    finish_submitted(context, !b);
}

static bool is_submitting(const ffl_context *context)
{
    const batch *b = context->batches;
    while (b && !b->submitter)
        b = b->older;
    return b != NULL;
}

static int jobs_to_spare(const ffl_context *context, size_t wanted)
{
    int spare = context->options.submit ? ffl_maxi(context->worker_count - context->jobs_out, 0) : 0;
    return (size_t)spare < wanted ? spare : (int)wanted;
}

/* Unlocks the context, and calls our workers, or this many jobs, to the work that was just added. */
static void unlock_and_call_workers(ffl_context *context, int jobs, void (*run)(void *user))
{
    context->jobs_out += jobs;
    atomic_fetch_add(&context->holds, jobs);
    atomic_fetch_add(&context->news, 1);
    ffl_mutex_unlock(&context->lock);
    ffl_condition_wake_all(&context->has_work);
    while (jobs-- > 0)
        FFL_CALL_HOST(context->host_mode,
                      context->options.submit(context->options.submit_user, run, context));
}

static void publish(ffl_context *context, batch *b)
{
    ffl_mutex_lock(&context->lock);
    b->older = context->batches;
    context->batches = b;
    if (b->scope->outer)
        ffl_pool_tell_of_change(context);
    int jobs = jobs_to_spare(context, b->count - 1);
    b->submitter = jobs ? ffl_thread_id() : 0;
    unlock_and_call_workers(context, jobs, run_for_batch);
    if (jobs) {
        ffl_mutex_lock(&context->lock);
        b->submitter = 0;
        ffl_mutex_unlock(&context->lock);
    }
}

static ffl_status run_loop(ffl_job *job, size_t count, ffl_task *run, void *user, bool is_of_gets)
{
    ffl_context *context = job->context;
    if (count <= 1)
        return count ? run_item(job, run, user, 0) : FFL_OK;

    /* The batch is a scope of its own, so that its owner can help with work nested in it. */
    batch b = {.run = run, .user = user, .count = count, .call = job->call, .error = job->error};
    ffl_scope scope = {&b, job->scope, NULL};
    b.scope = &scope;
    b.is_of_gets = is_of_gets;
    atomic_init(&b.next, 0);
    publish(context, &b);
    work_through(job, &b, SIZE_MAX);

    ffl_mutex_lock(&context->lock);
    batch **link = &context->batches;
    while (*link != &b)
        link = &(*link)->older;
    *link = b.older;
    while (b.helpers)
        if (!ffl_pool_help(job, &b) && !ffl_pool_linger(context))
            ffl_condition_wait(&context->changed, &context->lock);
    ffl_mutex_unlock(&context->lock);
    return b.status;
}

ffl_status ffl_parallel_for(ffl_job *job, size_t count, ffl_task *run, void *user)
{
    return run_loop(job, count, run, user, false);
}

ffl_status ffl_parallel_gets(ffl_job *job, size_t count, ffl_task *run, void *user)
{
    return run_loop(job, count, run, user, count <= MOST_GETS);
}

bool ffl_pool_post(ffl_context *context, ffl_async *async)
{
    if (!context->worker_count)
        return false;
    async->next = NULL;
    ffl_mutex_lock(&context->lock);
    *(context->first_async ? &context->last_async->next : &context->first_async) = async;
    context->last_async = async;
    /* Jobs that are still being submitted may do nothing, so they cannot be left to see to this. */
    unlock_and_call_workers(context, is_submitting(context) ? 1 : jobs_to_spare(context, 1),
                            run_for_async);
    return true;
}

int ffl_pool_worker_count(const ffl_context *context)
{
    return context->worker_count;
}

bool ffl_pool_start(ffl_context *context)
{
    int wanted = (int)context->options.threads - 1;
    if (context->options.submit || !wanted) {
        context->worker_count = wanted;
        return true;
    }
    context->workers = FFL_ALLOC(context, ffl_thread, wanted);
    if (!context->workers)
        return false;
    /* A system that gives fewer threads only makes calls slower. */
    for (; context->worker_count < wanted; context->worker_count++) {
        atomic_fetch_add(&context->holds, 1);
        if (!ffl_thread_start(&context->workers[context->worker_count], run_worker, context)) {
            atomic_fetch_sub(&context->holds, 1);
            break;
        }
    }
    return true;
}

void ffl_pool_stop(ffl_context *context)
{
    ffl_mutex_lock(&context->lock);
    context->stopping = true;
    atomic_fetch_add(&context->news, 1);
    ffl_mutex_unlock(&context->lock);
    ffl_condition_wake_all(&context->has_work);
    for (int i = 0; context->workers && i < context->worker_count; i++)
        ffl_thread_finish(&context->workers[i]);
}

typedef struct plain_loop {
    void (*run)(void *user, size_t i);
    void *user;
} plain_loop;

static ffl_status run_plain(ffl_job *job, void *user, size_t i)
{
    (void)job;
    const plain_loop *loop = user;
    FFL_CALL_HOST(FFL_FLOAT_DEFAULT, loop->run(loop->user, i));
    return FFL_OK;
}

void ffl_context_run(ffl_context *context, size_t count, void (*run)(void *user, size_t i), void *user)
{
    FFL_VOID_IN_DEFAULT_MODE(ffl_context_run(context, count, run, user));
    if (!context || !run)
        return;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, context, NULL, NULL);
    ffl_parallel_for(&job, count, run_plain, &(plain_loop){run, user});
    ffl_job_end(&job);
}
