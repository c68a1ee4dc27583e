/* The automaton node, against a plain one that steps a finite grid a cell at a time. */
#include "support/support.h"

#include <stdio.h>

enum { SIDE = 280 };

static float *cells_after(ffl_context *context, const char *rule, int steps, int64_t corner)
{
    char nodes[200];
    snprintf(nodes, sizeof nodes, "automaton cell_size=1 edges=square steps=%d %s", steps, rule);
    ffl_world *world = new_world(context, 8, nodes);
    float *cells = sample_heights(world, square_cells(corner, -corner - SIDE, SIDE, SIDE, 1));
    ffl_world_destroy(world);
    return cells;
}

static void step(float *cells, const char *birth, const char *survival)
{
    float *next = allocate((size_t)SIDE * SIDE, sizeof *next);
    for (int j = 1; j < SIDE - 1; j++)
        for (int i = 1; i < SIDE - 1; i++) {
            float around = -cells[j * SIDE + i];
            for (int n = 0; n < 9; n++)
                around += cells[(j + n / 3 - 1) * SIDE + i + n % 3 - 1];
            next[j * SIDE + i] =
                strchr(cells[j * SIDE + i] > 0 ? survival : birth, '0' + (int)around) != NULL;
        }
    memcpy(cells, next, sizeof *next * SIDE * SIDE);
    free(next);
}

static void it_equals_a_plain_automaton(void **state)
{
    (void)state;
    const struct {
        const char *rule, *birth, *survival;
        int steps;
        int64_t corner;
    } cases[] = {{"", "5678", "45678", 5, -140},
                 {"fill=0.3 birth=3, survival=2,3,", "3", "23", 24, -1000000000000},
                 {"fill=0.2 birth=0,8, survival=0,1,7,", "08", "017", 1, 77}};
    ffl_context *context = new_context(3, NULL);
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        int steps = cases[n].steps;
        float *expected = cells_after(context, cases[n].rule, 0, cases[n].corner);
        float *cells = cells_after(context, cases[n].rule, steps, cases[n].corner);
        for (int s = 0; s < steps; s++)
            step(expected, cases[n].birth, cases[n].survival);
        for (int j = steps; j < SIDE - steps; j++)
            assert_memory_equal(cells + j * SIDE + steps, expected + j * SIDE + steps,
                                sizeof *cells * (size_t)(SIDE - 2 * steps));
        free(expected);
        free(cells);
    }
    ffl_context_destroy(context);
}

static void fill_is_the_share_that_starts_alive(void **state)
{
    (void)state;
    const char *const rules[] = {"fill=0", "fill=0.25", "fill=0.5", "fill=0.75", "fill=1"};
    ffl_context *context = new_context(1, NULL);
    for (int n = 0; n < 5; n++) {
        float *cells = cells_after(context, rules[n], 0, 0), alive = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            alive += cells[i];
        assert_near(alive / (SIDE * SIDE), n / 4.0, n % 4 ? 0.01 : 0);
        free(cells);
    }
    ffl_context_destroy(context);
}

static void any_spacing_and_scattered_points_see_the_same_smooth_cells(void **state)
{
    (void)state;
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 1, "automaton cell_size=6.5 factor=-30 offset=4");
    const double spacings[] = {0.3, 6.5, 50, 1e5};
    for (size_t n = 0; n < COUNT_OF(spacings); n++) {
        double s = spacings[n], x[170], z[170];
        float *grid = sample_heights(world, square_cells(-85, -85, 170, 170, s)), points[170];
        for (int i = 0; i < 170; i++)
            x[i] = z[i] = (i - 85) * s;
        OK(ffl_world_points(world, x, NULL, z, 170, 1, points, &error));
        for (int i = 0; i < 170; i++)
            assert_memory_equal(&points[i], &grid[171 * i], sizeof *points);
        for (int i = 170; i < 170 * 170; i++) {
            assert_between(grid[i], -26, 4);
            assert_near(grid[i], grid[i - 170], 30.01 * s / 6.5);
        }
        free(grid);
    }
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void half_a_neighbour_is_refused(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_recipe *recipe = new_recipe(context, 1, "automaton birth=3,4.5,");
    ffl_world *world;
    REFUSED(FFL_ERROR_RECIPE, "whole number", ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_a_plain_automaton),
        cmocka_unit_test(fill_is_the_share_that_starts_alive),
        cmocka_unit_test(any_spacing_and_scattered_points_see_the_same_smooth_cells),
        cmocka_unit_test(half_a_neighbour_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
