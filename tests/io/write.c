/* What only a caller of the library sees: cancelling, pictures, and numbers as text. The formats
 * themselves are tested through the command line. */
#include "farfell/io.h"
#include "io/number.h"
#include "io/read/picture.h"
#include "support/files.h"

#include <dirent.h>
#include <fenv.h>
#include <stdio.h>
#include <unistd.h>

static int count_files(void)
{
    DIR *listing = opendir(".");
    int count = -2;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}

typedef struct countdown {
    int left;
    double done;
} countdown;

static bool report(void *user, double done)
{
    countdown *calls = user;
    calls->done = done;
    return calls->left-- > 0;
}

static ffl_status write_either(ffl_context *context, const ffl_world *world, const char *name,
                               countdown *calls)
{
    ffl_window window = square_cells(0, 0, 40, 30, 8);
    ffl_monitor monitor = {report, calls};
    if (strncmp(name, "map", 3) == 0)
        return ffl_write_map(context, world, &window, name, NULL, &monitor, NULL);
    ffl_adaptive_options adaptive;
    ffl_adaptive_options_init(&adaptive, sizeof adaptive);
    ffl_write_mesh_options options;
    ffl_write_mesh_options_init(&options, sizeof options);
    options.bake = strcmp(name, "baked.glb") == 0;
    options.adaptive = options.bake ? &adaptive : NULL;
    return ffl_write_mesh(context, world, &window, name, &options, &monitor, NULL);
}

static void cancelling_at_any_call_leaves_no_file(void **state)
{
    (void)state;
    static const char *const names[] = {"map.png", "map.exr", "map.r16", "a.glb",
                                        "a.obj",   "a.ply",   "a.stl",   "baked.glb"};
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 1, "noise factor=50");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int before = count_files(), allowed = 0;
        countdown calls = {0};
        ffl_status status;
        while ((status = write_either(context, world, names[i], &calls)) == FFL_ERROR_CANCELLED) {
            assert_int_equal(count_files(), before);
            calls.left = ++allowed;
        }
        assert_int_equal(status, FFL_OK);
        assert_true(allowed > 1 && calls.done == 1);
        assert_int_equal(unlink(names[i]), 0);
        char sidecar[32];
        snprintf(sidecar, sizeof sidecar, "%s.json", names[i]);
        assert_int_equal(unlink(sidecar) == 0, names[i][0] == 'm');
    }
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

/* libpng reads them, so this also checks how the encoder joins its strips: stored, fixed and dynamic
 * blocks, ending at every bit of a byte. */
static void pictures_come_back_as_they_were(void **state)
{
    (void)state;
    ffl_context *context = new_context(2, NULL);
    uint64_t dice = 9;
    for (int round = 0; round < 80; round++) {
        int most = round % 20 ? 40 : 900, width = roll_int(&dice, most / 40, most),
            height = round % 20 ? roll_int(&dice, 1, most) : most;
        int grain = (1 << round % 9) - 1;
        uint8_t *pixels = allocate((size_t)width * height, 4), *read;
        for (int i = 0; i < 4 * width * height; i++)
            pixels[i] =
                i % 4 == 3 && round % 2 ? 255 : (uint8_t)(i / 4 % width + roll_int(&dice, 0, grain));
        int32_t read_width, read_height;
        OK(ffl_write_picture(context, "a.png", pixels, width, height, &error));
        OK(ffl_io_read_picture("a.png", &read, &read_width, &read_height, &error));
        assert_true(read_width == width && read_height == height);
        assert_memory_equal(read, pixels, (size_t)4 * width * height);
        free(read);
        free(pixels);
    }
    uint8_t *read;
    int32_t side;
    assert_int_equal(truncate("a.png", 50), 0);
    REFUSED(FFL_ERROR_FORMAT, "a.png: the file is cut short",
            ffl_io_read_picture("a.png", &read, &side, &side, &error));
    assert_int_equal(unlink("a.png"), 0);
    REFUSED(FFL_ERROR_IO, "a.png", ffl_io_read_picture("a.png", &read, &side, &side, &error));
    ffl_context_destroy(context);
}

static void numbers_as_text_agree_with_the_c_library(void **state)
{
    (void)state;
    uint64_t dice = 4;
    for (int i = 0; i < 100000; i++) {
        double value = roll_real(&dice, -1, 1) * pow(10, roll_int(&dice, -12, 12)), parsed;
        char text[64];
        char *end = ffl_io_put_float(text, (float)value);
        *end = '\0';
        assert_true(end - text <= IO_FLOAT_CHARS && strtof(text, NULL) == (float)value);
        assert_true(strtod(ffl_number_exact(value).text, NULL) == value);
        snprintf(text, sizeof text, "%.*f", i % 12, value);
        assert_true(ffl_io_parse_number(text, &parsed) && parsed == strtod(text, NULL));
    }
    static const char *const not_numbers[] = {"",   "-",   ".",   "1.2.3", "1,5",
                                              "1 ", "nan", "inf", "1e999", "5m"};
    for (size_t i = 0; i < COUNT_OF(not_numbers); i++)
        assert_false(ffl_io_parse_number(not_numbers[i], &(double){0}));
}

static void no_writer_replaces_a_heightmap_of_its_world(void **state)
{
    (void)state;
    static const char TEXT[] = "farfell: 1\nheight: {type: add, a: {type: heightmap, file: a.pgm}, b: "
                               "{type: heightmap, file: b.pgm}}";
    save_file("a.pgm", "P5 2 2 255 abcd", 15);
    save_file("b.pgm", "P5 2 2 255 efgh", 15);
    uint64_t before = hash_tree(".");
    ffl_context *context = new_context(1, NULL);
    ffl_recipe *recipe;
    ffl_world *world;
    OK(ffl_recipe_parse(context, TEXT, strlen(TEXT), NULL, &recipe, &error));
    OK(ffl_world_create(recipe, &world, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "an input", ffl_recipe_save(recipe, "b.pgm", NULL, &error));
    ffl_recipe_destroy(recipe);
    ffl_window window = square_cells(0, 0, 2, 2, 1);
    ffl_write_mesh_options mesh;
    ffl_write_mesh_options_init(&mesh, sizeof mesh);
    mesh.format = "stl";
    ffl_write_line_options line;
    ffl_write_line_options_init(&line, sizeof line);
    line.format = "csv";
    REFUSED(FFL_ERROR_ARGUMENT, "an input",
            ffl_write_map(context, world, &window, "b.pgm", NULL, NULL, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "an input",
            ffl_write_mesh(context, world, &window, "a.pgm", &mesh, NULL, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "an input", ffl_write_line(world, "b.pgm", &line, NULL, &error));
    assert_int_equal(hash_tree("."), before);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

static void the_rounding_mode_changes_no_digit(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    ffl_recipe *recipe = new_recipe(context, 1, "noise octaves=1 scale=90 factor=30.1");
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_window window = square_cells(7, 3, 5, 5, 0.1);
    static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    uint64_t hashes[COUNT_OF(MODES)];
    for (size_t i = 0; i < COUNT_OF(MODES); i++) {
        fesetround(MODES[i]);
        OK(ffl_write_map(context, world, &window, "a.r16", NULL, NULL, &error));
        OK(ffl_write_mesh(context, world, &window, "a.glb", NULL, NULL, &error));
        assert_int_equal(fegetround(), MODES[i]);
        fesetround(FE_TONEAREST);
        hashes[i] = hash_tree(".");
        assert_int_equal(hashes[i], hashes[0]);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cancelling_at_any_call_leaves_no_file),
        cmocka_unit_test(pictures_come_back_as_they_were),
        cmocka_unit_test(no_writer_replaces_a_heightmap_of_its_world),
        cmocka_unit_test(the_rounding_mode_changes_no_digit),
        cmocka_unit_test(numbers_as_text_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
