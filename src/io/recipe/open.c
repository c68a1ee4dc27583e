/* Opens a source of any kind as a recipe. */
#include "io/float_mode.h"
#include "io/formats.h"
#include "io/path.h"
#include "io/read/heightmap.h"
#include "io/read/text.h"
#include "io/recipe/builder.h"
#include "io/recipe/graph.h"
#include "io/recipe/lookalikes.h"
#include "shared/spelling.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PRESETS = 64, CLIMATE_REACH_CELLS = 200 };

static const ffl_open_options DEFAULT_OPTIONS = {.size = sizeof(ffl_open_options)};

void ffl_open_options_init(ffl_open_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

/* One of `text` and `heightmap` is set. */
typedef struct source {
    const char *label;
    const char *text;
    size_t length;
    const char *path; /* of a recipe file, whose heightmaps are found from its folder */
    const char *heightmap;
} source;

/* Paths are kept absolute, so that a recipe can be saved anywhere. */
static ffl_status anchor_path(io_builder *builder, ffl_node node, const char *beside)
{
    const char *file = ffl_io_value(builder->recipe, node, "file").text;
    if (!*file || *file == '/')
        return FFL_OK;
    char *folder = ffl_io_folder(beside ? beside : "");
    char *path = folder ? ffl_io_print("%s%s", folder, file) : NULL;
    int cause = errno;
    ffl_status status = path ? ffl_recipe_set_text(builder->recipe, node, "file", path, builder->error)
                             : IO_FAIL(builder->error, IO_STATUS_OF(cause), "cannot find %s: %s", file,
                                       strerror(cause));
    free(path);
    free(folder);
    return status;
}

static ffl_status anchor_paths(io_builder *builder, const char *beside)
{
    for (ffl_node node = 0; ffl_recipe_get_type(builder->recipe, node); node++)
        if (ffl_io_node_is(builder->recipe, node, "heightmap"))
            IO_TRY(anchor_path(builder, node, beside));
    return FFL_OK;
}

static ffl_status attach_heightmaps(io_builder *builder, const ffl_open_options *options)
{
    ffl_node count;
    int32_t *uses = ffl_io_count_uses(builder->recipe, &count);
    ffl_status status = uses ? FFL_OK : IO_FAIL_MEMORY(builder->error);
    for (ffl_node node = 0; status == FFL_OK && node < count; node++) {
        if (!uses[node] || !ffl_io_node_is(builder->recipe, node, "heightmap") ||
            !*ffl_io_value(builder->recipe, node, "file").text)
            continue;
        if (ffl_io_attach_heightmap(builder->recipe, node, options, builder->error) != FFL_OK) {
            builder->error->node = node;
            ffl_error cause = *builder->error;
            strcpy(builder->error->field, "file");
            status = ffl_io_build_blame(builder);
            if (*cause.field)
                strcpy(builder->error->field, cause.field);
        }
    }
    free(uses);
    return status;
}

static ffl_status build_heightmap(io_builder *builder, const char *path)
{
    ffl_node node;
    IO_TRY(ffl_recipe_add(builder->recipe, "heightmap", &node, builder->error));
    IO_TRY(ffl_recipe_set_text(builder->recipe, node, "file", path, builder->error));
    return ffl_recipe_connect(builder->recipe, FFL_ROOT, "height", node, builder->error);
}

/* The climate looks kilometres upwind, which in a large file of fine cells would be to read most of
 * it for the colours of one small window. */
static ffl_status shorten_climate_reach(io_builder *builder)
{
    ffl_recipe *recipe = builder->recipe;
    const ffl_raster *raster = ffl_recipe_get_raster(recipe, FFL_ROOT + 1);
    ffl_node climate = ffl_io_value(recipe, FFL_ROOT, "climate").source;
    if (!raster || raster->heights)
        return FFL_OK;
    if (climate == FFL_NO_NODE) {
        IO_TRY(ffl_recipe_add(recipe, "climate", &climate, builder->error));
        IO_TRY(ffl_recipe_connect(recipe, FFL_ROOT, "climate", climate, builder->error));
    }
    ffl_value reach;
    IO_TRY(ffl_recipe_get(recipe, climate, "reach", &reach, builder->error));
    double shorter =
        fmax(CLIMATE_REACH_CELLS * fmin(raster->spacing_x, raster->spacing_z), reach.info->low);
    return reach.is_set ? FFL_OK
                        : ffl_recipe_set_number(recipe, climate, "reach", fmin(shorter, reach.number),
                                                builder->error);
}

static ffl_status build(io_builder *builder, const source *from, const ffl_open_options *options)
{
    IO_TRY(from->heightmap ? build_heightmap(builder, from->heightmap)
                           : ffl_io_build_text(builder, from->text, from->length));
    if (from->path)
        IO_TRY(anchor_paths(builder, from->path));
    if (options->setting_count)
        IO_NEED(options->settings, builder->error);
    for (uint32_t i = 0; i < options->setting_count; i++)
        IO_TRY(ffl_io_build_setting(builder, options->settings[i],
                                    options->setting_labels ? options->setting_labels[i] : NULL));
    IO_TRY(attach_heightmaps(builder, options));
    IO_TRY(anchor_paths(builder, NULL));
    if (from->heightmap)
        IO_TRY(shorten_climate_reach(builder));
    if (options->unchecked)
        return FFL_OK;
    ffl_world *world;
    if (ffl_world_create(builder->recipe, &world, builder->error) != FFL_OK)
        return ffl_io_build_blame(builder);
    ffl_world_destroy(world);
    return FFL_OK;
}

static ffl_status open_source(ffl_context *context, const source *from, const ffl_open_options *given,
                              ffl_recipe **recipe, ffl_error *error)
{
    ffl_open_options options = DEFAULT_OPTIONS;
    IO_TRY(ffl_io_options_take(&options, sizeof options, given, error));
    ffl_error unseen;
    io_builder builder = {.label = from->label, .error = error ? error : &unseen};
    IO_TRY(ffl_recipe_create(context, &builder.recipe, error));
    ffl_status status = build(&builder, from, &options);
    if (status != FFL_OK && status != FFL_ERROR_MEMORY && status != FFL_ERROR_ARGUMENT && from->text)
        ffl_io_mention_lookalike(from->text, from->length, builder.error);
    ffl_io_builder_free(&builder);
    if (status == FFL_OK)
        *recipe = builder.recipe;
    else
        ffl_recipe_destroy(builder.recipe);
    return status;
}

ffl_status ffl_recipe_parse(ffl_context *context, const char *text, size_t length,
                            const ffl_open_options *options, ffl_recipe **recipe, ffl_error *error)
{
    IO_IN_DEFAULT_MODE(ffl_recipe_parse(context, text, length, options, recipe, error));
    IO_NEED(recipe, error);
    *recipe = NULL;
    IO_NEED(text, error);
    return open_source(context, &(source){.label = "recipe", .text = text, .length = length}, options,
                       recipe, error);
}

static ffl_status fail_missing(const char *name, int cause, ffl_error *error)
{
    if (cause != ENOENT || strpbrk(name, "./"))
        return IO_FAIL(error, IO_STATUS_OF(cause), "cannot open %s: %s", name, strerror(cause));
    const char *names[MAX_PRESETS + 1] = {0};
    char known[400] = "";
    for (size_t i = 0; i < MAX_PRESETS && ffl_preset_at(i); i++) {
        names[i] = ffl_preset_at(i)->name;
        ffl_io_list_add(known, sizeof known, names[i]);
    }
    const char *nearest = ffl_nearest_name(name, names);
    if (nearest)
        return IO_FAIL(error, FFL_ERROR_IO, "no preset or file is named \"%s\"; did you mean \"%s\"?",
                       name, nearest);
    return IO_FAIL(error, FFL_ERROR_IO, "no preset or file is named \"%s\"; the presets are %s", name,
                   known);
}

/* Reads up to `capacity` bytes, and ends them with a zero. */
static ffl_status read_start(const char *path, char *text, size_t capacity, size_t *length,
                             ffl_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        return fail_missing(path, errno, error);
    *length = fread(text, 1, capacity, file);
    text[*length] = '\0';
    int cause = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    return cause ? IO_FAIL(error, FFL_ERROR_IO, "cannot read %s: %s", path, strerror(cause)) : FFL_OK;
}

/* Content comes before the extension, which may be wrong. A pipe can only be a recipe, as it cannot be
 * looked at and then read again. */
static bool is_recipe_file(const char *path)
{
    struct stat facts;
    char head[IO_HEAD_BYTES], plain[IO_HEAD_BYTES + 1];
    bool is_ordinary = strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    int file = is_ordinary ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return true;
    ssize_t count = read(file, head, sizeof head);
    size_t length = count > 0 ? (size_t)count : 0;
    close(file);
    if (ffl_io_text_head(head, length, plain, sizeof plain) && !strstr(plain, "<vrtdataset") &&
        !ffl_io_is_pgm(head, length) &&
        (strstr(plain, "farfell:") || strstr(plain, "height:") || strstr(plain, "\"farfell\"")))
        return true;
    return ffl_io_is_among(ffl_io_extension(path), "yaml yml") &&
           !ffl_io_format_of_content(head, length);
}

ffl_status ffl_recipe_open(ffl_context *context, const char *name, const ffl_open_options *options,
                           ffl_recipe **recipe, ffl_error *error)
{
    IO_IN_DEFAULT_MODE(ffl_recipe_open(context, name, options, recipe, error));
    IO_NEED(recipe, error);
    *recipe = NULL;
    const ffl_preset *preset;
    for (size_t i = 0; (preset = ffl_preset_at(i)); i++) {
        source from = {.label = preset->name, .text = preset->text, .length = strlen(preset->text)};
        if (!name || strcmp(name, preset->name) == 0)
            return open_source(context, &from, options, recipe, error);
    }
    IO_NEED(name, error);
    if (!is_recipe_file(name))
        return open_source(context, &(source){.heightmap = name}, options, recipe, error);

    char *text = malloc(IO_YAML_MAX_BYTES + 2);
    if (!text)
        return IO_FAIL_MEMORY(error);
    struct stat facts;
    source from = {.label = strcmp(name, "-") == 0 ? "standard input" : name, .text = text};
    from.path = stat(name, &facts) == 0 && S_ISREG(facts.st_mode) ? name : NULL;
    ffl_status status = read_start(name, text, IO_YAML_MAX_BYTES + 1, &from.length, error);
    if (status == FFL_OK)
        status = open_source(context, &from, options, recipe, error);
    free(text);
    return status;
}

const char *ffl_recipe_input_at(const ffl_recipe *recipe, size_t index)
{
    const ffl_file_info *file = ffl_recipe_get_file(recipe);
    return file && index < file->file_count ? file->files[index] : NULL;
}
