/* The same bytes for any tiling, order, thread count, instruction set and cache; and calls that fail.
 */
#include "erosion/levels.h"
#include "erosion/survey.h"
#include "world/world.h"

static const char *const ISLETS = "landmasses size=2500 height=350 lakes=0.8 land=0.5";
static const ffl_layer LAYERS[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW};

static ffl_world *new_islets(int threads, const char *simd, uint64_t cache_bytes)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = (uint32_t)threads;
    options.simd = simd;
    options.cache_bytes = cache_bytes;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 11, ISLETS);
    ffl_context_destroy(context);
    return world;
}

static void compare_pieces(const ffl_world *whole_world, const ffl_world *piece_world,
                           ffl_window window, uint64_t *dice)
{
    for (size_t layer = 0; layer < COUNT_OF(LAYERS); layer++) {
        float *whole = sample_layer(whole_world, window, LAYERS[layer]);
        for (int n = 0; n < 3; n++) {
            int x = roll_int(dice, 0, window.width - 1), z = roll_int(dice, 0, window.height - 1);
            ffl_window part = {window.column + x,
                               window.row + z,
                               roll_int(dice, 1, window.width - x),
                               roll_int(dice, 1, window.height - z),
                               window.spacing_x,
                               window.spacing_z};
            float *piece = sample_layer(piece_world, part, LAYERS[layer]);
            for (int j = 0; j < part.height; j++)
                assert_memory_equal(piece + j * part.width, whole + (z + j) * window.width + x,
                                    part.width * sizeof *piece);
            free(piece);
        }
        free(whole);
    }
}

static void pieces_equal_the_whole_whatever_makes_them(void **state)
{
    (void)state;
    const double places[] = {0, -7e5, 1e12, -3e9}, spacings[] = {2, 16, 0.3, 5};
    ffl_world *reference = new_islets(1, NULL, 1u << 28);
    uint64_t dice = 1;
    for (int i = 0; i < SIMD_CAP_COUNT; i++) {
        ffl_world *other = new_islets(1 + i, SIMD_CAPS[i], i % 2 ? 0 : 1u << 28);
        double at[2];
        assert_true(find_place(reference, window_around(places[i], -places[i], 200, 64), FFL_LAYER_FLOW,
                               4e4f, &dice, at));
        compare_pieces(reference, other, window_around(at[0], at[1], 170, spacings[i]), &dice);
        compare_pieces(reference, other, window_around(at[0], at[1], 40, 100 << 2 * i), &dice);
        ffl_world_destroy(other);
    }
    ffl_world_destroy(reference);
}

/* Cached tiles always lie on one grid, so pieces alone would not show a margin that is too narrow. */
static void a_tile_made_off_the_grid_has_the_same_bits(void **state)
{
    (void)state;
    ffl_world *world = new_islets(1, NULL, 1u << 28);
    const ffl_land *land = world->height->state;
    const ffl_tile_set *sets[] = {&ffl_ground_tiles, &ffl_finished_tiles};
    uint64_t dice = 2;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, NULL, NULL);
    static float made[FFL_MOST_PLANES][48 * 48 + 16], read[FFL_MOST_PLANES][48 * 48];
    for (int n = 0; n < 96; n++) {
        double at[2];
        assert_true(find_place(world, window_around(0, 0, 200, 8), FFL_LAYER_FLOW, n % 3 ? 0 : 2e4f,
                               &dice, at));
        int level = FFL_FINEST_LEVEL + n / 2 % 8;
        ffl_box box = {2 * (int64_t)(at[0] / cell_size(level + 1)) - 24,
                       2 * (int64_t)(at[1] / cell_size(level + 1)) - 24, 48, 48};
        const ffl_tile_set *set = sets[n % 2];
        assert_int_equal(
            set->make(&job, land, box, level, (float *[]){made[0], made[1], made[2], made[3]}), FFL_OK);
        assert_int_equal(ffl_tiles_read(&job, land, set, box, level,
                                        (float *[]){read[0], read[1], read[2], read[3]}, 48),
                         FFL_OK);
        for (int p = 0; p < set->planes; p++)
            assert_memory_equal(made[p], read[p], sizeof read[p]);
        ffl_scratch_rewind(&job, (ffl_mark){0});
    }
    ffl_job_end(&job);
    ffl_world_destroy(world);
}

static void scattered_points_equal_the_grid(void **state)
{
    (void)state;
    ffl_world *world = new_islets(2, NULL, 1u << 28);
    const double spacings[] = {4, 2.7, 0.125};
    uint64_t dice = 3;
    for (size_t s = 0; s < COUNT_OF(spacings); s++) {
        double at[2], x[100], z[100];
        assert_true(find_place(world, window_around(0, 0, 200, 8), FFL_LAYER_FLOW, 2e4f, &dice, at));
        ffl_window window = window_around(at[0], at[1], 150, spacings[s]);
        float *grid = sample_heights(world, window), expected[100], heights[100];
        for (int n = 0; n < 100; n++) {
            int i = roll_int(&dice, 0, 149), j = roll_int(&dice, 0, 149);
            x[n] = (double)(window.column + i) * spacings[s];
            z[n] = (double)(window.row + j) * spacings[s];
            expected[n] = grid[j * 150 + i];
        }
        OK(ffl_world_points(world, x, NULL, z, 100, spacings[s], heights, &error));
        assert_memory_equal(heights, expected, sizeof heights);
        free(grid);
    }
    ffl_world_destroy(world);
}

static bool count_down(void *user, double done)
{
    (void)done;
    return --*(int *)user > 0;
}

static void a_solve_that_is_cancelled_or_short_of_memory_leaves_no_trace(void **state)
{
    (void)state;
    ffl_world *reference = new_islets(1, NULL, 1u << 28);
    uint64_t dice = 4;
    double at[2];
    assert_true(find_place(reference, window_around(0, 0, 100, 8), FFL_LAYER_HEIGHT, 20, &dice, at));
    ffl_window window = window_around(at[0], at[1], 16, 4);
    float *expected = sample_heights(reference, window), heights[16 * 16];
    for (int cancel = 0; cancel < 2; cancel++) {
        ledger books = {0};
        ffl_context_options options = options_with_ledger(&books, 2);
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
                               double spacing, float *values)
{
    (void)x, (void)z, (void)spacing;
    *(atomic_long *)user += (long)count;
    for (size_t i = 0; i < count; i++)
        values[i] = 0.7f;
    return FFL_OK;
}

/* Every solve samples its uplift, so the samples that it asks for count the solves. */
static long uplift_samples(int threads, bool twice)
{
    atomic_long count = 0;
    ffl_context *context = new_context(threads, NULL);
    ffl_recipe *recipe = new_recipe(context, 11, "callback; landmasses size=2500 height=350 uplift=@1");
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = count_uplift;
    sampler.user = &count;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_equal_the_whole_whatever_makes_them),
        cmocka_unit_test(a_tile_made_off_the_grid_has_the_same_bits),
        cmocka_unit_test(scattered_points_equal_the_grid),
        cmocka_unit_test(a_solve_that_is_cancelled_or_short_of_memory_leaves_no_trace),
        cmocka_unit_test(a_landmass_is_solved_once_for_all_threads_and_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
