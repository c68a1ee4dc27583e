/* Recipes as people type, paste and save them. Each gives the right ground or a message that names the
 * cause. It all runs in a locale with a decimal comma. */
#include "farfell/export.h"
#include "support/files.h"

#include <locale.h>
#include <stdio.h>

#define NBSP "\xc2\xa0"
#define START "farfell: 1\nseed: 1000\nheight:\n  type: noise\n"
#define PLAIN START "  scale: 1500\n  persistence: 0.25\n  offset: -3\n  basis: value\n"

static ffl_context *context;

static uint64_t ground_of(const char *path)
{
    ffl_recipe *recipe;
    ffl_world *world;
    OK(ffl_recipe_open(context, path, NULL, &recipe, &error));
    OK(ffl_world_create(recipe, &world, &error));
    float *heights = sample_heights(world, square_cells(-2, -2, 4, 4, 300));
    uint64_t hash = hash_bytes(0, heights, 16 * sizeof *heights);
    free(heights);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return hash;
}

typedef enum encoding { UTF8, UTF8_MARKED, UTF16_LITTLE, UTF16_BIG, ENCODINGS } encoding;
static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};

static void put_unit(FILE *file, unsigned unit, encoding as)
{
    fputc((int)(as == UTF16_BIG ? unit >> 8 : unit & 0xff), file);
    fputc((int)(as == UTF16_BIG ? unit & 0xff : unit >> 8), file);
}

static void put_text(FILE *file, const char *text, size_t length, encoding as)
{
    for (const unsigned char *at = (const unsigned char *)text; length > 0; length--) {
        unsigned unit = *at++;
        if (as < UTF16_LITTLE) {
            fputc((int)unit, file);
            continue;
        }
        unit &= unit >= 0xe0 ? 0xf : unit >= 0xc0 ? 0x1f : 0x7f;
        for (; length > 1 && *at >> 6 == 2; length--)
            unit = unit << 6 | (*at++ & 0x3f);
        put_unit(file, unit, as);
    }
}

static void save_as(const char *path, const char *text, encoding as, const char *line_end)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    put_text(file, "\xef\xbb\xbf", as == UTF8 ? 0 : 3, as);
    while (*text) {
        size_t length = strcspn(text, "\n");
        put_text(file, text, length, as);
        put_text(file, line_end, text[length] ? strlen(line_end) : 0, as);
        text += length + (text[length] != '\0');
    }
    assert_int_equal(fclose(file), 0);
}

static void these_give_the_right_ground(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {
        PLAIN,
        START "  scale: \"1500\"\n  persistence: '0.25'\n  offset: \"-3\"\n  basis: 'value'",
        START "  scale: 1.5e3\n  persistence: 25E-2\n  offset: -3.\n  basis: value\n\n\n",
        START
        "  scale:\t+1500\t\n  persistence : .25   \n  offset: -03\n  basis: value\t# a tab\n...\n",
        ("---\n# caf\xc3\xa9 \xe2\x80\x9cpasted\xe2\x80\x9d" NBSP
         "\nseed: 1e3\n\nheight:\n    basis: value\n"
         "    offset: -3\n    type: noise\n    scale: 1500\n    persistence: 0.25\n"),
        ("{\"farfell\": 1.0, \"seed\": \"1000\", \"height\": {\"type\":\"noise\",\n\t\"scale\":1500,\n"
         "\t\"persistence\":0.25,\"offset\":-3,\"basis\":\"value\",}}"),
    };
    save_file("a.yaml", PLAIN, strlen(PLAIN));
    uint64_t expected = ground_of("a.yaml");
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        for (encoding as = UTF8; as < ENCODINGS; as++)
            for (size_t end = 0; end < COUNT_OF(LINE_ENDS); end++) {
                const char *path = end == 1 ? "a.yaml.txt" : "A.YML"; /* Notepad adds its own ending */
                save_as(path, TEXTS[i], as, LINE_ENDS[end]);
                assert_int_equal(ground_of(path), expected);
            }
}

static void these_name_their_cause(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {START "\tscale: 3", ":5:", "tab"},
        {"height:\n\ttype: noise", ":2:", "tab"},
        {START "  persistence: 0,5", ":5:", "with a point"},
        {START "  scale: 1,500", ":5:", "no commas"},
        {START "  scale: 1 500", ":5:", "\"1 500\""},
        {START "  scale: 1500m", ":5:", "\"1500m\""},
        {"height: {type: noise, persistence: 0,5}", ":1:", "with a point"},
        {"height: {type: add, a: 1, b: \"0,5\"}", ":1:", "decimal point"},
        {START "  Scale: 3", ":5:", "did you mean \"scale\""},
        {START "  basis: VALUE", ":5:", "did you mean 'value'"},
        {"height:\n  type: Noise", ":2:", "did you mean 'noise'"},
        {"height:\n  Type: noise", ":2:", "small letters"},
        {"Farfell: 1\nHeight: 3", ":1:", "did you mean \"farfell\""},
        {START "  scale: 3\n  scale: 3", ":6:", "\"scale\" is repeated"},
        {"```yaml\n" START "```", ":1:", "remove the lines"},
        {START "seed: 2", ":5:", "\"seed\" is repeated"},
        {"height: {type: noise, scale:3}", ":1:", "a colon and a space"},
        {START "  scale:3\n  octaves: 2", ":5:", "a colon and a space"},
        {START "  scale = 3\n", ":5:", "a colon and a space"},
        {START "  basis: \xe2\x80\x9cvalue\xe2\x80\x9d", ":5:", "line 5 has a curly quote"},
        {START "  scale: \xe2\x80\x98"
               "3\xe2\x80\x99",
         ":5:", "line 5 has a curly quote"},
        {START "  offset: \xe2\x88\x92"
               "3",
         ":5:", "line 5 has a typographic minus"},
        {START "  offset: \xe2\x80\x93"
               "3",
         ":5:", "line 5 has a typographic dash"},
        {START "  scale: 3" NBSP, ":5:", "line 5 has a non-breaking space"},
        {START "  scale:" NBSP "3\n", ":5:", "line 5 has a non-breaking space"},
        {"# " NBSP "\nheight:\n" NBSP NBSP "type: noise", ":2:", "line 3 has a non-breaking space"},
        {START "  \xe2\x80\x8bscale: 3", ":5:", "line 5 has an invisible character"},
        {START "  scale\xef\xbc\x9a 3\n", ":5:", "line 5 has a full-width character"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        for (encoding as = UTF8; as < ENCODINGS; as++) {
            ffl_recipe *recipe;
            ffl_error error = {0};
            save_as("a.txt", CASES[i][0], as, LINE_ENDS[(i + as) % COUNT_OF(LINE_ENDS)]);
            if (ffl_recipe_open(context, "a.txt", NULL, &recipe, &error) == FFL_OK ||
                !strstr(error.message, CASES[i][1]) || !strstr(error.message, CASES[i][2]))
                fail_msg("%s\nin encoding %d gave: %s", CASES[i][0], as, error.message);
        }
}

static void a_pasted_setting_names_its_cause(void **state)
{
    (void)state;
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = (const char *[]){"sea_level=\xe2\x88\x92"
                                        "5"};
    options.setting_count = 1;
    ffl_recipe *recipe;
    REFUSED(FFL_ERROR_ARGUMENT, "typographic minus",
            ffl_recipe_open(context, "hills", &options, &recipe, &error));
}

static uint64_t write_every_kind_of_text(void)
{
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_window window = square_cells(1, 2, 33, 33, 2.5);
    OK(ffl_recipe_parse(context, PLAIN, strlen(PLAIN), NULL, &recipe, &error));
    OK(ffl_world_create(recipe, &world, &error));
    remove_tree("out");
    OK(ffl_export(context, recipe, "Unity", &window, "out/unity", NULL, NULL, &error));
    OK(ffl_export(context, recipe, "3DTILES", &window, "out/tiles", NULL, NULL, &error));
    OK(ffl_export_check("out/tiles", NULL, NULL, &error));
    OK(ffl_write_mesh(context, world, &window, "out/a.obj", NULL, NULL, &error));
    OK(ffl_write_mesh(context, world, &window, "out/a.glb", NULL, NULL, &error));
    OK(ffl_write_map(context, world, &window, "out/a.r16", NULL, NULL, &error));
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return hash_tree("out") + ground_of("out/a.r16");
}

static void files_are_the_same_in_any_locale(void **state)
{
    (void)state;
    uint64_t with_comma = write_every_kind_of_text();
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_int_equal(write_every_kind_of_text(), with_comma);
}

static int set_up(void **state)
{
    context = new_context(1, NULL);
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    bool has_comma = setlocale(LC_NUMERIC, "de_DE") && *localeconv()->decimal_point == ',';
    unsetenv("LOCPATH");
    return has_comma ? enter_scratch_folder(state) : -1;
}

static int tear_down(void **state)
{
    ffl_context_destroy(context);
    return leave_scratch_folder(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(these_give_the_right_ground),
        cmocka_unit_test(these_name_their_cause),
        cmocka_unit_test(a_pasted_setting_names_its_cause),
        cmocka_unit_test(files_are_the_same_in_any_locale),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
