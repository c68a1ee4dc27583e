/* Opens a source of any kind as a recipe. */
#include "io/formats.h"
#include "io/os/os.h"
#include "io/path.h"
#include "io/place/locate.h"
#include "io/read/file.h"
#include "io/read/text.h"
#include "io/recipe/attach.h"
#include "shared/float_mode.h"
#include "shared/spelling.h"
#include "shared/text_out.h"
#include "text/graph.h"

#include <stdlib.h>

enum { MAX_PRESETS = 64 };

static ffl_status settle(const ffl_open_options *given, ffl_open_options *options, ffl_error *error)
{
    ffl_open_options_init(options, sizeof *options);
    IO_TRY(ffl_text_take_options(options, sizeof *options, given, error));
    options->size = sizeof *options;
    if (!options->load)
        options->load = ffl_load_heightmap_file;
    return FFL_OK;
}

static ffl_status fail_to_find(const char *path, ffl_error *error)
{
    int cause = errno;
    return IO_FAIL(error, IO_STATUS_OF(cause), "cannot find %s: %s", path, strerror(cause));
}

/* So that the recipe can be saved anywhere, and then opened on any system. */
static ffl_status make_absolute(ffl_recipe *recipe, ffl_node node, ffl_error *error)
{
    const char *text = ffl_graph_value(recipe, node, "file").text;
    char *folder = NULL;
    ffl_text_out paths = {0};
    for (const char *line = text; *line; line += *line != '\0') {
        int length = (int)strcspn(line, FFL_PATH_SEPARATOR);
        bool is_absolute = ffl_os_is_absolute(line);
        if (!is_absolute && !folder && !(folder = ffl_io_folder(""))) {
            free(paths.text);
            return fail_to_find(text, error);
        }
        ffl_text_add(&paths, "%s%s%.*s", line == text ? "" : FFL_PATH_SEPARATOR,
                     is_absolute ? "" : folder, length, line);
        line += length;
    }
    for (size_t i = 0; !paths.lacked_memory && i < paths.bytes; i++)
        if (ffl_os_is_separator(paths.text[i]))
            paths.text[i] = '/';
    ffl_status status = paths.lacked_memory ? IO_FAIL_MEMORY(error)
                        : paths.text && strcmp(paths.text, text) != 0
                            ? ffl_recipe_set_text(recipe, node, "file", paths.text, error)
                            : FFL_OK;
    free(paths.text);
    free(folder);
    return status;
}

ffl_status ffl_load_heightmap_file(void *user, ffl_recipe *recipe, ffl_node node,
                                   const ffl_open_options *options, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_load_heightmap_file(user, recipe, node, options, error));
    ffl_open_options settled;
    IO_TRY(settle(options, &settled, error));
    ffl_value file;
    IO_TRY(ffl_recipe_get(recipe, node, "file", &file, error));
    ffl_error unseen;
    if (ffl_graph_is_feature(recipe, node))
        IO_TRY(ffl_io_locate_feature(recipe, node, error ? error : &unseen));
    else if (ffl_graph_node_is(recipe, node, "heightmap"))
        IO_TRY(ffl_io_attach_heightmap(recipe, node, &settled, error ? error : &unseen));
    return make_absolute(recipe, node, error);
}

ffl_status ffl_recipe_parse(ffl_context *context, const char *text, size_t length,
                            const ffl_open_options *options, ffl_recipe **recipe, ffl_error *error)
{
    IO_NEED(recipe, error);
    *recipe = NULL;
    ffl_open_options settled;
    IO_TRY(settle(options, &settled, error));
    return ffl_recipe_read(context, text, length, &settled, recipe, error);
}

static ffl_status fill_with_heightmap(ffl_recipe *recipe, const char *path, ffl_error *error)
{
    ffl_node node;
    IO_TRY(ffl_recipe_add(recipe, "heightmap", &node, error));
    int32_t newest = ffl_recipe_get_type(recipe, node)->version;
    if (newest > 1)
        IO_TRY(ffl_recipe_set_number(recipe, node, "version", newest, error));
    IO_TRY(ffl_recipe_set_text(recipe, node, "file", path, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "height", node, error);
}

static ffl_status open_heightmap(ffl_context *context, const char *path,
                                 const ffl_open_options *options, ffl_recipe **recipe, ffl_error *error)
{
    ffl_recipe *bare;
    IO_TRY(ffl_recipe_create(context, &bare, error));
    ffl_status status = fill_with_heightmap(bare, path, error);
    if (status == FFL_OK)
        status = ffl_recipe_apply(bare, options, recipe, error);
    ffl_recipe_destroy(bare);
    return status;
}

static ffl_status fail_missing(const char *name, int cause, ffl_error *error)
{
    if (cause != ENOENT || strpbrk(name, "./\\"))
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
    FILE *file = ffl_os_open_stream(path);
    if (!file)
        return fail_missing(path, errno, error);
    *length = fread(text, 1, capacity, file);
    text[*length] = '\0';
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    return cause ? IO_FAIL(error, FFL_ERROR_IO, "cannot read %s: %s", path, strerror(cause)) : FFL_OK;
}

/* Content comes before the extension, which may be wrong. A pipe can only be a recipe, as it cannot be
 * looked at and then read again. */
static bool is_recipe_file(const char *path, os_kind kind)
{
    char head[IO_HEAD_BYTES], plain[IO_HEAD_BYTES + 1];
    int file = kind == OS_FILE ? ffl_os_open(path) : -1;
    if (file < 0)
        return kind != OS_FOLDER;
    int64_t count = ffl_os_read_at(file, 0, head, sizeof head);
    size_t length = count > 0 ? (size_t)count : 0;
    ffl_os_close(file);
    if (ffl_io_text_head(head, length, plain, sizeof plain) && !strstr(plain, "<vrtdataset") &&
        !ffl_io_is_pgm(head, length) &&
        (strstr(plain, "farfell:") || strstr(plain, "height:") || strstr(plain, "\"farfell\"")))
        return true;
    return ffl_io_is_among(ffl_io_extension(path), "yaml yml") &&
           !ffl_io_format_of_content(head, length);
}

static ffl_status open_text(ffl_context *context, const char *name, os_kind kind,
                            ffl_open_options options, ffl_recipe **recipe, ffl_error *error)
{
    char *folder = kind == OS_FILE ? ffl_io_folder(name) : NULL;
    if (kind == OS_FILE && !folder)
        return fail_to_find(name, error);
    options.folder = options.folder ? options.folder : folder;
    if (!options.label)
        options.label = strcmp(name, "-") == 0 ? "standard input" : name;
    size_t length = 0;
    char *text = malloc(FFL_MAX_RECIPE_BYTES + 2);
    ffl_status status =
        text ? read_start(name, text, FFL_MAX_RECIPE_BYTES + 1, &length, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_recipe_read(context, text, length, &options, recipe, error);
    if (status == FFL_OK && kind == OS_FILE)
        status = ffl_recipe_set_path(*recipe, name, error);
    if (status != FFL_OK) {
        ffl_recipe_destroy(*recipe);
        *recipe = NULL;
    }
    free(text);
    free(folder);
    return status;
}

ffl_status ffl_recipe_open(ffl_context *context, const char *name, const ffl_open_options *options,
                           ffl_recipe **recipe, ffl_error *error)
{
    IO_NEED(recipe, error);
    *recipe = NULL;
    ffl_open_options settled;
    IO_TRY(settle(options, &settled, error));
    const ffl_preset *preset;
    for (size_t i = 0; (preset = ffl_preset_at(i)); i++) {
        if (name && strcmp(name, preset->name) != 0)
            continue;
        settled.label = settled.label ? settled.label : preset->name;
        return ffl_recipe_read(context, preset->text, strlen(preset->text), &settled, recipe, error);
    }
    IO_NEED(name, error);
    os_facts facts = {.kind = OS_DEVICE};
    if (strcmp(name, "-") != 0)
        ffl_os_path_facts(name, &facts);
    return !strstr(name, FFL_PATH_SEPARATOR) && is_recipe_file(name, facts.kind)
               ? open_text(context, name, facts.kind, settled, recipe, error)
               : open_heightmap(context, name, &settled, recipe, error);
}

const char *ffl_recipe_input_at(const ffl_recipe *recipe, size_t index)
{
    if (*ffl_recipe_get_path(recipe) && index-- == 0)
        return ffl_recipe_get_path(recipe);
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++) {
        const ffl_file_info *file = ffl_io_file_of(ffl_recipe_get_raster(recipe, node));
        if (file && index < file->file_count)
            return file->files[index];
        index -= file ? file->file_count : 0;
        ffl_value shape;
        if (!ffl_graph_node_is(recipe, node, "heightmap") &&
            ffl_recipe_get(recipe, node, "file", &shape, NULL) == FFL_OK && *shape.text && index-- == 0)
            return shape.text;
    }
    return NULL;
}
