/* What command.wasm gives to src/files/command.ts: its files, the command, and a recipe's heightmaps.
 */
#include "farfell/heightmap.h"
#include "farfell/recipe_file.h"
#include "io/os/os.h"

#include <stdlib.h>

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("studio"), import_name(#name)))
#else
#define EXPORT(name)
#define IMPORT(name)
#endif

IMPORT(file) void give_file(const char *path, const void *data, size_t bytes);
IMPORT(note) void give_note(void *user, const char *text);
IMPORT(key) void give_key(const void *data, size_t bytes);
IMPORT(raster)
void give_raster(ffl_node node, const float *heights, int32_t width, int32_t height, double column,
                 double row, double spacing_x, double spacing_z, double low, double high, double step);

EXPORT(put) bool put_file(char *path, void *data, size_t bytes);
EXPORT(make_folder) bool make_folder(const char *path);
EXPORT(take) bool take_files(const char *path);
EXPORT(run) int run_command(int count, char **words);
EXPORT(identify) bool identify_heightmaps(char *text, size_t length);
EXPORT(read) bool read_heightmaps(const char *path);
EXPORT(why) const char *last_failure(void);

int main(int count, char **words);

static ffl_error failure;

const char *last_failure(void)
{
    return failure.message;
}

bool make_folder(const char *path)
{
    return ffl_os_make_folder(path);
}

/* Frees `data`. */
bool put_file(char *path, void *data, size_t bytes)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        ffl_os_make_folder(path);
    }
    ffl_os_remove(path);
    int file = ffl_os_create(path, false);
    bool is_put = file >= 0 && ffl_os_write(file, data, bytes);
    free(data);
    return ffl_os_close(file) && is_put;
}

static bool take_file(const char *path, size_t bytes)
{
    int file = ffl_os_open(path);
    void *data = malloc(bytes + 1);
    bool is_read = data && ffl_os_read_at(file, 0, data, bytes) >= 0;
    if (is_read)
        give_file(path, data, bytes);
    free(data);
    return ffl_os_close(file) && is_read && ffl_os_remove(path);
}

/* Hands over a file, or all those under a folder. */
bool take_files(const char *path)
{
    os_facts facts;
    if (ffl_os_path_facts(path, &facts) && facts.kind == OS_FILE)
        return take_file(path, (size_t)facts.bytes);
    char **names = ffl_os_list_folder(path), inner[OS_MAX_PATH];
    bool is_taken = names;
    for (char **name = names; names && *name; free(*name++)) {
        snprintf(inner, sizeof inner, "%s/%s", path, *name);
        is_taken = is_taken && take_files(inner);
    }
    free(names);
    return is_taken;
}

int run_command(int count, char **words)
{
    return main(count, words);
}

/* ---- Heightmaps */

static ffl_context *context(void)
{
    static ffl_context *made;
    if (!made)
        ffl_context_create(NULL, &made, &failure);
    return made;
}

static ffl_open_options unchecked(void)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = 1;
    options.listener.note = give_note;
    return options;
}

static void give_keys_of(const ffl_recipe *recipe, ffl_node node)
{
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    const ffl_param_info *param;
    ffl_value value;
    give_key(&node, sizeof node);
    if (type && ffl_recipe_get(recipe, node, "version", &value, NULL) == FFL_OK)
        give_key(&value.number, sizeof value.number);
    for (size_t i = 0; type && (param = ffl_param_at(type, i)); i++)
        if (ffl_recipe_get(recipe, node, param->name, &value, NULL) == FFL_OK) {
            give_key(&value.number, sizeof value.number);
            give_key(value.text, strlen(value.text));
            give_key(value.list, value.count * sizeof *value.list);
        }
}

static ffl_status identify(void *user, ffl_recipe *recipe, ffl_node node,
                           const ffl_open_options *options, ffl_error *error)
{
    (void)user, (void)options;
    ffl_value place;
    ffl_status status = ffl_recipe_get(recipe, FFL_ROOT, "place", &place, error);
    if (status == FFL_OK) {
        give_keys_of(recipe, node);
        give_keys_of(recipe, place.source);
    }
    return status;
}

/* Gives all that the heightmaps depend on besides their files, and reads none. Frees `text`. */
bool identify_heightmaps(char *text, size_t length)
{
    ffl_open_options options = unchecked();
    options.load = identify;
    ffl_recipe *recipe = NULL;
    ffl_status status = ffl_recipe_read(context(), text, length, &options, &recipe, &failure);
    ffl_recipe_destroy(recipe);
    free(text);
    return status == FFL_OK;
}

/* Of a recipe, or of one file. A raster that is read in parts is given with no heights. */
bool read_heightmaps(const char *path)
{
    ffl_open_options options = unchecked();
    options.label = "recipe";
    ffl_recipe *recipe;
    if (ffl_recipe_open(context(), path, &options, &recipe, &failure) != FFL_OK)
        return false;
    const ffl_file_info *first = ffl_recipe_get_file(recipe);
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++) {
        const ffl_raster *r = ffl_recipe_get_raster(recipe, node);
        if (r)
            give_raster(node, r->heights, r->width, r->height, (double)r->column, (double)r->row,
                        r->spacing_x, r->spacing_z, r->low, r->high, first ? first->step : 0);
    }
    ffl_recipe_destroy(recipe);
    return true;
}
