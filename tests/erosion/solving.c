/* Solves that are shared between threads, cancelled, or short of memory. */
#include "erosion/survey.h"

static const char *const ISLETS = "landmasses size=2500 height=350 lakes=0.8 land=0.5";

static bool count_down(void *user, double done)
{
    (void)done;
    return --*(int *)user > 0;
}

static void a_solve_that_is_cancelled_or_short_of_memory_leaves_no_trace(void **state)
{
    (void)state;
    ffl_context *plain = new_context(1, NULL);
    ffl_world *reference = new_world(plain, 11, ISLETS);
    ffl_context_destroy(plain);
    uint64_t dice = 4;
    double at[2];
    assert_true(find_place(reference, window_around(0, 0, 100, 8), FFL_LAYER_HEIGHT, 20, &dice, at));
    ffl_window window = window_around(at[0], at[1], 16, 4);
    float *expected = sample_heights(reference, window), heights[16 * 16];
    for (int cancel = 0; cancel < 2; cancel++) {
        ledger books = {0};
        /* A second thread would redo a solve that lacked memory once, and so end the series early. */
        ffl_context_options options = options_with_ledger(&books, cancel ? 2 : 1);
        ffl_context *context;
        OK(ffl_context_create(&options, &context, &error));
        ffl_world *world = new_world(context, 11, ISLETS);
        int failures = 0;
        for (int step = 1;; step += 1 + step / 6, failures++) {
            int left = step;
            books.fail_at = cancel ? 0 : books.calls + step;
            ffl_status status =
                ffl_world_sample(world, &window, &(ffl_target){.data = heights}, 1,
                                 cancel ? &(ffl_monitor){count_down, &left} : NULL, NULL);
            if (status == FFL_OK)
                break;
            assert_int_equal(status, cancel ? FFL_ERROR_CANCELLED : FFL_ERROR_MEMORY);
        }
        assert_true(failures > 10);
        assert_memory_equal(heights, expected, sizeof heights);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
        assert_int_equal(books.live_bytes, 0);
    }
    free(expected);
    ffl_world_destroy(reference);
}

static ffl_status count_uplift(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)error;
    (void)x, (void)z, (void)spacing;
    *(atomic_long *)user += (long)count;
    for (size_t i = 0; i < count; i++)
        values[i] = 0.7f;
    return FFL_OK;
}

/* Every solve samples its uplift, so the samples that it asks for count the solves. */
static ffl_recipe *recipe_with_counted_uplift(ffl_context *context, atomic_long *count)
{
    ffl_recipe *recipe = new_recipe(context, 11, "callback; landmasses size=2500 height=350 uplift=@1");
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = count_uplift;
    sampler.user = count;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    return recipe;
}

static long uplift_samples(int threads, bool twice)
{
    atomic_long count = 0;
    ffl_context *context = new_context(threads, NULL);
    ffl_recipe *recipe = recipe_with_counted_uplift(context, &count);
    for (int round = 0; round <= twice; round++) {
        ffl_world *world;
        OK(ffl_recipe_set_number(recipe, FFL_ROOT, "sea_level", round, &error));
        OK(ffl_world_create(recipe, &world, &error));
        free(sample_heights(world, square_cells(-250, -250, 500, 500, 4)));
        ffl_world_destroy(world);
    }
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return count;
}

static void a_landmass_is_solved_once_for_all_threads_and_worlds(void **state)
{
    (void)state;
    long alone = uplift_samples(1, false);
    assert_true(alone > 0);
    assert_int_equal(uplift_samples(4, true), alone);
}

static uint64_t hash_of_land(const ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    uint64_t hash = 0;
    for (int spacing = 2; spacing <= 16; spacing *= 8) {
        const ffl_window window = square_cells(1, 1, 48, 48, spacing);
        float *heights = sample_heights(world, window),
              *flow = sample_layer(world, window, FFL_LAYER_FLOW);
        hash =
            hash_bytes(hash_bytes(hash, heights, sizeof(float[48][48])), flow, sizeof(float[48][48]));
        free(heights);
        free(flow);
    }
    ffl_world_destroy(world);
    return hash;
}

static void slide(ffl_recipe *recipe, ffl_node node, const ffl_param_info *param)
{
    const double from = param->kind == FFL_PARAM_INPUT ? 0 : param->low;
    const double to = param->kind == FFL_PARAM_INPUT ? 1 : fmin(param->high, 2 * from + 400);
    OK(ffl_recipe_set_number(recipe, node, param->name, from + 0.8 * (to - from), &error));
}

/* The warm context holds the work of all the parameters before. */
static void slide_each_parameter(const char *text, ffl_node node)
{
    ffl_context *warm = new_context(1, NULL);
    const ffl_param_info *param;
    for (size_t i = 0;; i++) {
        ffl_recipe *slid = new_recipe(warm, 11, text);
        param = ffl_param_at(ffl_recipe_get_type(slid, node), i);
        if (param && (param->kind == FFL_PARAM_NUMBER || param->kind == FFL_PARAM_INPUT) &&
            !param->required && strcmp(param->name, "coast") != 0) {
            ffl_context *cold = new_context(1, NULL);
            ffl_recipe *fresh = new_recipe(cold, 11, text);
            slide(slid, node, param);
            slide(fresh, node, param);
            if (hash_of_land(slid) != hash_of_land(fresh))
                fail_msg("`%s` gives other ground after a slider than from cold", param->name);
            ffl_recipe_destroy(fresh);
            ffl_context_destroy(cold);
        }
        ffl_recipe_destroy(slid);
        if (!param)
            break;
    }
    ffl_context_destroy(warm);
}

static void work_that_is_kept_for_sliders_changes_no_ground(void **state)
{
    (void)state;
    slide_each_parameter("landmasses size=2000 height=350 land=0.6", 1);
    slide_each_parameter("noise factor=60 offset=30; erode source=@1 area=0,0,48,48", 2);
}

static void late_parameters_cut_no_valleys_again(void **state)
{
    (void)state;
    atomic_long count = 0;
    ffl_context *context = new_context(1, NULL);
    ffl_recipe *recipe = recipe_with_counted_uplift(context, &count);
    const struct {
        const char *setting;
        bool solves;
    } MOVES[] = {{"cliffs=0.1", true}, {"cliffs=0.9", false}, {"lakes=0.1", true},
                 {"lakes=0.9", false}, {"rivers=0.9", false}, {"ruggedness=0.9", true}};
    for (size_t i = 0; i < COUNT_OF(MOVES); i++) {
        count = 0;
        set_params(recipe, 2, MOVES[i].setting);
        hash_of_land(recipe);
        assert_int_equal(count > 0, MOVES[i].solves);
    }
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solve_that_is_cancelled_or_short_of_memory_leaves_no_trace),
        cmocka_unit_test(a_landmass_is_solved_once_for_all_threads_and_worlds),
        cmocka_unit_test(work_that_is_kept_for_sliders_changes_no_ground),
        cmocka_unit_test(late_parameters_cut_no_valleys_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
