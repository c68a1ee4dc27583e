/* Height plus water has no hollow, wherever and however it is sampled. */
#include "erosion/survey.h"

static void check_windows(const char *nodes, uint64_t seed, double x, double cell)
{
    static const ffl_layer WHERE[] = {FFL_LAYER_WATER, FFL_LAYER_FLOW, FFL_LAYER_HEIGHT};
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, seed, nodes);
    uint64_t dice = seed;
    int checked = 0;
    for (int k = 0; k < 8; k++) {
        double at[2];
        float least = WHERE[k % 3] == FFL_LAYER_FLOW ? (float)(100 * cell * cell) : 0;
        if (!find_place(world, window_around(x, -x, 256, cell), WHERE[k % 3], least, &dice, at))
            continue;
        ffl_window window = window_around(at[0], at[1], 200, 16.0 / (1 << k));
        float *surface = sample_surface(world, window);
        assert_int_equal(count_trapped(surface, window.width, window.height), 0);
        free(surface);
        checked++;
    }
    assert_true(checked >= 5);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void no_window_has_a_hollow(void **state)
{
    (void)state;
    check_windows("landmasses size=20000 lakes=0.9 land=0.5", 1, 0, 32);
    check_windows("landmasses size=8000 height=900 lakes=0.9 land=0.6", 2, 1e9, 16);
    check_windows("landmasses size=2500 height=300 lakes=0.9 land=0.5", 3, -3000, 8);
}

static void extreme_settings_still_drain(void **state)
{
    (void)state;
    check_windows(
        "landmasses size=6000 height=9000 plateaus=1 land=0.6 ruggedness=1 lakes=1 rivers=1 cliffs=1",
        4, 0, 16);
    check_windows("landmasses size=6000 height=120 land=0.6 ruggedness=0 lakes=1 rivers=0 cliffs=0", 5,
                  0, 16);
}

static void every_process_leaves_land_that_drains(void **state)
{
    (void)state;
    check_windows("landmasses size=3200 height=60 land=0.6 lowland=0.7 soil=1 sediment=1", 7, 0, 16);
    check_windows("landmasses size=3200 height=900 land=0.6 lakes=1 soil=0.6 sediment=1", 8, 0, 16);
    check_windows(
        "landmasses size=3200 height=300 land=0.6 ice=1 youth=0.6 faults=1 fold_width=600 sediment=0.5",
        9, 0, 16);
    check_windows(
        "landmasses size=3200 height=9000 land=0.6 youth=1 beds=1 folds=1 fold_width=200 ice=0.6", 10,
        0, 16);
    check_windows(
        "radial radius=1700 inside=250 outside=-40; erode source=@1 area=-1500,-1500,1500,1500, "
        "soil=1 sediment=1 ice=0.8 youth=0.5 folds=0.5 faults=0.5 fold_width=500 waves=1",
        11, 0, 8);
}

/* The sea is one body at height 0, so a sample that reaches the border by a path that never climbs
 * either reaches the sea or leaves the window. The islands wholly inside it can only do the first. */
static void whole_islands_made_tile_by_tile_drain_to_the_sea(void **state)
{
    enum { SIDE = 1000, TILE = 250 };
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 6, *state);
    float *surface = allocate(SIDE * SIDE, sizeof *surface);
    for (int t = 15; t >= 0; t--) {
        int column = t % 4 * TILE, row = t / 4 * TILE;
        float *tile = sample_surface(world, square_cells(column - 500, row - 500, TILE, TILE, 8));
        for (int j = 0; j < TILE; j++)
            memcpy(surface + (row + j) * SIDE + column, tile + j * TILE, TILE * sizeof *tile);
        free(tile);
    }
    int land = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_true(surface[i] >= 0);
        land += surface[i] > 0;
    }
    assert_between(land, 0.25 * SIDE * SIDE, 0.65 * SIDE * SIDE);
    assert_int_equal(count_trapped(surface, SIDE, SIDE), 0);
    free(surface);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void plain_noise_would_fail_these_tests(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 1, "noise factor=100 offset=200");
    float *surface = sample_surface(world, square_cells(0, 0, 200, 200, 8));
    assert_true(count_trapped(surface, 200, 200) > 1000);
    free(surface);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

int main(void)
{
    static char PLAIN[] = "landmasses size=5000 height=700 lakes=0.9 land=0.45";
    static char WAVES[] = "landmasses size=5000 height=400 land=0.45 lowland=0.4 soil=0.7 waves=1";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_window_has_a_hollow),
        cmocka_unit_test(extreme_settings_still_drain),
        cmocka_unit_test(every_process_leaves_land_that_drains),
        cmocka_unit_test_prestate(whole_islands_made_tile_by_tile_drain_to_the_sea, PLAIN),
        cmocka_unit_test_prestate(whole_islands_made_tile_by_tile_drain_to_the_sea, WAVES),
        cmocka_unit_test(plain_noise_would_fail_these_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
