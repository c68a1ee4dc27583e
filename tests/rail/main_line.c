/* The endless main line, and its loop on a heightmap. */
#include "rail/surveyor.h"

#include <stdio.h>

#define ISLANDS "landmasses size=40000 land=0.37 height=1900"
#define ATOLLS "noise scale=3000 octaves=4 factor=120 offset=5"

static void check_join(const ffl_line *before, const ffl_line *after)
{
    const ffl_line_info *a = ffl_line_get_info(before), *b = ffl_line_get_info(after);
    ffl_line_point end = point_at(before, a->length), start = point_at(after, 0);
    assert_true(end.x == start.x && end.y == start.y && end.z == start.z);
    assert_true(end.heading_x == start.heading_x && end.heading_z == start.heading_z);
    assert_true(a->platforms[1] == b->platforms[0]);
    const ffl_line_point sides[] = {point_at(before, a->length - a->platforms[1]),
                                    point_at(after, b->platforms[0]), end, start};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        assert_near(sides[i].y, start.y, 1e-6);
        assert_near(sides[i].grade, 0, 1e-6);
        assert_near(sides[i].curvature, 0, 1e-6);
        assert_true(b->platforms[0] == 0 || sides[i].water == 0);
    }
}

/* Returns how many of the legs start at a station. */
static int check_legs(const ffl_world *world, int64_t first, int count, double max_grade,
                      double min_radius, tally *sums)
{
    int stations = 0;
    ffl_line *before = NULL;
    for (int64_t leg = first; leg < first + count; leg++) {
        ffl_line *line = new_leg(world, leg);
        survey_line(line, world, max_grade, min_radius, sums);
        if (before)
            check_join(before, line);
        stations += ffl_line_get_info(line)->platforms[0] > 0;
        ffl_line_destroy(before);
        before = line;
    }
    ffl_line_destroy(before);
    return stations;
}

static void on_islands_the_line_keeps_to_the_land_and_near_the_ground(void **state)
{
    for (uint64_t seed = 7; seed <= 8; seed++) {
        ffl_world *world = new_world(*state, seed, ISLANDS);
        tally sums = {0};
        assert_true(check_legs(world, 0, 3, 0.035, 300, &sums) >= 2);
        assert_between(sums.on_land / sums.length, 0.4, 1);
        assert_between(sums.near_ground / sums.on_land, 0.7, 1);
        ffl_world_destroy(world);
    }
}

/* The best ground for this station has a brook 225 m off, where the line is still level. */
static void a_station_leaves_room_to_bridge_a_stream(void **state)
{
    ffl_world *world = new_world(
        *state, 9, "landmasses size=200000 land=0.33 height=3400 ruggedness=0.45 rivers=0.45");
    ffl_line *line = new_leg(world, 10);
    int wet = 0;
    for (int metres = 0; metres < ffl_line_get_info(line)->length; metres++) {
        ffl_line_point p = point_at(line, metres);
        wet += p.water > 0;
        assert_true(p.water == 0 || p.structure == FFL_STRUCTURE_TUNNEL || p.y > p.ground + p.water);
    }
    assert_true(wet > 0);
    ffl_line_destroy(line);
    ffl_world_destroy(world);
}

static void check_above_water(const ffl_line *line, const ffl_world *world)
{
    for (int metres = 0; metres < ffl_line_get_info(line)->length; metres += 2) {
        ffl_line_point p = point_at(line, metres);
        ffl_window cell = square_cells(llround(p.x / 2), llround(p.z / 2), 1, 1, 2);
        float water, bed;
        const ffl_target targets[] = {{.layer = FFL_LAYER_WATER, .data = &water}, {.data = &bed}};
        OK(ffl_world_sample(world, &cell, targets, 2, NULL, &error));
        assert_true(water == 0 || p.y > bed + water ||
                    (p.structure == FFL_STRUCTURE_TUNNEL && p.y < bed - 6));
    }
}

/* The line is laid along the valleys as they were dug, and the warp then moves their streams. One of
 * those now runs across the approach to the station that ends leg 2. */
static void a_leg_that_the_worlds_own_water_drowns_is_laid_again(void **state)
{
    ffl_world *world = new_world(*state, 2, WARPED_LAKES);
    ffl_line *legs[3];
    for (int i = 0; i < 3; i++) {
        legs[i] = new_leg(world, i + 1);
        check_above_water(legs[i], world);
        if (i > 0)
            check_join(legs[i - 1], legs[i]);
    }
    assert_near(ffl_line_get_info(legs[0])->length, 12406, 0.5); /* as released, since it is dry */
    for (int i = 0; i < 3; i++)
        ffl_line_destroy(legs[i]);
    ffl_world_destroy(world);
}

static void a_leg_keeps_out_of_the_ponds_of_a_bared_sea_bed(void **state)
{
    ffl_world *world =
        new_world(*state, 4,
                  "railway; landmasses size=12000 land=0.2 height=300; world railway=@1 sea_level=-30");
    ffl_line *line = new_leg(world, 0);
    check_above_water(line, world);
    int wet = 0;
    for (int metres = 0; metres < ffl_line_get_info(line)->length; metres += 10) {
        ffl_line_point p = point_at(line, metres);
        wet += p.water > 0 && p.ground > -30 && p.ground + p.water < 0;
    }
    assert_true(wet > 0);
    ffl_line_destroy(line);
    ffl_world_destroy(world);
}

static void a_leg_is_laid_on_the_ground_that_features_leave(void **state)
{
    ffl_recipe *recipe = new_recipe(*state, 1, "constant value=20");
    ffl_world *plain, *world;
    OK(ffl_world_create(recipe, &plain, &error));
    ffl_line *before = new_leg(plain, 0);
    const ffl_line_point p = point_at(before, 5000);
    const ffl_node pad = add_node(recipe, "pad radius=300 height=90");
    OK(ffl_recipe_set_number(recipe, pad, "x", p.x, &error));
    OK(ffl_recipe_set_number(recipe, pad, "z", p.z, &error));
    OK(ffl_world_create(recipe, &world, &error));
    ffl_line *line = new_leg(world, 0);
    survey_line(line, world, 0.035, 300, &(tally){0});
    ffl_line_destroy(before);
    ffl_line_destroy(line);
    ffl_world_destroy(plain);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

/* The pad is too wide to go round, and 3 m over the plain. */
static void the_main_line_crosses_a_pad_flush_and_leaves_it_level(void **state)
{
    ffl_world *world =
        new_world(*state, 1,
                  "railway; constant value=20; pad points=5000,-1e5,5300,-1e5,5300,1e5,5000,1e5, "
                  "height=23 bank=0; world railway=@1");
    ffl_line *line = new_leg(world, 0);
    int on_pad = 0;
    for (int metres = 0; metres < ffl_line_get_info(line)->length; metres += 2) {
        const ffl_line_point p = point_at(line, metres);
        if (p.x <= 5000 || p.x >= 5300)
            continue;
        float height;
        OK(ffl_world_points(world, &p.x, NULL, &p.z, 1, 1, &height, &error));
        assert_near(height, 23, 0);
        assert_near(p.y, 23 + ffl_line_get_info(line)->bed_depth, 0.01);
        on_pad++;
    }
    assert_true(on_pad > 100);
    ffl_line_destroy(line);
    ffl_world_destroy(world);
}

/* The map has only just room for the loop, and streams run all over it. */
static void check_cramped_loop(ffl_context *context, uint64_t seed, double max_grade, tally *sums)
{
    ffl_recipe *recipe = new_map_recipe(context, seed, 3000, 3000, 200);
    add_node(recipe, "erode source=@1");
    set_params(recipe, FFL_ROOT, "height=@2");
    ffl_world *natural, *world;
    OK(ffl_world_create(recipe, &natural, &error));
    OK(ffl_recipe_set_number(recipe, add_node(recipe, "railway"), "max_grade", max_grade, &error));
    set_params(recipe, FFL_ROOT, "railway=@3");
    OK(ffl_world_create(recipe, &world, &error));
    ffl_line *before = new_leg(world, -1);
    for (int leg = 0; leg < 4; leg++) {
        ffl_line *line = new_leg(world, leg);
        survey_line(line, natural, max_grade, 300, sums);
        check_join(before, line);
        ffl_line_destroy(before);
        before = line;
    }
    ffl_line_destroy(before);
    ffl_world_destroy(world);
    ffl_world_destroy(natural);
    ffl_recipe_destroy(recipe);
}

static void a_cramped_loop_clears_its_streams(void **state)
{
    tally sums = {.may_be_tight = true};
    check_cramped_loop(*state, 0, 0.035, &sums); /* which has to be lifted */
    check_cramped_loop(*state, 1, 0.005, &sums);
    check_cramped_loop(*state, 3, 0.035, &sums); /* which passes close under a stream */
    assert_true(sums.shallow_tunnel > 0);
}

/* Across the ends of sections and regions, and out to the edge of the world. */
static void legs_join_everywhere(void **state)
{
    const int64_t firsts[] = {-1, 7, 63, -64 * 1500 - 1, 97656250};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        ffl_world *world = new_world(*state, i, ATOLLS);
        check_legs(world, firsts[i], 2, 0.035, 300, &(tally){0});
        ffl_line *line;
        REFUSED(FFL_ERROR_LIMIT, "edge of the world",
                ffl_world_leg(world, INT64_MIN, &line, NULL, &error));
        ffl_world_destroy(world);
    }
}

static void any_ground_carries_the_line(void **state)
{
    const struct {
        const char *nodes;
        double max_grade, min_radius;
    } cases[] = {
        {"noise scale=9000 octaves=5 factor=9000 offset=9000", 0.035, 300},
        {"noise scale=300 octaves=2 factor=600", 0.01, 900},
        {"noise scale=2000 octaves=3 factor=300 offset=100", 0.12, 60},
        {"constant value=-500", 0.035, 300},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char nodes[256];
        snprintf(nodes, sizeof nodes, "railway max_grade=%g min_radius=%g; %s; world railway=@1",
                 cases[i].max_grade, cases[i].min_radius, cases[i].nodes);
        ffl_world *world = new_world(*state, i, nodes), *natural = new_world(*state, i, cases[i].nodes);
        ffl_line *line = new_leg(world, (int64_t)i);
        survey_line(line, natural, cases[i].max_grade, cases[i].min_radius, &(tally){0});
        ffl_line_destroy(line);
        ffl_world_destroy(world);
        ffl_world_destroy(natural);
    }
}

static void a_heightmap_gets_a_loop_within_its_edges(void **state)
{
    uint64_t dice = 11;
    for (uint64_t seed = 0; seed < 8; seed++) {
        double width = 2400 + 1100 * (double)(seed * seed) / 4, depth = width * roll_real(&dice, 1, 3);
        ffl_world *world = new_map(*state, seed, width, depth, roll_real(&dice, 20, 600), NULL);
        ffl_line *first = new_leg(world, 0);
        int legs = ffl_line_get_info(first)->loop_legs;
        assert_between(legs, 4, 48);
        check_legs(world, -1, legs + 1, 0.035, 300, &(tally){.is_on_plain_map = true});
        for (int leg = 1; leg <= legs; leg++) {
            ffl_line *line = new_leg(world, leg);
            const ffl_area *b = &ffl_line_get_info(line)->bounds;
            assert_true(b->west > 0 && b->north > 0 && b->east < width && b->south < depth);
            assert_true((hash_line(line) == hash_line(first)) == (leg == legs));
            ffl_line_destroy(line);
        }
        ffl_line_destroy(first);
        ffl_world_destroy(world);
    }
    ffl_world *small = new_map(*state, 1, 2300, 5000, 50, NULL);
    ffl_line *line;
    REFUSED(FFL_ERROR_LIMIT, "needs 2400 m", ffl_world_leg(small, 0, &line, NULL, &error));
    ffl_world_destroy(small);
}

static void find_legs_finds_each_leg_where_it_runs(void **state)
{
    ffl_world *world = new_world(*state, 1, ATOLLS);
    int64_t first, count;
    for (int64_t leg = 7; leg <= 8; leg++) {
        ffl_line *line = new_leg(world, leg);
        for (int i = 0; i <= 20; i++) {
            ffl_line_point p = point_at(line, ffl_line_get_info(line)->length * i / 20);
            ffl_window spot = square_cells(llround(p.x), llround(p.z), 1, 1, 1);
            OK(ffl_world_find_legs(world, &spot, &first, &count, NULL, &error));
            assert_true(first <= leg && leg < first + count && count <= 2);
            spot.row += 1000000;
            OK(ffl_world_find_legs(world, &spot, &first, &count, NULL, &error));
            assert_true(count == 0 && llabs(first - leg) <= 1);
        }
        ffl_line_destroy(line);
    }
    ffl_world_destroy(world);
}

static ffl_status count_fine_samples(void *user, const double *x, const double *z, size_t count,
                                     double spacing, float *values, ffl_error *error)
{
    (void)x;
    (void)z;
    (void)error;
    *(size_t *)user += spacing == 2 ? count : 0;
    for (size_t i = 0; i < count; i++)
        values[i] = 30;
    return FFL_OK;
}

/* On eroded land, the ground that one long leg needs can push the leg before it out of any cache. */
static void a_window_plans_each_leg_once_however_small_the_cache(void **state)
{
    (void)state;
    size_t samples[2] = {0};
    for (int i = 0; i < 2; i++) {
        ffl_context_options options;
        ffl_context_options_init(&options, sizeof options);
        options.threads = 1;
        options.cache_bytes = i ? 100000 : options.cache_bytes;
        ffl_context *context;
        OK(ffl_context_create(&options, &context, &error));
        ffl_recipe *recipe = new_recipe(context, 1, "railway; callback; world railway=@1");
        ffl_sampler sampler;
        ffl_sampler_init(&sampler, sizeof sampler);
        sampler.low = sampler.high = 30;
        sampler.sample = count_fine_samples;
        sampler.user = &samples[i];
        OK(ffl_recipe_set_sampler(recipe, 2, &sampler, &error));
        ffl_world *world;
        OK(ffl_world_create(recipe, &world, &error));
        ffl_window spot = square_cells(0, 0, 3, 3, 8);
        OK(ffl_world_find_window(world, &spot, NULL, &error));
        free(sample_heights(world, spot));
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipe);
        ffl_context_destroy(context);
    }
    assert_true(samples[0] > 30000);
    assert_between((double)samples[1], 0, 1.5 * (double)samples[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_islands_the_line_keeps_to_the_land_and_near_the_ground),
        cmocka_unit_test(a_station_leaves_room_to_bridge_a_stream),
        cmocka_unit_test(a_leg_that_the_worlds_own_water_drowns_is_laid_again),
        cmocka_unit_test(a_leg_keeps_out_of_the_ponds_of_a_bared_sea_bed),
        cmocka_unit_test(a_leg_is_laid_on_the_ground_that_features_leave),
        cmocka_unit_test(the_main_line_crosses_a_pad_flush_and_leaves_it_level),
        cmocka_unit_test(a_cramped_loop_clears_its_streams),
        cmocka_unit_test(a_window_plans_each_leg_once_however_small_the_cache),
        cmocka_unit_test(legs_join_everywhere),
        cmocka_unit_test(any_ground_carries_the_line),
        cmocka_unit_test(a_heightmap_gets_a_loop_within_its_edges),
        cmocka_unit_test(find_legs_finds_each_leg_where_it_runs),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
