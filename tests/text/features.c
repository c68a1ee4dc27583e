/* The list of features as text: refusals, settings, printing and saving. */
#include "farfell/text.h"
#include "support/support.h"

#include <stdio.h>

enum { ROOM = 1 << 21 };

static char printed[ROOM];

/* `settings` are parted by ';'. */
static ffl_status read_text(ffl_context *context, const char *text, const char *settings,
                            ffl_recipe **recipe, ffl_error *error)
{
    char parted[256];
    const char *each[8];
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = each;
    snprintf(parted, sizeof parted, "%s", settings);
    for (char *at = strtok(parted, ";"); at; at = strtok(NULL, ";"))
        each[options.setting_count++] = at;
    return ffl_recipe_read(context, text, strlen(text), &options, recipe, error);
}

/* Into `printed`. Gives the key of the recipe's world. */
static uint64_t print(ffl_context *context, const char *text, const char *settings,
                      const char *original, const char *base)
{
    ffl_recipe *recipe;
    OK(read_text(context, text, settings, &recipe, &error));
    ffl_print_options options;
    ffl_print_options_init(&options, sizeof options);
    options.original = original;
    options.original_length = original ? strlen(original) : 0;
    options.base = base;
    options.base_length = base ? strlen(base) : 0;
    size_t length;
    OK(ffl_recipe_print(recipe, &options, printed, ROOM, &length, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    uint64_t key = ffl_world_get_info(world)->key;
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return key;
}

static void a_bad_order_is_refused_with_its_name_and_line(void **state)
{
    static const char *const CASES[][2] = {
        {"{type: pad, name: town}", "pad \"town\": it needs a place"},
        {"{type: pad, x: 1, radius: 5}", "pad features.1: it needs both \"x\" and \"z\""},
        {"{type: pad, x: 1, z: 1}", "needs a \"radius\""},
        {"{type: pad, name: a, x: 1, z: 1, radius: -5}", "pad \"a\": radius is -5"},
        {"{type: pad, name: a, x: 1, z: 1, radius: 5, hieght: 3}", "did you mean \"height\""},
        {"{type: pad, x: 1, z: 1, radius: 5, height: }", "height has no value"},
        {"{type: pad, x: 1, z: 1, radius: 5, material: sandy}", "did you mean 'sand'"},
        {"{type: pad, x: 1, z: 1, points: [[0, 0], [9, 0], [0, 9]]}", "keep one"},
        {"{type: pad, points: [[0, 0], [9, 0]]}", "an outline needs three"},
        {"{type: pad, points: [[0, 0], [9, 0], [20, 0]]}", "enclose nothing"},
        {"{type: pad, points: [[5, 0], [5, 0]], width: 3}", "a line needs two"},
        {"{type: pad, x: 1, z: 1, radius: 5, width: 3}", "\"width\" is for a line"},
        {"{type: peak, name: ben, x: 1, z: 1, radius: 5}", "peak \"ben\": it needs its \"height\""},
        {"{type: peak, x: 99, z: 1, points: [[0, 0], [9, 0], [0, 9]], height: 9}", "not inside"},
        {"{type: peak, x: 1, z: 1, radius: 50, height: 9, crater: 9}", "needs the \"form\" volcano"},
        {"{type: peak, x: 1, z: 1, radius: 50, height: 9, crater: 49, form: volcano}",
         "40 m would fit"},
        {"{type: paint, material: sand}", "or a \"mask\""},
        {"{type: paint, mask: 255}", "from 0 to 1"},
        {"{type: Pad}", "did you mean \"pad\""},
        {"{type: noise}", "use one of: "},
        {"{x: 1}", "this feature has no type"},
        {"pad", "a feature is a mapping"},
        {"*first", "used twice"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[256];
        snprintf(text, sizeof text, "height: 1\nfeatures:\n- &first {type: paint, mask: 1}\n- %s\n",
                 CASES[i][0]);
        ffl_recipe *recipe;
        REFUSED(FFL_ERROR_RECIPE, CASES[i][1], read_text(*state, text, "", &recipe, &error));
        REFUSED(FFL_ERROR_RECIPE, *CASES[i][0] == '*' ? "recipe:3: " : "recipe:4: ",
                read_text(*state, text, "", &recipe, &error));
    }
    ffl_recipe *recipe;
    REFUSED(FFL_ERROR_RECIPE, "a pad is a feature",
            read_text(*state, "height: {type: pad}", "", &recipe, &error));
    REFUSED(FFL_ERROR_RECIPE, "takes a list",
            read_text(*state, "features: {type: pad}", "", &recipe, &error));
}

static void an_order_that_the_ground_forbids_is_refused_where_it_is_sampled(void **state)
{
    ffl_recipe *recipe;
    OK(read_text(
        *state,
        "height: 500\nfeatures:\n\n- {type: peak, name: ben, x: 0, z: 0, radius: 900, height: 400}\n"
        "- {type: pad, x: 0, z: 0, radius: 9}",
        "", &recipe, &error));
    OK(ffl_recipe_set_path(recipe, "isle.yaml", &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    float height;
    const double near = 0, far = 5000;
    OK(ffl_world_points(world, &far, NULL, &far, 1, 1, &height, &error));
    ffl_error error;
    assert_int_equal(ffl_world_points(world, &near, NULL, &near, 1, 1, &height, &error),
                     FFL_ERROR_RECIPE);
    assert_string_equal(error.message, "isle.yaml:4: peak \"ben\": its summit is at 400 m, but the "
                                       "ground there is already 500.0 m high");
    assert_int_equal(error.node, ffl_recipe_feature_at(recipe, 0));
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

#define HEAD "height: 1\nfeatures: # mine\n"
#define TOWN(more) "  - {type: pad, name: town, x: 0, z: 0, radius: " more "} # here\n"
#define HUT(x) "  - name: st.hut # wood\n    type: pad\n    x: " x "\n    z: 0\n    radius: 4\n"
#define WOOD "{type: paint, x: 7, z: 7, radius: 7, props: trees}"

static void settings_reach_features_and_are_saved_in_place(void **state)
{
    static const char TEXT[] = HEAD TOWN("9") HUT("1") HUT("2");
    static const char *const CASES[][2] = {
        {"town.radius=20", HEAD TOWN("20") HUT("1") HUT("2")},
        {"features.town.height=0", HEAD TOWN("9, height: 0") HUT("1") HUT("2")},
        {"town.height=3;town.height=~", TEXT},
        {"st.hut.x=5", HEAD TOWN("9") HUT("5") HUT("5")},
        {"features.2.x=5", HEAD TOWN("9") HUT("1") HUT("5")},
        {"features.1=~", HEAD TOWN("9") HUT("2")},
        {"features.st.hut=~", HEAD TOWN("9")},
        {"features.0=" WOOD, HEAD "  - " WOOD "\n" HUT("1") HUT("2")},
        {"features.+=" WOOD ";paint.x=7", HEAD TOWN("9") HUT("1") HUT("2") "  - " WOOD "\n"},
        {"features=[]", HEAD},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        print(*state, TEXT, CASES[i][0], TEXT, NULL);
        assert_string_equal(printed, CASES[i][1]);
    }
    print(*state, "height: 1\n", "features.0=" WOOD, "height: 1\n", NULL);
    assert_string_equal(printed, "height: 1\nfeatures:\n  - " WOOD "\n");
    ffl_recipe *recipe;
    REFUSED(FFL_ERROR_ARGUMENT, "3 features, which count from 0",
            read_text(*state, TEXT, "features.3.x=1", &recipe, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "no feature is named \"twn\"",
            read_text(*state, TEXT, "features.twn.x=1", &recipe, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "town.width=3: pad \"town\"",
            read_text(*state, TEXT, "town.width=3", &recipe, &error));
}

static void features_changed_meanwhile_are_kept(void **state)
{
    static const char BASE[] = HEAD TOWN("9") HUT("1");
    print(*state, BASE, "town.radius=20;features.+=" WOOD, HEAD HUT("3") TOWN("9, bank: 5"), BASE);
    assert_string_equal(printed, HEAD HUT("3") "  - " WOOD "\n" TOWN("20, bank: 5"));
    print(*state, BASE, "town.radius=20", HEAD TOWN("9"), BASE);
    assert_string_equal(printed, HEAD TOWN("20"));
}

static void ten_thousand_features_print_and_save(void **state)
{
    char *text = allocate(ROOM, 1), *at = text;
    at += sprintf(at, "height: {type: noise, name: land}\nfeatures:\n- {type: paint, mask: land}\n");
    for (int i = 0; i < 10000; i++)
        at += sprintf(at, "- {type: pad, name: %d, x: %d, z: 0.1, radius: 5} # %d\n", i, 20 * i, i);
    uint64_t key = print(*state, text, "", NULL, NULL);
    char *full = memcpy(allocate(ROOM, 1), printed, ROOM);
    print(*state, full, "", NULL, NULL);
    assert_string_equal(printed, full);
    assert_true(print(*state, text, "features.5001.z=0.2", text, NULL) != key);
    strstr(text, "0.1, radius: 5} # 5000")[2] = '2';
    assert_string_equal(printed, text);
    free(text);
    free(full);
}

static void a_file_key_lists_several_paths(void **state)
{
    static const char TEXT[] = "height: {type: heightmap, file: [a.tif, /b.tif]}\n";
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = 1;
    options.folder = "/maps/";
    ffl_recipe *recipe;
    OK(ffl_recipe_read(*state, TEXT, strlen(TEXT), &options, &recipe, &error));
    ffl_value file;
    OK(ffl_recipe_get(recipe, 1, "file", &file, &error));
    assert_string_equal(file.text, "/maps/a.tif" FFL_PATH_SEPARATOR "/b.tif");
    OK(ffl_recipe_set_text(recipe, 1, "file", "/maps/a.tif" FFL_PATH_SEPARATOR "/maps/c, d.tif",
                           &error));
    ffl_print_options saving;
    ffl_print_options_init(&saving, sizeof saving);
    saving.folder = "/maps/";
    for (int is_edit = 0; is_edit < 2; is_edit++) {
        size_t length;
        OK(ffl_recipe_print(recipe, &saving, printed, ROOM, &length, &error));
        assert_non_null(strstr(printed, "file: [a.tif, \"c, d.tif\"]"));
        saving.original = TEXT;
        saving.original_length = strlen(TEXT);
    }
    ffl_recipe_destroy(recipe);
}

static ffl_status load_white(void *user, ffl_recipe *recipe, ffl_node node,
                             const ffl_open_options *options, ffl_error *error)
{
    (void)options;
    ffl_value range;
    ffl_recipe_get(recipe, node, "range", &range, error);
    float *white = (float *)user + node;
    *white = range.count ? (float)range.list[1] : 100;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = 1;
    raster.heights = white;
    return ffl_recipe_set_raster(recipe, node, &raster, error);
}

static void a_picture_that_is_only_a_mask_runs_from_0_to_1(void **state)
{
    static const char TEXT[] = "height: &ground {type: heightmap, file: a.png}\nfeatures:\n"
                               "- {type: paint, mask: {type: heightmap, file: b.png}}\n"
                               "- {type: paint, mask: {type: heightmap, file: b.png, range: [0, 2]}}\n"
                               "- {type: paint, mask: *ground}\n";
    float whites[7] = {0};
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.load = load_white;
    options.load_user = whites;
    options.settings = (const char *[]){"heightmap.pixel_size=3"}; /* the ground's */
    options.setting_count = 1;
    ffl_recipe *recipe;
    OK(ffl_recipe_read(*state, TEXT, strlen(TEXT), &options, &recipe, &error));
    assert_memory_equal(whites, ((float[]){0, 100, 0, 1, 0, 2, 0}), sizeof whites);
    ffl_value range;
    OK(ffl_recipe_get(recipe, 3, "range", &range, &error));
    assert_false(range.is_set);
    OK(ffl_recipe_get(recipe, 1, "pixel_size", &range, &error));
    assert_true(range.is_set);
    ffl_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_order_is_refused_with_its_name_and_line),
        cmocka_unit_test(an_order_that_the_ground_forbids_is_refused_where_it_is_sampled),
        cmocka_unit_test(settings_reach_features_and_are_saved_in_place),
        cmocka_unit_test(features_changed_meanwhile_are_kept),
        cmocka_unit_test(ten_thousand_features_print_and_save),
        cmocka_unit_test(a_picture_that_is_only_a_mask_runs_from_0_to_1),
        cmocka_unit_test(a_file_key_lists_several_paths),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
