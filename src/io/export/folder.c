#include "io/export/folder.h"
#include "io/float_mode.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

io_path ffl_io_join(const char *folder, const char *name)
{
    io_path path; /* one that is cut short is still too long for the system, which says so */
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

io_path ffl_io_tile_path(const io_export *job, int32_t column, int32_t row, const char *pattern)
{
    return ffl_io_join(job->folder,
                       ffl_io_tile_file(pattern, ffl_io_tile_name(job, column, row).text).text);
}

bool ffl_io_checksum(const char *path, json_int_t *crc)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat facts;
    char buffer[1 << 15];
    uint32_t sum = 0;
    ssize_t count = -1;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode))
        while ((count = read(file, buffer, sizeof buffer)) > 0)
            sum = libdeflate_crc32(sum, buffer, (size_t)count);
    close(file);
    *crc = sum;
    return count == 0;
}

ffl_status ffl_io_save_json(const char *path, json_t *json, ffl_error *error)
{
    char *text = ffl_io_json_text(json, JSON_COMPACT);
    ffl_status status =
        text ? ffl_io_write_file(path, text, strlen(text), error) : IO_FAIL_MEMORY(error);
    free(text);
    json_decref(json);
    return status;
}

ffl_status ffl_io_save_image(const io_tile *tile, const char *pattern, const void *pixels, int32_t side,
                             int32_t channels, io_sample sample,
                             ffl_status (*write)(io_image *, io_output *))
{
    IO_TRY(ffl_io_poll(tile->monitor, 0, tile->error));
    io_path path = ffl_io_tile_path(tile->job, tile->column, tile->row, pattern);
    io_whole_image image = ffl_io_whole_image(tile->job->context, pixels, side, side, channels, sample);
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path.text, IO_SEEKABLE, tile->error);
    if (status == FFL_OK)
        status = write(&image.image, &output);
    if (status == FFL_OK)
        status = ffl_io_output_commit(&output, 1);
    ffl_io_output_close(&output);
    return status;
}

/* ---- Records */

static ffl_status list_files(const io_tile *tile, json_t *files)
{
    const io_export *job = tile->job;
    io_name pattern, tile_name = ffl_io_tile_name(job, tile->column, tile->row);
    for (int32_t i = 0; (pattern = ffl_io_export_file(job, i)).text[0]; i++) {
        io_name name = ffl_io_tile_file(pattern.text, tile_name.text);
        io_path path = ffl_io_join(job->folder, name.text);
        json_int_t crc;
        if (!ffl_io_checksum(path.text, &crc))
            return IO_FAIL(tile->error, FFL_ERROR_IO, "cannot read %s back", path.text);
        if (json_object_set_new(files, name.text, json_integer(crc)) != 0)
            return IO_FAIL_MEMORY(tile->error);
    }
    return FFL_OK;
}

/* A record's own "key" is the checksum of its other fields, carried on from the manifest's. So it holds
 * only for these settings, and only as it was written. False without memory. */
static bool find_key(const json_t *other_fields, json_int_t manifest_key, json_int_t *key)
{
    char *text = ffl_io_json_text(other_fields, JSON_COMPACT);
    if (!text)
        return false;
    *key = libdeflate_crc32((uint32_t)manifest_key, text, strlen(text));
    free(text);
    return true;
}

static json_t *make_record(const io_tile *tile, json_t *files)
{
    json_t *record = json_pack("{sI sO* sO}", "clipped", (json_int_t)tile->clipped, "pieces",
                               tile->pieces, "crc32", files);
    json_int_t key;
    if (find_key(record, tile->job->key, &key) &&
        json_object_set_new(record, "key", json_integer(key)) == 0)
        return record;
    json_decref(record);
    return NULL;
}

ffl_status ffl_io_write_record(const io_tile *tile)
{
    json_t *files = json_object();
    ffl_status status = list_files(tile, files);
    if (status == FFL_OK)
        status =
            ffl_io_save_json(ffl_io_tile_path(tile->job, tile->column, tile->row, IO_RECORD_FILE).text,
                             make_record(tile, files), tile->error);
    json_decref(files);
    return status;
}

ffl_status ffl_io_read_record(const char *folder, const char *tile_name, json_int_t key,
                              json_t **record, ffl_error *error)
{
    io_path path = ffl_io_join(folder, ffl_io_tile_file(IO_RECORD_FILE, tile_name).text);
    bool has_memory = ffl_io_load_json(path.text, 0, record, NULL) != FFL_ERROR_MEMORY;
    json_int_t stated = json_integer_value(json_object_get(*record, "key")), found = -1;
    if (json_object_del(*record, "key") == 0)
        has_memory = find_key(*record, key, &found);
    if (found != stated || found < 0) {
        json_decref(*record);
        *record = NULL;
    }
    return has_memory ? FFL_OK : IO_FAIL_MEMORY(error);
}

bool ffl_io_record_holds(const char *folder, const json_t *record, const ffl_listener *faults)
{
    bool holds = true;
    json_t *files = json_object_get(record, "crc32");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *name = json_object_iter_key(at);
        json_int_t crc;
        bool is_there = ffl_io_checksum(ffl_io_join(folder, name).text, &crc);
        if (is_there && crc == json_integer_value(json_object_iter_value(at)))
            continue;
        ffl_io_note(faults, "%s: %s", is_there ? "damaged" : "missing", name);
        holds = false;
    }
    return holds;
}

/* ---- ffl_export_check */

static ffl_status check_against(const char *folder, const json_t *manifest, json_int_t key,
                                const ffl_listener *faults, const ffl_monitor *monitor,
                                ffl_error *error)
{
    const json_t *tiles = json_object_get(manifest, "tiles"),
                 *files = json_object_get(manifest, "files");
    size_t count = json_array_size(tiles), bad_tiles = 0, bad_files = 0;
    for (size_t i = 0; i < count; i++) {
        IO_TRY(ffl_io_poll(monitor, (double)i / (double)count, error));
        const char *name = json_string_value(json_object_get(json_array_get(tiles, i), "name"));
        json_t *record = NULL;
        if (name)
            IO_TRY(ffl_io_read_record(folder, name, key, &record, error));
        if (!record)
            ffl_io_note(faults, "missing: tile %s", name ? name : "with no name");
        bad_tiles += !record || !ffl_io_record_holds(folder, record, faults);
        json_decref(record);
    }
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (name && access(ffl_io_join(folder, name).text, R_OK) != 0) {
            ffl_io_note(faults, "missing: %s", name);
            bad_files++;
        }
    }
    if (bad_tiles || bad_files)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "%s lacks %zu of its %zu tiles and %zu of its other files; run the same export "
                       "again to make them",
                       folder, bad_tiles, count, bad_files);
    return FFL_OK;
}

ffl_status ffl_export_check(const char *folder, const ffl_listener *faults, const ffl_monitor *monitor,
                            ffl_error *error)
{
    IO_IN_DEFAULT_MODE(ffl_export_check(folder, faults, monitor, error));
    IO_NEED(folder, error);
    io_path path = ffl_io_join(folder, "manifest.json");
    json_t *manifest;
    if (ffl_io_load_json(path.text, 0, &manifest, NULL) == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(error);
    json_int_t key;
    ffl_status status =
        json_object_get(manifest, "farfell") && json_array_size(json_object_get(manifest, "tiles")) &&
                ffl_io_checksum(path.text, &key)
            ? check_against(folder, manifest, key, faults ? faults : &(ffl_listener){0}, monitor, error)
            : IO_FAIL(error, FFL_ERROR_IO, "%s holds no export: it has no manifest.json of Farfell's",
                      folder);
    json_decref(manifest);
    return status;
}
