/* The manifest holds all that decides an export's bytes, and nothing else. It is written first, and
 * only where none of the export's names is taken. From then on those names are the export's own. */
#include "io/buffer.h"
#include "io/export/folder.h"
#include "io/number.h"
#include "io/recipe/save.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const AXES[] = {[FFL_AXES_GLTF] = "metres; X east, Y up, Z south",
                                   [FFL_AXES_UNITY] = "metres; X east, Y up, Z north",
                                   [FFL_AXES_UNREAL] = "centimetres; X east, Y south, Z up",
                                   [FFL_AXES_Z_UP] = "metres; X east, Y north, Z up"};

typedef struct claim {
    io_export *job;
    char *recipe, *text;
    size_t recipe_bytes;
    io_buffer instructions;
    json_t *manifest;
    ffl_error *error;
} claim;

static ffl_status make_folders(const char *folder, ffl_error *error)
{
    io_path path = ffl_io_join(folder, "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        struct stat facts;
        *slash = '\0';
        int cause = mkdir(path.text, 0777) == 0 ? 0 : errno;
        if (cause && (stat(path.text, &facts) != 0 || !S_ISDIR(facts.st_mode)))
            return IO_FAIL(error, FFL_ERROR_IO, "cannot make the folder %s: %s", path.text,
                           strerror(cause));
        *slash = '/';
    }
    return FFL_OK;
}

/* The recipe names its heightmaps but does not hold them. One too large for memory is known by its
 * file's length and date. */
static json_int_t fingerprint_rasters(const ffl_recipe *recipe)
{
    uint32_t crc = 0;
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++) {
        const ffl_raster *raster = ffl_recipe_get_raster(recipe, node);
        ffl_value file;
        struct stat facts;
        if (!raster)
            continue;
        double shape[] = {raster->width,     raster->height,         raster->spacing_x,
                          raster->spacing_z, (double)raster->column, (double)raster->row};
        crc = libdeflate_crc32(crc, shape, sizeof shape);
        if (raster->heights)
            crc = libdeflate_crc32(crc, raster->heights,
                                   sizeof(float) * (size_t)raster->width * (size_t)raster->height);
        else if (ffl_recipe_get(recipe, node, "file", &file, NULL) == FFL_OK &&
                 stat(file.text, &facts) == 0)
            crc =
                libdeflate_crc32(crc, (int64_t[]){facts.st_size, facts.st_mtime}, 2 * sizeof(int64_t));
    }
    return crc;
}

/* Also prints them. */
static json_t *list_tiles(const io_export *job, FILE *text)
{
    json_t *tiles = json_array();
    fprintf(text, "\nPositions (%s):\n", AXES[job->target->axes]);
    for (int32_t i = 0; i < job->options.columns * job->options.rows; i++) {
        int32_t column = i % job->options.columns, row = i / job->options.columns;
        io_name name = ffl_io_tile_name(job, column, row);
        double at[3];
        ffl_io_tile_position(job, column, row, at);
        fprintf(text, "  %-10s X %s  Y %s  Z %s\n", name.text, ffl_io_exact(at[0]).text,
                ffl_io_exact(at[1]).text, ffl_io_exact(at[2]).text);
        if (json_array_append_new(
                tiles, json_pack("{ss s[fff]}", "name", name.text, "position", at[0], at[1], at[2]))) {
            json_decref(tiles);
            return NULL;
        }
    }
    fputs("\nThe points in the CSV files have the same axes, units and origin.\n", text);
    return tiles;
}

static json_t *list_tile_files(const io_export *job)
{
    json_t *files = json_pack("[s]", IO_RECORD_FILE);
    io_name pattern;
    for (int32_t i = 0; (pattern = ffl_io_export_file(job, i)).text[0]; i++)
        if (json_array_append_new(files, json_string(pattern.text)) != 0) {
            json_decref(files);
            return NULL;
        }
    return files;
}

static ffl_status describe(claim *own, const ffl_recipe *recipe)
{
    const io_export *job = own->job;
    const ffl_export_options *options = &job->options;
    const ffl_window *first = &job->first_tile;
    IO_TRY(ffl_io_recipe_text(recipe, ffl_io_join(job->folder, "recipe.yaml").text, &own->recipe,
                              &own->recipe_bytes, own->error));
    if (!ffl_io_buffer_open(&own->instructions))
        return IO_FAIL_MEMORY(own->error);
    FILE *text = own->instructions.file;
    json_t *numbers = job->target->explain(job, text), *tiles = list_tiles(job, text);
    bool is_whole = ffl_io_buffer_close(&own->instructions);
    json_t *files = json_pack(job->target->write_index ? "[ssss]" : "[sss]", "IMPORT.txt",
                              "recipe.yaml", "preview.png", "tileset.json");
    own->manifest = json_pack(
        "{si ss ss ss si si si s[ff] s[ff] s[ff] sf sf ss sI so so so so}", "farfell", 1, "generator",
        "Farfell " FFL_VERSION, "target", job->target->name, "axes", AXES[job->target->axes], "size",
        first->width, "columns", options->columns, "rows", options->rows, "spacing", first->spacing_x,
        first->spacing_z, "origin", (double)first->column * first->spacing_x,
        (double)first->row * first->spacing_z, "range", options->low, options->high, "sea_level",
        ffl_world_get_info(job->world)->sea_level, "props", options->props, "recipe", own->recipe,
        "heightmaps", fingerprint_rasters(recipe), "import", numbers, "files", files, "tile_files",
        list_tile_files(job), "tiles", tiles);
    own->text = ffl_io_json_text(own->manifest, JSON_INDENT(1));
    return own->text && is_whole ? FFL_OK : IO_FAIL_MEMORY(own->error);
}

static bool is_taken(const char *folder, const char *name)
{
    struct stat facts;
    return lstat(ffl_io_join(folder, name).text, &facts) == 0;
}

/* The first of the export's names that is in use, or an empty one. */
static io_name find_taken_name(const claim *own)
{
    const json_t *files = json_object_get(own->manifest, "files"),
                 *patterns = json_object_get(own->manifest, "tile_files"),
                 *tiles = json_object_get(own->manifest, "tiles");
    for (size_t i = 0; i < json_array_size(files); i++)
        if (is_taken(own->job->folder, json_string_value(json_array_get(files, i))))
            return ffl_io_name("%s", json_string_value(json_array_get(files, i)));
    for (size_t i = 0; i < json_array_size(tiles); i++)
        for (size_t k = 0; k < json_array_size(patterns); k++) {
            io_name name =
                ffl_io_tile_file(json_string_value(json_array_get(patterns, k)),
                                 json_string_value(json_object_get(json_array_get(tiles, i), "name")));
            if (is_taken(own->job->folder, name.text))
                return name;
        }
    return (io_name){""};
}

static ffl_status compare_manifests(const claim *own, const char *path)
{
    json_t *old, *ours = own->manifest;
    if (ffl_io_load_json(path, 0, &old, NULL) == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(own->error);
    char differences[256] = "";
    for (void *at = json_object_iter(ours); at; at = json_object_iter_next(ours, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(old, json_object_iter_key(at))))
            ffl_io_list_add(differences, sizeof differences, json_object_iter_key(at));
    bool is_export = json_object_get(old, "farfell") != NULL;
    json_decref(old);
    if (!is_export || !ffl_io_checksum(path, &own->job->key))
        return IO_FAIL(
            own->error, FFL_ERROR_IO,
            "%s is damaged or not Farfell's, and would be overwritten; choose another folder", path);
    if (*differences)
        return IO_FAIL(own->error, FFL_ERROR_IO,
                       "%s holds an export with other settings (its manifest differs in: %s); choose "
                       "another folder, or delete that one",
                       own->job->folder, differences);
    return FFL_OK;
}

static ffl_status take_folder(const claim *own)
{
    const char *folder = own->job->folder;
    io_path path = ffl_io_join(folder, "manifest.json");
    if (!is_taken(folder, "manifest.json")) {
        io_name taken = find_taken_name(own);
        if (!taken.text[0])
            IO_TRY(ffl_io_write_new_file(path.text, own->text, strlen(own->text), own->error));
        else if (!is_taken(folder, "manifest.json")) /* or else another shard has just begun */
            return IO_FAIL(own->error, FFL_ERROR_IO,
                           "%s/%s is not this export's, and would be overwritten; move it, or choose "
                           "another folder",
                           folder, taken.text);
    }
    IO_TRY(compare_manifests(own, path.text));
    IO_TRY(make_folders(ffl_io_join(folder, "records").text, own->error));
    IO_TRY(ffl_io_write_new_file(ffl_io_join(folder, "recipe.yaml").text, own->recipe,
                                 own->recipe_bytes, own->error));
    return ffl_io_write_new_file(ffl_io_join(folder, "IMPORT.txt").text, own->instructions.text,
                                 own->instructions.bytes, own->error);
}

ffl_status ffl_io_export_claim(io_export *job, const ffl_recipe *recipe, ffl_error *error)
{
    if (!*job->folder || strcmp(job->folder, "-") == 0)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "an export is many files; name a folder for them");
    IO_TRY(make_folders(job->folder, error));
    claim own = {job, .error = error};
    ffl_status status = describe(&own, recipe);
    if (status == FFL_OK)
        status = take_folder(&own);
    free(own.recipe);
    free(own.instructions.text);
    free(own.text);
    json_decref(own.manifest);
    return status;
}
