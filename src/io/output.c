#include "io/output.h"

#include "io/path.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_TRIES = 1000,
    NAMES_TO_TIDY = 2, /* a sidecar has two drafts at once */
    COPY_BYTES = 1 << 15,
    FLUSH_EVERY_BYTES = 4 << 20 /* the disk works beside the writer, and little is left to wait for */
};

/* With errno as the cause. */
static ffl_status fail(const io_output *output)
{
    int cause = errno;
    const char *remedy = cause == ENOENT   ? "; make its folder first"
                         : cause == ENOSPC ? "; free some space or write elsewhere"
                                           : "";
    return IO_FAIL(output->error, IO_STATUS_OF(cause), "cannot write %s: %s%s", output->path,
                   strerror(cause), remedy);
}

/* ---- Drafts */

/* A draft's hidden name follows from its target's, so that the next write finds one that a killed
 * process left. It follows from the machine's too, since a lock may not reach other machines. */
static char *draft_name(const io_output *output, int attempt)
{
    char machine[OS_MAX_MACHINE_NAME];
    ffl_os_machine_name(machine);
    const char *name = output->target ? ffl_io_file_name(output->target) : "";
    uint32_t key = libdeflate_crc32(libdeflate_crc32(0, machine, strlen(machine)), name, strlen(name));
    return ffl_io_print("%s/.farfell-%08lx-%d",
                        output->target ? output->folder : ffl_os_temporary_folder(), (unsigned long)key,
                        attempt);
}

/* Gives the data a hidden name: the open nameless file, or else a new empty one. */
static ffl_status take_name(io_output *output)
{
    for (int attempt = 0; attempt < NAME_TRIES; attempt++) {
        char *name = draft_name(output, attempt);
        if (!name)
            return IO_FAIL_MEMORY(output->error);
        if (output->file >= 0 ? ffl_os_give_name(output->descriptor_path, name)
                              : (output->file = ffl_os_create(name, !output->target)) >= 0) {
            output->temporary = name;
            return FFL_OK;
        }
        ffl_status status = errno == EEXIST ? FFL_OK : fail(output);
        free(name);
        IO_TRY(status);
    }
    errno = EEXIST;
    return fail(output);
}

static ffl_status create_draft(io_output *output)
{
    for (int attempt = 0; attempt < NAMES_TO_TIDY; attempt++) {
        char *name = draft_name(output, attempt);
        if (!name)
            return IO_FAIL_MEMORY(output->error);
        ffl_os_remove_if_abandoned(name);
        free(name);
    }
    output->file = ffl_os_create_nameless(output->target ? output->folder : ffl_os_temporary_folder(),
                                          output->descriptor_path);
    return output->file >= 0 ? FFL_OK : take_name(output);
}

static void forget_name(io_output *output)
{
    free(output->temporary);
    output->temporary = NULL;
}

/* ---- Opening */

static ffl_status open_device(io_output *output, const char *path)
{
    int device = ffl_os_open_device(path);
    if (device < 0)
        return fail(output);
    *(output->access == IO_STREAM ? &output->file : &output->sink) = device;
    return output->access == IO_STREAM ? FFL_OK : create_draft(output);
}

ffl_status ffl_io_output_open(io_output *output, const char *path, io_access access, ffl_error *error)
{
    *output = (io_output){"standard output", .file = -1, .sink = -1, .access = access, .error = error};
    if (ffl_io_is_standard_output(path))
        return open_device(output, "-");
    if (!*path)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the path to write to is empty");
    output->path = output->own_path = ffl_io_print("%s", path);
    if (!output->path)
        return IO_FAIL_MEMORY(error);
    os_facts old;
    if (!ffl_os_path_facts(path, &old) && errno != ENOENT)
        return fail(output);
    if (old.kind != OS_MISSING && old.kind != OS_FILE)
        return open_device(output, path);
    if (old.kind == OS_FILE && !ffl_os_may_write(path))
        return fail(output);

    output->target = access == IO_OVER_LINK ? ffl_io_print("%s", path) : ffl_os_follow_links(path);
    output->folder = output->target ? ffl_io_folder(output->target) : NULL;
    if (!output->folder)
        return fail(output);
    IO_TRY(create_draft(output));
    if (old.kind == OS_FILE)
        ffl_os_set_permissions(output->file, old.permissions);
    return FFL_OK;
}

ffl_status ffl_io_spool_open(io_output *spool, ffl_error *error)
{
    *spool = (io_output){"a temporary file in TMPDIR", .file = -1, .sink = -1, .error = error};
    IO_TRY(create_draft(spool));
    if (spool->temporary && ffl_os_remove(spool->temporary))
        forget_name(spool);
    return FFL_OK;
}

void ffl_io_output_close(io_output *output)
{
    if (output->temporary) /* first, for once it is closed the name may pass to another process */
        ffl_os_remove(output->temporary);
    ffl_os_close(output->file);
    ffl_os_close(output->sink);
    free(output->temporary);
    free(output->folder);
    free(output->target);
    free(output->own_path);
    *output = (io_output){.file = -1, .sink = -1};
}

/* ---- Writing */

ffl_status ffl_io_output_expect(io_output *output, uint64_t bytes)
{
    uint64_t room = output->target ? ffl_os_free_bytes(output->file) : UINT64_MAX;
    if (bytes <= room)
        return FFL_OK;
    return IO_FAIL(output->error, FFL_ERROR_IO,
                   "cannot write %s: no space on its disk: it needs %llu kB and %llu kB are free",
                   output->path, (unsigned long long)(bytes + 999) / 1000,
                   (unsigned long long)room / 1000);
}

static ffl_status count_written(io_output *output, size_t bytes)
{
    output->unflushed_bytes += bytes;
    if (output->target && output->unflushed_bytes >= FLUSH_EVERY_BYTES) {
        ffl_os_start_flush(output->file);
        output->unflushed_bytes = 0;
    }
    return FFL_OK;
}

ffl_status ffl_io_output_write_at(io_output *output, uint64_t offset, const void *data, size_t bytes)
{
    return ffl_os_write_at(output->file, offset, data, bytes) ? count_written(output, bytes)
                                                              : fail(output);
}

ffl_status ffl_io_output_write(io_output *output, const void *data, size_t bytes)
{
    output->position += bytes;
    if (output->access == IO_SEEKABLE)
        return ffl_io_output_write_at(output, output->position - bytes, data, bytes);
    return ffl_os_write(output->file, data, bytes) ? count_written(output, bytes) : fail(output);
}

/* Reads a file through, into `crc` if that is given and otherwise to the file `to`. */
static bool pour(int from, int to, uint32_t *crc)
{
    char buffer[COPY_BYTES];
    for (uint64_t offset = 0;;) {
        int64_t count = ffl_os_read_at(from, offset, buffer, sizeof buffer);
        if (count <= 0)
            return count == 0;
        if (crc)
            *crc = libdeflate_crc32(offset ? *crc : 0, buffer, (size_t)count);
        else if (!ffl_os_write(to, buffer, (size_t)count))
            return false;
        offset += (uint64_t)count;
    }
}

ffl_status ffl_io_output_copy(io_output *stream, const io_output *spool)
{
    stream->position += spool->position;
    return pour(spool->file, stream->file, NULL) ? FFL_OK : fail(stream);
}

/* Another library may have put a new file at the draft's name. */
static ffl_status find_data(io_output *output)
{
    os_facts ours, named;
    if (output->access != IO_NAMED || !output->temporary ||
        (ffl_os_file_facts(output->file, &ours) && ffl_os_path_facts(output->temporary, &named) &&
         ffl_os_is_same_file(&ours, &named)))
        return FFL_OK;
    ffl_os_close(output->file);
    output->file = ffl_os_open(output->temporary);
    return output->file >= 0 ? FFL_OK : fail(output);
}

ffl_status ffl_io_output_checksum(io_output *output, uint32_t *crc)
{
    *crc = 0;
    IO_TRY(find_data(output));
    return pour(output->file, -1, crc) ? FFL_OK : fail(output);
}

bool ffl_io_checksum_file(const char *path, uint32_t *crc)
{
    *crc = 0;
    os_facts facts;
    int file = ffl_os_open(path);
    bool is_read = ffl_os_file_facts(file, &facts) && facts.kind == OS_FILE && pour(file, -1, crc);
    ffl_os_close(file);
    return is_read;
}

/* ---- Committing */

/* For a pipe or device. A redirection to a network's disk may show a failure only when it is closed. */
static bool drain(io_output *output)
{
    int *device = output->sink >= 0 ? &output->sink : &output->file, closing = *device;
    if (output->sink >= 0 && !pour(output->file, output->sink, NULL))
        return false;
    *device = -1;
    return ffl_os_close(closing);
}

/* Names are given last, so that they are hardly ever there to be left behind. */
ffl_status ffl_io_output_prepare(io_output *outputs, size_t count)
{
    io_output *end = outputs + count;
    for (io_output *output = outputs; output < end; output++) {
        if (output->is_prepared)
            continue;
        IO_TRY(find_data(output));
        if (output->target)
            ffl_os_start_flush(output->file);
    }
    for (io_output *output = outputs; output < end; output++)
        if (!output->is_prepared && !(output->target ? ffl_os_flush(output->file) : drain(output)))
            return fail(output);
    for (io_output *output = outputs; output < end; output++) {
        if (output->target && !output->temporary && !output->is_prepared)
            IO_TRY(take_name(output));
        output->is_prepared = true;
    }
    return FFL_OK;
}

static ffl_status flush_folders(const io_output *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool is_due = outputs[i].folder != NULL;
        for (size_t k = 0; is_due && k < i; k++)
            is_due = !outputs[k].folder || strcmp(outputs[k].folder, outputs[i].folder) != 0;
        if (is_due && !ffl_os_flush_folder(outputs[i].folder))
            return fail(&outputs[i]);
    }
    return FFL_OK;
}

ffl_status ffl_io_output_commit(io_output *outputs, size_t count)
{
    IO_TRY(ffl_io_output_prepare(outputs, count));
    for (io_output *output = outputs; output < outputs + count; output++) {
        if (!output->target || !output->temporary)
            continue;
        if (!ffl_os_rename(output->temporary, output->target))
            return fail(output);
        forget_name(output);
    }
    return flush_folders(outputs, count);
}

ffl_status ffl_io_output_remove(io_output *output)
{
    return ffl_os_remove(output->target) || errno == ENOENT ? flush_folders(output, 1) : fail(output);
}

static ffl_status commit_if_free(io_output *output)
{
    IO_TRY(ffl_io_output_prepare(output, 1));
    if (output->target && ffl_os_rename_if_free(output->temporary, output->target))
        forget_name(output);
    else if (output->target && errno != EEXIST)
        return fail(output);
    return flush_folders(output, 1);
}

static ffl_status write_whole(const char *path, const void *data, size_t bytes, bool replaces,
                              ffl_error *error)
{
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, error);
    if (status == FFL_OK)
        status = ffl_io_output_write(&output, data, bytes);
    if (status == FFL_OK)
        status = replaces ? ffl_io_output_commit(&output, 1) : commit_if_free(&output);
    ffl_io_output_close(&output);
    return status;
}

ffl_status ffl_io_write_file(const char *path, const void *data, size_t bytes, ffl_error *error)
{
    return write_whole(path, data, bytes, true, error);
}

ffl_status ffl_io_write_new_file(const char *path, const void *data, size_t bytes, ffl_error *error)
{
    return ffl_os_name_is_taken(path) ? FFL_OK : write_whole(path, data, bytes, false, error);
}
