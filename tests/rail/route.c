/* Lines between two places. */
#include "rail/surveyor.h"

#define LAKELAND "noise scale=1400 octaves=5 factor=220 offset=25"

static ffl_route_options between(ffl_way way, double from_x, double from_z, double to_x, double to_z)
{
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = (int32_t)way;
    options.from_x = from_x;
    options.from_z = from_z;
    options.to_x = to_x;
    options.to_z = to_z;
    return options;
}

/* Checks the line, and returns its place at half way. */
static ffl_line_point check_route(const ffl_world *world, ffl_route_options o, tally *sums)
{
    ffl_line *line;
    OK(ffl_world_route(world, &o, &line, NULL, &error));
    bool rail = o.way == FFL_WAY_RAIL;
    survey_line(line, world,
                o.max_grade > 0 ? o.max_grade
                : rail          ? 0.035
                                : 0.1,
                o.min_radius > 0 ? o.min_radius
                : rail           ? 300
                                 : 15,
                sums);
    assert_between(sums->tallest_deck, 0, o.max_deck > 0 ? o.max_deck : rail ? 120 : 60);
    ffl_line_point start = point_at(line, -1), end = point_at(line, INFINITY);
    assert_true(start.x == o.from_x && start.z == o.from_z);
    assert_near(hypot(end.x - o.to_x, end.z - o.to_z), 0, 1e-3);
    assert_between(start.y - start.ground - start.water, 0, 4);
    assert_between(end.y - end.ground - end.water, 0, 4);
    ffl_line_point middle = point_at(line, 0.5 * ffl_line_get_info(line)->length);
    ffl_line_destroy(line);
    return middle;
}

static void routes_keep_to_their_limits(void **state)
{
    uint64_t dice = 5;
    tally sums = {0};
    for (int seed = 0; seed < 12; seed++) {
        ffl_world *world = new_world(*state, (uint64_t)seed, LAKELAND);
        ffl_way way = seed % 2 ? FFL_WAY_ROAD : FFL_WAY_RAIL;
        double x = seed % 3 ? 0 : 1e9, far = way == FFL_WAY_ROAD ? 900 : 4000;
        ffl_route_options o =
            between(way, x, -x, x + roll_real(&dice, -far, far), roll_real(&dice, 0.2 * far, far) - x);
        if (seed >= 6) {
            o.max_grade = roll_real(&dice, 0.02, 0.2);
            o.min_radius = roll_real(&dice, 10, 500);
        }
        sums.tallest_deck = 0;
        check_route(world, o, &sums);
        ffl_world_destroy(world);
    }
    for (int structure = 0; structure <= FFL_STRUCTURE_TUNNEL; structure++)
        assert_true(sums.structures[structure] > 0);
}

static void on_a_plain_the_line_is_straight(void **state)
{
    ffl_world *world = new_world(*state, 1, "constant value=20");
    for (int length = 10; length < 20000; length *= 9) {
        tally sums = {0};
        check_route(world, between(FFL_WAY_RAIL, 3, 4, 3 + 0.6 * length, 4 - 0.8 * length), &sums);
        assert_near(sums.length, length, 1e-3 * length);
        assert_true(sums.structures[FFL_STRUCTURE_AT_GRADE] == sums.length);
    }
    ffl_world_destroy(world);
}

static void a_line_goes_round_a_hill_and_a_lake_but_through_a_range(void **state)
{
    const char *const obstacles[] = {
        "radial x=2500 z=100 radius=800 inside=500 outside=20",
        "radial x=2500 z=100 radius=800 plateau=0.8 inside=-30 outside=8",
        ("constant value=20; stamp source=@1 shape=path height=400 width=200 "
         "blend=150 points=2500,-1e5,2500,1e5,")};
    for (int i = 0; i < 3; i++) {
        ffl_world *world = new_world(*state, 1, obstacles[i]);
        tally sums = {0};
        ffl_line_point middle = check_route(world, between(FFL_WAY_RAIL, 0, 0, 5000, 0), &sums);
        assert_true(sums.structures[FFL_STRUCTURE_BRIDGE] == 0);
        assert_between(sums.structures[FFL_STRUCTURE_TUNNEL], i < 2 ? 0 : 400, i < 2 ? 0 : 500);
        assert_between(middle.z, i < 2 ? -900 : -100, i < 2 ? -500 : 100);
        ffl_world_destroy(world);
    }
}

static void a_road_climbs_a_hillside_in_hairpins(void **state)
{
    /* A slope of 30%, between two drops that leave no room to traverse it. */
    ffl_world *world = new_world(*state, 1,
                                 "constant value=1; stamp source=@1 shape=path width=240 blend=0 "
                                 "points=0,-200,0,800, heights=400,700,");
    tally sums = {0};
    check_route(world, between(FFL_WAY_ROAD, 0, 0, 0, 600), &sums);
    assert_between(sums.length, 1800, 2800);
    assert_between(sums.near_ground / sums.length, 0.9, 1);
    assert_between(sums.tightest_radius, 15, 40);
    ffl_world_destroy(world);
}

/* Down a cone that is far too steep for any straight line. */
static void lines_wind_to_gain_height(void **state)
{
    ffl_world *world = new_world(*state, 1, "radial radius=700 inside=260 outside=10");
    for (int way = 0; way < 2; way++) {
        tally sums = {0};
        ffl_route_options o = between((ffl_way)way, 0, 0, 800, 100);
        o.max_deck =
            way == FFL_WAY_RAIL ? 300 : 0; /* a train cannot turn until it is far from the summit */
        check_route(world, o, &sums);
        assert_between(sums.length * (way == FFL_WAY_RAIL ? 0.035 : 0.1), 250, 400);
    }
    ffl_world_destroy(world);
}

static void a_road_winds_up_a_steep_cone_on_the_ground(void **state)
{
    const char *const cones[] = {"radial radius=1500 inside=900 outside=10",
                                 "radial radius=300 inside=600 outside=10"};
    for (int i = 0; i < 2; i++) {
        ffl_world *world = new_world(*state, 1, cones[i]);
        tally sums = {0};
        check_route(world, between(FFL_WAY_ROAD, 0, i ? 400 : 3500, 0, 0), &sums);
        assert_between(sums.within_8_m / sums.length, 0.9, 1);
        ffl_world_destroy(world);
    }
}

static void in_mountains_roads_keep_to_the_ground_and_no_deck_is_high(void **state)
{
    uint64_t dice = 3;
    for (uint64_t seed = 0; seed < 4; seed++) {
        ffl_world *world =
            new_world(*state, seed, "noise sum=ridged scale=2500 octaves=5 factor=500 offset=700");
        double x = roll_real(&dice, 1000, 2000), z = roll_real(&dice, -2000, 2000);
        tally road = {0};
        check_route(world, between(FFL_WAY_ROAD, 0, 0, x, z), &road);
        assert_between(road.within_8_m / road.length, 0.85, 1);
        check_route(world, between(FFL_WAY_RAIL, 0, 0, 2 * x, 2 * z), &(tally){0});
        ffl_world_destroy(world);
    }
}

/* Two plateaus, with a gorge between them that is 200 m deep and has no end. */
static void a_gorge_is_crossed_as_high_as_max_deck_allows(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "constant value=220; stamp source=@1 shape=path height=20 width=40 "
                                 "blend=80 points=400,-1e5,400,1e5,");
    ffl_route_options o = between(FFL_WAY_RAIL, -3000, 0, 4000, 0);
    tally usual = {0}, high = {0};
    check_route(world, o, &usual);
    o.max_deck = 250;
    check_route(world, o, &high);
    assert_between(high.tallest_deck, 180, 250);
    ffl_world_destroy(world);
}

/* The warp carries the lakes and rivers away from where they were dug. */
static void a_route_bridges_the_water_that_is_seen(void **state)
{
    ffl_world *world = new_world(*state, 2, WARPED_LAKES);
    ffl_window view = {0};
    OK(ffl_world_find_window(world, &view, NULL, &error));
    double x = ((double)view.column + 0.5 * (view.width - 1)) * view.spacing_x,
           z = ((double)view.row + 0.5 * (view.height - 1)) * view.spacing_z;
    tally sums = {0};
    check_route(world, between(FFL_WAY_ROAD, x - 1500, z, x + 1500, z + 1000), &sums);
    assert_true(sums.structures[FFL_STRUCTURE_BRIDGE] > 0);
    ffl_world_destroy(world);
}

static void close_ends_that_are_too_steep_for_a_straight_line_are_joined(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "constant value=1; stamp source=@1 shape=path width=5000 blend=0 "
                                 "points=0,-2000,0,2000, heights=100,900,");
    for (int apart = 11; apart < 100; apart += 17) {
        check_route(world, between(FFL_WAY_ROAD, 0, 0, 0.8 * apart, 0.6 * apart), &(tally){0});
        check_route(world, between(FFL_WAY_RAIL, 0, 0, 4 * apart, apart), &(tally){0});
    }
    ffl_world_destroy(world);
}

static void a_long_road_is_found_in_passes(void **state)
{
    ffl_world *world = new_world(*state, 3, "noise scale=2500 octaves=3 factor=150 offset=150");
    tally sums = {0};
    check_route(world, between(FFL_WAY_ROAD, 0, 0, 5000, 2000), &sums);
    assert_between(sums.length, 5385, 7000);
    assert_between(sums.structures[FFL_STRUCTURE_AT_GRADE] / sums.length, 0.7, 1);
    ffl_world_destroy(world);
}

static void check_refusal(const ffl_world *world, ffl_route_options o, ffl_status status,
                          const char *field)
{
    ffl_line *line = (ffl_line *)&o;
    ffl_error error;
    assert_int_equal(ffl_world_route(world, &o, &line, NULL, &error), status);
    assert_string_equal(error.field, field);
    assert_null(line);
}

static void an_impossible_request_names_its_limit(void **state)
{
    ffl_world *peak = new_world(*state, 1, "radial radius=1000 inside=2000 outside=10");
    ffl_route_options o = between(FFL_WAY_RAIL, 0, 0, 1000, 0);
    check_refusal(peak, o, FFL_ERROR_LIMIT, "max_deck");
    o.max_deck = 5;
    check_refusal(peak, o, FFL_ERROR_ARGUMENT, "max_deck");
    o.max_deck = 0;
    o.max_grade = 0.004;
    check_refusal(peak, o, FFL_ERROR_LIMIT, "max_grade");
    o.max_grade = 3.5;
    check_refusal(peak, o, FFL_ERROR_ARGUMENT, "max_grade");
    o = between(FFL_WAY_ROAD, 0, 0, 1000, 0);
    o.min_radius = NAN;
    check_refusal(peak, o, FFL_ERROR_ARGUMENT, "min_radius");
    check_refusal(peak, between((ffl_way)2, 0, 0, 1000, 0), FFL_ERROR_ARGUMENT, "way");
    check_refusal(peak, between(FFL_WAY_RAIL, 0, 0, 0, 0), FFL_ERROR_ARGUMENT, "to_x");
    check_refusal(peak, between(FFL_WAY_RAIL, 0, 0, 3e5, 0), FFL_ERROR_ARGUMENT, "to_x");
    check_refusal(peak, between(FFL_WAY_RAIL, NAN, 0, 9, 0), FFL_ERROR_ARGUMENT, "from_x");
    ffl_world_destroy(peak);

    /* The map is too small for a train to wind up this hill, but not for a road. */
    ffl_world *map = new_map(*state, 4, 500, 500, 150, NULL);
    float *heights = sample_heights(map, square_cells(1, 1, 9, 9, 50));
    int top = 0, foot = 0;
    for (int i = 0; i < 81; i++) {
        top = heights[i] > heights[top] ? i : top;
        foot = heights[i] < heights[foot] ? i : foot;
    }
    free(heights);
    const int places[] = {top % 9 + 1, top / 9 + 1, foot % 9 + 1, foot / 9 + 1};
    o = between(FFL_WAY_RAIL, 50 * places[0], 50 * places[1], 50 * places[2], 50 * places[3]);
    check_refusal(map, o, FFL_ERROR_LIMIT, "min_radius");
    o.way = FFL_WAY_ROAD;
    check_route(map, o, &(tally){0});
    check_refusal(map, between(FFL_WAY_ROAD, 0, 0, 501, 0), FFL_ERROR_ARGUMENT, "to_x");
    ffl_world_destroy(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_keep_to_their_limits),
        cmocka_unit_test(on_a_plain_the_line_is_straight),
        cmocka_unit_test(a_line_goes_round_a_hill_and_a_lake_but_through_a_range),
        cmocka_unit_test(a_road_climbs_a_hillside_in_hairpins),
        cmocka_unit_test(lines_wind_to_gain_height),
        cmocka_unit_test(a_road_winds_up_a_steep_cone_on_the_ground),
        cmocka_unit_test(in_mountains_roads_keep_to_the_ground_and_no_deck_is_high),
        cmocka_unit_test(a_gorge_is_crossed_as_high_as_max_deck_allows),
        cmocka_unit_test(a_route_bridges_the_water_that_is_seen),
        cmocka_unit_test(close_ends_that_are_too_steep_for_a_straight_line_are_joined),
        cmocka_unit_test(a_long_road_is_found_in_passes),
        cmocka_unit_test(an_impossible_request_names_its_limit),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
