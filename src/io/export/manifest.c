/* The manifest holds all that decides an export's bytes, and nothing else. It is written first, and
 * only where none of the export's names is taken. Its texts are for people, who may edit them. */
#include "io/export/globe/pyramid.h"
#include "io/export/masks.h"
#include "io/export/shores.h"
#include "io/number.h"
#include "io/read/heightmap.h"
#include "io/recipe/save.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

static const char *const AXES[] = {[FFL_AXES_GLTF] = "metres; X east, Y up, Z south",
                                   [FFL_AXES_UNITY] = "metres; X east, Y up, Z north",
                                   [FFL_AXES_UNREAL] = "centimetres; X east, Y south, Z up",
                                   [FFL_AXES_Z_UP] = "metres; X east, Y north, Z up"};

#define EDITS_FILE "ground.edits"

typedef struct claim {
    io_export *job;
    char *recipe, *text;
    size_t recipe_bytes;
    ffl_text_out instructions;
    json_t *manifest;
    ffl_error *error;
} claim;

typedef struct fingerprints {
    uint32_t heights, files;
} fingerprints;

static ffl_status checksum_by_bands(const ffl_raster *raster, const ffl_monitor *monitor, uint32_t *crc,
                                    ffl_error *error)
{
    enum { BAND_SAMPLES = 1 << 22 };
    int32_t rows = BAND_SAMPLES / raster->width;
    float *heights = malloc(BAND_SAMPLES * sizeof *heights);
    ffl_status status = heights ? FFL_OK : IO_FAIL_MEMORY(error);
    for (int32_t row = 0; status == FFL_OK && row < raster->height; row += rows) {
        ffl_window band = {0,
                           row,
                           raster->width,
                           raster->height - row < rows ? raster->height - row : rows,
                           raster->spacing_x,
                           raster->spacing_z};
        status = raster->read(raster->user, &band, heights, error);
        if (status != FFL_OK)
            break;
        *crc =
            libdeflate_crc32(*crc, heights, sizeof *heights * (size_t)band.width * (size_t)band.height);
        status = ffl_io_poll(monitor, 0, error);
    }
    free(heights);
    return status;
}

/* The recipe names its heightmaps but does not hold them. Each is known by its heights, which stay the
 * same when a GIS adds statistics or overviews; or, if it is too large to decode for this, by the bytes
 * of every file behind it. */
static ffl_status fingerprint(const ffl_raster *raster, const ffl_monitor *monitor,
                              fingerprints *prints, ffl_error *error)
{
    double shape[] = {raster->width,     raster->height,         raster->spacing_x,
                      raster->spacing_z, (double)raster->column, (double)raster->row};
    prints->heights = libdeflate_crc32(prints->heights, shape, sizeof shape);
    if (raster->heights)
        prints->heights =
            libdeflate_crc32(prints->heights, raster->heights,
                             sizeof(float) * (size_t)raster->width * (size_t)raster->height);
    const ffl_file_info *large = raster->heights ? NULL : ffl_io_file_of(raster);
    if (large && (int64_t)raster->width * raster->height <= IO_MAX_ALWAYS_READ)
        return checksum_by_bands(raster, monitor, &prints->files, error);
    for (size_t i = 0; large && i < large->file_count; i++) {
        IO_TRY(ffl_io_poll(monitor, 0, error));
        uint32_t crc;
        if (ffl_io_checksum_file(large->files[i], &crc))
            prints->files = libdeflate_crc32(prints->files, &crc, sizeof crc);
    }
    return FFL_OK;
}

static json_t *describe_tile(const io_export *job, int32_t index, ffl_text_out *text)
{
    io_name name = ffl_io_tile_name(job, index);
    if (job->pyramid)
        return json_pack("{ss}", "name", name.text);
    double at[3];
    ffl_io_tile_position(job, index % job->options.columns, index / job->options.columns, at);
    if (!index)
        ffl_text_add(text, "\nPositions (%s), as in the CSV files:\n", AXES[job->target->axes]);
    ffl_text_add(text, "  %-10s X %s  Y %s  Z %s\n", name.text, ffl_number_exact(at[0]).text,
                 ffl_number_exact(at[1]).text, ffl_number_exact(at[2]).text);
    return json_pack("{ss s[fff]}", "name", name.text, "position", at[0], at[1], at[2]);
}

/* Also prints them. */
static json_t *list_tiles(const io_export *job, ffl_text_out *text)
{
    json_t *tiles = json_array();
    for (int32_t i = 0; i < job->tile_count; i++)
        if (json_array_append_new(tiles, describe_tile(job, i, text)) != 0) {
            json_decref(tiles);
            return NULL;
        }
    return tiles;
}

static json_t *list_files(const io_export *job)
{
    const char *extra = job->target->index_name ? job->target->index_name : job->target->script_name;
    return json_pack("[sss s* s* s*]", "IMPORT.txt", "recipe.yaml", "preview.png", extra,
                     job->has_masks ? IO_LAKES_FILE : NULL, job->edits ? EDITS_FILE : NULL);
}

/* From metres east and south of the export's first sample to the world's coordinate system. */
static json_t *describe_place(const io_export *job)
{
    const ffl_place_info *place = ffl_place_get_info(job->place);
    const double *t = place->transform, x = job->origin_x, z = job->origin_z;
    return *place->crs
               ? json_pack("{ss s[ffffff]}", "crs", place->crs, "transform", t[0] + x * t[1] + z * t[2],
                           t[1], t[2], t[3] + x * t[4] + z * t[5], t[4], t[5])
               : json_null();
}

static json_t *describe_globe(const io_export *job)
{
    return job->globe ? json_pack("{so ss}", "bounds", ffl_io_globe_bounds(job->globe), "heights_from",
                                  job->globe->datum)
                      : json_null();
}

static json_t *fingerprint_edits(const io_export *job)
{
    return job->edits ? json_sprintf("%016llx",
                                     (unsigned long long)ffl_edits_get_info(job->options.edits)->key)
                      : json_null();
}

/* By the bytes of its files, whatever they are called. */
static json_t *fingerprint_drape(const io_export *job)
{
    uint32_t all = 0, crc;
    for (size_t i = 0; job->drape && ffl_drape_input_at(job->drape, i); i++)
        if (ffl_io_checksum_file(ffl_drape_input_at(job->drape, i), &crc))
            all = libdeflate_crc32(all, &crc, sizeof crc);
    return job->drape ? json_integer(all) : json_null();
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

/* The files that are written at the start, and never again while they are there. */
enum { TEXTS = 4 };
typedef struct text_file {
    const char *name, *text;
    size_t bytes;
} text_file;

/* Has no name past the last. */
static text_file text_at(const claim *own, int index)
{
    const io_export *job = own->job;
    const char *script = job->target->script;
    const text_file texts[TEXTS] = {{"IMPORT.txt", own->instructions.text, own->instructions.bytes},
                                    {"recipe.yaml", own->recipe, own->recipe_bytes},
                                    {job->target->script_name, script, script ? strlen(script) : 0},
                                    {job->edits ? EDITS_FILE : NULL, job->edits, job->edits_bytes}};
    for (int i = 0; i < TEXTS; i++)
        if (texts[i].name && index-- == 0)
            return texts[i];
    return (text_file){0};
}

static json_t *list_texts(const claim *own)
{
    json_t *texts = json_object();
    text_file file;
    for (int i = 0; (file = text_at(own, i)).name; i++)
        if (!file.text ||
            json_object_set_new(texts, file.name,
                                json_integer(libdeflate_crc32(0, file.text, file.bytes))) != 0) {
            json_decref(texts);
            return NULL;
        }
    return texts;
}

static ffl_status describe(claim *own, const ffl_recipe *recipe, const ffl_monitor *monitor)
{
    const io_export *job = own->job;
    const ffl_export_options *options = &job->options;
    const ffl_window *first = &job->first_tile;
    IO_TRY(ffl_io_recipe_text(recipe, ffl_io_join(job->folder, "recipe.yaml").text, &own->recipe,
                              &own->recipe_bytes, own->error));
    fingerprints prints = {0};
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++)
        if (ffl_recipe_get_raster(recipe, node))
            IO_TRY(fingerprint(ffl_recipe_get_raster(recipe, node), monitor, &prints, own->error));
    json_t *numbers = job->target->explain(job, &own->instructions),
           *masks = job->has_masks ? ffl_io_explain_masks(job, &own->instructions) : json_array(),
           *tiles = list_tiles(job, &own->instructions);
    own->manifest = json_pack(
        "{si ss ss ss si si si s[ff] s[ff] s[ff] sf sf so so ss sI sI so so so so ss? so so so so}",
        "farfell", IO_EXPORT_FORMAT, "generator", "Farfell " FFL_VERSION, "target", job->target->name,
        "axes", job->pyramid ? "metres, at longitudes and latitudes" : AXES[job->target->axes], "size",
        first->width, "columns", options->columns, "rows", options->rows, "spacing", first->spacing_x,
        first->spacing_z, "origin", job->origin_x, job->origin_z, "range", options->low, options->high,
        "sea_level", ffl_world_get_info(job->world)->sea_level, "props", options->props, "place",
        describe_place(job), "globe", describe_globe(job), "recipe", own->recipe, "heightmaps",
        (json_int_t)prints.heights, "heightmap_files", (json_int_t)prints.files, "edits",
        fingerprint_edits(job), "drape", fingerprint_drape(job), "import", numbers, "masks", masks,
        "lakes", job->has_masks ? IO_LAKES_FILE : NULL, "files", list_files(job), "texts",
        list_texts(own), "tile_files", list_tile_files(job), "tiles", tiles);
    own->text = ffl_io_json_text(own->manifest, JSON_INDENT(1));
    return own->text && !own->instructions.lacked_memory ? FFL_OK : IO_FAIL_MEMORY(own->error);
}

static bool is_taken(const char *folder, const char *name)
{
    return ffl_os_name_is_taken(ffl_io_join(folder, name).text);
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
    for (int zoom = 0; own->job->pyramid && zoom <= own->job->pyramid->finest; zoom++)
        if (is_taken(own->job->folder, ffl_io_name("%d", zoom).text))
            return ffl_io_name("%d", zoom);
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

static ffl_status compare_manifests(const claim *own, json_t *old, bool is_of_release_1)
{
    json_t *ours = json_copy(own->manifest);
    bool has_memory = json_object_size(ours) == json_object_size(own->manifest);
    if (is_of_release_1)
        ffl_io_excuse_release(own->job, old, ours);
    char differences[256] = "";
    for (void *at = json_object_iter(ours); at; at = json_object_iter_next(ours, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "texts") != 0 &&
            !json_equal(json_object_iter_value(at), json_object_get(old, key)))
            ffl_io_list_add(differences, sizeof differences, key);
    }
    json_decref(ours);
    if (!has_memory)
        return IO_FAIL_MEMORY(own->error);
    if (*differences)
        return IO_FAIL(own->error, FFL_ERROR_IO,
                       "%s holds an export with other settings (its manifest differs in: %s); choose "
                       "another folder, or delete that one",
                       own->job->folder, differences);
    return FFL_OK;
}

static ffl_status adopt_manifest(const claim *own, json_t *old, const char *path)
{
    const json_t *format = json_object_get(old, "farfell");
    if (!format)
        return IO_FAIL(
            own->error, FFL_ERROR_IO,
            "%s is damaged or not Farfell's, and would be overwritten; choose another folder", path);
    bool is_of_release_1 = json_integer_value(format) == 1;
    IO_TRY(compare_manifests(own, old, is_of_release_1));
    IO_TRY(ffl_io_make_folders(ffl_io_join(own->job->folder, IO_RECORDS).text, own->error));
    if (is_of_release_1) {
        IO_TRY(ffl_io_upgrade_folder(own->job, old, own->manifest, own->instructions.text, own->error));
        IO_TRY(ffl_io_write_file(path, own->text, strlen(own->text), own->error));
    }
    return ffl_io_checksum_file(path, &own->job->key)
               ? FFL_OK
               : IO_FAIL(own->error, FFL_ERROR_IO, "cannot read %s", path);
}

static ffl_status write_texts(const claim *own)
{
    const io_export *job = own->job;
    text_file file;
    for (int i = 0; (file = text_at(own, i)).name; i++) {
        IO_TRY(ffl_io_write_new_file(ffl_io_join(job->folder, file.name).text, file.text, file.bytes,
                                     own->error));
        if (ffl_io_text_is_edited(job->folder, own->manifest, file.name))
            ffl_io_note(&job->options.listener, "%s was edited, and is left as it is", file.name);
    }
    return FFL_OK;
}

static ffl_status take_folder(const claim *own)
{
    const char *folder = own->job->folder;
    io_path path = ffl_io_join(folder, IO_MANIFEST);
    if (!is_taken(folder, IO_MANIFEST)) {
        io_name taken = find_taken_name(own);
        if (!taken.text[0])
            IO_TRY(ffl_io_write_new_file(path.text, own->text, strlen(own->text), own->error));
        else if (!is_taken(folder, IO_MANIFEST)) /* or else another shard has just begun */
            return IO_FAIL(own->error, FFL_ERROR_IO,
                           "%s/%s is not this export's, and would be overwritten; move it, or choose "
                           "another folder",
                           folder, taken.text);
    }
    json_t *old;
    if (ffl_io_load_json(path.text, 0, &old, NULL) == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(own->error);
    ffl_status status = adopt_manifest(own, old, path.text);
    json_decref(old);
    IO_TRY(status);
    return write_texts(own);
}

ffl_status ffl_io_export_claim(io_export *job, const ffl_recipe *recipe, const ffl_monitor *monitor,
                               ffl_error *error)
{
    if (!*job->folder || strcmp(job->folder, "-") == 0)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "an export is many files; name a folder for them");
    IO_TRY(ffl_io_make_folders(job->folder, error));
    claim own = {job, .error = error};
    ffl_status status = describe(&own, recipe, monitor);
    if (status == FFL_OK)
        status = take_folder(&own);
    free(own.recipe);
    free(own.instructions.text);
    free(own.text);
    json_decref(own.manifest);
    return status;
}
