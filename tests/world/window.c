/* Finding a window that is worth looking at. */
#include "support/support.h"

#include <stdio.h>

static ffl_window found_in(void *context, const char *nodes, ffl_window window)
{
    ffl_world *world = new_world(context, 0, nodes);
    OK(ffl_world_find_window(world, &window, NULL, &error));
    ffl_world_destroy(world);
    return window;
}

static void with_nothing_to_choose_the_window_is_centred_on_the_origin(void **state)
{
    ffl_window expected = {-512, -512, 1025, 1025, 4, 4};
    ffl_window land = found_in(*state, "constant value=5; world view_size=4096", (ffl_window){0});
    ffl_window sea = found_in(*state, "constant value=-5; world view_size=4096", (ffl_window){0});
    assert_memory_equal(&land, &expected, sizeof expected);
    assert_memory_equal(&sea, &expected, sizeof expected);
}

static void a_lone_island_is_centred_wherever_it_lies_within_reach(void **state)
{
    for (int distance = 0; distance < 30000; distance += distance / 8 + 100) {
        char nodes[128];
        double radius = 200 + distance / 10.0, x = distance, z = -0.6 * distance;
        snprintf(nodes, sizeof nodes, "radial x=%.17g z=%.17g radius=%.17g inside=90 outside=-10", x, z,
                 radius);
        ffl_window w =
            found_in(*state, nodes, (ffl_window){.width = 65, .height = 33, .spacing_x = 0.3});
        assert_true(w.width == 65 && w.height == 33 && w.spacing_x == 0.3 && w.spacing_z == 1);
        assert_between(hypot((double)(w.column + 32) * 0.3 - x, (double)(w.row + 16) - z), 0, 32);
    }
}

static void every_seed_of_sparse_islands_gets_land_in_the_middle(void **state)
{
    for (uint64_t seed = 0; seed < 25; seed++) {
        ffl_world *world = new_world(*state, seed, "noise scale=1500 octaves=5 factor=100 offset=-35");
        ffl_window window = {.width = 1, .height = 1};
        OK(ffl_world_find_window(world, &window, NULL, &error));
        float *height = sample_heights(world, window);
        assert_true(*height > 0);
        free(height);
        ffl_world_destroy(world);
    }
}

static void a_window_is_placed_on_the_nearest_sample_and_fitted_to_a_heightmap(void **state)
{
    ffl_world *endless = new_world(*state, 0, "constant"), *map;
    ffl_window w = {.spacing_x = 0.1, .spacing_z = 4};
    ffl_placement placed;
    OK(ffl_world_place_window(endless, 0.3, -8, &w, &placed, &error));
    assert_true(w.column == 3 && w.row == -2 && w.width == 1025 && !placed.is_moved);
    OK(ffl_world_place_window(endless, 0.3, -10, &w, &placed, &error));
    assert_true(w.row == -3 && placed.is_moved && !placed.overhang);
    REFUSED(FFL_ERROR_LIMIT, "origin", ffl_world_place_window(endless, NAN, 0, &w, NULL, &error));

    ffl_recipe *recipe = new_recipe(*state, 0, "heightmap");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = 3, raster.height = 2, raster.heights = (float[6]){0};
    raster.spacing_x = raster.spacing_z = 10;
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    OK(ffl_world_create(recipe, &map, &error));
    w = (ffl_window){.spacing_x = 2, .spacing_z = 2};
    OK(ffl_world_place_window(map, 4, -6, &w, &placed, &error));
    assert_true(w.width == 9 && w.height == 9 && placed.overhang == 3);
    REFUSED(FFL_ERROR_ARGUMENT, "X runs from 0 to 20",
            ffl_world_place_window(map, 22, 0, &w, NULL, &error));
    ffl_recipe_destroy(recipe);
    ffl_world_destroy(endless), ffl_world_destroy(map);
}

static void a_refused_window_is_left_as_it_was(void **state)
{
    ffl_world *world = new_world(*state, 0, "noise");
    ffl_window window = {.width = -3}, before = window;
    REFUSED(FFL_ERROR_ARGUMENT, "width", ffl_world_find_window(world, &window, NULL, &error));
    assert_memory_equal(&window, &before, sizeof before);
    REFUSED(FFL_ERROR_ARGUMENT, "spacing",
            ffl_world_find_window(world, &(ffl_window){.spacing_z = NAN}, NULL, &error));
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nothing_to_choose_the_window_is_centred_on_the_origin),
        cmocka_unit_test(a_lone_island_is_centred_wherever_it_lies_within_reach),
        cmocka_unit_test(every_seed_of_sparse_islands_gets_land_in_the_middle),
        cmocka_unit_test(a_window_is_placed_on_the_nearest_sample_and_fitted_to_a_heightmap),
        cmocka_unit_test(a_refused_window_is_left_as_it_was),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
