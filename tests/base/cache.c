#include "base/cache.h"
#include "base/memory.h"
#include "base/pool.h"
#include "support/job_system.h"

#include <time.h>

enum { RESULT_BYTES = 100000 };

typedef struct bench {
    ffl_context *context;
    ffl_cache_maker *make;
    atomic_int made, waiting, working, faults;
} bench;

/* A result starts with its key's x. */
static ffl_status make_plain(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    atomic_fetch_add(&((bench *)user)->made, 1);
    *result = ffl_alloc(job->context, 1, *bytes = RESULT_BYTES);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    *(int64_t *)*result = key->x;
    return FFL_OK;
}

static ffl_status get_and_check(ffl_job *job, bench *b, ffl_cache_key key, ffl_cached *kept)
{
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &key, b->make, b, &cached));
    atomic_fetch_add(&b->faults, *(const int64_t *)cached.data != key.x);
    if (kept)
        *kept = cached;
    else
        ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

static ffl_status ask(bench *b, ffl_cache_key key, const ffl_monitor *monitor, ffl_cached *kept)
{
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, b->context, monitor, NULL);
    ffl_status status = get_and_check(&job, b, key, kept);
    ffl_job_end(&job);
    return status;
}

static bool is_made_afresh(bench *b, ffl_cache_key key)
{
    int before = atomic_load(&b->made);
    assert_int_equal(ask(b, key, NULL, NULL), FFL_OK);
    assert_int_equal(atomic_load(&b->faults), 0);
    return atomic_load(&b->made) > before;
}

static ffl_context *context_with_room_for(double results, ledger *books, int threads)
{
    ffl_context_options options = options_with_ledger(books, threads);
    options.cache_bytes = (uint64_t)(results * RESULT_BYTES);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    return context;
}

static void every_part_of_the_key_tells_results_apart(void **state)
{
    bench b = {.context = *state, .make = make_plain};
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < 4 * 4 * 4 * 4 * 4; i++) {
            ffl_cache_key key = {i % 4, i / 4 % 4, i / 16 % 4 - 2, i / 64 % 4 - 2, i / 256 - 2};
            assert_int_equal(is_made_afresh(&b, key), round == 0);
        }
}

static void the_least_recently_used_goes_first_and_one_in_use_stays(void **state)
{
    (void)state;
    ledger books = {0};
    bench b = {.context = context_with_room_for(3.5, &books, 1), .make = make_plain};
    const int asked[] = {1, 2, 3, 1, 4, 1, 3, 2, 4}, fresh[] = {1, 1, 1, 0, 1, 0, 0, 1, 1};
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        assert_int_equal(is_made_afresh(&b, (ffl_cache_key){.x = asked[i]}), fresh[i]);

    ffl_cached kept = {0};
    assert_int_equal(ask(&b, (ffl_cache_key){.x = -1}, NULL, &kept), FFL_OK);
    for (int x = 10; x < 60; x++)
        assert_true(is_made_afresh(&b, (ffl_cache_key){.x = x}));
    assert_false(is_made_afresh(&b, (ffl_cache_key){.x = -1}));
    assert_between(atomic_load(&books.peak_bytes), 0, 4.5 * RESULT_BYTES);
    ffl_cache_release(b.context, &kept);
    assert_null(kept.data);
    ffl_context_destroy(b.context);
    assert_int_equal(atomic_load(&books.live_bytes), 0);
}

/* As the rows of a window go round the landmasses that they cross. */
static void results_that_are_gone_round_are_held_only_while_that_lasts(void **state)
{
    (void)state;
    enum { ROUND = 20, LAPS = 10 };
    ledger books = {0};
    bench b = {.context = context_with_room_for(3.5, &books, 1), .make = make_plain};
    for (int i = 0; i < LAPS * ROUND; i++)
        is_made_afresh(&b, (ffl_cache_key){.x = i % ROUND});
    assert_between(atomic_load(&b.made), ROUND, 2.2 * ROUND);
    for (int x = ROUND; x < 300; x++)
        assert_true(is_made_afresh(&b, (ffl_cache_key){.x = x}));
    assert_between(atomic_load(&books.peak_bytes), 0, (ROUND + 2) * RESULT_BYTES);
    assert_between(atomic_load(&books.live_bytes), 0, 3.5 * RESULT_BYTES);

    /* Coming back after a long journey is not going round. */
    for (int x = 0; x < 300; x++)
        is_made_afresh(&b, (ffl_cache_key){.x = x});
    assert_between(atomic_load(&books.live_bytes), 0, 3.5 * RESULT_BYTES);
    ffl_context_destroy(b.context);
}

static void ask_favoured(bench *b, int64_t x)
{
    ffl_cached cached;
    assert_int_equal(ask(b, (ffl_cache_key){.source = 1, .x = x}, NULL, &cached), FFL_OK);
    ffl_cache_favour(b->context, &cached);
    ffl_cache_release(b->context, &cached);
}

static void favoured_results_outlast_others_but_keep_to_the_budget(void **state)
{
    (void)state;
    ledger books = {0};
    bench b = {.context = context_with_room_for(16, &books, 1), .make = make_plain};
    ask_favoured(&b, 0);
    for (int x = 0; x < 50; x++)
        assert_true(is_made_afresh(&b, (ffl_cache_key){.x = x}));
    assert_false(is_made_afresh(&b, (ffl_cache_key){.source = 1}));
    for (int x = 1; x < 50; x++)
        ask_favoured(&b, x);
    assert_false(is_made_afresh(&b, (ffl_cache_key){.x = 49}));
    assert_between(atomic_load(&books.peak_bytes), 0, 20 * RESULT_BYTES);
    ffl_context_destroy(b.context);
}

static ffl_status make_large(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    FFL_TRY(make_plain(job, user, key, result, bytes));
    *bytes = 8 << 20;
    return FFL_OK;
}

static void large_results_are_let_go_when_calls_move_on(void **state)
{
    (void)state;
    ledger books = {0};
    bench b = {.context = context_with_room_for(0, &books, 1), .make = make_large};
    for (uint64_t seed = 0; seed < 50; seed++) {
        assert_true(is_made_afresh(&b, (ffl_cache_key){.source = seed}));
        assert_false(is_made_afresh(&b, (ffl_cache_key){.source = seed}));
    }
    assert_between(atomic_load(&books.peak_bytes), 0, 4.5 * RESULT_BYTES);
    ffl_context_destroy(b.context);
}

/* ---- Two callers, with no workers: a rival starts making a result, and this thread asks for it. */

static void *ask_as_rival(void *b)
{
    ask(b, (ffl_cache_key){.x = 5}, NULL, NULL);
    return NULL;
}

static ffl_status ask_second(bench *b, bool (*report)(void *user, double done))
{
    pthread_t rival;
    b->context = new_context(1, NULL);
    assert_int_equal(pthread_create(&rival, NULL, ask_as_rival, b), 0);
    assert_true(await_count(&b->working, 1));
    ffl_status status = ask(b, (ffl_cache_key){.x = 5}, &(ffl_monitor){report, b}, NULL);
    atomic_fetch_add(&b->waiting, 1);
    pthread_join(rival, NULL);
    ffl_context_destroy(b->context);
    assert_int_equal(atomic_load(&b->faults), 0);
    return status;
}

static ffl_status wait_for_a_helper(ffl_job *job, void *user, size_t i)
{
    (void)job, (void)i;
    bench *b = user;
    atomic_fetch_add(&b->working, 1);
    atomic_fetch_add(&b->faults, !await_count(&b->working, 2));
    return FFL_OK;
}

static ffl_status make_with_help(ffl_job *job, const void *user, const ffl_cache_key *key,
                                 void **result, size_t *bytes)
{
    FFL_TRY(ffl_parallel_for(job, 2, wait_for_a_helper, (void *)user));
    return make_plain(job, user, key, result, bytes);
}

static void a_second_caller_helps_with_the_one_solve(void **state)
{
    (void)state;
    bench b = {.make = make_with_help};
    assert_int_equal(ask_second(&b, NULL), FFL_OK);
    assert_int_equal(atomic_load(&b.made), 1);
}

static ffl_status fail_once_awaited(ffl_job *job, const void *user, const ffl_cache_key *key,
                                    void **result, size_t *bytes)
{
    bench *b = (bench *)user;
    if (atomic_fetch_add(&b->working, 1) > 0)
        return make_plain(job, user, key, result, bytes);
    atomic_fetch_add(&b->faults, !await_count(&b->waiting, 1));
    return FFL_FAIL(job->error, FFL_ERROR_CANCELLED, "", "cancelled");
}

static bool note_waiting(void *b, double done)
{
    (void)done;
    atomic_fetch_add(&((bench *)b)->waiting, 1);
    return true;
}

static bool cancel(void *b, double done)
{
    (void)b, (void)done;
    return false;
}

static void cancelling_either_caller_leaves_the_other_alone(void **state)
{
    (void)state;
    bench outlasts = {.make = fail_once_awaited}, gives_up = {.make = fail_once_awaited};
    assert_int_equal(ask_second(&outlasts, note_waiting), FFL_OK);
    assert_int_equal(atomic_load(&outlasts.made), 1);
    assert_int_equal(ask_second(&gives_up, cancel), FFL_ERROR_CANCELLED);
    assert_int_equal(atomic_load(&gives_up.made), 0);
}

/* ---- A pyramid, as of eroded tiles: each result needs two of the level below. */

enum { LEVELS = 5 };

typedef struct parents {
    bench *bench;
    ffl_cache_key first;
} parents;

static ffl_status get_parent(ffl_job *job, void *user, size_t i)
{
    const parents *p = user;
    ffl_cache_key key = p->first;
    key.x += (int64_t)i;
    return get_and_check(job, p->bench, key, NULL);
}

static ffl_status make_from_parents(ffl_job *job, const void *user, const ffl_cache_key *key,
                                    void **result, size_t *bytes)
{
    parents p = {(bench *)user, {.level = key->level - 1, .x = key->x}};
    if (key->level)
        FFL_TRY(ffl_parallel_for(job, 2, get_parent, &p));
    return make_plain(job, user, key, result, bytes);
}

static bool keep_going(void *deadline, double done)
{
    (void)done;
    return time(NULL) < *(const time_t *)deadline;
}

/* A deadlock shows as a cancelled call. */
static void climb_pyramid(ffl_context *context, bool all_fit)
{
    bench b = {.context = context, .make = make_from_parents};
    time_t deadline = time(NULL) + 30;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, context, &(ffl_monitor){keep_going, &deadline}, NULL);
    ffl_status status = ffl_parallel_for(&job, 2, get_parent, &(parents){&b, {.level = LEVELS - 1}});
    ffl_job_end(&job);
    ffl_context_destroy(context);
    assert_int_equal(status, FFL_OK);
    assert_int_equal(atomic_load(&b.faults), 0);
    if (all_fit)
        assert_int_equal(atomic_load(&b.made), 2 + 3 + 4 + 5 + 6);
}

static void results_that_need_each_other_are_made_once_on_any_threads(void **state)
{
    (void)state;
    for (int round = 0; round < 30; round++) {
        ledger books = {0};
        job_system system = {.timing = round % JOB_TIMINGS};
        climb_pyramid(context_with_room_for(100, &books, 1 + round % 6), true);
        climb_pyramid(context_with_room_for(0, &books, 1 + round % 6), false);
        climb_pyramid(new_context_on(&system, &books, 2 + round % 7), true);
        finish_jobs(&system);
        assert_int_equal(atomic_load(&books.live_bytes), 0);
    }
}

static void running_out_of_memory_leaves_the_cache_usable(void **state)
{
    (void)state;
    ffl_status status = FFL_ERROR_MEMORY;
    for (long n = 1; status != FFL_OK; n++) {
        ledger books = {0};
        bench b = {.context = context_with_room_for(100, &books, 1), .make = make_from_parents};
        atomic_store(&books.fail_at, atomic_load(&books.calls) + n);
        status = ask(&b, (ffl_cache_key){.level = 2}, NULL, NULL);
        assert_int_equal(status, atomic_load(&books.calls) < atomic_load(&books.fail_at)
                                     ? FFL_OK
                                     : FFL_ERROR_MEMORY);
        assert_int_equal(is_made_afresh(&b, (ffl_cache_key){.level = 2}), status != FFL_OK);
        ffl_context_destroy(b.context);
        assert_int_equal(atomic_load(&books.live_bytes), 0);
    }
}

/* Waits, for a long time at most, until the last item has run. */
static ffl_status make_after_last(ffl_job *job, const void *user, const ffl_cache_key *key,
                                  void **result, size_t *bytes)
{
    bench *b = (bench *)user;
    for (int naps = 0; naps < 20000 && !atomic_load(&b->working); naps++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    atomic_fetch_add(&b->faults, !atomic_load(&b->working));
    return make_plain(job, user, key, result, bytes);
}

static ffl_status get_or_end(ffl_job *job, void *user, size_t i)
{
    bench *b = user;
    if (i < 2)
        return get_and_check(job, b, (ffl_cache_key){.x = 5}, NULL);
    atomic_store(&b->working, 1);
    return FFL_OK;
}

static void a_thread_that_would_wait_goes_on_to_the_next_item(void **state)
{
    (void)state;
    bench b = {.context = new_context(2, NULL), .make = make_after_last};
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, b.context, NULL, NULL);
    assert_int_equal(ffl_parallel_gets(&job, 3, get_or_end, &b), FFL_OK);
    ffl_job_end(&job);
    assert_int_equal(atomic_load(&b.faults), 0);
    assert_int_equal(atomic_load(&b.made), 1);
    ffl_context_destroy(b.context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_of_the_key_tells_results_apart),
        cmocka_unit_test(the_least_recently_used_goes_first_and_one_in_use_stays),
        cmocka_unit_test(results_that_are_gone_round_are_held_only_while_that_lasts),
        cmocka_unit_test(favoured_results_outlast_others_but_keep_to_the_budget),
        cmocka_unit_test(large_results_are_let_go_when_calls_move_on),
        cmocka_unit_test(a_second_caller_helps_with_the_one_solve),
        cmocka_unit_test(a_thread_that_would_wait_goes_on_to_the_next_item),
        cmocka_unit_test(cancelling_either_caller_leaves_the_other_alone),
        cmocka_unit_test(results_that_need_each_other_are_made_once_on_any_threads),
        cmocka_unit_test(running_out_of_memory_leaves_the_cache_usable),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
