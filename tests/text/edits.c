/* Saving into a user's own text changes only what was edited. Each case gives the exact result. */
#include "farfell/text.h"
#include "support/support.h"

#include <stdio.h>

enum { ROOM = 2048 };

static ffl_recipe *read_text(ffl_context *context, const char *text, size_t length,
                             const char *settings)
{
    char parted[ROOM];
    const char *each[8];
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = 1;
    options.folder = "/maps/";
    options.settings = each;
    snprintf(parted, sizeof parted, "%s", settings);
    for (char *at = strtok(parted, ";"); at; at = strtok(NULL, ";"))
        each[options.setting_count++] = at;
    ffl_recipe *recipe;
    OK(ffl_recipe_read(context, text, length, &options, &recipe, &error));
    return recipe;
}

static ffl_print_options editing(const char *original, size_t length)
{
    ffl_print_options options;
    ffl_print_options_init(&options, sizeof options);
    options.folder = "/maps/";
    options.original = original;
    options.original_length = length;
    return options;
}

/* Destroys the recipe. */
static void expect(ffl_recipe *recipe, const ffl_print_options *options, const char *expected)
{
    char text[ROOM];
    size_t length;
    OK(ffl_recipe_print(recipe, options, text, sizeof text, &length, &error));
    assert_string_equal(text, expected);
    ffl_recipe_destroy(recipe);
}

/* The text, the settings that edit it, and the result. */
typedef const char *const edit[3];

static void expect_each(ffl_context *context, const edit *edits, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ffl_print_options options = editing(edits[i][0], strlen(edits[i][0]));
        expect(read_text(context, edits[i][0], options.original_length, edits[i][1]), &options,
               edits[i][2]);
    }
}

static void values_change_in_place(void **state)
{
    static const edit EDITS[] = {
        {"# caf\xc3\xa9 \xf0\x9f\x8f\x94\nseed: 0x10 # mine\nheight:\n    type: noise\n    scale:   "
         "1e3  # m\n",
         "",
         "# caf\xc3\xa9 \xf0\x9f\x8f\x94\nseed: 0x10 # mine\nheight:\n    type: noise\n    scale:   "
         "1e3  # m\n"},
        {"\xef\xbb\xbf# caf\xc3\xa9 \xf0\x9f\x8f\x94\r\nseed: 1 # mine\r\nheight: {type: noise, scale: "
         "'5', basis: \"value\"}",
         "seed=18446744073709551615;height.scale=0.1;height.basis=simplex",
         "\xef\xbb\xbf# caf\xc3\xa9 \xf0\x9f\x8f\x94\r\nseed: 18446744073709551615 # mine\r\n"
         "height: {type: noise, scale: '0.1', basis: \"simplex\"}"},
        {"height:\n  type: curve\n  source: 1\n  points:\n  - [0, 1.0] # low\n  - [2, 3]   # high\n# "
         "end\n",
         "height.points=0,1,2,4,5,6",
         "height:\n  type: curve\n  source: 1\n  points:\n  - [0, 1.0] # low\n  - [2, 4]   # high\n  - "
         "[5, 6]\n# end\n"},
        {"height:\n  points:\n    - [0, 1] # low\n    - [2, 3]\n    - [4, 5] # gone\n  type: curve\n",
         "height.points=0,1,2,3",
         "height:\n  points:\n    - [0, 1] # low\n    - [2, 3]\n  type: curve\n"},
        {"height: {type: curve, points: [0, 1, 2, 3, 4, 5]}", "height.points=0,1,2,7",
         "height: {type: curve, points: [0, 1, 2, 7]}"},
        {"height: {type: heightmap, file: ../a.png, pixel_size: 30}", "height.pixel_size=10",
         "height: {type: heightmap, file: ../a.png, pixel_size: 10}"},
        {"height:\n  type: heightmap\n  file: >-\n    a.png\n\n# end\n",
         "height.file=/maps/b #1: {x}.png;height.range=0,9",
         "height:\n  type: heightmap\n  file: \"b #1: {x}.png\"\n  range: [0, 9]\n\n# end\n"},
    };
    expect_each(*state, EDITS, COUNT_OF(EDITS));
}

static void new_keys_take_the_style_round_them(void **state)
{
    static const edit EDITS[] = {
        {"farfell: 1\rheight:\r    type: noise # kind\r\r# end", "seed=2;height.octaves=3",
         "farfell: 1\rseed: 2\rheight:\r    type: noise # kind\r    octaves: 3\r\r# end"},
        {"height:\n    type: noise", "height.octaves=3;climate.moisture=0.25;railway={}",
         "height:\n    type: noise\n    octaves: 3\nclimate:\n    moisture: 0.25\nrailway: {}"},
        {"height: {type: noise} # a\nclimate:  # b\nsurface: ~\n",
         "height.octaves=3;climate.moisture=0.25;surface.woods=0",
         "height: {type: noise, octaves: 3} # a\nclimate:  # b\n  moisture: 0.25\nsurface:\n  woods: "
         "0\n"},
        {"{\n  \"height\": {\n    \"type\": \"noise\"\n  }\n}\n", "height.basis=value;sea_level=4",
         "{\n  \"height\": {\n    \"type\": \"noise\",\n    \"basis\": \"value\"\n  },\n  "
         "\"sea_level\": 4\n}\n"},
        {"height: {\n  type: noise, # a\n}\n", "height.octaves=3",
         "height: {\n  type: noise, # a\n  octaves: 3,\n}\n"},
        {"{height: 1, climate}", "climate.moisture=0.25", "{height: 1, climate: {moisture: 0.25}}"},
        {"height: 1\n", "climate={};surface={}", "height: 1\n"},
    };
    expect_each(*state, EDITS, COUNT_OF(EDITS));
}

static void an_edit_does_not_spread_through_anchors(void **state)
{
    static const edit EDITS[] = {
        {"height: {type: noise, octaves: &n 4, factor: *n}", "height.factor=4.5",
         "height: {type: noise, octaves: &n 4, factor: 4.5}"},
        {"height: {type: noise, factor: &n 4, octaves: *n}", "height.factor=4.5",
         "height: {type: noise, factor: &n 4.5, octaves: 4}"},
        {"height: {type: add, a: &h {type: noise, scale: 9}, b: *h}", "height.b.scale=8",
         "height: {type: add, a: &h {type: noise, scale: 8}, b: *h}"},
        {"height:\n  type: add\n  a: &h {type: noise, scale: 9}\n  b:\n    <<: *h # same\n",
         "height.b.scale=8",
         "height:\n  type: add\n  a: &h {type: noise, scale: 9}\n  b:\n    <<: *h # same\n    scale: "
         "8\n"},
        {"height: {type: add, a: &h {type: noise, scale: 9}, b: {<<: *h}}", "height.a.scale=8",
         "height: {type: add, a: &h {type: noise, scale: 8}, b: {<<: *h, scale: 9}}"},
        {"height: {type: add, a: &h {type: noise, scale: 9}, b: *h}", "height.a=1",
         "height: {type: add, a: 1, b: {type: noise, scale: 9}}"},
    };
    expect_each(*state, EDITS, COUNT_OF(EDITS));
}

static void nodes_come_and_go_round_the_text_that_stays(void **state)
{
    static const edit EDITS[] = {
        {"height:\n  type: noise # a\n  # b\n  name: n\nseed: 1\n",
         "height={type: blur, radius: 3, source: n}",
         "height:\n  type: blur\n  radius: 3\n  source:\n    type: noise # a\n    # b\n    name: "
         "n\nseed: 1\n"},
        {"height:\n  type: blur\n  source:\n    type: noise # a\n    name: n\n  radius: 3\nseed: 1\n",
         "height=n", "height:\n  type: noise # a\n  name: n\nseed: 1\n"},
        {"height: {type: noise, name: n} # a", "height={type: invert, source: n}",
         "height: {type: invert, source: {type: noise, name: n}} # a"},
        {"height: 5 # a\nseed: 1\n", "height={type: noise, scale: 7}",
         "height: # a\n  type: noise\n  scale: 7\nseed: 1\n"},
        {"height: # a\n  type: noise\nseed: 1\n", "height=5", "height: 5 # a\nseed: 1\n"},
        {"height: a\nnodes:\n  a: {type: noise, scale: 1}\n  b: {type: noise, scale: 2}\n", "height=b",
         "height: b\nnodes:\n  a: {type: noise, scale: 1}\n  b: {type: noise, scale: 2}\n"},
        {"height: a\nnodes:\n  a: {type: noise}\n", "a.name=c",
         "height: c\nnodes:\n  c: {type: noise}\n"},
    };
    expect_each(*state, EDITS, COUNT_OF(EDITS));

    const char *texts[][2] = {{"railway:\n  max_grade: 0.02\n# a\nheight: 1\n", "# a\nheight: 1\n"},
                              {"height: 1 # a\r\nrailway:\r\n", "height: 1 # a\r\n"},
                              {"{\"height\": 1, \"railway\": {}}", "{\"height\": 1}"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ffl_print_options options = editing(texts[i][0], strlen(texts[i][0]));
        ffl_recipe *recipe = read_text(*state, options.original, options.original_length, "");
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "railway", FFL_NO_NODE, &error));
        expect(recipe, &options, texts[i][1]);
    }
}

static void changes_made_meanwhile_are_kept(void **state)
{
    static const char BASE[] =
        "seed: 1\nheight: {type: add, a: {type: noise, scale: 9}, b: {type: heightmap, file: a.png}}\n";
    static const edit EDITS[] = {
        {"# new\nseed: 1\nheight: {type: add, a: {type: noise, scale: 7}, b: {type: heightmap, file: "
         "b.png}}\n",
         "seed=2;height.a.octaves=3;climate.moisture=0.25",
         "# new\nseed: 2\nheight: {type: add, a: {type: noise, scale: 7, octaves: 3}, b: {type: "
         "heightmap, file: b.png}}\n"
         "climate:\n  moisture: 0.25\n"},
        {"seed: 3\nheight: {type: add, a: {type: noise, scale: 7}, b: 4}\nrailway:\n",
         "height.a.scale=8",
         "seed: 3\nheight: {type: add, a: {type: noise, scale: 8}, b: 4}\nrailway:\n"},
        {"seed: 3\nheight: {type: add, a: 2, b: 4}\n", "height.a.scale=8",
         "seed: 3\nheight: {type: add, a: {type: noise, scale: 8}, b: 4}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        ffl_print_options options = editing(EDITS[i][0], strlen(EDITS[i][0]));
        options.base = BASE;
        options.base_length = strlen(BASE);
        expect(read_text(*state, BASE, strlen(BASE), EDITS[i][1]), &options, EDITS[i][2]);
    }
}

static void utf16_stays_utf16(void **state)
{
    static const uint_least16_t
        before[] = u"\ufeff# \U0001F3D4\u0a0a\r\nheight:\r\n  type: noise # \u00e9\r\n  scale: 9\r\n",
        after[] = u"\ufeff# \U0001F3D4\u0a0a\r\nheight:\r\n  type: noise # \u00e9\r\n  scale: 10\r\n"
                  u"  name: \"caf\\xE9\"\r\n";
    for (size_t swap = 0; swap < 2; swap++) {
        char original[sizeof before - 2], text[ROOM];
        for (size_t i = 0; i < sizeof original; i++)
            original[i] = ((const char *)before)[i ^ swap];
        ffl_recipe *recipe =
            read_text(*state, original, sizeof original, "height.scale=10;height.name=caf\xc3\xa9");
        ffl_print_options options = editing(original, sizeof original);
        size_t length;
        OK(ffl_recipe_print(recipe, &options, text, sizeof text, &length, &error));
        assert_int_equal(length, sizeof after - 2);
        for (size_t i = 0; i < length; i++)
            assert_int_equal(text[i], ((const char *)after)[i ^ swap]);
        ffl_recipe_destroy(recipe);
    }
}

static void what_cannot_be_edited_is_refused(void **state)
{
    size_t length;
    ffl_recipe *recipe = read_text(*state, "height: 1", 9, "");
    const char *const texts[][2] = {{"height: [", "recipe:2: bad YAML"},
                                    {"<<: {railway: {}}\nheight: 1", "comes from \"<<\""}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ffl_print_options options = editing(texts[i][0], strlen(texts[i][0]));
        REFUSED(i ? FFL_ERROR_RECIPE : FFL_ERROR_FORMAT, texts[i][1],
                ffl_recipe_print(recipe, &options, NULL, 0, &length, &error));
    }
    ffl_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_change_in_place),
        cmocka_unit_test(new_keys_take_the_style_round_them),
        cmocka_unit_test(an_edit_does_not_spread_through_anchors),
        cmocka_unit_test(nodes_come_and_go_round_the_text_that_stays),
        cmocka_unit_test(changes_made_meanwhile_are_kept),
        cmocka_unit_test(utf16_stays_utf16),
        cmocka_unit_test(what_cannot_be_edited_is_refused),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
