/* A host's floating-point mode changes no result, and comes back. tests/golden holds every scene to
 * this on each platform; here are the paths that it does not take. */
#include "support/float_mode.h"
#include "support/job_system.h"

#include <float.h>

static const uint32_t MODES[] = {MODE_FLUSH, MODE_UP, MODE_DOWN | MODE_FLUSH,
                                 MODE_TOWARD_ZERO | MODE_FLUSH | MODE_TRAPS};

/* Hills shrunk to denormal numbers and grown again, so that flushing them would leave a plain. */
static const char *const THROUGH_DENORMALS =
    "noise scale=60 octaves=3 factor=1e-20; multiply a=@1 b=1e-19; multiply a=@2 b=1e9; "
    "multiply a=@3 b=1e9; multiply a=@4 b=1e9; multiply a=@5 b=1e9; multiply a=@6 b=1e4";

static const ffl_window WINDOW = {-200, -100, 400, 200, 1.3, 1.3};

static uint64_t hash_heights_in(uint32_t mode, const ffl_world *world)
{
    set_float_mode(mode);
    float *heights = sample_heights(world, WINDOW);
    uint32_t after = get_float_mode();
    set_float_mode(0);
    assert_int_equal(after, mode);
    assert_between(fabsf(heights[0]), 0.01, 10);
    uint64_t hash = hash_bytes(0, heights, (size_t)WINDOW.width * WINDOW.height * sizeof *heights);
    free(heights);
    return hash;
}

static uint64_t usual_hash(ffl_context *context)
{
    ffl_world *world = new_world(context, 1, THROUGH_DENORMALS);
    uint64_t hash = hash_heights_in(0, world);
    ffl_world_destroy(world);
    return hash;
}

static void threads_that_inherit_a_mode_give_the_same_ground(void **state)
{
    for (size_t i = 0; i < COUNT_OF(MODES); i++) {
        set_float_mode(MODES[i]);
        ffl_context *context = new_context(4, NULL);
        ffl_world *world = new_world(context, 1, THROUGH_DENORMALS);
        assert_int_equal(hash_heights_in(MODES[i], world), usual_hash(*state));
        ffl_world_destroy(world);
        ffl_context_destroy(context);
    }
}

/* An engine whose workers have a mode of their own. Each job is over before `submit` returns. */
typedef struct engine {
    uint32_t main_mode, worker_mode;
    void (*run)(void *job);
    void *job;
    int jobs, wrong_modes;
} engine;

static void *work(void *user)
{
    engine *e = user;
    set_float_mode(e->worker_mode);
    e->run(e->job);
    e->wrong_modes += get_float_mode() != e->worker_mode;
    return NULL;
}

static void submit(void *user, void (*run)(void *job), void *job)
{
    engine *e = user;
    e->wrong_modes += get_float_mode() != e->main_mode;
    e->run = run;
    e->job = job;
    e->jobs++;
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, e) || pthread_join(thread, NULL))
        abort();
}

static void an_engines_workers_give_the_same_ground_and_keep_their_mode(void **state)
{
    for (size_t i = 0; i < COUNT_OF(MODES); i++) {
        engine e = {.main_mode = MODES[(i + 1) % COUNT_OF(MODES)], .worker_mode = MODES[i]};
        ffl_context_options options;
        ffl_context_options_init(&options, sizeof options);
        options.threads = 2;
        options.submit = submit;
        options.submit_user = &e;
        ffl_context *context;
        set_float_mode(e.main_mode);
        OK(ffl_context_create(&options, &context, &error));
        ffl_world *world = new_world(context, 1, THROUGH_DENORMALS);
        assert_int_equal(hash_heights_in(e.main_mode, world), usual_hash(*state));
        assert_true(e.jobs > 0);
        assert_int_equal(e.wrong_modes, 0);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
    }
}

/* Callbacks that note the mode that they get, and leave another behind. */
typedef struct witness {
    uint32_t expected;
    atomic_int calls, wrong_modes;
} witness;

static void observe(void *user)
{
    witness *w = user;
    w->calls++;
    w->wrong_modes += get_float_mode() != w->expected;
    set_float_mode(MODE_DOWN | MODE_FLUSH);
}

static bool report(void *user, double done)
{
    (void)done;
    observe(user);
    return true;
}

static ffl_status sample_zeros(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)x, (void)z, (void)spacing, (void)error;
    observe(user);
    memset(values, 0, count * sizeof *values);
    return FFL_OK;
}

static void run_item(void *user, size_t i)
{
    (void)i;
    observe(user);
}

static void callbacks_get_the_stated_mode_and_cannot_change_ours(void **state)
{
    const uint32_t host = MODE_UP | MODE_FLUSH;
    witness monitor = {.expected = host}, shaping = {.expected = 0};
    set_float_mode(host);
    ffl_context *context = new_context(2, NULL);
    ffl_recipe *recipe = new_recipe(context, 1, THROUGH_DENORMALS);
    ffl_node callback = add_node(recipe, "callback");
    OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", add_node(recipe, "add a=@8 b=@7"), &error));
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = sample_zeros;
    sampler.user = &shaping;
    OK(ffl_recipe_set_sampler(recipe, callback, &sampler, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));

    size_t count = (size_t)WINDOW.width * WINDOW.height;
    float *heights = allocate(count, sizeof *heights);
    OK(ffl_world_sample(world, &WINDOW, &(ffl_target){.data = heights}, 1,
                        &(ffl_monitor){report, &monitor}, &error));
    ffl_context_run(context, 8, run_item, &shaping);
    assert_int_equal(get_float_mode(), host);
    set_float_mode(0);
    assert_int_equal(hash_bytes(0, heights, count * sizeof *heights), usual_hash(*state));
    assert_true(monitor.calls > 0 && shaping.calls > 8);
    assert_int_equal(monitor.wrong_modes + shaping.wrong_modes, 0);
    free(heights);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

static void a_refused_call_gives_the_mode_back(void **state)
{
    (void)state;
    set_float_mode(MODE_FLUSH | MODE_TRAPS);
    ffl_status status = ffl_window_check(&(ffl_window){0, 0, 1, 1, NAN, DBL_MAX}, NULL);
    uint32_t after = get_float_mode();
    set_float_mode(0);
    assert_int_equal(status, FFL_ERROR_ARGUMENT);
    assert_int_equal(after, MODE_FLUSH | MODE_TRAPS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_inherit_a_mode_give_the_same_ground),
        cmocka_unit_test(an_engines_workers_give_the_same_ground_and_keep_their_mode),
        cmocka_unit_test(callbacks_get_the_stated_mode_and_cannot_change_ours),
        cmocka_unit_test(a_refused_call_gives_the_mode_back),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
