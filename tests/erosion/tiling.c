/* The same bytes for any tiling, order, thread count, instruction set and cache. */
#include "erosion/levels.h"
#include "erosion/survey.h"
#include "world/world.h"

static char ISLETS[] = "landmasses size=2500 height=350 lakes=0.8 land=0.5";
static char WORKED[] = "noise scale=900 factor=0.8 offset=0.7;"
                       "landmasses size=2500 height=200 lakes=0.8 land=0.5 lowland=0.4 "
                       "soil=@1 sediment=1 ice=@1 youth=0.4 beds=1 folds=0.5 faults=0.5 fold_width=400 "
                       "volcanoes=1 karst=@1 waves=@1";
/* Solved at 128 m, so that every level of weathering has its turn. */
static char BROAD[] =
    "radial radius=4000 inside=1 outside=-1; noise scale=2500 factor=0.9 offset=0.2;"
    "landmasses size=60000 coast=@1 height=500 lowland=0.5 soil=0.9 sediment=0.7 ice=@2";
static char CARVED[] = "noise scale=700 octaves=3 factor=260 offset=120;"
                       "carve source=@1 rivers=0.9 area=-1120,-1120,1120,1120,";
static const ffl_layer LAYERS[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW};

static ffl_world *new_islets(const char *nodes, int threads, const char *simd, uint64_t cache_bytes)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = (uint32_t)threads;
    options.simd = simd;
    options.cache_bytes = cache_bytes;
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 11, nodes);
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
    const double places[] = {0, -7e5, 1e12, -3e9}, spacings[] = {2, 16, 0.3, 5};
    ffl_world *reference = new_islets(*state, 1, NULL, 1u << 28);
    uint64_t dice = 1;
    for (int i = 0; i < SIMD_CAP_COUNT; i++) {
        ffl_world *other = new_islets(*state, 1 + i, SIMD_CAPS[i], i % 2 ? 0 : 1u << 28);
        double at[2];
        const ffl_window search = *state == CARVED ? window_around(0, 0, 100, 16)
                                                   : window_around(places[i], -places[i], 200, 64);
        assert_true(find_place(reference, search, FFL_LAYER_FLOW, 4e4f, &dice, at));
        compare_pieces(reference, other, window_around(at[0], at[1], 170, spacings[i]), &dice);
        compare_pieces(reference, other, window_around(at[0], at[1], 40, 100 << 2 * i), &dice);
        ffl_world_destroy(other);
    }
    ffl_world_destroy(reference);
}

/* Cached tiles always lie on one grid, so pieces alone would not show a margin that is too narrow. */
static void a_tile_made_off_the_grid_has_the_same_bits(void **state)
{
    ffl_world *world = new_islets(*state, 1, NULL, 1u << 28);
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
        int level = FFL_FINEST_LEVEL + n / 2 % 9;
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

/* Fine tiles keep only what has been asked for, so the same heights are made in three ways. */
static void heights_do_not_depend_on_what_was_asked_before(void **state)
{
    ledger books = {0};
    const ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    ffl_world *world = new_world(context, 11, *state);
    uint64_t dice = 4;
    double at[2];
    assert_true(find_place(world, window_around(0, 0, 200, 8), FFL_LAYER_FLOW, 4e4f, &dice, at));
    ffl_window window = window_around(at[0], at[1], 256, 1);
    window.column -= window.column % FFL_TILE;
    window.row -= window.row % FFL_TILE;
    free(sample_heights(world,
                        (ffl_window){window.column / 2 - 32, window.row / 2 - 32, 192, 192, 2, 2}));
    float *alone = sample_heights(world, window);
    const long before = (long)books.live_bytes;
    free(sample_layer(world, window, FFL_LAYER_FLOW));
    assert_true((long)books.live_bytes - before >= 256 * 256 * 12);
    float *with_water = sample_heights(world, window);
    assert_memory_equal(alone, with_water, 256 * 256 * sizeof *alone);

    const ffl_box box = {window.column, window.row, FFL_TILE, FFL_TILE};
    static float made[FFL_TILE * FFL_TILE + 16];
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, context, NULL, NULL);
    assert_false(ffl_tiles_in_use(&job, world->height->state, &ffl_ground_tiles, 0));
    free(sample_heights(world, window_around(at[0], at[1], 8, 0.5)));
    assert_true(ffl_tiles_in_use(&job, world->height->state, &ffl_ground_tiles, 0));
    assert_int_equal(ffl_height_tiles.make(&job, world->height->state, box, 0, (float *[]){made}),
                     FFL_OK);
    for (int j = 0; j < FFL_TILE; j++)
        assert_memory_equal(made + j * FFL_TILE, alone + j * 256, FFL_TILE * sizeof *made);
    ffl_job_end(&job);
    free(alone);
    free(with_water);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void scattered_points_equal_the_grid(void **state)
{
    ffl_world *world = new_islets(*state, 2, NULL, 1u << 28);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(pieces_equal_the_whole_whatever_makes_them, ISLETS),
        cmocka_unit_test_prestate(pieces_equal_the_whole_whatever_makes_them, CARVED),
        cmocka_unit_test_prestate(a_tile_made_off_the_grid_has_the_same_bits, ISLETS),
        cmocka_unit_test_prestate(a_tile_made_off_the_grid_has_the_same_bits, WORKED),
        cmocka_unit_test_prestate(a_tile_made_off_the_grid_has_the_same_bits, BROAD),
        cmocka_unit_test_prestate(a_tile_made_off_the_grid_has_the_same_bits, CARVED),
        cmocka_unit_test_prestate(heights_do_not_depend_on_what_was_asked_before, ISLETS),
        cmocka_unit_test_prestate(heights_do_not_depend_on_what_was_asked_before, WORKED),
        cmocka_unit_test_prestate(scattered_points_equal_the_grid, ISLETS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
