/* A landmass is not solved over and over, however small the cache and however it is sampled. */
#include "erosion/survey.h"

enum { AMPLE = 1 << 30 };

/* Each solve samples its uplift, so those samples count the work. */
static ffl_status count_uplift(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)x, (void)z, (void)spacing, (void)error;
    *(atomic_long *)user += (long)count;
    for (size_t i = 0; i < count; i++)
        values[i] = 0.7f;
    return FFL_OK;
}

typedef struct cost {
    double solved, peak_bytes;
} cost;

/* The first node of `nodes` is the callback. */
static cost cost_of(const char *nodes, uint64_t cache_bytes, int threads,
                    void (*use)(const ffl_world *))
{
    atomic_long solved = 0;
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, threads);
    options.cache_bytes = cache_bytes;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_recipe *recipe = new_recipe(context, 11, nodes);
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = count_uplift;
    sampler.user = &solved;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    use(world);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    assert_int_equal(books.live_bytes, 0);
    assert_true(solved > 0);
    print_message("%ld solved in %ld MB\n", (long)solved, (long)books.peak_bytes >> 20);
    return (cost){(double)solved, (double)books.peak_bytes};
}

/* Each has one island of 8 MB about the origin. */
static const char *const SIX_LANDS =
    "callback; radial radius=60000 inside=1 outside=-1;"
    "landmasses size=80000 uplift=@1 coast=@2 salt=1; landmasses size=80000 uplift=@1 coast=@2 salt=2;"
    "landmasses size=80000 uplift=@1 coast=@2 salt=3; landmasses size=80000 uplift=@1 coast=@2 salt=4;"
    "landmasses size=80000 uplift=@1 coast=@2 salt=5; landmasses size=80000 uplift=@1 coast=@2 salt=6;"
    "add a=@3 b=@4; add a=@9 b=@5; add a=@10 b=@6; add a=@11 b=@7; add a=@12 b=@8";

static void sample_whole(const ffl_world *world)
{
    free(sample_heights(world, square_cells(64, 64, 384, 128, 16)));
}

static void sample_in_pieces(const ffl_world *world)
{
    for (int i = 0; i < 3; i++)
        free(sample_heights(world, square_cells(64 + 128 * i, 64, 128, 128, 16)));
}

static void lands_that_outgrow_the_cache_are_solved_once(void **state)
{
    (void)state;
    cost ample = cost_of(SIX_LANDS, AMPLE, 1, sample_whole);
    assert_true(cost_of(SIX_LANDS, 0, 3, sample_whole).solved == ample.solved);
    assert_true(cost_of(SIX_LANDS, 0, 1, sample_in_pieces).solved == ample.solved);
}

static const char *const ISLETS = "callback; landmasses size=2000 land=0.5 uplift=@1";

/* Forty places, far apart, in turn. */
static void sample_scattered_points(const ffl_world *world)
{
    enum { PLACES = 40, COUNT = 4 * PLACES };
    double x[COUNT], z[COUNT];
    float heights[COUNT], alone;
    for (int i = 0; i < COUNT; i++) {
        x[i] = (i % PLACES - 20) * 3072.0 + 500 + i;
        z[i] = 500;
    }
    OK(ffl_world_points(world, x, NULL, z, COUNT, 8, heights, &error));
    for (int i = PLACES / 2 - 1; i < COUNT; i += PLACES) {
        OK(ffl_world_points(world, x + i, NULL, z + i, 1, 8, &alone, &error));
        assert_true(alone == heights[i]);
    }
}

static void scattered_points_are_taken_place_by_place(void **state)
{
    (void)state;
    cost ample = cost_of(ISLETS, AMPLE, 1, sample_scattered_points);
    cost small = cost_of(ISLETS, 0, 1, sample_scattered_points);
    assert_between(small.solved, ample.solved, 1.1 * ample.solved);
    assert_between(small.peak_bytes, 0, 0.7 * ample.peak_bytes);
}

static void sample_wide_warp(const ffl_world *world)
{
    enum { SIDE = 13 };
    float *heights = sample_heights(world, square_cells(0, 0, SIDE, SIDE, 8));
    float *alone = sample_heights(world, square_cells(SIDE - 1, SIDE - 1, 1, 1, 8));
    assert_true(*alone == heights[SIDE * SIDE - 1]);
    free(alone);
    free(heights);
}

static void a_warp_takes_its_points_place_by_place(void **state)
{
    (void)state;
    const char *nodes =
        "callback; landmasses size=2000 land=0.5 uplift=@1; warp source=@2 distance=11000 scale=9";
    cost ample = cost_of(nodes, AMPLE, 1, sample_wide_warp),
         small = cost_of(nodes, 0, 1, sample_wide_warp);
    assert_between(small.solved, ample.solved, 1.5 * ample.solved);
    assert_between(small.peak_bytes, 0, 0.7 * ample.peak_bytes);
}

static bool count_down(void *polls, double done)
{
    (void)done;
    return --*(int *)polls > 0;
}

static ffl_status sample_briefly(ffl_context *context, const char *nodes, double spacing)
{
    static float heights[65 * 65];
    int polls = 30000;
    ffl_error error;
    ffl_world *world = new_world(context, 1, nodes);
    ffl_window window = square_cells(0, 0, 65, 65, spacing);
    ffl_status status = ffl_world_sample(world, &window, &(ffl_target){.data = heights}, 1,
                                         &(ffl_monitor){count_down, &polls}, &error);
    if (status == FFL_ERROR_LIMIT)
        assert_string_equal(error.field, "distance");
    ffl_world_destroy(world);
    return status;
}

static void a_warp_is_refused_only_if_it_scatters_over_too_much_land(void **state)
{
    assert_int_equal(sample_briefly(*state, "landmasses; warp source=@1 distance=1e7", 8),
                     FFL_ERROR_LIMIT);
    assert_int_equal(sample_briefly(*state, "landmasses; warp source=@1 distance=1e7", 1024),
                     FFL_ERROR_LIMIT);
    assert_int_equal(
        sample_briefly(*state, "landmasses; blur source=@1 radius=20; warp source=@2 distance=1e7", 8),
        FFL_ERROR_LIMIT);
    assert_int_equal(
        sample_briefly(*state, "landmasses size=2000; warp source=@1 distance=1e7 scale=1e8", 8),
        FFL_OK);
    assert_int_equal(sample_briefly(*state, "landmasses size=2000; warp source=@1 x=1e7", 8), FFL_OK);
    assert_int_equal(sample_briefly(*state, "noise; warp source=@1 distance=1e7", 8), FFL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lands_that_outgrow_the_cache_are_solved_once),
        cmocka_unit_test(scattered_points_are_taken_place_by_place),
        cmocka_unit_test(a_warp_takes_its_points_place_by_place),
        cmocka_unit_test(a_warp_is_refused_only_if_it_scatters_over_too_much_land),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
