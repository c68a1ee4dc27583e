#include "base/pool.h"
#include "support/job_system.h"

enum { FAN = 7, LEAVES = FAN * FAN * FAN };

static ffl_status run_loop(ffl_context *context, size_t count, ffl_task *task, void *user,
                           const ffl_monitor *monitor, ffl_error *error)
{
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, context, monitor, error);
    ffl_status status = ffl_parallel_for(&job, count, task, user);
    ffl_job_end(&job);
    return status;
}

typedef struct branch {
    atomic_int *visits;
    size_t first, span;
} branch;

/* Also checks that nested work leaves this level's scratch memory alone. */
static ffl_status descend(ffl_job *job, void *user, size_t i)
{
    const branch *parent = user;
    branch *child = FFL_SCRATCH(job, branch, 1), copy = {parent->visits, 0, parent->span / FAN};
    copy.first = parent->first + i * copy.span;
    *child = copy;
    if (child->span == 1)
        atomic_fetch_add(&child->visits[child->first], 1);
    else
        FFL_TRY(ffl_parallel_for(job, FAN, descend, child));
    return child->first == copy.first && child->span == copy.span
               ? FFL_OK
               : FFL_FAIL(job->error, FFL_ERROR_MEMORY, "", "scratch memory was overwritten");
}

static void check_nested_loops(ffl_context *context)
{
    enum { ROUNDS = 20 };
    atomic_int visits[LEAVES] = {0};
    for (int round = 0; round < ROUNDS; round++)
        OK(run_loop(context, FAN, descend, &(branch){visits, 0, LEAVES}, NULL, &error));
    for (int i = 0; i < LEAVES; i++)
        assert_int_equal(atomic_load(&visits[i]), ROUNDS);
}

static void nested_loops_run_each_item_once(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 9; threads += 4) {
        ffl_context *context = new_context(threads, NULL);
        check_nested_loops(context);
        ffl_context_destroy(context);
    }
}

static void any_job_system_does_and_the_context_lasts_until_its_last_job(void **state)
{
    (void)state;
    for (job_timing timing = 0; timing < JOB_TIMINGS; timing++) {
        job_system system = {.timing = timing};
        ledger books = {0};
        ffl_context *context = new_context_on(&system, &books, 4);
        check_nested_loops(context);
        ffl_context_destroy(context);
        assert_true(atomic_load(&system.submitted) >= 3);
        if (timing == JOBS_AT_THE_END) {
            assert_int_equal(atomic_load(&system.submitted), 3);
            assert_true(atomic_load(&books.live_bytes) > 0);
        }
        finish_jobs(&system);
        assert_int_equal(atomic_load(&books.live_bytes), 0);
    }
}

typedef struct meeting {
    atomic_int arrived, met;
    int size;
} meeting;

static void meet(void *user, size_t i)
{
    (void)i;
    meeting *m = user;
    atomic_fetch_add(&m->arrived, 1);
    atomic_fetch_add(&m->met, await_count(&m->arrived, m->size));
}

static void all_threads_work_at_once(void **state)
{
    (void)state;
    job_system system = {.timing = JOBS_ON_THREADS};
    ledger books = {0};
    ffl_context *contexts[] = {new_context(5, NULL), new_context_on(&system, &books, 5)};
    for (int i = 0; i < 2; i++) {
        meeting m = {.size = 5};
        ffl_context_run(contexts[i], 5, meet, &m);
        assert_int_equal(atomic_load(&m.met), 5);
        ffl_context_destroy(contexts[i]);
    }
    finish_jobs(&system);
}

static ffl_status count_and_fail_at_ten(ffl_job *job, void *user, size_t i)
{
    atomic_fetch_add((atomic_int *)user, 1);
    return i == 10 ? FFL_FAIL(job->error, FFL_ERROR_IO, "", "item ten failed") : FFL_OK;
}

static void a_failure_stops_the_loop_and_is_reported(void **state)
{
    ffl_context *alone = new_context(1, NULL);
    atomic_int runs = 0;
    REFUSED(FFL_ERROR_IO, "item ten", run_loop(alone, 99, count_and_fail_at_ten, &runs, NULL, &error));
    assert_int_equal(atomic_load(&runs), 11);
    REFUSED(FFL_ERROR_IO, "item ten", run_loop(*state, 99, count_and_fail_at_ten, &runs, NULL, &error));
    assert_int_equal(run_loop(*state, 99, count_and_fail_at_ten, &runs, NULL, NULL), FFL_ERROR_IO);
    ffl_context_destroy(alone);
}

static bool allow_three(void *user, double done)
{
    (void)done;
    return ++*(int *)user <= 3;
}

static void a_monitor_that_cancels_is_not_asked_again(void **state)
{
    atomic_int visits[LEAVES] = {0};
    int reports = 0; /* not atomic: the monitor never runs on two threads at once */
    REFUSED(FFL_ERROR_CANCELLED, "cancelled",
            run_loop(*state, FAN, descend, &(branch){visits, 0, LEAVES},
                     &(ffl_monitor){allow_three, &reports}, &error));
    assert_int_equal(reports, 4);
    check_nested_loops(*state);
}

typedef struct errand {
    ffl_async async;
    atomic_int *done;
    int place;
} errand;

static void run_errand(ffl_async *async)
{
    errand *e = (errand *)async;
    e->place = atomic_fetch_add(e->done, 1);
}

static void background_work_runs_in_order_even_if_the_context_is_destroyed(void **state)
{
    (void)state;
    for (job_timing timing = 0; timing <= JOB_TIMINGS; timing++) {
        job_system system = {.timing = timing};
        ledger books = {0};
        ffl_context *context =
            timing < JOB_TIMINGS ? new_context_on(&system, &books, 2) : new_context(2, NULL);
        errand errands[20];
        atomic_int done = 0;
        for (int i = 0; i < 20; i++) {
            errands[i] = (errand){{run_errand, NULL}, &done, -1};
            assert_true(ffl_pool_post(context, &errands[i].async));
        }
        ffl_context_destroy(context);
        finish_jobs(&system);
        for (int i = 0; i < 20; i++)
            assert_int_equal(errands[i].place, i);
    }
    ffl_context *alone = new_context(1, NULL);
    assert_false(ffl_pool_post(alone, &(ffl_async){0}));
    ffl_context_destroy(alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_each_item_once),
        cmocka_unit_test(any_job_system_does_and_the_context_lasts_until_its_last_job),
        cmocka_unit_test(all_threads_work_at_once),
        cmocka_unit_test(a_failure_stops_the_loop_and_is_reported),
        cmocka_unit_test(a_monitor_that_cancels_is_not_asked_again),
        cmocka_unit_test(background_work_runs_in_order_even_if_the_context_is_destroyed),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
