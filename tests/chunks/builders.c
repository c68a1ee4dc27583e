/* Jobs, cancellation, failures and bad arguments. */
#include "game.h"

typedef struct backlog {
    void (*run[256])(void *job);
    void *job[256];
    int count;
} backlog;

static void hold_job(void *user, void (*run)(void *job), void *job)
{
    backlog *b = user;
    assert_true(b->count < 256);
    b->run[b->count] = run;
    b->job[b->count++] = job;
}

static void run_backlog(backlog *b)
{
    while (b->count > 0) {
        b->count--;
        b->run[b->count](b->job[b->count]);
    }
}

static void an_engine_that_is_busy_blocks_nothing(void **state)
{
    (void)state;
    game g;
    backlog b = {0};
    game_begin(&g, 3, hold_job, &b);
    g.view.max_arrivals = 5;
    game_start(&g, (hills){0});
    game_update(&g);
    game_update(&g);
    assert_int_equal(g.prepared, 0);
    run_backlog(&b);
    game_update(&g);
    assert_int_equal(g.frame->arrived_count, 5);
    game_finish(&g);

    /* Jobs that start after the stream and the context are gone still clean up. */
    ffl_stream *stream = g.stream;
    g.stream = NULL;
    ffl_stream_destroy(stream);
    ffl_context_destroy(g.context);
    assert_true(b.count > 0);
    run_backlog(&b);
    assert_int_equal(g.attached, 0);
    assert_int_equal(g.books.live_bytes, 0);
}

static atomic_int stalled, cancelled;

static ffl_status stall(void *user, const ffl_world *world, ffl_chunk *chunk,
                        const ffl_monitor *monitor, ffl_error *error)
{
    (void)user, (void)world, (void)chunk, (void)error;
    atomic_fetch_add(&stalled, 1);
    while (monitor->report(monitor->user, 0))
        continue;
    atomic_fetch_add(&cancelled, 1);
    return FFL_ERROR_CANCELLED;
}

static void stale_work_is_cancelled(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 2, NULL, NULL);
    g.options.prepare = stall;
    game_start(&g, (hills){0});
    while (stalled < 1)
        game_update(&g);
    assert_int_equal(cancelled, 0);
    g.view.position[0] = 1e6;
    while (stalled < 2)
        game_update(&g);
    assert_int_equal(cancelled, 1);
    game_end(&g);
    assert_int_equal(cancelled, 2);
}

static bool give_up(void *user, double done)
{
    assert_true(done >= 0 && done <= 1);
    return ((game *)user)->prepared < 30;
}

static void finishing_can_be_cancelled_and_resumed(void **state)
{
    (void)state;
    game g;
    game_begin(&g, 1, NULL, NULL);
    game_start(&g, (hills){0});
    assert_int_equal(ffl_stream_finish(g.stream, &g.view, &(ffl_monitor){give_up, &g}, &g.frame, NULL),
                     FFL_ERROR_CANCELLED);
    game_accept(&g);
    assert_int_equal(g.prepared, 30);
    game_finish(&g);
    assert_true(g.prepared > 100);
    game_end(&g);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (int allowed = 0; allowed < 40; allowed++) {
        game g;
        ffl_error error;
        game_begin(&g, 1, NULL, NULL);
        g.view.max_error_pixels = 200;
        ffl_world *world = hills_world(g.context, (hills){0});
        g.books.fail_at = g.books.calls + 1 + allowed;
        ffl_status status = ffl_stream_create(world, &g.options, &g.stream, &error);
        if (status == FFL_OK) {
            status = ffl_stream_finish(g.stream, &g.view, NULL, &g.frame, &error);
            game_accept(&g);
            game_finish(&g);
            assert_true(g.frame->reach == g.view.distance);
        }
        assert_int_equal(status, FFL_ERROR_MEMORY);
        assert_int_equal(error.status, FFL_ERROR_MEMORY);
        ffl_world_destroy(world);
        game_end(&g);
    }
}

#define REFUSES_OPTION(field_, value)                                                                  \
    do {                                                                                               \
        ffl_stream_options bad = g.options;                                                            \
        bad.field_ = (value);                                                                          \
        assert_int_not_equal(ffl_stream_create(world, &bad, &g.stream, &error), FFL_OK);               \
        assert_null(g.stream);                                                                         \
        assert_string_equal(error.field, #field_);                                                     \
    } while (0)

#define REFUSES_VIEW(field_, value)                                                                    \
    do {                                                                                               \
        ffl_view bad = g.view;                                                                         \
        bad.field_ = (value);                                                                          \
        assert_int_not_equal(ffl_stream_update(g.stream, &bad, &g.frame, &error), FFL_OK);             \
        assert_memory_equal(error.field, #field_, strcspn(#field_, "["));                              \
        game_accept(&g);                                                                               \
    } while (0)

static void bad_arguments_are_named(void **state)
{
    (void)state;
    game g, other;
    ffl_error error;
    game_begin(&g, 1, NULL, NULL);
    ffl_world *world = hills_world(g.context, (hills){0});
    REFUSES_OPTION(cells, 33);
    REFUSES_OPTION(cells, 254);
    REFUSES_OPTION(levels, 25);
    REFUSES_OPTION(spacing_x, -1);
    REFUSES_OPTION(budget_bytes, 1000);
    REFUSES_OPTION(draft, NAN);
    REFUSES_OPTION(morph_seconds, -1);
    ffl_world_destroy(world);

    game_start(&g, (hills){0});
    game_finish(&g);
    REFUSES_VIEW(position[1], NAN);
    REFUSES_VIEW(position[0], 2e12);
    REFUSES_VIEW(distance, 0);
    REFUSES_VIEW(seconds, -1);
    REFUSES_VIEW(max_error_pixels, INFINITY);
    REFUSES_VIEW(max_arrivals, -1);
    REFUSES_VIEW(place_count, 257);

    game_begin(&other, 1, NULL, NULL);
    world = hills_world(other.context, (hills){0});
    assert_int_equal(ffl_stream_set_world(g.stream, world, NULL, &error), FFL_ERROR_ARGUMENT);
    assert_int_equal(ffl_stream_set_world(g.stream, g.frame->world, &(ffl_area){1, 0, 0, 0}, &error),
                     FFL_ERROR_ARGUMENT);
    ffl_world_destroy(world);
    game_end(&other);
    game_end(&g);
}

static void a_refused_change_gives_way_to_the_next(void **state)
{
    (void)state;
    const ffl_area small = {-1, -1, 1, 1};
    for (int is_small = 0; is_small < 2; is_small++) {
        game g;
        game_begin(&g, 1, NULL, NULL);
        game_start(&g, (hills){0});
        game_finish(&g);
        ffl_world *impossible =
            new_world(g.context, 0, "peak x=0 z=0 radius=50 height=-10; constant value=20");
        OK(ffl_stream_set_world(g.stream, impossible, is_small ? &small : NULL, &error));
        ffl_world_destroy(impossible);
        REFUSED(FFL_ERROR_RECIPE, "summit",
                ffl_stream_finish(g.stream, &g.view, NULL, &g.frame, &error));
        game_accept(&g);

        game_change(&g, (hills){.lift = 1000}, &small);
        game_finish(&g);
        for (size_t i = 0; i < g.frame->drawn_count; i++)
            assert_true(g.frame->drawn[i]->low >= 1000 - HILL_HEIGHT);
        game_end(&g);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_engine_that_is_busy_blocks_nothing),
        cmocka_unit_test(stale_work_is_cancelled),
        cmocka_unit_test(finishing_can_be_cancelled_and_resumed),
        cmocka_unit_test(a_refused_change_gives_way_to_the_next),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
