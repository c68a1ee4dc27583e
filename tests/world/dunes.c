/* Dunes have the forms and dimensions of real ones, and keep their sand. */
#include "support/support.h"

#include <stdio.h>

enum { SIDE = 600, COUNT = SIDE * SIDE };

static void *sample(ffl_context *context, const char *keys, double spacing, ffl_layer layer)
{
    char nodes[200];
    snprintf(nodes, sizeof nodes, "dunes source=100 %s", keys);
    ffl_world *world = new_world(context, 5, nodes);
    void *values = sample_layer(world, square_cells(-70, 1000, SIDE, SIDE, spacing), layer);
    ffl_world_destroy(world);
    return values;
}

static double degrees(double rise)
{
    return atan(rise) * 57.29578;
}

/* The wind blows from the west, so slip faces fall to the east. */
static void slip_faces_lie_at_the_angle_of_repose_and_backs_are_gentle(void **state)
{
    static const char *const FORMS[] = {"sand=0.2", "sand=0.6", "sand=1"};
    for (size_t form = 0; form < COUNT_OF(FORMS); form++) {
        float *h = sample(*state, FORMS[form], 2, FFL_LAYER_HEIGHT);
        double steep = 0, at_repose = 0, windward = 0, back = 0, steepest = 0;
        for (int j = 1; j < SIDE - 1; j++)
            for (const float *at = h + j * SIDE + 1; at < h + (j + 1) * SIDE - 1; at++) {
                const double east = (at[1] - at[-1]) / 4,
                             slope = degrees(hypot(east, (at[SIDE] - at[-SIDE]) / 4));
                steep += slope > 27;
                at_repose += east < 0 && slope > 30 && slope < 36;
                windward += east > 0.05;
                back += east > 0.05 ? slope : 0;
                steepest = worse(steepest, slope);
            }
        assert_true(steep > 100);
        assert_between(at_repose / steep, 0.75, 1);
        assert_between(back / windward, 7, 15);
        assert_between(steepest, 31, 45);
        free(h);
    }
}

/* Of all the slope, the share that lies east and west. */
static double share_along_the_wind(ffl_context *context, const char *keys, double spacing, int lag)
{
    float *h = sample(context, keys, spacing, FFL_LAYER_HEIGHT);
    double along = 0, across = 0;
    for (int j = 0; j < SIDE - lag; j++)
        for (const float *at = h + j * SIDE; at < h + (j + 1) * SIDE - lag; at++) {
            along += (at[lag] - *at) * (at[lag] - *at);
            across += (at[lag * SIDE] - *at) * (at[lag * SIDE] - *at);
        }
    free(h);
    return along / (along + across);
}

static void a_shifting_wind_turns_ridges_along_it_and_then_to_stars(void **state)
{
    assert_between(share_along_the_wind(*state, "sand=0.6", 10, 4), 0.6, 1);
    assert_between(share_along_the_wind(*state, "sand=0.6 wind=0", 10, 4), 0, 0.4);
    assert_between(share_along_the_wind(*state, "shifting=0.5", 60, 8), 0, 0.15);
    assert_between(share_along_the_wind(*state, "shifting=1", 60, 8), 0.4, 0.6);
    float *h = sample(*state, "shifting=1", 60, FFL_LAYER_HEIGHT), top = 0;
    for (int i = 0; i < COUNT; i++)
        top = fmaxf(top, h[i] - 100);
    assert_between(top, 170, 250);
    free(h);
}

static void no_sand_and_the_sea_bed_are_left_as_they_were(void **state)
{
    float *none = sample(*state, "sand=0 shifting=0.7", 20, FFL_LAYER_HEIGHT);
    float *drowned = sample(*state, "sand=1; world sea_level=100", 20, FFL_LAYER_HEIGHT);
    for (int i = 0; i < COUNT; i++)
        assert_true(none[i] == 100 && drowned[i] == 100);
    free(none), free(drowned);
}

/* The default climate would cover them with grass and trees. */
static void assert_sand_lies_on_dunes(ffl_context *context, const char *keys, float ground, float slack)
{
    float *h = sample(context, keys, 4, FFL_LAYER_HEIGHT);
    uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample(context, keys, 4, FFL_LAYER_SPLAT);
    int sandy = 0, bare = 0;
    for (int i = 0; i < COUNT; i++) {
        const bool is_deep = h[i] > ground + 0.5f + slack, is_bare = h[i] <= ground + 1e-4f * slack;
        sandy += is_deep;
        bare += is_bare;
        if (is_deep || is_bare)
            assert_int_equal(splat[i][FFL_MATERIAL_SAND], is_deep ? 255 : 0);
    }
    assert_true(sandy > 500 && bare > COUNT / 2);
    free(h), free(splat);
}

static void dunes_are_sand_also_under_other_nodes_and_the_ground_between_is_not(void **state)
{
    assert_sand_lies_on_dunes(*state, "sand=0.2; add a=@1 b=50", 150, 0);
    assert_sand_lies_on_dunes(*state, "sand=0.2; warp source=@1 distance=200; add a=@2 b=50", 150, 0);
    assert_sand_lies_on_dunes(*state, "sand=0.2; blur source=@1 radius=3", 100, 2);
}

static void the_default_window_can_be_put_on_the_sand_rather_than_the_peak(void **state)
{
    ffl_world *world =
        new_world(*state, 5,
                  "radial x=-3000 radius=1500 inside=900 outside=100; radial x=3000 radius=2000;"
                  "dunes source=@1 sand=@2; world view_size=4096 view_on=dunes");
    ffl_window window = {0};
    OK(ffl_world_find_window(world, &window, NULL, &error));
    assert_near(((double)window.column + 0.5 * window.width) * window.spacing_x, 3000, 800);
    ffl_world_destroy(world);
}

/* Which forms are skipped depends on the samples that share a vector. The first spacing is wider than
 * the lattice of the forms, and the second finer. */
static void a_sample_is_the_same_alone_as_among_others_and_as_a_point(void **state)
{
#define MIXED                                                                                          \
    "noise scale=300 factor=1.5 offset=0.5; noise scale=400 factor=2 offset=0.5 salt=1; dunes "        \
    "source=100 sand=@1 shifting=@2 width=30 wind=33"
    ffl_world *world = new_world(*state, 5, MIXED);
    ffl_world *by_points = new_world(*state, 5, MIXED "; warp source=@3 distance=0");
    static const double SPACINGS[] = {23, 1.7};
    for (size_t n = 0; n < COUNT_OF(SPACINGS); n++) {
        const ffl_window window = square_cells(-100, 0, 200, 200, SPACINGS[n]);
        float *all = sample_heights(world, window), *points = sample_heights(by_points, window);
        assert_memory_equal(points, all, 200 * 200 * sizeof *all);
        for (int i = 0; i < 200 * 200; i += 13) {
            float *one = sample_heights(world, square_cells(i % 200 - 100, i / 200, 1, 1, SPACINGS[n]));
            assert_memory_equal(one, all + i, sizeof *one);
            free(one);
        }
        free(all), free(points);
    }
    ffl_world_destroy(world);
    ffl_world_destroy(by_points);
}

/* At 16 m the forms are worked out at each sample, and at 8 m they are spread from their lattice. */
static void near_and_far_views_have_the_same_dunes(void **state)
{
    ffl_world *world = new_world(*state, 5, "dunes source=100 sand=0.9 shifting=1");
    float *far = sample_heights(world, square_cells(0, 0, 150, 150, 16)),
          *near = sample_heights(world, square_cells(0, 0, SIDE, SIDE, 8));
    double sum = 0, depth = 0;
    for (int i = 0; i < 150 * 150; i++) {
        sum += fabsf(far[i] - near[2 * (i / 150 * SIDE + i % 150)]);
        depth += far[i] - 100;
    }
    assert_between(depth / (150 * 150), 20, 100);
    assert_between(sum / (150 * 150), 0, 0.15);
    free(far), free(near);
    ffl_world_destroy(world);
}

static void from_afar_dunes_show_as_their_mean_depth_and_not_as_stripes(void **state)
{
    static const char *const FORMS[] = {"sand=1", "sand=0.9 shifting=0.5", "sand=0.9 shifting=1"};
    for (size_t form = 0; form < COUNT_OF(FORMS); form++) {
        float *near = sample(*state, FORMS[form], 100, FFL_LAYER_HEIGHT),
              *far = sample(*state, FORMS[form], 1024, FFL_LAYER_HEIGHT);
        double depth = 0;
        for (int i = 0; i < COUNT; i++)
            depth += (near[i] - 100) / COUNT;
        for (int i = 0; i < COUNT; i++)
            assert_near(far[i] - 100, depth, 0.25 * depth);
        free(near), free(far);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slip_faces_lie_at_the_angle_of_repose_and_backs_are_gentle),
        cmocka_unit_test(a_shifting_wind_turns_ridges_along_it_and_then_to_stars),
        cmocka_unit_test(no_sand_and_the_sea_bed_are_left_as_they_were),
        cmocka_unit_test(dunes_are_sand_also_under_other_nodes_and_the_ground_between_is_not),
        cmocka_unit_test(the_default_window_can_be_put_on_the_sand_rather_than_the_peak),
        cmocka_unit_test(a_sample_is_the_same_alone_as_among_others_and_as_a_point),
        cmocka_unit_test(near_and_far_views_have_the_same_dunes),
        cmocka_unit_test(from_afar_dunes_show_as_their_mean_depth_and_not_as_stripes),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
