/* ffl_export_check: holds a folder against its manifest and records. */
#include "io/export/folder.h"
#include "shared/float_mode.h"

typedef struct checking {
    const char *folder;
    json_t *manifest;
    uint32_t key;
    const ffl_listener *faults;
    ffl_error *error;
    size_t bad_tiles, bad_files;
} checking;

static ffl_status check_tile(checking *work, const char *name)
{
    json_t *record = NULL;
    if (name)
        IO_TRY(ffl_io_read_record(work->folder, name, work->key, &record, work->error));
    if (!record)
        ffl_io_note(work->faults, "missing: tile %s", name ? name : "with no name");
    work->bad_tiles += !record || !ffl_io_record_holds(work->folder, record, work->faults);
    json_decref(record);
    return FFL_OK;
}

static ffl_status check_other_files(checking *work)
{
    json_t *files = json_object_get(work->manifest, "files"), *record;
    IO_TRY(ffl_io_read_record(work->folder, IO_WHOLE, work->key, &record, work->error));
    const json_t *checksums = json_object_get(record, "crc32");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!name || json_object_get(checksums, name))
            continue;
        if (!ffl_os_may_read(ffl_io_join(work->folder, name).text)) {
            ffl_io_note(work->faults, "missing: %s", name);
            work->bad_files++;
        } else if (ffl_io_text_is_edited(work->folder, work->manifest, name)) {
            ffl_io_note(work->faults, "edited: %s, which an export leaves as it is", name);
        }
    }
    work->bad_files += !ffl_io_record_holds(work->folder, record, work->faults);
    bool needs_record =
        json_integer_value(json_object_get(work->manifest, "farfell")) >= IO_EXPORT_FORMAT;
    if (needs_record && !record && !work->bad_tiles && !work->bad_files) {
        ffl_io_note(work->faults, "missing: %s", ffl_io_tile_file(IO_RECORD_FILE, IO_WHOLE).text);
        work->bad_files++;
    }
    json_decref(record);
    return FFL_OK;
}

static ffl_status check_folder(checking *work, const ffl_monitor *monitor)
{
    const json_t *tiles = json_object_get(work->manifest, "tiles");
    size_t count = json_array_size(tiles);
    if (!json_object_get(work->manifest, "farfell") || !count ||
        !ffl_io_checksum_file(ffl_io_join(work->folder, IO_MANIFEST).text, &work->key))
        return IO_FAIL(work->error, FFL_ERROR_IO,
                       "%s holds no export: it has no " IO_MANIFEST " of Farfell's", work->folder);
    for (size_t i = 0; i < count; i++) {
        IO_TRY(ffl_io_poll(monitor, (double)i / (double)count, work->error));
        IO_TRY(check_tile(work, json_string_value(json_object_get(json_array_get(tiles, i), "name"))));
    }
    IO_TRY(check_other_files(work));
    if (!work->bad_tiles && !work->bad_files)
        return FFL_OK;
    return IO_FAIL(
        work->error, FFL_ERROR_FORMAT,
        "%s has missing or changed files, in %zu of its %zu tiles%s; run the same export again to "
        "make them, which keeps each changed file as saved_NAME",
        work->folder, work->bad_tiles, count, work->bad_files ? " and outside them" : "");
}

ffl_status ffl_export_check(const char *folder, const ffl_listener *faults, const ffl_monitor *monitor,
                            ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_export_check(folder, faults, monitor, error));
    IO_NEED(folder, error);
    checking work = {folder, .faults = faults ? faults : &(ffl_listener){0}, .error = error};
    if (ffl_io_load_json(ffl_io_join(folder, IO_MANIFEST).text, 0, &work.manifest, NULL) ==
        FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(error);
    ffl_status status = check_folder(&work, monitor);
    json_decref(work.manifest);
    return status;
}
