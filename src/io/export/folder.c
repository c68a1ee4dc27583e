#include "io/export/folder.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

io_path ffl_io_join(const char *folder, const char *name)
{
    io_path path; /* one that is cut short is still too long for the system, which says so */
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

ffl_status ffl_io_make_folders(const char *folder, ffl_error *error)
{
    io_path path = ffl_io_join(folder, "");
    for (char *at = path.text + ffl_os_root_bytes(path.text); *at; at++) {
        char letter = *at;
        if (!ffl_os_is_separator(letter))
            continue;
        *at = '\0';
        if (!ffl_os_make_folder(path.text))
            return IO_FAIL(error, FFL_ERROR_IO, "cannot make the folder %s: %s", path.text,
                           strerror(errno));
        *at = letter;
    }
    return FFL_OK;
}

ffl_status ffl_io_read_whole(const char *path, uint8_t **bytes, size_t *length, ffl_error *error)
{
    int file = ffl_os_open(path);
    os_facts facts;
    bool is_read = ffl_os_file_facts(file, &facts) && facts.kind == OS_FILE;
    *length = is_read ? (size_t)facts.bytes : 0;
    *bytes = malloc(*length + 1);
    is_read = is_read && *bytes && ffl_os_read_at(file, 0, *bytes, *length + 1) == (int64_t)*length;
    ffl_os_close(file);
    if (!*bytes)
        return IO_FAIL_MEMORY(error);
    if (!is_read)
        free(*bytes);
    return is_read ? FFL_OK : IO_FAIL(error, FFL_ERROR_IO, "cannot read %s", path);
}

ffl_status ffl_io_read_part(const io_export *job, int32_t index, const char *pattern, uint8_t **bytes,
                            size_t *length, ffl_error *error)
{
    io_name tile = ffl_io_tile_name(job, index), name = ffl_io_tile_file(pattern, tile.text);
    json_t *record;
    IO_TRY(ffl_io_read_record(job->folder, tile.text, job->key, &record, error));
    ffl_status status =
        ffl_io_read_whole(ffl_io_join(job->folder, name.text).text, bytes, length, error);
    if (status == FFL_OK && !ffl_io_is_listed(json_object_get(record, "crc32"), name.text,
                                              libdeflate_crc32(0, *bytes, *length))) {
        free(*bytes);
        status = FFL_ERROR_FORMAT;
    }
    json_decref(record);
    if (status == FFL_OK || status == FFL_ERROR_MEMORY)
        return status;
    return IO_FAIL(error, FFL_ERROR_FORMAT, "%s/%s is missing or damaged; export again without `shard`",
                   job->folder, name.text);
}

ffl_status ffl_io_save_image(io_tile *tile, const char *pattern, const void *pixels, int32_t side,
                             int32_t channels, io_sample sample, io_image_writer *write)
{
    IO_TRY(ffl_io_poll(tile->monitor, 0, tile->error));
    return ffl_io_batch_add_image(
        &tile->files, ffl_io_own_file(tile, pattern).text,
        ffl_io_whole_image(tile->job->context, pixels, side, side, channels, sample), write);
}

/* A record's own "key" is the checksum of its other fields, carried on from the manifest's. So it holds
 * only for these settings, and only as it was written. False without memory. */
static bool find_key(const json_t *other_fields, uint32_t manifest_key, json_int_t *key)
{
    char *text = ffl_io_json_text(other_fields, JSON_COMPACT);
    if (!text)
        return false;
    *key = libdeflate_crc32(manifest_key, text, strlen(text));
    free(text);
    return true;
}

ffl_status ffl_io_write_record(io_batch *batch, const char *tile_name, uint32_t key, size_t clipped,
                               json_t *pieces)
{
    json_t *record = json_pack("{sI sO* sO}", "clipped", (json_int_t)clipped, "pieces", pieces, "crc32",
                               batch->checksums);
    json_int_t own_key;
    if (!find_key(record, key, &own_key) ||
        json_object_set_new(record, "key", json_integer(own_key)) != 0) {
        json_decref(record);
        record = NULL;
    }
    IO_TRY(ffl_io_batch_add_json(batch, ffl_io_tile_file(IO_RECORD_FILE, tile_name).text, record));
    return ffl_io_batch_commit(batch);
}

ffl_status ffl_io_read_record(const char *folder, const char *tile_name, uint32_t key, json_t **record,
                              ffl_error *error)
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

bool ffl_io_is_listed(const json_t *checksums, const char *name, uint32_t crc)
{
    const json_t *listed = json_object_get(checksums, name);
    return json_is_integer(listed) && json_integer_value(listed) == crc;
}

bool ffl_io_record_holds(const char *folder, const json_t *record, const ffl_listener *faults)
{
    bool holds = true;
    json_t *files = json_object_get(record, "crc32");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *name = json_object_iter_key(at);
        uint32_t crc;
        bool is_there = ffl_io_checksum_file(ffl_io_join(folder, name).text, &crc);
        if (is_there && ffl_io_is_listed(files, name, crc))
            continue;
        ffl_io_note(faults, "%s: %s", is_there ? "changed" : "missing", name);
        holds = false;
    }
    return holds;
}

bool ffl_io_text_is_edited(const char *folder, const json_t *manifest, const char *name)
{
    const json_t *texts = json_object_get(manifest, "texts");
    uint32_t crc;
    return json_object_get(texts, name) && ffl_io_checksum_file(ffl_io_join(folder, name).text, &crc) &&
           !ffl_io_is_listed(texts, name, crc);
}
