/* The stamp node against the same shapes worked out by hand. */
#include "support/support.h"

#include <stdio.h>

enum { SIDE = 181, COUNT = SIDE * SIDE };
static const ffl_window WINDOW = {-90, -90, SIDE, SIDE, 1.1, 0.9};

#define GROUND "noise scale=30 octaves=2 factor=40"

/* How far outside the shape a place is; and its height there, if that is known. */
typedef double shape(double x, double z, double *height);

static double disc(double x, double z, double *height)
{
    *height = 7;
    return hypot(x - 5, z + 8) - 30;
}

static double box(double x, double z, double west, double north, double east, double south)
{
    return hypot(fmax(fmax(west - x, x - east), 0), fmax(fmax(north - z, z - south), 0));
}

/* An L, so that one corner is hollow. */
static double polygon(double x, double z, double *height)
{
    *height = 7;
    return fmin(box(x, z, -40, -50, 0, 50), box(x, z, -40, 10, 60, 50));
}

/* Inside the bend, the two arms' heights are blended. */
static double path(double x, double z, double *height)
{
    double first = box(x, z, -50, 0, 30, 0), second = box(x, z, 30, 0, 30, 60);
    *height = first < second ? 7 + fmin(fmax(x + 50, 0), 80) / 10 : 15 - fmin(fmax(z, 0), 60) / 5;
    if (fmax(first, second) < 1.5 * fmin(first, second) && fmin(first, second) > 6)
        *height = NAN;
    return fabs(first - second) < 1e-3 ? (*height = NAN, first - 6) : fmin(first, second) - 6;
}

static void check_stamp(void *context, const char *params, shape *outside, int mode)
{
    static const char *const MODES[] = {"level", "raise", "lower", "cut", "fill"};
    char nodes[256];
    snprintf(nodes, sizeof nodes, GROUND "; stamp source=@1 height=7 blend=15 mode=%s %s", MODES[mode],
             params);
    ffl_world *bare = new_world(context, 1, GROUND), *world = new_world(context, 1, nodes);
    float *ground = sample_heights(bare, WINDOW), *actual = sample_heights(world, WINDOW);
    for (int i = 0; i < COUNT; i++) {
        int64_t column = WINDOW.column + i % SIDE, row = WINDOW.row + i / SIDE;
        double x = (double)column * WINDOW.spacing_x, z = (double)row * WINDOW.spacing_z, h,
               g = ground[i];
        double t = fmin(fmax(outside(x, z, &h) / 15, 0), 1), faded = t * t * (3 - 2 * t);
        const double wholes[] = {h, g + h, g - h, fmin(g, h), fmax(g, h)};
        if (!isnan(h))
            assert_near(actual[i], wholes[mode] * (1 - faded) + g * faded, t < 1 ? 1e-3 : 0);
        assert_between(actual[i], ffl_world_get_info(world)->low, ffl_world_get_info(world)->high);
        if (i % 37 == 0) {
            float point;
            OK(ffl_world_points(world, &x, NULL, &z, 1, 1, &point, &error));
            assert_true(point == actual[i]);
        }
    }
    free(ground);
    free(actual);
    ffl_world_destroy(bare);
    ffl_world_destroy(world);
}

static void each_shape_in_each_mode(void **state)
{
    for (int mode = 0; mode < 5; mode++) {
        check_stamp(*state, "x=5 z=-8 radius=30", disc, mode);
        check_stamp(*state, "shape=polygon x=10 points=-50,-50,-10,-50,-10,10,50,10,50,50,-50,50,",
                    polygon, mode);
        check_stamp(*state, "shape=path width=12 points=-50,0,30,0,30,60, heights=0,8,-4,", path, mode);
    }
}

static void there_is_no_step_between_the_arms_of_a_hairpin(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "constant; stamp source=@1 shape=path width=6 blend=60 "
                                 "points=-200,-20,0,-20,0,20,-200,20, heights=0,10,12,22,");
    float *across = sample_heights(world, square_cells(-1500, -200, 1, 401, 0.1));
    assert_near(across[0], 2.5, 1e-4);
    assert_near(across[400], 19.5, 1e-4);
    for (int i = 0; i < 400; i++)
        assert_near(across[i + 1], across[i], 0.6);
    free(across);
    ffl_world_destroy(world);
}

static void a_stamp_that_makes_no_sense_says_why(void **state)
{
    const char *const cases[][2] = {
        {"points=1,2,3,4,", "a disc has no points"},
        {"shape=polygon points=1,2,3,4,", "at least 3 points"},
        {"shape=path", "at least 2 points"},
        {"shape=path points=1,2,3,4, heights=1,2,3,", "2 points but 3 heights"},
        {"heights=1,", "only a path has heights"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ffl_recipe *recipe = new_recipe(*state, 1, "constant; stamp source=@1");
        set_params(recipe, 2, cases[i][0]);
        ffl_world *world;
        REFUSED(FFL_ERROR_RECIPE, cases[i][1], ffl_world_create(recipe, &world, &error));
        ffl_recipe_destroy(recipe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_in_each_mode),
        cmocka_unit_test(there_is_no_step_between_the_arms_of_a_hairpin),
        cmocka_unit_test(a_stamp_that_makes_no_sense_says_why),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
