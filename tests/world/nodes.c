/* Each node against the same arithmetic in double, and against the bounds that it states. */
#include "support/support.h"

#include <stdio.h>

enum { WIDTH = 171, HEIGHT = 61, COUNT = WIDTH * HEIGHT };
static const ffl_window WINDOW = {-80, -30, WIDTH, HEIGHT, 1.5, 2.5};

#define NODE_A "noise scale=30 octaves=2 factor=40"
#define NODE_B "noise scale=21 octaves=2 factor=25 offset=5 salt=1"

typedef struct inputs {
    double a, b, x, z;
} inputs;

static inputs position_of(int i)
{
    int64_t column = WINDOW.column + i % WIDTH, row = WINDOW.row + i / WIDTH;
    return (inputs){.x = (double)column * WINDOW.spacing_x, .z = (double)row * WINDOW.spacing_z};
}

static float *heights_within_bounds(const ffl_world *world)
{
    const ffl_world_info *info = ffl_world_get_info(world);
    float *heights = sample_heights(world, WINDOW);
    for (int i = 0; i < COUNT; i++)
        assert_between(heights[i], info->low, info->high);
    return heights;
}

static float *heights_of(void *context, const char *nodes)
{
    ffl_world *world = new_world(context, 1, nodes);
    float *heights = heights_within_bounds(world);
    ffl_world_destroy(world);
    return heights;
}

/* In `nodes`, @1 is a, within [-40, 40], and @2 is b, within [-20, 30]. */
static void check_node(void *context, const char *nodes, double (*expected)(inputs), double low,
                       double high)
{
    char text[512];
    snprintf(text, sizeof text, NODE_A ";" NODE_B ";%s", nodes);
    ffl_world *world = new_world(context, 1, text);
    assert_near(ffl_world_get_info(world)->low, low, 1e-4);
    assert_near(ffl_world_get_info(world)->high, high, 1e-4);
    float *a = heights_of(context, NODE_A), *b = heights_of(context, NODE_B);
    float *actual = heights_within_bounds(world);
    for (int i = 0; i < COUNT; i++) {
        inputs in = position_of(i);
        in.a = a[i], in.b = b[i];
        assert_near(actual[i], expected(in), 1e-6 * (high - low));
    }
    free(a), free(b), free(actual);
    ffl_world_destroy(world);
}

static double share(double value, double from, double to)
{
    return fmin(fmax((value - from) / (to - from), 0), 1);
}

static double eased(double t)
{
    return 3 * t * t - 2 * t * t * t;
}

#define FORMULA(name, expression)                                                                      \
    static double name(inputs v)                                                                       \
    {                                                                                                  \
        (void)v;                                                                                       \
        return expression;                                                                             \
    }

/* clang-format off */
FORMULA(constant, -2.5)
FORMULA(sum, v.a + v.b)
FORMULA(product, (v.a * v.b))
FORMULA(shared_twice, (v.a + v.b) * (v.a + v.b) + v.a)
FORMULA(lower, fmin(v.a, v.b))
FORMULA(higher, fmax(v.a, 3))
FORMULA(rounded_lower, fmin(v.a, v.b) - pow(fmax(8 - fabs(v.a - v.b), 0), 2) / 32)
FORMULA(rounded_higher, fmax(v.a, v.b) + pow(fmax(8 - fabs(v.a - v.b), 0), 2) / 32)
FORMULA(held, fmin(fmax(v.a, -3), 7))
FORMULA(straight_blend, v.a + (50 - v.a) * share(v.b, 2, 9))
FORMULA(smooth_blend, v.a + (50 - v.a) * eased(share(v.b, 2, 9)))
FORMULA(hard_blend, v.b > 4 ? 50 : v.a)
FORMULA(steps, 4 * floor(v.a / 4))
FORMULA(sloped_steps, 4 * (floor(v.a / 4) + eased(share(v.a / 4 - floor(v.a / 4), 0.75, 1))))
FORMULA(polyline, 7 - 9 * share(v.a, -10, 0) + 22 * share(v.a, 0, 5))
FORMULA(island, 80 - 90 * eased(share(hypot(v.x - 10, v.z + 20), 15, 60)))
/* clang-format on */

static void arithmetic(void **state)
{
    check_node(*state, "constant value=-2.5", constant, -2.5, -2.5);
    check_node(*state, "add a=@1 b=@2", sum, -60, 70);
    check_node(*state, "multiply a=@1 b=@2", product, -1200, 1200);
    check_node(*state, "add a=@1 b=@2; multiply a=@3 b=@3; add a=@4 b=@1", shared_twice, -4240, 4940);
    check_node(*state, "min a=@1 b=@2", lower, -40, 30);
    check_node(*state, "max a=@1 b=3", higher, 3, 40);
    check_node(*state, "min a=@1 b=@2 smooth=8", rounded_lower, -42, 30);
    check_node(*state, "max a=@1 b=@2 smooth=8", rounded_higher, -20, 42);
    check_node(*state, "clamp source=@1 low=-3 high=7", held, -3, 7);
}

static void blends(void **state)
{
    check_node(*state, "blend a=@1 b=50 selector=@2 from=2 to=9", straight_blend, -40, 50);
    check_node(*state, "blend a=@1 b=50 selector=@2 from=2 to=9 easing=smooth", smooth_blend, -40, 50);
    check_node(*state, "blend a=@1 b=50 selector=@2 from=4 to=4", hard_blend, -40, 50);
}

static void shapes(void **state)
{
    check_node(*state, "terrace source=@1 step=4", steps, -40, 40);
    check_node(*state, "terrace source=@1 step=4 riser=0.25", sloped_steps, -40, 44);
    check_node(*state, "curve source=@1 easing=linear points=-10,7,0,-2,5,20,", polyline, -2, 20);
    check_node(*state, "radial x=10 z=-20 radius=60 plateau=0.25 inside=80 outside=-10", island, -10,
               80);
}

static ffl_status give_position(void *axis, const double *x, const double *z, size_t count,
                                double spacing, float *values, ffl_error *error)
{
    (void)error;
    const char *name = axis;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(*name == 'x' ? x[i] : *name == 'z' ? z[i] : spacing);
    return FFL_OK;
}

/* Node 1 is a callback. */
static ffl_world *world_on(void *context, const char *nodes, const ffl_sampler *sampler)
{
    ffl_recipe *recipe = new_recipe(context, 1, nodes);
    OK(ffl_recipe_set_sampler(recipe, 1, sampler, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

/* The callback gives "x", "z" or "spacing", held to within `limit`. */
static float *heights_on(void *context, const char *nodes, const char *axis, double limit)
{
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = give_position;
    sampler.user = (void *)axis;
    sampler.low = -limit, sampler.high = limit;
    ffl_world *world = world_on(context, nodes, &sampler);
    float *heights = heights_within_bounds(world);
    ffl_world_destroy(world);
    return heights;
}

static void a_callback_gets_positions_and_spacing_and_is_held_to_its_range(void **state)
{
    float *x = heights_on(*state, "callback", "x", 50), *z = heights_on(*state, "callback", "z", 999);
    float *spacing = heights_on(*state, "callback", "spacing", 999);
    for (int i = 0; i < COUNT; i++) {
        assert_near(x[i], fmin(fmax(position_of(i).x, -50), 50), 0);
        assert_near(z[i], position_of(i).z, 0);
        assert_near(spacing[i], 1.5, 0);
    }
    free(x), free(z), free(spacing);
}

static ffl_status misbehave(void *status, const double *x, const double *z, size_t count,
                            double spacing, float *values, ffl_error *error)
{
    (void)z, (void)spacing;
    strcpy(error->message, "no disk");
    for (size_t i = 0; i < count; i++)
        values[i] = x[i] == 3 ? NAN : 0;
    return *(const ffl_status *)status;
}

static void a_callback_that_fails_or_gives_nan_fails_the_call(void **state)
{
    ffl_status status = FFL_ERROR_IO;
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = misbehave;
    sampler.user = &status;
    ffl_world *world = world_on(*state, "callback", &sampler);
    const double x = 3, z = 8;
    float height;
    REFUSED(FFL_ERROR_IO, "failed: no disk",
            ffl_world_points(world, &x, NULL, &z, 1, 1, &height, &error));
    status = FFL_OK;
    REFUSED(FFL_ERROR_ARGUMENT, "NaN at 3, 8",
            ffl_world_points(world, &x, NULL, &z, 1, 1, &height, &error));
    ffl_world_destroy(world);
}

static void a_smooth_curve_meets_its_points_with_no_overshoot_or_crease(void **state)
{
    const double points[][2] = {{-90, 0}, {-30, 1}, {0, 50}, {30, 50}, {60, 20}, {120, 19}};
    float *y = heights_on(
        *state, "callback; curve source=@1 points=-90,0,-30,1,0,50,30,50,60,20,120,19,", "x", 999);
    for (int i = 1, p = 0; i + 1 < WIDTH; i++) {
        double x = position_of(i).x;
        p += p < 4 && x > points[p + 1][0];
        double from = points[p][1], to = points[p + 1][1];
        if (x <= points[0][0] || x >= points[p + 1][0])
            assert_near(y[i], x <= points[0][0] ? from : to, 1e-5);
        assert_between(y[i], fmin(from, to), fmax(from, to));
        assert_true((y[i] - y[i - 1]) * (to - from) >= 0);
        /* Straight lines would bend by 2.4 at the corners. */
        assert_near(y[i + 1] - 2 * y[i] + y[i - 1], 0, 0.75);
    }
    free(y);
}

static void a_warp_moves_each_axis_by_its_own_noise_and_inputs(void **state)
{
    const char *noisy = "callback; warp source=@1 distance=10 scale=9";
    const char *steered = "callback;" NODE_A "; warp source=@1 distance=0 x=@2 z=-7";
    float *a = heights_of(*state, NODE_A);
    float *x = heights_on(*state, noisy, "x", 999), *z = heights_on(*state, noisy, "z", 999);
    float *steered_x = heights_on(*state, steered, "x", 999);
    float *steered_z = heights_on(*state, steered, "z", 999);
    double most_x = 0, most_z = 0, xz = 0, xx = 0;
    for (int i = 0; i < COUNT; i++) {
        inputs at = position_of(i);
        assert_near(steered_x[i], at.x + a[i], 1e-5);
        assert_near(steered_z[i], at.z - 7, 0);
        most_x = worse(most_x, fabs(x[i] - at.x));
        most_z = worse(most_z, fabs(z[i] - at.z));
        xz += (x[i] - at.x) * (z[i] - at.z);
        xx += (x[i] - at.x) * (x[i] - at.x);
    }
    assert_between(most_x, 8, 10);
    assert_between(most_z, 8, 10);
    assert_near(xz / xx, 0, 0.15);
    free(a), free(x), free(z), free(steered_x), free(steered_z);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic),
        cmocka_unit_test(blends),
        cmocka_unit_test(shapes),
        cmocka_unit_test(a_callback_gets_positions_and_spacing_and_is_held_to_its_range),
        cmocka_unit_test(a_callback_that_fails_or_gives_nan_fails_the_call),
        cmocka_unit_test(a_smooth_curve_meets_its_points_with_no_overshoot_or_crease),
        cmocka_unit_test(a_warp_moves_each_axis_by_its_own_noise_and_inputs),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
