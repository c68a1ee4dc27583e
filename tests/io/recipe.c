/* Recipes as YAML. It all runs in a locale with a decimal comma. */
#include "farfell/io.h"
#include "support/support.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

static ffl_context *context;
static char saved_path[] = "saved-XXXXXX";

static ffl_status parse(const char *text, const char *setting, ffl_recipe **recipe, ffl_error *error)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = &setting;
    options.setting_count = setting != NULL;
    return ffl_recipe_parse(context, text, strlen(text), &options, recipe, error);
}

/* Of every layer. Destroys the recipe. */
static uint64_t hash_of(ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    uint64_t hash = 0;
    const ffl_layer_info *info;
    for (int layer = 0; (info = ffl_layer_get_info((ffl_layer)layer)); layer++) {
        void *samples = sample_layer(world, square_cells(-5, -4, 12, 9, 256), (ffl_layer)layer);
        hash = hash_bytes(hash, samples, (size_t)12 * 9 * info->bytes);
        free(samples);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return hash;
}

static uint64_t hash_of_text(const char *text, const char *setting)
{
    ffl_recipe *recipe;
    OK(parse(text, setting, &recipe, &error));
    return hash_of(recipe);
}

static ffl_recipe *saved_and_opened(const ffl_recipe *recipe)
{
    ffl_recipe *again;
    OK(ffl_recipe_save(recipe, saved_path, NULL, &error));
    OK(ffl_recipe_open(context, saved_path, NULL, &again, &error));
    return again;
}

static void yaml_means_the_same_as_the_calls(void **state)
{
    (void)state;
    locale_t before = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); /* for new_recipe */
    uint64_t expected = hash_of(
        new_recipe(context, UINT64_MAX,
                   "noise scale=1000 factor=0.5 basis=simplex; curve source=@1 points=-1,-9,1,30,;"
                   "add a=@2 b=@1; multiply a=@3 b=2.5"));
    freelocale(uselocale(before));
    static const char *const spellings[] = {
        "farfell: 1\nseed: 18446744073709551615\nheight:\n  type: multiply\n  b: 2.5\n  a:\n    type: "
        "add\n    b: hum\n"
        "    a:\n      type: curve\n      points: [[-1, -9], [1, 30]]\n"
        "      source: {type: noise, name: hum, scale: 1000, factor: .5, basis: simplex}\n",

        "\xef\xbb\xbf---\r\nseed: \"0xffffffffffffffff\"\r\n"
        "height: {type: multiply, b: '2.5', a: {type: add, a: shaped, b: hum}}\r\nnodes:\r\n"
        "  shaped: {type: curve, points: [-1, -9, +1, 3e1], source: hum}\r\n"
        "  hum: {type: noise, scale: 1e3, factor: 0.50, basis: \"simplex\"}\t# a comment\r\n",

        "seed: 18446744073709551615\nnodes:\n  base: &base {type: noise, scale: 7, basis: simplex}\n"
        "  hum: &hum {<<: *base, scale: 1000, factor: 0.5}\n"
        "height: {type: multiply, b: 2.5, a: {type: add, b: *hum, a: {type: curve, source: *hum, "
        "points: [[-1, -9], [1, 30]]}}}",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_int_equal(hash_of_text(spellings[i], NULL), expected);
}

/* A section that `first` leaves at its defaults is FFL_NO_NODE there. */
static void check_same_node(const ffl_recipe *first, ffl_node own, const ffl_recipe *second,
                            ffl_node twin)
{
    const ffl_type_info *type = ffl_recipe_get_type(second, twin);
    assert_true(own == FFL_NO_NODE ? type->section : ffl_recipe_get_type(first, own) == type);
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
        ffl_value a = {.number = param->initial, .source = FFL_NO_NODE}, b;
        if (own != FFL_NO_NODE)
            OK(ffl_recipe_get(first, own, param->name, &a, &error));
        OK(ffl_recipe_get(second, twin, param->name, &b, &error));
        assert_true(a.number == b.number && a.count == b.count);
        assert_memory_equal(a.list, b.list, a.count * sizeof(double));
        if (b.source == FFL_NO_NODE)
            assert_int_equal(a.source, FFL_NO_NODE);
        else
            check_same_node(first, a.source, second, b.source);
    }
}

static void presets_open_and_survive_saving(void **state)
{
    (void)state;
    const ffl_preset *preset;
    size_t count = 0;
    for (; (preset = ffl_preset_at(count)); count++) {
        ffl_recipe *recipe;
        assert_true(strlen(preset->summary) > 10);
        OK(ffl_recipe_open(context, preset->name, NULL, &recipe, &error));
        ffl_recipe *again = saved_and_opened(recipe);
        check_same_node(recipe, FFL_ROOT, again, FFL_ROOT);
        assert_int_equal(ffl_recipe_get_seed(again), ffl_recipe_get_seed(recipe));
        if (count == 0) { /* eroded land is slow to sample, so only the default is */
            assert_int_equal(hash_of(again), hash_of(recipe));
        } else {
            ffl_recipe_destroy(again);
            ffl_recipe_destroy(recipe);
        }
    }
    assert_true(count >= 4);
}

static void awkward_numbers_names_and_graphs_survive_saving(void **state)
{
    (void)state;
    static const char *const names[] = {"a: \"b\" #\\\n", "12",   "twin",
                                        "twin",           "null", "- caf\xc3\xa9"};
    ffl_recipe *recipe = new_recipe(context, 3, "noise factor=100");
    uint64_t dice = 5;
    for (ffl_node last = 1, i = 0; i < 110; i++) { /* deeper than YAML may nest */
        ffl_node node = add_node(recipe, "add");
        OK(ffl_recipe_connect(recipe, node, "a", last, &error));
        OK(i % 20 ? ffl_recipe_set_number(recipe, node, "b", roll_real(&dice, -1, 1) / 3, &error)
                  : ffl_recipe_connect(recipe, node, "b", last, &error));
        if (i < (int)COUNT_OF(names))
            OK(ffl_recipe_set_text(recipe, node, "name", names[i], &error));
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "height", last = node, &error));
    }
    ffl_recipe *again = saved_and_opened(recipe);
    int named = 0;
    for (ffl_node node = 0; ffl_recipe_get_type(again, node); node++) {
        ffl_value name;
        OK(ffl_recipe_get(again, node, "name", &name, &error));
        named += strcmp(name.text, names[0]) == 0 || strcmp(name.text, names[5]) == 0;
    }
    assert_int_equal(named, 2);
    assert_int_equal(hash_of(again), hash_of(recipe));
}

static void settings_reach_any_value(void **state)
{
    (void)state;
#define WITH(noise, curve, top)                                                                        \
    "height: {type: curve, points: " curve ", source: {type: noise, name: hum" noise "}}\n" top
#define LINE "[[-1, 0], [1, 900]]"
    static const char *const cases[][2] = {
        {"height.source.octaves=2", WITH(", octaves: 2", LINE, "")},
        {"hum.basis=value", WITH(", basis: value", LINE, "")},
        {"noise.scale=99.5", WITH(", scale: 99.5", LINE, "")},
        {"height.points=0,1,2,3", WITH("", "[[0, 1], [2, 3]]", "")},
        {"seed=77", WITH("", LINE, "seed: 77")},
        {"sea_level=450", WITH("", LINE, "sea_level: 450")},
        {"height=hum", "height: {type: noise}"},
        {"height={type: constant, value: 4}", "height: 4"},
    };
    uint64_t unchanged = hash_of_text(WITH("", LINE, ""), NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(hash_of_text(WITH("", LINE, ""), cases[i][0]),
                         hash_of_text(cases[i][1], NULL));
        assert_int_not_equal(hash_of_text(cases[i][1], NULL), unchanged);
    }
    ffl_recipe *recipe;
    REFUSED(FFL_ERROR_ARGUMENT, "heigth.x=1: unknown key \"heigth\"",
            parse("height: 1", "heigth.x=1", &recipe, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "is a value", parse("height: 1", "height.x=1", &recipe, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "2 noise nodes",
            parse("height: {type: add, a: {type: noise}, b: {type: noise}}", "noise.scale=1", &recipe,
                  &error));
}

static void faults_name_their_line_and_cause(void **state)
{
    (void)state;
#define NOISE "farfell: 1\nheight:\n  type: noise\n"
    static const struct {
        const char *text;
        ffl_status status;
        const char *place, *cause;
    } cases[] = {
        {"", FFL_ERROR_RECIPE, ":1:", "empty"},
        {"just words", FFL_ERROR_RECIPE, ":1:", "not a recipe"},
        {"seed: 1", FFL_ERROR_RECIPE, ":1:", "height"},
        {"novelty: 1\nfarfell: 2", FFL_ERROR_VERSION, ":2:", "newer"},
        {NOISE "  novelty: 1\n  version: 99", FFL_ERROR_VERSION, ":5:", "99"},
        {NOISE "  octavs: 3", FFL_ERROR_RECIPE, ":4:", "did you mean \"octaves\""},
        {NOISE "  Scale: 3", FFL_ERROR_RECIPE, ":4:", "did you mean \"scale\""},
        {NOISE "  scale: 0", FFL_ERROR_RECIPE, ":4:", "scale"},
        {NOISE "  scale: .nan", FFL_ERROR_RECIPE, ":4:", "finite"},
        {NOISE "  scale: NaN", FFL_ERROR_RECIPE, ":4:", "finite"},
        {NOISE "  persistence: 0,5", FFL_ERROR_RECIPE, ":4:", "point"},
        {NOISE "  octaves: 2.5", FFL_ERROR_RECIPE, ":4:", "whole"},
        {NOISE "  scale:\n  octaves: 2", FFL_ERROR_RECIPE, ":4:", "no value"},
        {NOISE "  scale: 3\n  scale: 4", FFL_ERROR_RECIPE, ":5:", "repeated"},
        {NOISE "  basis: perlim", FFL_ERROR_RECIPE, ":4:", "perlin"},
        {NOISE "\tscale: 3", FFL_ERROR_FORMAT, ":4:", "tab"},
        {NOISE "  scale: [3", FFL_ERROR_FORMAT, ":5:", "line 4"},
        {NOISE "# caf\xe9\n", FFL_ERROR_FORMAT, ":4:", "UTF-8"},
        {NOISE "seed: 1.5", FFL_ERROR_RECIPE, ":4:", "whole number"},
        {NOISE "---\nheight: 3", FFL_ERROR_RECIPE, ":5:", "second"},
        {"height:\n  type: nois", FFL_ERROR_RECIPE, ":2:", "noise"},
        {"height:\n  scale: 3", FFL_ERROR_RECIPE, ":2:", "no type"},
        {"height:\n  type: curve\n  source: 1\n  points: [[1, 2], [3]]", FFL_ERROR_RECIPE,
         ":4:", "row"},
        {"height:\n  type: curve\n  source: 1\n  points: [[3, 2], [1, 4]]", FFL_ERROR_RECIPE,
         ":4:", "point 2"},
        {"height: hun\nnodes: {hum: {type: noise}}", FFL_ERROR_RECIPE, ":1:", "did you mean \"hum\""},
        {"height:\n  type: add\n  name: me\n  a: 1\n  b: me", FFL_ERROR_RECIPE, ":5:", "cycle"},
        {"height: &me\n  type: add\n  a: *me", FFL_ERROR_RECIPE, ":3:", "cycle"},
        {"height: {type: noise, name: a}\nnodes: {a: {type: noise}}", FFL_ERROR_RECIPE,
         ":2:", "two nodes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ffl_recipe *recipe;
        ffl_error error = {0};
        ffl_status status = parse(cases[i].text, NULL, &recipe, &error);
        if (status != cases[i].status || recipe || !strstr(error.message, cases[i].place) ||
            !strstr(error.message, cases[i].cause))
            fail_msg("%s\ngave %d: %s", cases[i].text, status, error.message);
        assert_int_equal(parse(cases[i].text, NULL, &recipe, NULL), status);
    }
}

static void runaway_nesting_and_aliases_are_refused(void **state)
{
    (void)state;
    enum { BYTES = 5 << 20 };
    char *text = allocate(BYTES + 1, 1), *at;
    ffl_recipe *recipe;
    memset(text, '[', 1000000);
    REFUSED(FFL_ERROR_LIMIT, "nesting", parse(text, NULL, &recipe, &error));
    memset(text, '#', BYTES);
    REFUSED(FFL_ERROR_LIMIT, "MiB", parse(text, NULL, &recipe, &error));

    at = text + sprintf(text, "nodes:\n  n0: &n0 {type: noise}\n");
    for (int i = 1; i < 60; i++)
        at += sprintf(at, "  n%d: &n%d {type: warp, source: *n%d, x: *n%d}\n", i, i, i - 1, i - 1);
    sprintf(at, "height: *n59\n");
    assert_int_equal(parse(text, NULL, &recipe, NULL), FFL_ERROR_LIMIT);

    at = text + sprintf(text, "wide: &wide {");
    for (int i = 0; i < 900; i++)
        at += sprintf(at, "k%d: 1, ", i);
    at += sprintf(at, "}\nmany: [");
    for (int i = 0; i < 5000; i++)
        at += sprintf(at, "{<<: *wide}, ");
    REFUSED(FFL_ERROR_LIMIT, "aliases", parse(text, NULL, &recipe, &error));
    free(text);
}

static void a_recipe_cut_anywhere_opens_or_says_where(void **state)
{
    (void)state;
    for (size_t i = 0; ffl_preset_at(i); i++)
        for (size_t length = 0; length < strlen(ffl_preset_at(i)->text); length += 7) {
            ffl_recipe *recipe;
            ffl_error error;
            if (ffl_recipe_parse(context, ffl_preset_at(i)->text, length, NULL, &recipe, &error) !=
                FFL_OK)
                assert_memory_equal(error.message, "recipe:", 7);
            ffl_recipe_destroy(recipe);
        }
}

static void an_unchecked_recipe_may_wait_for_its_sampler(void **state)
{
    (void)state;
    static const char text[] = "height: {type: callback}";
    ffl_recipe *recipe;
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    REFUSED(FFL_ERROR_RECIPE,
            "recipe:1:", ffl_recipe_parse(context, text, strlen(text), &options, &recipe, &error));
    options.unchecked = 1;
    OK(ffl_recipe_parse(context, text, strlen(text), &options, &recipe, &error));
    ffl_recipe_destroy(recipe);
}

static int set_up(void **state)
{
    (void)state;
    context = new_context(2, NULL);
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    bool has_comma = setlocale(LC_NUMERIC, "de_DE") && *localeconv()->decimal_point == ',';
    unsetenv("LOCPATH");
    return has_comma && close(mkstemp(saved_path)) == 0 ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    ffl_context_destroy(context);
    return unlink(saved_path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yaml_means_the_same_as_the_calls),
        cmocka_unit_test(presets_open_and_survive_saving),
        cmocka_unit_test(awkward_numbers_names_and_graphs_survive_saving),
        cmocka_unit_test(settings_reach_any_value),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(runaway_nesting_and_aliases_are_refused),
        cmocka_unit_test(a_recipe_cut_anywhere_opens_or_says_where),
        cmocka_unit_test(an_unchecked_recipe_may_wait_for_its_sampler),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
