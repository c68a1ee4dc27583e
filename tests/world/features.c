/* The list of features, through a type that only this test knows: square plots, each of which halves
 * the ground and adds its own height, so that their order shows. */
#include "support/support.h"

#include "world/recipe.h"
#include "world/swath.h"
#include "world/world.h"

enum { MANY = 10000 };

typedef struct plot {
    double x, z, half, height;
} plot;

static atomic_int calls;

static double beyond(const plot *p, double x, double z)
{
    return fmax(fabs(x - p->x), fabs(z - p->z)) - p->half;
}

static double beyond_sample(const ffl_feature *feature, const ffl_domain *d, size_t i)
{
    const ffl_window *w = &d->window;
    int column = (int)i % w->width, row = (int)i / w->width;
    return d->x ? beyond(feature->state, d->x[i], d->z[i])
                : beyond(feature->state, (double)(w->column + column) * w->spacing_x,
                         (double)(w->row + row) * w->spacing_z);
}

static ffl_status shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights)
{
    (void)job;
    calls++;
    for (size_t i = 0; i < ffl_domain_count(domain); i++)
        if (beyond_sample(feature, domain, i) <= 0)
            heights[i] = heights[i] / 2 + (float)((const plot *)feature->state)->height;
    return FFL_OK;
}

static ffl_status mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks)
{
    const ffl_domain domain = {.window = *window};
    FFL_TRY(ffl_marks_need(job, window, marks));
    for (size_t i = 0; i < ffl_domain_count(&domain); i++) {
        float past = (float)beyond_sample(feature, &domain, i);
        marks->past_stone[i] = fminf(marks->past_stone[i], past);
        marks->past_clearing[i] = fminf(marks->past_clearing[i], past);
    }
    return FFL_OK;
}

/* The symbol is wider than the plot by three samples. */
static ffl_status draw(ffl_job *job, const ffl_feature *feature, const ffl_window *window, void *pixels,
                       size_t row_stride)
{
    (void)job;
    const ffl_domain domain = {.window = *window};
    size_t width = (size_t)window->width;
    for (size_t i = 0; i < ffl_domain_count(&domain); i++)
        if (beyond_sample(feature, &domain, i) <= 3 * window->spacing_x)
            memset((char *)pixels + i / width * row_stride + i % width * 4,
                   (int)((const plot *)feature->state)->height, 4);
    return FFL_OK;
}

static const ffl_feature_type PLOT = {.shape = shape, .mark = mark, .draw = draw};

static ffl_status add_plots(ffl_op *op, const ffl_world *world, ffl_features *list, ffl_error *error)
{
    (void)world;
    const plot *plots = (const plot *)op->args[0].list;
    for (const plot *p = plots; p < plots + op->args[0].count / 4; p++) {
        if (p->half < 0)
            return FFL_FAIL(error, FFL_ERROR_RECIPE, "places", "a plot is inside out");
        ffl_area area = {p->x - p->half, p->z - p->half, p->x + p->half, p->z + p->half};
        ffl_feature feature = {&PLOT, p, area, hash_bytes(0, p, sizeof *p), 0, .high = 2 * p->height};
        FFL_TRY(ffl_features_add(list, &feature, error));
    }
    return FFL_OK;
}

static const ffl_param_info PARAMS[] = {FFL_LIST("places", "m", 4, MANY, -1e12, 1e12, false, "")};
static const ffl_node_type PLOTS = {
    .info = {"plots", "", 1, true}, FFL_PARAMS(PARAMS), .add_features = add_plots};
static const ffl_param_info ROOT[] = {FFL_ROOT_PARAMS, FFL_SECTION("plots", "")};
static const ffl_node_type *const ADDED[] = {&PLOTS, NULL};
static const ffl_catalog CATALOG = {FFL_ROOT_TYPE(ROOT), ADDED};

/* Node 1 is the plots, on level ground 8 m high. */
static ffl_recipe *recipe_with(ffl_context *context, const plot *plots, size_t count)
{
    ffl_recipe *recipe;
    OK(ffl_recipe_create_from(&CATALOG, context, &recipe, &error));
    OK(ffl_recipe_set_list(recipe, add_node(recipe, "plots"), "places", &plots->x, 4 * count, &error));
    set_params(recipe, FFL_ROOT, "height=8 plots=@1");
    return recipe;
}

static ffl_world *world_with(ffl_context *context, const plot *plots, size_t count)
{
    ffl_recipe *recipe = recipe_with(context, plots, count);
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

static float height_by_hand(const plot *plots, size_t count, double x, double z)
{
    float height = 8;
    for (const plot *p = plots; p < plots + count; p++)
        height = beyond(p, x, z) <= 0 ? height / 2 + (float)p->height : height;
    return height;
}

static plot *strew(uint64_t *dice, size_t count, double spread, double largest)
{
    plot *plots = allocate(count, sizeof *plots);
    for (plot *p = plots; p < plots + count; p++) {
        p->x = roll_int(dice, (int)-spread, (int)spread);
        p->z = roll_int(dice, (int)-spread, (int)spread);
        p->half = roll_int(dice, 0, (int)largest);
        p->height = roll_int(dice, 4, 250);
    }
    return plots;
}

static void features_shape_grids_and_points_in_the_order_of_the_list(void **state)
{
    enum { SIDE = 200, POINTS = 600 };
    uint64_t dice = 1;
    for (size_t count = 1; count < 300; count = 3 * count - 1) {
        plot *plots = strew(&dice, count, 2000, 700);
        ffl_world *world = world_with(*state, plots, count);
        float *heights = sample_heights(world, square_cells(-100, -100, SIDE, SIDE, 20));
        for (int j = 0; j < SIDE; j++)
            for (int i = 0; i < SIDE; i++) {
                assert_true(heights[j * SIDE + i] ==
                            height_by_hand(plots, count, 20 * (i - 100), 20 * (j - 100)));
                assert_between(heights[j * SIDE + i], world->info.low, world->info.high);
            }
        double x[POINTS], z[POINTS];
        for (int i = 0; i < POINTS; i++) {
            x[i] = roll_real(&dice, -3000, 3000);
            z[i] = roll_real(&dice, -3000, 3000);
        }
        OK(ffl_world_points(world, x, NULL, z, POINTS, 1, heights, &error));
        for (int i = 0; i < POINTS; i++)
            assert_true(heights[i] == height_by_hand(plots, count, x[i], z[i]));
        free(heights);
        ffl_world_destroy(world);
        free(plots);
    }
}

static void a_window_costs_only_the_features_near_it(void **state)
{
    uint64_t dice = 2;
    plot *plots = strew(&dice, MANY, 50000, 60);
    plots[17].half = 1e12; /* neither one that is everywhere nor one far away spoils the index */
    plots[18].x = 1e12;
    ffl_world *world = world_with(*state, plots, MANY);
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, *state, NULL, NULL);
    for (const plot *p = plots + 20; p < plots + 120; p++) {
        size_t near = 0;
        for (const plot *other = plots; other < plots + MANY; other++)
            near += beyond(other, p->x, p->z) <= 50 + FFL_FEATURE_REACH_SAMPLES + FFL_MARKS_REACH_M;
        calls = 0;
        float *heights =
            sample_heights(world, square_cells((int)p->x - 50, (int)p->z - 50, 101, 101, 1));
        assert_int_equal(calls, near);
        assert_true(heights[50 * 101 + 50] == height_by_hand(plots, MANY, p->x, p->z));
        free(heights);
        ffl_found found;
        assert_int_equal(ffl_area_index_find(&job, &world->features.index,
                                             (ffl_area){p->x - 50, p->z - 50, p->x + 50, p->z + 50},
                                             &found),
                         FFL_OK);
        assert_between((double)found.tested, 2, 120);
    }
    ffl_job_end(&job);

    const double x[] = {plots[20].x, -50000, 50000}, z[] = {plots[20].z, -50000, 50000};
    float heights[3];
    calls = 0;
    OK(ffl_world_points(world, x, NULL, z, 3, 1, heights, &error));
    assert_between(calls, 4, 8);
    ffl_world_destroy(world);
    free(plots);
}

static void later_features_are_drawn_on_top_and_symbols_reach_past_their_areas(void **state)
{
    const plot plots[] = {{80, 0, 30, 10}, {40, 0, 10, 20}, {-8, 0, 1, 30}};
    ffl_world *world = world_with(*state, plots, COUNT_OF(plots));
    uint8_t *pixels = sample_layer(world, square_cells(0, 0, 40, 1, 4), FFL_LAYER_RELIEF);
    const int expected[][2] = {{0, 30}, {10, 20}, {14, 20}, {17, 10}, {30, 10}, {31, 255}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(pixels[4 * expected[i][0] + 3], expected[i][1]);
    free(pixels);
    ffl_world_destroy(world);
}

static void the_marks_of_all_near_features_are_joined(void **state)
{
    const plot plots[] = {{10, 0, 5, 4}, {50, 0, 8, 4}};
    ffl_world *world = world_with(*state, plots, COUNT_OF(plots));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, *state, NULL, NULL);
    ffl_window here = square_cells(0, 0, 64, 1, 1), away = square_cells(500, 0, 64, 1, 1);
    ffl_marks marks;
    assert_int_equal(ffl_features_mark(&job, &world->features, &here, &marks), FFL_OK);
    assert_true(marks.past_stone[10] == -5 && marks.past_clearing[50] == -8);
    assert_near(marks.past_stone[30], ffl_marks_far(&here), 1e-5);
    assert_int_equal(ffl_features_mark(&job, &world->features, &away, &marks), FFL_OK);
    assert_null(marks.past_stone);
    ffl_job_end(&job);
    ffl_world_destroy(world);
}

static void the_order_of_features_is_in_the_key_of_the_ground(void **state)
{
    const plot plots[] = {{0, 0, 5, 4}, {0, 0, 5, 9}, {0, 0, 5, 4}};
    ffl_world *one = world_with(*state, plots, 2), *other = world_with(*state, plots + 1, 2);
    assert_true(one->height->key != other->height->key);
    ffl_world_destroy(one);
    ffl_world_destroy(other);
}

static void a_refused_feature_is_blamed_on_its_section(void **state)
{
    ffl_recipe *recipe = recipe_with(*state, (plot[]){{0, 0, 5, 4}, {0, 0, -5, 4}}, 2);
    ffl_world *world;
    ffl_error error;
    assert_int_equal(ffl_world_create(recipe, &world, &error), FFL_ERROR_RECIPE);
    assert_int_equal(error.node, 1);
    ffl_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_shape_grids_and_points_in_the_order_of_the_list),
        cmocka_unit_test(a_window_costs_only_the_features_near_it),
        cmocka_unit_test(later_features_are_drawn_on_top_and_symbols_reach_past_their_areas),
        cmocka_unit_test(the_marks_of_all_near_features_are_joined),
        cmocka_unit_test(the_order_of_features_is_in_the_key_of_the_ground),
        cmocka_unit_test(a_refused_feature_is_blamed_on_its_section),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
