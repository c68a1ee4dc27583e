/* The heightmap node, and the nodes that clean one up. */
#include "support/support.h"

#include <stdio.h>

typedef double shape(int i, int j);

static double rough(int i, int j)
{
    uint64_t dice = (uint64_t)i * 100003 + (uint64_t)j;
    return 40 * sin(i / 23.0) * cos(j / 31.0) + roll_real(&dice, 0, 5);
}

static double slope(int i, int j)
{
    return 100 + 0.5 * i - 0.25 * j;
}

static bool is_in_void(int i, int j)
{
    return hypot(i - 250, j - 140) < 60 || (i % 37 == 5 && j % 41 == 7);
}

static double rough_with_voids(int i, int j)
{
    return is_in_void(i, j) ? NAN : rough(i, j);
}

static double slope_with_voids(int i, int j)
{
    return is_in_void(i, j) ? NAN : slope(i, j);
}

static ffl_raster blank_raster(int width, int height)
{
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = width;
    raster.height = height;
    return raster;
}

/* The first of `nodes` is the heightmap. The world owns its context. */
static ffl_world *world_of(ffl_context *context, const char *nodes, ffl_raster raster, shape *ground)
{
    float *heights = ground ? allocate((size_t)raster.width * raster.height, sizeof *heights) : NULL;
    for (int i = 0; ground && i < raster.width * raster.height; i++)
        heights[i] = (float)ground(i % raster.width, i / raster.width);
    raster.heights = heights;
    ffl_recipe *recipe = new_recipe(context, 1, nodes);
    ffl_world *world;
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    free(heights);
    return world;
}

static ffl_world *plain_world(const char *nodes, int width, int height, shape *ground)
{
    return world_of(new_context(2, NULL), nodes, blank_raster(width, height), ground);
}

/* The largest distance from `expected`, which gets positions in whole metres. Destroys the world. */
static double worst_error(ffl_world *world, ffl_window window, shape *expected)
{
    float *heights = sample_heights(world, window);
    double worst = 0;
    for (int j = 0; j < window.height; j++)
        for (int i = 0; i < window.width; i++) {
            double truth = expected((int)((window.column + i) * window.spacing_x),
                                    (int)((window.row + j) * window.spacing_z));
            assert_true(isfinite(heights[j * window.width + i]));
            worst = worse(worst, fabs(heights[j * window.width + i] - truth));
        }
    free(heights);
    ffl_world_destroy(world);
    return worst;
}

static void its_own_lattice_gives_its_own_samples(void **state)
{
    (void)state;
    ffl_raster raster = blank_raster(300, 170);
    raster.column = 3000000000;
    raster.row = -77;
    raster.spacing_x = 0.3;
    raster.spacing_z = 68.4991765;
    ffl_world *world = world_of(new_context(2, NULL), "heightmap", raster, rough);
    ffl_window window = ffl_world_get_info(world)->extent;
    window.column--;
    window.width += 3;
    float *heights = sample_heights(world, window);
    for (int j = 0; j < window.height; j++)
        for (int i = 0; i < window.width; i++)
            assert_true(heights[j * window.width + i] == (float)rough(i < 1     ? 0
                                                                      : i > 300 ? 299
                                                                                : i - 1,
                                                                      j));
    free(heights);
    ffl_world_destroy(world);
}

static void a_slope_stays_straight_at_any_spacing(void **state)
{
    (void)state;
    for (int spacing = 2; spacing < 400; spacing = spacing * 3 / 2 + 1) {
        ffl_window window = square_cells(0, 0, 700 / spacing + 1, 500 / spacing + 1, spacing);
        assert_near(worst_error(plain_world("heightmap", 701, 501, slope), window, slope), 0, 2e-3);
    }
    ffl_world *world = plain_world("heightmap", 20, 20, slope);
    float *heights = sample_heights(world, square_cells(0, 0, 60, 1, 0.3));
    for (int i = 0; i < 60; i++)
        assert_near(heights[i], 100 + 0.5 * 0.3 * i, 1e-4);
    free(heights);
    ffl_world_destroy(world);
}

static double wavelength;

static double long_wave(int i, int j)
{
    return 50 * sin(i / 300.0 + j / 400.0);
}

static double two_waves(int i, int j)
{
    return long_wave(i, j) + 10 * cos(6.283185307 * i / wavelength);
}

static void waves_too_short_for_a_window_vanish(void **state)
{
    (void)state;
    static const int spacings[] = {2, 3, 4, 7, 8, 13, 40};
    for (size_t k = 0; k < COUNT_OF(spacings); k++) {
        /* Plain subsampling would show each of these at its full 10 m. */
        const double lengths[] = {2, spacings[k], spacings[k] * 1.1};
        for (size_t n = 0; n < COUNT_OF(lengths); n++) {
            wavelength = lengths[n];
            ffl_window window = square_cells(4, 4, 600 / spacings[k] - 7, 3, spacings[k]);
            assert_near(worst_error(plain_world("heightmap", 600, 440, two_waves), window, long_wave),
                        0, 0.6);
        }
    }
}

static void voids_are_filled_like_a_membrane_and_marked(void **state)
{
    (void)state;
    ffl_window window = square_cells(0, 0, 400, 300, 1);
    ffl_world *world = plain_world("heightmap", 400, 300, slope_with_voids);
    uint8_t *marks = sample_layer(world, window, FFL_LAYER_NODATA);
    for (int i = 0; i < 400 * 300; i++)
        assert_int_equal(marks[i], is_in_void(i % 400, i / 400) ? 255 : 0);
    free(marks);
    assert_near(worst_error(world, window, slope), 0, 0.67); /* 1% of the rise across it */
}

static double one_sample(int i, int j)
{
    return i == 3 && j == 200 ? 7 : NAN;
}

static double seven(int i, int j)
{
    return 7 + 0 * (i + j);
}

static void one_sample_is_enough_to_fill_from(void **state)
{
    (void)state;
    assert_near(
        worst_error(plain_world("heightmap", 5, 333, one_sample), square_cells(0, 0, 5, 333, 1), seven),
        0, 0);
}

static atomic_long samples_read;

static ffl_status read_part(void *user, const ffl_window *part, float *heights, ffl_error *error)
{
    if (user) {
        snprintf(error->message, sizeof error->message, "%s", (const char *)user);
        return FFL_ERROR_IO;
    }
    samples_read += (long)part->width * part->height;
    for (int j = 0; j < part->height; j++)
        for (int i = 0; i < part->width; i++)
            *heights++ = (float)rough_with_voids((int)part->column + i, (int)part->row + j);
    return FFL_OK;
}

static void a_huge_raster_is_read_only_around_the_window(void **state)
{
    (void)state;
    ffl_raster raster = blank_raster(1000000, 1000000);
    raster.read = read_part;
    samples_read = 0;
    ffl_world *world = world_of(new_context(2, NULL), "heightmap", raster, NULL);
    assert_near(worst_error(world, square_cells(700000, 900000, 200, 200, 1), rough), 0, 10);
    assert_between(samples_read, 200 * 200, 1024 * 1024);

    raster.user = "the disk is gone";
    world = world_of(new_context(2, NULL), "heightmap", raster, NULL);
    float height;
    REFUSED(FFL_ERROR_IO, "the disk is gone",
            ffl_world_points(world, &(double){5}, NULL, &(double){5}, 1, 1, &height, &error));
    ffl_world_destroy(world);
}

static void check_parts_agree(const ffl_world *whole, const ffl_world *other, double spacing,
                              uint64_t *dice)
{
    enum { POINTS = 40 };
    int side = (int)fmin(440 / spacing, 300) + 2;
    ffl_window window = square_cells(-1, -1, side, side, spacing);
    float *all = sample_heights(whole, window), found[POINTS];
    double x[POINTS], z[POINTS];
    int at[POINTS];
    for (int k = 0; k < POINTS; k++) {
        at[k] = roll_int(dice, 0, side * side - 1);
        int column = at[k] % side - 1, row = at[k] / side - 1;
        x[k] = column * spacing;
        z[k] = row * spacing;
    }
    OK(ffl_world_points(other, x, NULL, z, POINTS, spacing, found, &error));
    for (int k = 0; k < POINTS; k++)
        assert_memory_equal(&found[k], &all[at[k]], sizeof(float));
    int i = roll_int(dice, 0, side - 1), j = roll_int(dice, 0, side - 1);
    float *row = sample_heights(other, square_cells(i - 1, j - 1, side - i, 1, spacing));
    assert_memory_equal(row, all + j * side + i, (size_t)(side - i) * sizeof(float));
    const ffl_world_info *info = ffl_world_get_info(whole);
    for (int k = 0; k < side * side; k++)
        assert_between(all[k], info->low, info->high);
    free(row);
    free(all);
}

static void any_part_or_point_has_the_same_bits(void **state)
{
    (void)state;
    static const char *const recipes[] = {
        "heightmap", "heightmap filter=linear", "heightmap; blur source=@1 radius=3",
        "heightmap; deterrace source=@1 step=6",
        "heightmap; border source=@1 fade=30; gamma source=@2 power=0.7"};
    static const double spacings[] = {0.37, 1, 2.5, 19, 3000};
    uint64_t dice = 1;
    for (size_t r = 0; r < COUNT_OF(recipes); r++) {
        ffl_world *whole = plain_world(recipes[r], 400, 300, rough_with_voids);
        ffl_world *other =
            world_of(new_context(1, "scalar"), recipes[r], blank_raster(400, 300), rough_with_voids);
        for (size_t s = 0; s < COUNT_OF(spacings); s++)
            check_parts_agree(whole, other, spacings[s], &dice);
        ffl_world_destroy(whole);
        ffl_world_destroy(other);
    }
}

/* The cache's tiles are 256 wide, so moving the raster moves their seams over the ground. */
static double shifted_by_tiles(int i, int j)
{
    return round(rough(i + 100, j) / 4) * 4;
}

static double unshifted(int i, int j)
{
    return shifted_by_tiles(i - 100, j);
}

static void removing_terraces_leaves_no_seams(void **state)
{
    (void)state;
    ffl_world *first = plain_world("heightmap; deterrace source=@1 step=4", 600, 40, unshifted);
    ffl_world *second = plain_world("heightmap; deterrace source=@1 step=4", 500, 40, shifted_by_tiles);
    float *a = sample_heights(first, square_cells(220, 0, 200, 40, 1));
    float *b = sample_heights(second, square_cells(120, 0, 200, 40, 1));
    assert_memory_equal(a, b, sizeof *a * 200 * 40);
    free(a);
    free(b);
    ffl_world_destroy(first);
    ffl_world_destroy(second);
}

static double cliff(int i, int j)
{
    return 0.07 * i + 0.03 * j + (i >= 200 ? 50 : 0);
}

static double terraced_cliff(int i, int j)
{
    return round(cliff(i, j));
}

static void terraces_go_and_cliffs_stay(void **state)
{
    (void)state;
    const char *nodes = "heightmap; deterrace source=@1 step=1";
    assert_near(worst_error(plain_world(nodes, 300, 100, terraced_cliff),
                            square_cells(20, 20, 140, 60, 1), cliff),
                0, 0.05);
    assert_near(worst_error(plain_world(nodes, 300, 100, terraced_cliff),
                            square_cells(0, 0, 300, 100, 1), cliff),
                0, 0.55);
}

static double step_up(int i, int j)
{
    return i > 100 ? 10 : i == 100 ? 5 : 0 * j;
}

static double gaussian_step(int i, int j)
{
    return 5 + 5 * erf((i - 100) / (6 * sqrt(2))) + 0 * j;
}

static void a_blur_is_gaussian(void **state)
{
    (void)state;
    ffl_world *world = plain_world("heightmap; blur source=@1 radius=6", 200, 9, step_up);
    assert_near(worst_error(world, square_cells(0, 0, 200, 9, 1), gaussian_step), 0,
                0.2); /* 2% of the step */
}

static double slope_to_a_power(int i, int j)
{
    return 100 + 50 * pow(1 - (slope(i, j) - 100) / 50, 2.37);
}

static void invert_and_gamma_keep_the_range(void **state)
{
    (void)state;
    ffl_world *world =
        plain_world("heightmap; invert source=@1; gamma source=@2 power=2.37", 101, 1, slope);
    assert_near(worst_error(world, square_cells(0, 0, 101, 1, 1), slope_to_a_power), 0, 1e-4);
}

static void bad_rasters_and_missing_ones_are_refused(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    static const char *const recipes[] = {"heightmap", "noise; border source=@1",
                                          "noise; deterrace source=@1"};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        ffl_recipe *recipe = new_recipe(context, 1, recipes[i]);
        ffl_world *world;
        REFUSED(FFL_ERROR_RECIPE, "heightmap", ffl_world_create(recipe, &world, &error));
        ffl_recipe_destroy(recipe);
    }
    ffl_recipe *recipe = new_recipe(context, 1, "heightmap");
    ffl_raster raster = blank_raster(2, 1);
    raster.heights = (float[]){NAN, NAN};
    REFUSED(FFL_ERROR_ARGUMENT, "NaN", ffl_recipe_set_raster(recipe, 1, &raster, &error));
    raster.heights = (float[]){0, INFINITY};
    REFUSED(FFL_ERROR_ARGUMENT, "column 1", ffl_recipe_set_raster(recipe, 1, &raster, &error));
    assert_null(ffl_recipe_get_raster(recipe, 1));
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_own_lattice_gives_its_own_samples),
        cmocka_unit_test(a_slope_stays_straight_at_any_spacing),
        cmocka_unit_test(waves_too_short_for_a_window_vanish),
        cmocka_unit_test(voids_are_filled_like_a_membrane_and_marked),
        cmocka_unit_test(one_sample_is_enough_to_fill_from),
        cmocka_unit_test(a_huge_raster_is_read_only_around_the_window),
        cmocka_unit_test(any_part_or_point_has_the_same_bits),
        cmocka_unit_test(removing_terraces_leaves_no_seams),
        cmocka_unit_test(terraces_go_and_cliffs_stay),
        cmocka_unit_test(a_blur_is_gaussian),
        cmocka_unit_test(invert_and_gamma_keep_the_range),
        cmocka_unit_test(bad_rasters_and_missing_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
