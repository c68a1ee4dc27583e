/* The lines of the roads in a recipe: their waypoints, their junctions, and when they are planned. */
#include "rail/surveyor.h"

#include <stdio.h>

#define HILLS "noise scale=1400 octaves=5 factor=200 offset=190"

static ffl_node add_road(ffl_recipe *recipe, const char *params, int number, const double *points,
                         size_t count)
{
    char text[100];
    snprintf(text, sizeof text, "road name=r%d %s", number, params);
    ffl_node node = add_node(recipe, text);
    OK(ffl_recipe_set_list(recipe, node, "points", points, 2 * count, &error));
    return node;
}

static ffl_world *world_of(const ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    return world;
}

/* Finds the first place, from `*distance` on, where the line passes within `reach` of a point. */
static bool passes(const ffl_line *line, double x, double z, double reach, double *distance)
{
    while (*distance < ffl_line_get_info(line)->length + 0.1) {
        const ffl_line_point p = point_at(line, *distance);
        const double apart = hypot(p.x - x, p.z - z);
        if (apart <= reach)
            return true;
        *distance += fmax(apart - reach, 0.1);
    }
    return false;
}

/* Where two lines cross, they are level or well apart. Returns how many pegs were level. */
static int check_meetings(const ffl_line *a, const ffl_line *b)
{
    int level = 0;
    for (int metres = 0; metres < ffl_line_get_info(a)->length; metres++) {
        const ffl_line_point p = point_at(a, metres);
        for (double along = a == b ? metres + 100 : 0; passes(b, p.x, p.z, 1, &along);) {
            const ffl_line_point q = point_at(b, along), *upper = p.y > q.y ? &p : &q,
                                 *lower = p.y > q.y ? &q : &p;
            level += upper->y - lower->y < 0.5;
            assert_true(upper->y - lower->y < 0.5 ||
                        (upper->y - lower->y > 6.8 && (upper->structure == FFL_STRUCTURE_BRIDGE ||
                                                       lower->structure == FFL_STRUCTURE_TUNNEL)));
            along += 3;
        }
    }
    return level;
}

static void a_line_passes_each_waypoint_in_turn_within_its_limits(void **state)
{
    uint64_t dice = 8;
    for (int seed = 0; seed < 6; seed++) {
        const bool is_rail = seed >= 4;
        double points[2 * 5];
        for (size_t i = 0; i < COUNT_OF(points); i++)
            points[i] = roll_real(&dice, -1, 1) * (is_rail ? 2500 : 400);
        ffl_recipe *recipe = new_recipe(*state, (uint64_t)seed, seed % 2 ? HILLS : "constant value=20");
        ffl_world *natural = world_of(recipe);
        add_road(recipe, is_rail ? "way=rail" : "", 0, points, 5);
        ffl_world *world = world_of(recipe);
        ffl_line *line = new_road(world, "r0");
        survey_line(line, natural, is_rail ? 0.035 : 0.1, is_rail ? 300 : 15,
                    &(tally){.has_junctions = true});
        check_meetings(line, line);
        double distance = 0;
        for (int i = 0; i < 5; i++)
            assert_true(passes(line, points[2 * i], points[2 * i + 1], 0.5, &distance));

        /* A route through the same places is the same line. */
        ffl_route_options o;
        ffl_route_options_init(&o, sizeof o);
        o.way = is_rail ? FFL_WAY_RAIL : FFL_WAY_ROAD;
        o.from_x = points[0], o.from_z = points[1], o.to_x = points[8], o.to_z = points[9];
        o.via = points + 2;
        o.via_count = 3;
        ffl_line *route;
        OK(ffl_world_route(world, &o, &route, NULL, &error));
        assert_true(hash_line(route) == hash_line(line));
        ffl_line_destroy(route);
        ffl_line_destroy(line);
        ffl_world_destroy(world);
        ffl_world_destroy(natural);
        ffl_recipe_destroy(recipe);
    }
}

/* A fix every 5 m, each up to 2 m out, along a winding road. */
static void a_recorded_track_is_followed_without_its_noise(void **state)
{
    enum { FIXES = 400 };
    double points[2 * FIXES];
    uint64_t dice = 2;
    for (int i = 0; i < FIXES; i++) {
        points[2 * i] = 4 * i + roll_real(&dice, -2, 2);
        points[2 * i + 1] = 80 * sin(i / 20.0) + roll_real(&dice, -2, 2);
    }
    ffl_recipe *recipe = new_recipe(*state, 1, "noise scale=600 octaves=5 factor=25 offset=60");
    add_road(recipe, "", 0, points, FIXES);
    ffl_world *world = world_of(recipe);
    ffl_line *line = new_road(world, "r0");
    double distance = 0;
    for (int i = 0; i < FIXES; i += 2)
        assert_true(passes(line, 4 * i, 80 * sin(i / 20.0), 3, &distance));
    assert_between(ffl_line_get_info(line)->tightest_radius, 35, 90);
    ffl_line_destroy(line);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static void roads_that_cross_are_level_or_well_apart(void **state)
{
    enum { ROADS = 9 };
    uint64_t dice = 5;
    ffl_recipe *recipe = new_recipe(*state, 5, HILLS);
    for (int n = 0; n < ROADS; n++) {
        double points[4];
        for (int i = 0; i < 4; i++)
            points[i] = roll_real(&dice, -450, 450);
        add_road(recipe, "", n, points, 2);
    }
    ffl_world *world = world_of(recipe);
    ffl_line *lines[ROADS];
    int level = 0;
    for (int n = ROADS - 1; n >= 0; n--) {
        const char name[] = {'r', (char)('0' + n), 0};
        lines[n] = new_road(world, name);
        assert_between(ffl_line_get_info(lines[n])->steepest_grade, 0, 0.1);
        for (int later = n + 1; later < ROADS; later++)
            level += check_meetings(lines[n], lines[later]);
    }
    assert_true(level > 10);
    for (int n = 0; n < ROADS; n++)
        ffl_line_destroy(lines[n]);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static void a_road_meets_the_main_line(void **state)
{
    ffl_recipe *recipe = new_recipe(
        *state, 2, "railway; noise scale=900 octaves=3 factor=25 offset=60; world railway=@1");
    ffl_world *before = world_of(recipe);
    ffl_line *leg = new_leg(before, 0);
    const ffl_line_point p = point_at(leg, 3000);
    const double x = 300 * p.heading_z, z = -300 * p.heading_x;
    add_road(recipe, "", 0, (double[]){p.x - x, p.z - z, p.x + x, p.z + z}, 2);
    ffl_world *world = world_of(recipe);
    ffl_line *road = new_road(world, "r0"), *same = new_leg(world, 0);
    assert_true(hash_line(same) == hash_line(leg));
    assert_true(check_meetings(road, leg) > 0);
    ffl_line_destroy(leg);
    ffl_line_destroy(same);
    ffl_line_destroy(road);
    ffl_world_destroy(before);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static ffl_status note_road(void *user, size_t index, const char *name, const ffl_line *line)
{
    assert_true(strtoul(name + 1, NULL, 10) == index && ffl_line_get_info(line)->length >= 150);
    ++*(int *)user;
    return FFL_OK;
}

/* Each road of a long chain starts where the one before ends. The first cannot be built. */
static void only_roads_near_a_window_are_planned(void **state)
{
    enum { ROADS = 1000 };
    ffl_recipe *recipe = new_recipe(*state, 1, "noise scale=900 factor=30 offset=60");
    const ffl_node first =
        add_road(recipe, "max_grade=0.001 min_radius=7", 0, (double[]){0, 0, 50, 0, 100, 0, 150, 0}, 4);
    OK(ffl_recipe_set_line(recipe, first, 12, &error));
    for (int n = 1; n < ROADS; n++)
        add_road(recipe, "", n, (double[]){150 * n, 0, 150 * n + 150, 0}, 2);
    ffl_world *world = world_of(recipe);
    assert_int_equal(ffl_world_count_roads(world), ROADS);
    ffl_window window = square_cells(70000, -64, 129, 129, 2);
    int visits = 0;
    OK(ffl_world_roads(world, &window, note_road, &visits, NULL, &error));
    assert_int_equal(visits, 3);
    window.column = 500;
    free(sample_heights(world, window));
    window.column = 0;
    float heights[129 * 129];
    for (int n = 0; n < 2; n++)
        REFUSED(FFL_ERROR_LIMIT, "recipe:12: road \"r0\": near point",
                ffl_world_sample(world, &window, &(ffl_target){.data = heights}, 1, NULL, &error));

    /* Moving a road changes nothing far along the chain. */
    set_params(recipe, first, "points=0,50,150,0,");
    ffl_world *moved = world_of(recipe);
    const ffl_area far = {20000, 0, 20100, 100}, near = {0, 0, 100, 100};
    assert_true(ffl_world_area_key(moved, &far, 2) == ffl_world_area_key(world, &far, 2));
    assert_true(ffl_world_area_key(moved, &near, 2) != ffl_world_area_key(world, &near, 2));
    ffl_world_destroy(moved);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static void a_road_that_makes_no_sense_is_refused_at_once(void **state)
{
    const char *const cases[][2] = {{"points=10,10,900,10,", "off the map"},
                                    {"points=10,10,12,10,", "from 10 m to 200 km"},
                                    {"points=10,10,90,10, way=rail width=3", "is for a road"},
                                    {"points=10,10,90,10, min_radius=6", "cannot turn"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ffl_recipe *recipe = new_map_recipe(*state, 1, 500, 500, 20);
        set_params(recipe, add_node(recipe, "road name=lane"), cases[i][0]);
        ffl_world *world;
        REFUSED(FFL_ERROR_RECIPE, cases[i][1], ffl_world_create(recipe, &world, &error));
        ffl_recipe_destroy(recipe);
    }
    ffl_world *world =
        new_world(*state, 1, "constant value=1; pad name=lane x=0 z=0 radius=9 height=1");
    ffl_line *line;
    REFUSED(FFL_ERROR_ARGUMENT, "no road is named", ffl_world_road(world, "lane", &line, NULL, &error));
    ffl_world_destroy(world);
}

/* Fails each allocation in turn, of two roads that cross and one that has a waypoint. */
static void running_out_of_memory_leaks_nothing(void **state)
{
    (void)state;
    for (long call = 1;; call++) {
        ledger books = {0};
        ffl_context_options options = options_with_ledger(&books, 1);
        ffl_context *context;
        OK(ffl_context_create(&options, &context, &error));
        ffl_world *world = new_world(context, 1,
                                     "noise scale=90 factor=3 offset=60; road points=-40,0,0,9,40,0,; "
                                     "road name=b points=0,-40,0,40,");
        books.fail_at = books.calls + call;
        ffl_line *line;
        const ffl_status status = ffl_world_road(world, "b", &line, NULL, NULL);
        const bool failed = books.calls >= books.fail_at;
        assert_true(status == FFL_OK || (failed && status == FFL_ERROR_MEMORY));
        ffl_line_destroy(line);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
        assert_int_equal(books.live_bytes, 0);
        if (!failed)
            return;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_passes_each_waypoint_in_turn_within_its_limits),
        cmocka_unit_test(a_recorded_track_is_followed_without_its_noise),
        cmocka_unit_test(roads_that_cross_are_level_or_well_apart),
        cmocka_unit_test(a_road_meets_the_main_line),
        cmocka_unit_test(only_roads_near_a_window_are_planned),
        cmocka_unit_test(a_road_that_makes_no_sense_is_refused_at_once),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
