/* The main line of a recipe with "main_line: valleys". */
#include "rail/surveyor.h"

#include <stdio.h>

/* A plateau 700 m high, with one valley that winds eastward through it. At x = 16 km a sound 6 km wide
 * cuts them both, and it narrows to 600 m where z is 9 km. Its shores are a plain 1.5 km wide. */
static const double SOUND_X = 16000, STRAIT_Z = 9000;

static double height_at(double x, double z)
{
    const double from_river = fabs(z - 2500 * sin(x / 2000)),
                 from_shore = fabs(x - SOUND_X) - fmin(300 + 0.6 * fabs(z - STRAIT_Z), 3000);
    const double wall = fmin(from_river - 500, from_shore - 1500);
    return from_shore < 0 ? -20 : 20 + fmin(fmax(wall, 0), 680);
}

static ffl_status sample_land(void *user, const double *x, const double *z, size_t count,
                              double spacing, float *values, ffl_error *error)
{
    (void)user, (void)spacing, (void)error;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)height_at(x[i], z[i]);
    return FFL_OK;
}

static void the_line_winds_along_a_valley_and_crosses_at_the_strait(void **state)
{
    ffl_recipe *recipe = new_recipe(*state, 1, "callback; world main_line=valleys line_size=256");
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.low = -20;
    sampler.high = 700;
    sampler.sample = sample_land;
    OK(ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    double length = 0, off_floor = 0, at_sea = 0;
    ffl_line_point p = {0};
    for (int64_t leg = 0; p.x < SOUND_X + 3000; leg++) {
        ffl_line *line = new_leg(world, leg);
        for (int metres = 0; metres < ffl_line_get_info(line)->length; metres += 10, length += 10) {
            p = point_at(line, metres);
            const double ground = height_at(p.x, p.z);
            at_sea += ground < 0 ? 10 : 0;
            off_floor += ground > 40 || p.y > 40 ? 10 : 0;
        }
        ffl_line_destroy(line);
    }
    assert_true(length > 25000);
    assert_between(at_sea, 600, 1000);
    assert_between(off_floor / length, 0, 0.1);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static void check_join(const ffl_line *before, const ffl_line *after)
{
    const ffl_line_point end = point_at(before, INFINITY), start = point_at(after, 0);
    assert_true(end.x == start.x && end.y == start.y && end.z == start.z);
    assert_true(end.heading_x == start.heading_x && end.heading_z == start.heading_z);
}

/* So that no two legs can cross, and each is found from its place. */
static void check_place(const ffl_world *world, const ffl_line *line, int64_t leg)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    assert_near(info->bounds.west, point_at(line, 0).x, 0.01);
    assert_near(info->bounds.east, point_at(line, INFINITY).x, 0.01);
    for (int i = 0; i <= 20; i++) {
        const ffl_line_point p = point_at(line, info->length * i / 20);
        const ffl_window spot = square_cells(llround(p.x), llround(p.z), 1, 1, 1);
        int64_t first, count;
        OK(ffl_world_find_legs(world, &spot, &first, &count, NULL, &error));
        assert_true(first <= leg && leg < first + count);
    }
}

static void on_islands_it_starts_at_a_station_in_the_default_window(void **state)
{
    ffl_world *world = new_world(*state, 41,
                                 "noise scale=30000 octaves=4 factor=300 offset=10; "
                                 "world main_line=valleys view_size=32768");
    ffl_window view = {0};
    OK(ffl_world_find_window(world, &view, NULL, &error));
    ffl_line *legs[] = {new_leg(world, -1), new_leg(world, 0)};
    const ffl_line_point start = point_at(legs[1], 0);
    assert_between(start.x / view.spacing_x - (double)view.column, 0, view.width);
    assert_between(start.z / view.spacing_z - (double)view.row, 0, view.height);
    assert_true(start.ground > 0 && ffl_line_get_info(legs[1])->platforms[0] > 0);
    tally sums = {0};
    survey_line(legs[1], world, 0.035, 300, &sums);
    assert_between(sums.near_ground / sums.length, 0.85, 1);
    check_join(legs[0], legs[1]);
    for (int i = 0; i < 2; i++) {
        check_place(world, legs[i], i - 1);
        ffl_line_destroy(legs[i]);
    }
    ffl_world_destroy(world);
}

static ffl_line_point first_point(ffl_context *context, const char *keys)
{
    char text[200];
    snprintf(text, sizeof text, "noise scale=9000 factor=60 offset=70; world main_line=valleys %s",
             keys);
    ffl_world *world = new_world(context, 9, text);
    ffl_line *leg = new_leg(world, 0);
    const ffl_line_point start = point_at(leg, 0);
    ffl_line_destroy(leg);
    ffl_world_destroy(world);
    return start;
}

static void its_own_keys_move_the_line_and_those_of_the_view_do_not(void **state)
{
    const ffl_line_point plain = first_point(*state, "line_size=8192"),
                         viewed = first_point(*state, "line_size=8192 view_size=50000 view_on=origin"),
                         moved = first_point(*state, "line_size=8192 line_on=origin");
    assert_true(viewed.x == plain.x && viewed.z == plain.z);
    assert_true(fabs(moved.x) < 4096 && fabs(moved.z) < 4096);
    assert_true(hypot(moved.x - plain.x, moved.z - plain.z) > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_winds_along_a_valley_and_crosses_at_the_strait),
        cmocka_unit_test(on_islands_it_starts_at_a_station_in_the_default_window),
        cmocka_unit_test(its_own_keys_move_the_line_and_those_of_the_view_do_not),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
