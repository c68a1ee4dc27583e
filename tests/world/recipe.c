/* Editing recipes, what they refuse, and their limits. */
#include "support/support.h"

static ffl_value value_of(const ffl_recipe *recipe, ffl_node node, const char *name)
{
    ffl_value value;
    OK(ffl_recipe_get(recipe, node, name, &value, &error));
    return value;
}

/* Destroys the recipe. */
static ffl_status compile(ffl_recipe *recipe, ffl_error *error)
{
    ffl_world *world;
    ffl_status status = ffl_world_create(recipe, &world, error);
    assert_int_equal(!world, status != FFL_OK);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return status;
}

static void every_parameter_has_help_and_keeps_to_its_range(void **state)
{
    ffl_recipe *recipe = new_recipe(*state, 0, "constant");
    const ffl_type_info *type;
    for (size_t t = 0; (type = ffl_type_at(t)); t++) {
        ffl_node node = add_node(recipe, type->name);
        const ffl_param_info *p;
        for (size_t i = 0; (p = ffl_param_at(type, i)); i++) {
            assert_true(*type->help && *p->help && !strchr(p->help, '\n'));
            assert_ptr_equal(value_of(recipe, node, p->name).info, p);
            if (p->kind != FFL_PARAM_NUMBER && p->kind != FFL_PARAM_INTEGER &&
                p->kind != FFL_PARAM_INPUT)
                continue;
            assert_between(p->initial, p->low, p->high);
            OK(ffl_recipe_set_number(recipe, node, p->name, p->low, &error));
            OK(ffl_recipe_set_number(recipe, node, p->name, p->high, &error));
            const double bad[] = {nextafter(p->low, -INFINITY), nextafter(p->high, INFINITY), NAN,
                                  INFINITY};
            for (size_t b = 0; b < COUNT_OF(bad); b++)
                REFUSED(FFL_ERROR_RECIPE, p->name,
                        ffl_recipe_set_number(recipe, node, p->name, bad[b], &error));
            assert_near(value_of(recipe, node, p->name).number, p->high, 0);
        }
    }
    ffl_recipe_destroy(recipe);
}

static void a_copy_reads_back_the_same_and_stands_alone(void **state)
{
    ffl_recipe *recipe =
        new_recipe(*state, UINT64_MAX, "noise basis=value name=base; curve source=@1 points=0,1,2,3,");
    ffl_recipe *copy;
    OK(ffl_recipe_copy(recipe, &copy, &error));
    set_params(recipe, 2, "points=5,5,6,6,7,7, source=4");
    assert_int_equal(value_of(recipe, 2, "source").source, FFL_NO_NODE);
    ffl_recipe_destroy(recipe);

    assert_true(ffl_recipe_get_seed(copy) == UINT64_MAX);
    assert_string_equal(value_of(copy, 1, "basis").text, "value");
    assert_string_equal(value_of(copy, 1, "name").text, "base");
    assert_true(value_of(copy, 1, "basis").is_set && !value_of(copy, 1, "scale").is_set);
    assert_int_equal(value_of(copy, 2, "source").source, 1);
    assert_int_equal(value_of(copy, 2, "points").count, 4);
    assert_near(value_of(copy, 2, "points").list[3], 3, 0);
    assert_null(ffl_recipe_get_type(copy, 3));
    OK(compile(copy, &error));
}

static void a_bad_edit_names_the_cause_and_the_nearest_name(void **state)
{
    ffl_recipe *r = new_recipe(*state, 0, "noise; curve");
    ffl_node node;
    double many[130] = {0};
    REFUSED(FFL_ERROR_RECIPE, "did you mean 'noise'", ffl_recipe_add(r, "Nosie", &node, &error));
    REFUSED(FFL_ERROR_RECIPE, "terrace, ", ffl_recipe_add(r, "qqqqqq", &node, &error));
    REFUSED(FFL_ERROR_RECIPE, "root", ffl_recipe_add(r, "world", &node, &error));
    REFUSED(FFL_ERROR_RECIPE, "'persistence'", ffl_recipe_set_number(r, 1, "persistance", 1, &error));
    REFUSED(FFL_ERROR_RECIPE, "'octaves'", ffl_recipe_set_number(r, 1, "oct", 1, &error));
    REFUSED(FFL_ERROR_RECIPE, "'sea_level'", ffl_recipe_set_number(r, 0, "Sea-Level", 1, &error));
    REFUSED(FFL_ERROR_RECIPE, "'simplex'", ffl_recipe_set_text(r, 1, "basis", "simplx", &error));
    REFUSED(FFL_ERROR_RECIPE, "scale is 0", ffl_recipe_set_number(r, 1, "scale", 0, &error));
    REFUSED(FFL_ERROR_RECIPE, "whole", ffl_recipe_set_number(r, 1, "octaves", 2.5, &error));
    REFUSED(FFL_ERROR_RECIPE, "not text", ffl_recipe_set_text(r, 1, "scale", "big", &error));
    REFUSED(FFL_ERROR_RECIPE, "not a number", ffl_recipe_set_number(r, 1, "basis", 1, &error));
    REFUSED(FFL_ERROR_RECIPE, "not a node", ffl_recipe_connect(r, 1, "scale", 2, &error));
    REFUSED(FFL_ERROR_RECIPE, "cannot feed", ffl_recipe_connect(r, 2, "source", FFL_ROOT, &error));
    REFUSED(FFL_ERROR_RECIPE, "rows of 2", ffl_recipe_set_list(r, 2, "points", many, 3, &error));
    REFUSED(FFL_ERROR_LIMIT, "64", ffl_recipe_set_list(r, 2, "points", many, 130, &error));
    REFUSED(FFL_ERROR_VERSION, "newer", ffl_recipe_set_number(r, 1, "version", 99, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "no node 3", ffl_recipe_connect(r, 2, "source", 3, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "no node -1", ffl_recipe_set_number(r, -1, "scale", 3, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "NULL", ffl_recipe_set_number(r, 1, NULL, 3, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "NULL", ffl_recipe_add(NULL, "noise", &node, &error));
    assert_null(ffl_recipe_get_type(r, 3));
    ffl_recipe_destroy(r);
}

static void a_bad_graph_names_its_node_and_field(void **state)
{
    static const struct {
        const char *nodes, *words, *field;
        ffl_node node;
        ffl_status status;
    } CASES[] = {
        {"noise; add a=@1", "needs its 'b'", "b", 2, FFL_ERROR_RECIPE},
        {"clamp source=@1", "cycle", "source", 1, FFL_ERROR_RECIPE},
        {"callback", "ffl_recipe_set_sampler", "type", 1, FFL_ERROR_RECIPE},
        {"clamp source=0 low=2 high=1", "above", "high", 1, FFL_ERROR_RECIPE},
        {"blend a=0 b=1 selector=0 from=2", "swap", "to", 1, FFL_ERROR_RECIPE},
        {"curve source=0 points=1,2,", "two points", "points", 1, FFL_ERROR_RECIPE},
        {"curve source=0 points=1,2,1,3,", "point 2", "points", 1, FFL_ERROR_RECIPE},
        {"noise basis=value dimensions=3", "2 dimensions", "dimensions", 1, FFL_ERROR_RECIPE},
        {"noise scale=0.1; add a=@1 b=1", "1 mm", "octaves", 1, FFL_ERROR_LIMIT},
        {"noise scale=1 period=1e9", "2^27", "period", 1, FFL_ERROR_LIMIT},
        {"noise factor=1e5; multiply a=@1 b=@1", "1e+09", "", 2, FFL_ERROR_LIMIT},
        {"terrace source=1e9 step=0.001", "2^30", "step", 1, FFL_ERROR_LIMIT},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ffl_error error;
        assert_int_equal(compile(new_recipe(*state, 0, CASES[i].nodes), &error), CASES[i].status);
        assert_non_null(strstr(error.message, CASES[i].words));
        assert_string_equal(error.field, CASES[i].field);
        assert_int_equal(error.node, CASES[i].node);
    }
    ffl_recipe *recipe;
    OK(ffl_recipe_create(*state, &recipe, &error));
    REFUSED(FFL_ERROR_RECIPE, "'height'", compile(recipe, &error));
    recipe = new_recipe(*state, 0, "clamp; warp source=@1; add a=1 b=@2");
    set_params(recipe, 1, "source=@3");
    REFUSED(FFL_ERROR_RECIPE, "cycle", compile(recipe, &error));
    OK(compile(new_recipe(*state, 0, "clamp source=@1; add; noise"), &error));
}

/* A constant 1, then `length` nodes of `type` whose inputs `first` and `second` are the node before. */
static ffl_recipe *chain(void *context, int length, const char *type, const char *first,
                         const char *second)
{
    ffl_recipe *recipe = new_recipe(context, 0, "constant value=1");
    for (int i = 0; i < length; i++) {
        ffl_node node = add_node(recipe, type);
        OK(ffl_recipe_connect(recipe, node, first, node - 1, &error));
        OK(ffl_recipe_connect(recipe, node, second, node - 1, &error));
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    }
    return recipe;
}

static void the_deepest_graphs_work_and_reuse_costs_nothing(void **state)
{
    ffl_recipe *recipes[] = {chain(*state, 127, "multiply", "a", "b"),
                             chain(*state, 127, "warp", "source", "source")};
    for (int i = 0; i < 2; i++) {
        ffl_world *world;
        OK(ffl_world_create(recipes[i], &world, &error));
        float *heights = sample_heights(world, square_cells(0, 0, 200, 3, 1));
        assert_near(heights[599], 1, 0);
        free(heights);
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipes[i]);
    }
}

static void depth_cost_and_size_have_limits(void **state)
{
    REFUSED(FFL_ERROR_LIMIT, "128 deep", compile(chain(*state, 128, "multiply", "a", "b"), &error));
    REFUSED(FFL_ERROR_LIMIT, "20000", compile(chain(*state, 60, "warp", "source", "x"), &error));

    /* Here every node is first reached by a short path. */
    ffl_recipe *recipe = chain(*state, 200, "multiply", "a", "b");
    set_params(recipe, add_node(recipe, "add"), "a=@100 b=@200");
    set_params(recipe, FFL_ROOT, "height=@202");
    REFUSED(FFL_ERROR_LIMIT, "128 deep", compile(recipe, &error));

    ffl_node node;
    char name[4098] = {0};
    recipe = chain(*state, 4094, "add", "a", "b");
    REFUSED(FFL_ERROR_LIMIT, "4096 nodes", ffl_recipe_add(recipe, "noise", &node, &error));
    REFUSED(FFL_ERROR_LIMIT, "4096 bytes",
            ffl_recipe_set_text(recipe, 1, "name", memset(name, 'a', 4097), &error));
    ffl_recipe_destroy(recipe);
}

static uint64_t key_of(void *context, uint64_t seed, const char *nodes)
{
    ffl_world *world = new_world(context, seed, nodes);
    uint64_t key = ffl_world_get_info(world)->key;
    ffl_world_destroy(world);
    return key;
}

static void the_key_follows_the_ground_and_not_labels_or_numbering(void **state)
{
    uint64_t key = key_of(*state, 1, "noise; curve source=@1 points=0,0,1,1,");
    assert_true(key == key_of(*state, 1, "radial; noise name=n; curve source=@2 points=0,0,1,1,"));
    assert_true(key != key_of(*state, 2, "noise; curve source=@1 points=0,0,1,1,"));
    assert_true(key != key_of(*state, 1, "noise salt=1; curve source=@1 points=0,0,1,1,"));
    assert_true(key != key_of(*state, 1, "noise; curve source=@1 points=0,0,1,2,"));
    assert_true(key != key_of(*state, 1, "noise; curve source=@1 points=0,0,1,1,; world sea_level=1"));
}

static ffl_status level_ground(void *user, const double *x, const double *z, size_t count,
                               double spacing, float *values, ffl_error *error)
{
    (void)error;
    (void)user, (void)x, (void)z, (void)spacing;
    memset(values, 0, count * sizeof *values);
    return FFL_OK;
}

static void count_release(void *releases)
{
    ++*(int *)releases;
}

static void a_sampler_is_released_once_by_its_last_user(void **state)
{
    int releases = 0;
    ffl_recipe *recipe = new_recipe(*state, 0, "noise; callback"), *copy;
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.release = count_release;
    sampler.user = &releases;
    ffl_error fault;
    assert_int_equal(ffl_recipe_set_sampler(recipe, 2, &sampler, &fault), FFL_ERROR_ARGUMENT);
    assert_string_equal(fault.field, "sample");
    sampler.sample = level_ground;
    REFUSED(FFL_ERROR_ARGUMENT, "not callback", ffl_recipe_set_sampler(recipe, 1, &sampler, &error));
    sampler.low = NAN;
    REFUSED(FFL_ERROR_ARGUMENT, "low and high", ffl_recipe_set_sampler(recipe, 2, &sampler, &error));
    sampler.low = 0;
    OK(ffl_recipe_set_sampler(recipe, 2, &sampler, &error));

    ffl_world *world;
    OK(ffl_recipe_copy(recipe, &copy, &error));
    OK(ffl_world_create(copy, &world, &error));
    ffl_recipe_destroy(recipe), ffl_recipe_destroy(copy);
    assert_int_equal(releases, 0);
    ffl_world_destroy(world);
    assert_int_equal(releases, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_has_help_and_keeps_to_its_range),
        cmocka_unit_test(a_copy_reads_back_the_same_and_stands_alone),
        cmocka_unit_test(a_bad_edit_names_the_cause_and_the_nearest_name),
        cmocka_unit_test(a_bad_graph_names_its_node_and_field),
        cmocka_unit_test(the_deepest_graphs_work_and_reuse_costs_nothing),
        cmocka_unit_test(depth_cost_and_size_have_limits),
        cmocka_unit_test(the_key_follows_the_ground_and_not_labels_or_numbering),
        cmocka_unit_test(a_sampler_is_released_once_by_its_last_user),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
