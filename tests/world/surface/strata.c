/* The strata table, its shift, and the ledges that follow it. */
#include "support/support.h"

enum { SIDE = 200, SAMPLES = SIDE * SIDE };

static ffl_world *world_of(uint64_t seed, const char *nodes)
{
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, seed, nodes);
    ffl_context_destroy(context);
    return world;
}

/* The lookup that surface.h tells a shader to do. */
static const uint8_t *band_at(const ffl_surface_info *info, double shifted_height)
{
    double periods = shifted_height / info->strata_period;
    return info->strata[(int)((periods - floor(periods)) * FFL_STRATA_ROWS) % FFL_STRATA_ROWS];
}

static void the_seed_deals_bands_from_the_palette(void **state)
{
    (void)state;
    uint64_t last = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        ffl_world *world =
            world_of(seed, "constant; strata colours=10,0,0,20,0,0,30,0,0,; world strata=@2");
        const ffl_surface_info *info = ffl_world_get_surface(world);
        assert_near(info->strata_period, 64, 0);
        int bands = 1, hard_bands = 0;
        for (int row = 1; row < FFL_STRATA_ROWS; row++) {
            assert_in_set(info->strata[row][0], ((LargestIntegralType[]){10, 20, 30}), 3);
            bool starts = info->strata[row][0] != info->strata[row - 1][0];
            bands += starts;
            hard_bands += starts && info->strata[row][3];
        }
        assert_in_range(bands, 10, 26); /* 64 m in bands of about 4 */
        assert_near(hard_bands, 0.3 * bands, 2);
        uint64_t hash = hash_bytes(0, info->strata, sizeof info->strata);
        assert_int_not_equal(hash, last);
        last = hash;
        ffl_world_destroy(world);
    }
}

static void the_shift_is_bounded_and_can_follow_x_alone(void **state)
{
    (void)state;
    for (int x_alone = 0; x_alone < 2; x_alone++) {
        ffl_world *world =
            world_of(1, x_alone ? "constant; strata shift_along=x; world strata=@2" : "constant");
        float *shift =
            sample_layer(world, square_cells(-100, -100, SIDE, SIDE, 50), FFL_LAYER_STRATA_SHIFT);
        double most = 0, most_along_z = 0;
        for (int i = SIDE; i < SAMPLES; i++) {
            most = worse(most, fabsf(shift[i]));
            most_along_z = worse(most_along_z, fabsf(shift[i] - shift[i - SIDE]));
        }
        assert_between(most, 2, 4);
        assert_int_equal(most_along_z == 0, x_alone);
        free(shift);
        ffl_world_destroy(world);
    }
}

static void rock_has_the_colour_that_the_table_and_shift_give(void **state)
{
    (void)state;
    ffl_world *world = world_of(4, "noise scale=40 octaves=1 factor=200 offset=250; strata "
                                   "colours=200,0,0,0,0,200,; world strata=@2");
    ffl_window w = square_cells(-100, -100, SIDE, SIDE, 0.1);
    float *heights = sample_heights(world, w), *shift = sample_layer(world, w, FFL_LAYER_STRATA_SHIFT);
    uint8_t(*colours)[4] = sample_layer(world, w, FFL_LAYER_COLOUR);
    uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample_layer(world, w, FFL_LAYER_SPLAT);
    const ffl_surface_info *info = ffl_world_get_surface(world);
    int seen[2] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const uint8_t *band = band_at(info, heights[i] + shift[i]);
        bool inside = true; /* the edges of bands are blended */
        for (int step = -4; step <= 4; step++)
            inside &= band_at(info, heights[i] + shift[i] + 0.25 * step)[0] == band[0];
        if (!inside || splat[i][FFL_MATERIAL_ROCK] < 255)
            continue;
        seen[band[0] > 0]++;
        assert_near(colours[i][0], band[0], 25);
        assert_near(colours[i][2], band[2], 25);
    }
    assert_true(seen[0] > 1000 && seen[1] > 1000);
    free(heights);
    free(shift);
    free(colours);
    free(splat);
    ffl_world_destroy(world);
}

#define CONE "radial radius=2000 inside=300 outside=-300"

static void check_ledges(const char *nodes, double steepness)
{
    enum { COUNT = 40000 };
    ffl_world *cone = world_of(9, CONE), *world = world_of(9, nodes);
    ffl_window w = square_cells(20000, 0, COUNT, 1, 0.025);
    float *before = sample_heights(cone, w), *after = sample_heights(world, w);
    float *shift = sample_layer(world, w, FFL_LAYER_STRATA_SHIFT);
    const ffl_world_info *info = ffl_world_get_info(world);
    double rise[2] = {0}, source_rise[2] = {0};
    for (int i = 1; i < COUNT; i++) {
        assert_between(after[i], info->low, info->high);
        assert_between(after[i] - before[i], -32, 32);
        bool hard = band_at(ffl_world_get_surface(world), after[i] + shift[i])[3];
        rise[hard] += after[i - 1] - after[i];
        source_rise[hard] += before[i - 1] - before[i];
    }
    assert_near(rise[1] / source_rise[1] / (rise[0] / source_rise[0]), steepness, 0.25 * steepness);
    free(before);
    free(after);
    free(shift);
    ffl_world_destroy(cone);
    ffl_world_destroy(world);
}

static void ledges_are_steep_in_the_hard_bands_of_the_recipes_own_strata(void **state)
{
    (void)state;
    check_ledges(CONE "; ledges source=@1 steepness=3", 3);
    check_ledges(CONE "; ledges source=@1; strata salt=7 period=90 thickness=9 shift=12 "
                      "shift_scale=3000 shift_along=x; world strata=@3",
                 5);
    check_ledges(CONE "; ledges source=@1 amount=0", 1);
}

static void ledges_give_points_the_bits_of_a_window(void **state)
{
    (void)state;
    ffl_world *world =
        world_of(2, "noise factor=90; ledges source=@1; strata shift_along=x; world strata=@3");
    ffl_window w = square_cells(-1000000007, 33, 40, 40, 1.5);
    float *grid = sample_heights(world, w), height;
    for (int i = 0; i < 40; i++) {
        double x = (double)(w.column + i) * 1.5, z = (double)(w.row + i) * 1.5;
        OK(ffl_world_points(world, &x, NULL, &z, 1, 1.5, &height, &error));
        assert_memory_equal(&height, &grid[41 * i], sizeof height);
    }
    free(grid);
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_deals_bands_from_the_palette),
        cmocka_unit_test(the_shift_is_bounded_and_can_follow_x_alone),
        cmocka_unit_test(rock_has_the_colour_that_the_table_and_shift_give),
        cmocka_unit_test(ledges_are_steep_in_the_hard_bands_of_the_recipes_own_strata),
        cmocka_unit_test(ledges_give_points_the_bits_of_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
