/* Random graphs with parameters of any size, out to the ends of their ranges. */
#include "support/support.h"

enum { SIDE = 19, COUNT = SIDE * SIDE };

static void set_at_random(ffl_recipe *recipe, ffl_node node, const ffl_param_info *p, uint64_t *dice)
{
    int end = roll_int(dice, 0, 9), power = roll_int(dice, -9, 5);
    double ends[] = {p->low, p->high, p->initial, roll_real(dice, -2, 2) * pow(10, power)};
    double number = fmin(fmax(ends[end < 3 ? end : 3], p->low), p->high);
    int choices = 0;
    while (p->choices && p->choices[choices])
        choices++;
    if (choices)
        OK(ffl_recipe_set_text(recipe, node, p->name, p->choices[roll_int(dice, 0, choices - 1)],
                               &error));
    else if (p->kind == FFL_PARAM_LIST)
        OK(ffl_recipe_set_list(recipe, node, p->name, (double[]){-1, number, 0, 3, fabs(number), -2}, 6,
                               &error));
    else if (p->kind == FFL_PARAM_INPUT && node > 1 && roll_int(dice, 0, 3))
        OK(ffl_recipe_connect(recipe, node, p->name, roll_int(dice, 1, node - 1), &error));
    else if (p->kind == FFL_PARAM_INPUT || roll_int(dice, 0, 1))
        OK(ffl_recipe_set_number(recipe, node, p->name,
                                 p->kind == FFL_PARAM_INTEGER ? floor(number) : number, &error));
}

/* NULL if the recipe is refused. */
static ffl_world *random_world(ffl_context *context, uint64_t dice)
{
    static const char *const TYPES[] = {"noise",    "noise",   "radial", "constant", "add",
                                        "multiply", "min",     "max",    "blend",    "clamp",
                                        "curve",    "terrace", "warp"};
    ffl_recipe *recipe = new_recipe(context, dice, "noise scale=20 octaves=2");
    for (int left = roll_int(&dice, 1, 5); left > 0; left--) {
        ffl_node node = add_node(recipe, TYPES[roll_int(&dice, 0, COUNT_OF(TYPES) - 1)]);
        const ffl_param_info *p;
        for (size_t i = 0; (p = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++)
            set_at_random(recipe, node, p, &dice);
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    }
    ffl_world *world;
    ffl_error error = {0};
    if (ffl_world_create(recipe, &world, &error) != FFL_OK) {
        assert_true(error.status == FFL_ERROR_RECIPE || error.status == FFL_ERROR_LIMIT);
        assert_true(error.node >= 0 && *error.message);
    }
    ffl_recipe_destroy(recipe);
    return world;
}

static void heights_keep_their_bounds_and_scalar_points_equal_a_vector_grid(void **state)
{
    ffl_context *scalar = new_context(1, "scalar");
    int accepted = 0;
    for (uint64_t n = 0; n < 3000; n++) {
        ffl_world *fast = random_world(*state, n), *plain = random_world(scalar, n);
        assert_int_equal(!fast, !plain);
        if (!fast)
            continue;
        accepted++;
        ffl_window window = square_cells(n % 4 ? -9 : 600000000000, -9, SIDE, SIDE, 3.3);
        float *grid = sample_heights(fast, window), points[COUNT];
        double x[COUNT], z[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int64_t column = window.column + i % SIDE, row = window.row + i / SIDE;
            x[i] = (double)column * 3.3;
            z[i] = (double)row * 3.3;
            assert_between(grid[i], ffl_world_get_info(fast)->low, ffl_world_get_info(fast)->high);
        }
        OK(ffl_world_points(plain, x, NULL, z, COUNT, 3.3, points, &error));
        assert_memory_equal(grid, points, sizeof points);
        free(grid);
        ffl_world_destroy(fast), ffl_world_destroy(plain);
    }
    assert_between(accepted, 1500, 2900);
    ffl_context_destroy(scalar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_keep_their_bounds_and_scalar_points_equal_a_vector_grid),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
