/* Every format that Farfell reads without GDAL, short of memory and cut at every length. */
#include "farfell/export.h"
#include "faults/traps.h"
#include "support/files.h"

#include <stdio.h>

enum { WIDTH = 5, HEIGHT = 3 };

static ffl_context *context;

/* A file with no text is written by Farfell. Text cannot show a cut within its last number. */
static const struct {
    const char *name, *text;
} FILES[] = {
    {"a.png", NULL},
    {"a.pgm", NULL},
    {"a.r16", NULL},
    {"a.r32", NULL},
    {"a.exr", NULL},
    {"plain.pgm", "P2\n# by hand\n5 3\n99\n11 12 13 14 15\n21 22 23 24 25\n31 32 33 34 5"},
    {"a.asc", "ncols 5\r\nnrows 3\r\nxllcorner 7\r\nyllcorner 9\r\ncellsize 2.5\r\nNODATA_value -1\r\n"
              "11 12 13 14 15\r\n21 -1 23 24 25\r\n31 32 33 3.4e1 5"},
    {"marked.asc", "\xef\xbb\xbfncols 2 nrows 2 cellsize 1\n1,200 950 980 5"},
};

static const char POINTS[] = "x,y,z\n0,20,11\n10,20,12\n20,20,13\n0,10,21\n10,10,22\n20,10,23\n";
static const char RECIPE[] = "seed: 3\nheight: {type: curve, source: sum, points: [[0, 0], [1e2, 9]]}\n"
                             "nodes:\n  hum: &hum {type: noise, octaves: 2}\n"
                             "  sum: {type: add, a: {<<: *hum}, b: {type: heightmap, file: a.png}}\n";

/* Returns a hash of its heights and its place. Destroys the recipe. */
static uint64_t hash_of(ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    const ffl_window *extent = &ffl_world_get_info(world)->extent;
    float *heights = sample_heights(world, *extent);
    uint64_t hash = hash_bytes(hash_bytes(0, extent, sizeof *extent), heights,
                               (size_t)extent->width * (size_t)extent->height * sizeof *heights);
    free(heights);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return hash;
}

static void open_short_of_memory(const char *name, const char *setting)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = &setting;
    options.setting_count = setting != NULL;
    ffl_recipe *recipe;
    forget_sites();
    set_trap(NO_MEMORY, 0);
    ffl_status status = ffl_recipe_open(context, name, &options, &recipe, NULL);
    clear_trap();
    assert_int_equal(status, FFL_OK);
    uint64_t expected = hash_of(recipe);
    int failures = 0;
    for (const long *nth = listed_chances(); *nth; nth++) {
        ffl_error error = {0};
        set_trap(NO_MEMORY, *nth);
        status = ffl_recipe_open(context, name, &options, &recipe, &error);
        clear_trap();
        failures += status != FFL_OK;
        if (status == FFL_OK ? hash_of(recipe) != expected
                             : status != FFL_ERROR_MEMORY || recipe || !strstr(error.message, "memory"))
            fail_msg("%s, allocation %ld: status %d, \"%s\"", name, *nth, status, error.message);
    }
    print_message("%s: %d failures\n", name, failures);
    assert_true(failures > 10);
}

static void want_of_memory_is_never_taken_for_a_damaged_file(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        open_short_of_memory(FILES[i].name, NULL);
    open_short_of_memory("a.xyz", "heightmap.normalize=0,9");
    open_short_of_memory("a.yaml", "hum.basis=value");
}

static void a_cut_file_is_refused_unless_nothing_was_lost(void **state)
{
    (void)state;
    for (size_t i = 0; i <= COUNT_OF(FILES); i++) {
        const char *name = FILES[i % COUNT_OF(FILES)].name;
        const char *cut = i < COUNT_OF(FILES) ? name : "a.png.json";
        size_t size;
        char *whole = load_file(cut, &size);
        ffl_recipe *recipe;
        OK(ffl_recipe_open(context, name, NULL, &recipe, &error));
        uint64_t expected = hash_of(recipe);
        for (size_t length = 0; length < size; length++) {
            ffl_error error = {0};
            save_file(cut, whole, length);
            ffl_status status = ffl_recipe_open(context, name, NULL, &recipe, &error);
            if (status == FFL_OK ? hash_of(recipe) != expected
                                 : status != FFL_ERROR_FORMAT || !strstr(error.message, cut))
                fail_msg("%s cut to %zu bytes: status %d, \"%s\"", cut, length, status, error.message);
        }
        save_file(cut, whole, size);
        free(whole);
    }
}

static void remember(void *user, const char *text)
{
    *(bool *)user |= strstr(text, "cut short") != NULL;
}

/* A list of points states no size, so one that ends with a whole line may be whole. */
static void points_cut_within_a_line_are_refused_or_doubted(void **state)
{
    (void)state;
    for (size_t length = 1; length <= strlen(POINTS); length++) {
        bool doubted = false;
        ffl_open_options options;
        ffl_open_options_init(&options, sizeof options);
        options.listener = (ffl_listener){remember, &doubted};
        ffl_recipe *recipe;
        save_file("cut.xyz", POINTS, length);
        if (ffl_recipe_open(context, "cut.xyz", &options, &recipe, NULL) == FFL_OK)
            assert_int_equal(doubted, POINTS[length - 1] != '\n');
        ffl_recipe_destroy(recipe);
    }
}

static void a_row_with_spaced_thousands_is_not_taken_for_a_title(void **state)
{
    (void)state;
    static const char TEXT[] =
        u8"x;y;z\n1\u00a0000;2\u00a0000;5\n1001;2000;6\n1000;1999;7\n1001;1999;8\n";
    ffl_recipe *recipe;
    save_file("spaced.csv", TEXT, strlen(TEXT));
    OK(ffl_recipe_open(context, "spaced.csv", NULL, &recipe, &error));
    assert_near(ffl_recipe_get_raster(recipe, 1)->heights[0], 5, 0);
    ffl_recipe_destroy(recipe);
}

static ffl_status export_tile(ffl_error *error)
{
    ffl_recipe *recipe = new_recipe(context, 0, "constant value=5");
    ffl_export_options options;
    ffl_export_options_init(&options, sizeof options);
    options.levels = 1;
    options.props = 0;
    ffl_window tile = square_cells(0, 0, 33, 33, 1);
    ffl_status status = ffl_export(context, recipe, "3dtiles", &tile, "out", &options, NULL, error);
    ffl_recipe_destroy(recipe);
    return status;
}

static void a_cut_file_of_an_export_is_found_and_made_again(void **state)
{
    (void)state;
    static const char *const PATHS[] = {"out/terrain_x0_y0_0_0_0.glb", "out/rivers_x0_y0.csv",
                                        "out/records/x0_y0.json", "out/records/x0_y0.png"};
    OK(export_tile(&error));
    uint64_t expected = hash_tree("out");
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        size_t size;
        char *whole = load_file(PATHS[i], &size);
        for (size_t length = 0; length < size; length += 1 + (size - length) / 2) {
            save_file(PATHS[i], whole, length);
            REFUSED(FFL_ERROR_FORMAT, "again", ffl_export_check("out", NULL, NULL, &error));
            OK(export_tile(&error));
            remove("out/saved_terrain_x0_y0_0_0_0.glb");
            remove("out/saved_rivers_x0_y0.csv");
            assert_int_equal(hash_tree("out"), expected);
        }
        free(whole);
    }
}

static void checking_an_export_may_lack_memory_or_be_cancelled(void **state)
{
    (void)state;
    OK(export_tile(&error));
    for (fault kind = NO_MEMORY; kind <= CANCELLED; kind++) {
        forget_sites();
        set_trap(kind, 0);
        ffl_status status = ffl_export_check("out", NULL, &TRAPPED_MONITOR, NULL);
        clear_trap();
        assert_true(status == FFL_OK && *listed_chances());
        for (const long *nth = listed_chances(); *nth; nth++) {
            ffl_error error = {0};
            set_trap(kind, *nth);
            status = ffl_export_check("out", NULL, &TRAPPED_MONITOR, &error);
            clear_trap();
            if (kind == CANCELLED ? status != FFL_ERROR_CANCELLED
                                  : status != FFL_OK && status != FFL_ERROR_MEMORY)
                fail_msg("chance %ld: status %d, \"%s\"", *nth, status, error.message);
        }
    }
}

static int set_up(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    setenv("FARFELL_GDAL_MODULE", "./none", 1);
    context = new_context(1, NULL);
    ffl_world *world = new_world(context, 1, "noise scale=9 factor=30");
    ffl_window window = square_cells(3, -8, WIDTH, HEIGHT, 2.5);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        if (FILES[i].text)
            save_file(FILES[i].name, FILES[i].text, strlen(FILES[i].text));
        else
            OK(ffl_write_map(context, world, &window, FILES[i].name, NULL, NULL, &error));
    }
    save_file("a.xyz", POINTS, strlen(POINTS));
    save_file("a.yaml", RECIPE, strlen(RECIPE));
    ffl_world_destroy(world);
    return 0;
}

static int tear_down(void **state)
{
    ffl_context_destroy(context);
    return leave_scratch_folder(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(want_of_memory_is_never_taken_for_a_damaged_file),
        cmocka_unit_test(a_cut_file_is_refused_unless_nothing_was_lost),
        cmocka_unit_test(points_cut_within_a_line_are_refused_or_doubted),
        cmocka_unit_test(a_row_with_spaced_thousands_is_not_taken_for_a_title),
        cmocka_unit_test(a_cut_file_of_an_export_is_found_and_made_again),
        cmocka_unit_test(checking_an_export_may_lack_memory_or_be_cancelled),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
