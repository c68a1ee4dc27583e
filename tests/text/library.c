/* The text library by itself: this program links only it, the core and libyaml. */
#include "farfell/text.h"
#include "support/support.h"

#include <stdio.h>

static const char ON_A_MAP[] = "farfell: 1\nheight:\n  type: add\n  b: 1\n  a:\n    type: heightmap\n"
                               "    file: flat\n    range: [0, 40]\n";

typedef struct assets {
    int loads;
    char last[64];
} assets;

/* Every asset is level, at the top of its range. */
static ffl_status load_asset(void *user, ffl_recipe *recipe, ffl_node node,
                             const ffl_open_options *options, ffl_error *error)
{
    (void)options;
    assets *store = user;
    ffl_value file, range;
    ffl_recipe_get(recipe, node, "file", &file, NULL);
    ffl_recipe_get(recipe, node, "range", &range, NULL);
    store->loads++;
    snprintf(store->last, sizeof store->last, "%s", file.text);
    if (!strstr(file.text, "flat"))
        return FFL_ERROR_IO;
    if (range.list[1] > 1000) {
        *error = (ffl_error){.field = "range", .message = "it is too high; lower `range`"};
        return FFL_ERROR_FORMAT;
    }
    const float top = (float)range.list[1], heights[] = {top, top, top, top};
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = 2;
    raster.heights = heights;
    return ffl_recipe_set_raster(recipe, node, &raster, error);
}

static ffl_open_options with_assets(assets *store, const char *const *setting)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.load = load_asset;
    options.load_user = store;
    options.settings = setting;
    options.setting_count = setting != NULL;
    return options;
}

/* Destroys the recipe. */
static float height_of(ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    float *heights = sample_heights(world, square_cells(1, 1, 1, 1, 1)), height = *heights;
    free(heights);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return height;
}

static void a_host_loads_its_own_heightmaps(void **state)
{
    assets store = {0};
    ffl_open_options options = with_assets(&store, NULL);
    options.folder = "res://maps/";
    ffl_recipe *recipe, *raised, *stretched;
    OK(ffl_recipe_read(*state, ON_A_MAP, strlen(ON_A_MAP), &options, &recipe, &error));
    assert_string_equal(store.last, "res://maps/flat");

    options = with_assets(&store, (const char *[]){"height.b=5"});
    OK(ffl_recipe_apply(recipe, &options, &raised, &error));
    assert_int_equal(store.loads, 1);
    options = with_assets(&store, (const char *[]){"heightmap.range=0,70"});
    OK(ffl_recipe_apply(recipe, &options, &stretched, &error));
    assert_int_equal(store.loads, 2);
    assert_near(height_of(raised), 45, 0);
    assert_near(height_of(stretched), 71, 0);

    options.load = NULL;
    REFUSED(FFL_ERROR_IO, "no loader", ffl_recipe_apply(recipe, &options, &raised, &error));
    assert_near(height_of(recipe), 41, 0);
}

static void a_failure_to_load_names_the_key_and_its_line(void **state)
{
    assets store = {0};
    ffl_open_options options = with_assets(&store, NULL);
    options.label = "level.yaml";
    ffl_recipe *recipe;
    ffl_error fault;
    const char *high = "height:\n  type: heightmap\n  file: flat\n  range: [0, 4000]\n";
    assert_int_equal(ffl_recipe_read(*state, high, strlen(high), &options, &recipe, &fault),
                     FFL_ERROR_FORMAT);
    assert_string_equal(fault.message, "level.yaml:4: it is too high; lower \"range\"");
    assert_string_equal(fault.field, "range");
    assert_int_equal(fault.node, 1);

    const char *lost = "height:\n  type: heightmap\n  file: lost\n";
    REFUSED(FFL_ERROR_IO, "level.yaml:3: cannot load lost",
            ffl_recipe_read(*state, lost, strlen(lost), &options, &recipe, &error));
    REFUSED(FFL_ERROR_IO, "recipe:3: cannot load lost: no loader",
            ffl_recipe_read(*state, lost, strlen(lost), NULL, &recipe, &error));
}

static void a_bad_setting_is_named_by_its_label(void **state)
{
    assets store = {0};
    ffl_open_options options = with_assets(&store, (const char *[]){"heightmap.range=low"});
    options.setting_labels = (const char *[]){"Height range"};
    ffl_recipe *recipe;
    REFUSED(FFL_ERROR_ARGUMENT, "Height range: range must be a finite number",
            ffl_recipe_read(*state, ON_A_MAP, strlen(ON_A_MAP), &options, &recipe, &error));
}

static void a_bad_setting_names_its_parameter(void **state)
{
    ffl_open_options options = with_assets(NULL, (const char *[]){"heightmap.encoding=0.5"});
    ffl_recipe *recipe;
    ffl_error fault;
    assert_int_equal(ffl_recipe_read(*state, "height: 1", 9, &options, &recipe, &fault),
                     FFL_ERROR_ARGUMENT);
    assert_string_equal(fault.field, "encoding");
}

static const char *own_name(void *user, const char *words)
{
    return strcmp(words, "low,high") == 0 ? user : NULL;
}

static void a_host_renames_parameters_and_finds_the_advice(void **state)
{
    (void)state;
    const char *note = "a`b.png; 3 were clipped; widen `low,high`, or set `bits`";
    ffl_message_parts parts;
    ffl_message_split(note, &parts);
    assert_string_equal(parts.field, "low");
    assert_int_equal(parts.fact_length, strlen("a`b.png; 3 were clipped"));
    ffl_message_split("plain; words", &parts);
    assert_string_equal(parts.field, "");
    assert_int_equal(parts.fact_length, strlen("plain; words"));

    const char *renamed = "a`b.png; 3 were clipped; widen the range, or set `bits`";
    for (size_t size = 1; size < 70; size++) {
        char *text = allocate(size, 1), expected[70];
        ffl_message_rename(note, own_name, "the range", text, size);
        snprintf(expected, size, "%s", renamed);
        assert_string_equal(text, expected);
        free(text);
    }
}

static void a_preset_survives_a_trip_through_memory(void **state)
{
    const ffl_preset *hills = ffl_preset_at(1);
    assert_string_equal(hills->name, "hills");
    ffl_recipe *recipe, *again;
    OK(ffl_recipe_read(*state, hills->text, strlen(hills->text), NULL, &recipe, &error));
    size_t length, same;
    OK(ffl_recipe_print(recipe, NULL, NULL, 0, &length, &error));
    char *text = allocate(length + 1, 1);
    REFUSED(FFL_ERROR_LIMIT, "`size`", ffl_recipe_print(recipe, NULL, text, length, &same, &error));
    assert_int_equal(same, length);
    OK(ffl_recipe_print(recipe, NULL, text, length + 1, &same, &error));
    assert_int_equal(strlen(text), length);
    OK(ffl_recipe_read(*state, text, length, NULL, &again, &error));
    float height = height_of(recipe);
    assert_near(height_of(again), height, 0);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_loads_its_own_heightmaps),
        cmocka_unit_test(a_failure_to_load_names_the_key_and_its_line),
        cmocka_unit_test(a_bad_setting_is_named_by_its_label),
        cmocka_unit_test(a_bad_setting_names_its_parameter),
        cmocka_unit_test(a_host_renames_parameters_and_finds_the_advice),
        cmocka_unit_test(a_preset_survives_a_trip_through_memory),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
