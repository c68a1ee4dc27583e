/* Heightmap files in each format that Farfell reads without GDAL. The input is a byte that picks the
 * name, a byte that picks settings, a sidecar that ends with a zero byte, and then the file. */
#include "harness.h"

#include "farfell/io.h"
#include "io/read/picture.h"

#include <stdio.h>
#include <zlib.h>

static const double SURVEY_SECONDS = 0.05;

static const char *const NAMES[] = {"a.pgm", "a.asc", "a.xyz", "a.png",       "a.exr", "a.raw",
                                    "a.r16", "a.r32", "a.r8",  "N42E001.hgt", "a.hgt", "a"};

static const char *const SETTINGS[][2] = {
    {NULL},
    {"heightmap.range=-10,500"},
    {"heightmap.normalize=0,1e9"},
    {"heightmap.pixel_size=0.5,3"},
    {"heightmap.channel=alpha"},
    {"heightmap.channel=2"},
    {"heightmap.encoding=terrain-rgb"},
    {"heightmap.encoding=terrarium"},
    {"heightmap.nodata=0", "heightmap.filter=linear"},
    {"heightmap.height_unit=feet"},
    {"heightmap.raw_size=3,2"},
    {"heightmap.raw_size=4,3", "heightmap.raw_type=i16be"},
    {"heightmap.version=2"},
    {"heightmap.version=2", "heightmap.nodata=0.5"},
    {"heightmap.decimal_mark=comma"},
};

/* Otherwise libpng would turn nearly every mutation away at the door. */
static void mend_png_checksums(uint8_t *file, size_t size)
{
    for (size_t at = 8; size >= 12 && memcmp(file, "\x89PNG", 4) == 0 && at <= size - 12;) {
        size_t length = 0;
        for (int i = 0; i < 4; i++)
            length = length << 8 | file[at++];
        if (length > size - at - 8)
            return;
        uLong sum = crc32(0, file + at, (uInt)length + 4);
        at += length + 4;
        for (int shift = 24; shift >= 0; shift -= 8)
            file[at++] = (uint8_t)(sum >> shift);
    }
}

static void hear(void *user, const char *text)
{
    (void)user;
    assert_true(*text && !strchr(text, '\n'));
}

static void try_file(ffl_context *context, const char *name, const char *const *settings)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = settings;
    options.setting_count = (settings[0] != NULL) + (settings[1] != NULL);
    options.listener.note = hear;
    char text[64] = "height: {type: heightmap, file: ";
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s}", name);
    ffl_recipe *recipe;
    ffl_error refusal = {0};
    if (!succeeded(ffl_recipe_parse(context, text, strlen(text), &options, &recipe, &refusal),
                   &refusal))
        return;
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_window corner = ffl_recipe_get_file(recipe)->extent;
    corner.column += corner.width - 4;
    corner.row += corner.height - 4;
    corner.width = corner.height = 6;
    survey(world, corner, SURVEY_SECONDS);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

void try_input(ffl_context *context, input bytes)
{
    const char *name = NAMES[take_int(&bytes, 0, COUNT_OF(NAMES) - 1)];
    const char *const *settings = SETTINGS[take_int(&bytes, 0, COUNT_OF(SETTINGS) - 1)];
    char *sidecar = take_text(&bytes, '\0'), sidecar_name[32];
    snprintf(sidecar_name, sizeof sidecar_name, "%s.json", name);
    if (*sidecar)
        save_file(sidecar_name, sidecar, strlen(sidecar));
    uint8_t *file = memcpy(allocate(bytes.left, 1), bytes.at, bytes.left), *pixels;
    mend_png_checksums(file, bytes.left);
    save_file(name, file, bytes.left);

    try_file(context, name, settings);
    if (bytes.left >= 4 && memcmp(file, "LASF", 4) == 0) { /* as two tiles of one cloud */
        char both[24];
        snprintf(both, sizeof both, "[%s, b]", name);
        save_file("b", file, bytes.left);
        try_file(context, both, settings);
    }
    int32_t width, height;
    ffl_error error = {0};
    if (*file == 0x89 &&
        succeeded(ffl_io_read_picture(name, &pixels, &width, &height, &error), &error)) {
        hash_bytes(0, pixels, 4 * (size_t)width * (size_t)height); /* all of it is there to read */
        free(pixels);
    }
    remove_tree(sidecar_name);
    free(file);
    free(sidecar);
}
