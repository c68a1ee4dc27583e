#include "io/output.h"

#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { NAME_TRIES = 1000, COPY_BYTES = 1 << 16, MAX_LINKS = 16, MAX_PATH_BYTES = 4096 };

static ffl_status fail(const io_output *output, int cause)
{
    const char *remedy = cause == ENOENT                      ? "; make its folder first"
                         : cause == ENOSPC || cause == EDQUOT ? "; free some space or write elsewhere"
                                                              : "";
    return IO_FAIL(output->error, IO_STATUS_OF(cause), "cannot write %s: %s%s", output->path,
                   strerror(cause), remedy);
}

static const char *spool_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Gives the data a hidden name in `folder`: the open nameless file, or else a new empty one. */
static ffl_status take_name(io_output *output, const char *folder)
{
    for (int attempt = 0; attempt < NAME_TRIES; attempt++) {
        char *name = ffl_io_print("%s/.farfell-%ld-%d", folder, (long)getpid(), attempt);
        if (!name)
            return IO_FAIL_MEMORY(output->error);
        bool taken;
        if (output->file >= 0) {
            taken = linkat(AT_FDCWD, output->descriptor_path, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
        } else {
            output->file =
                open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, output->target ? 0666 : 0600);
            taken = output->file >= 0;
        }
        if (taken) {
            output->temporary = name;
            return FFL_OK;
        }
        int cause = errno;
        free(name);
        if (cause != EEXIST)
            return fail(output, cause);
    }
    return fail(output, EEXIST);
}

static ffl_status create_in(io_output *output, const char *folder)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        output->file = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
        snprintf(output->descriptor_path, sizeof output->descriptor_path, "/proc/self/fd/%d",
                 output->file);
        if (output->file >= 0)
            return FFL_OK;
    }
#endif
    return take_name(output, folder);
}

/* Writing through a link replaces the file that it points to, which need not exist yet. */
static char *follow_links(const char *path)
{
    char *target = strdup(path);
    for (int links = 0; target && links < MAX_LINKS; links++) {
        char link[MAX_PATH_BYTES];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            break;
        int folder = link[0] == '/' ? 0 : (int)(ffl_io_file_name(target) - target);
        char *next = ffl_io_print("%.*s%.*s", folder, target, (int)length, link);
        free(target);
        target = next;
    }
    return target;
}

static ffl_status open_device(io_output *output, int device, io_access access)
{
    if (device < 0)
        return fail(output, errno);
    if (access == IO_STREAM) {
        output->file = device;
        return FFL_OK;
    }
    output->sink = device;
    return create_in(output, spool_folder());
}

ffl_status ffl_io_output_open(io_output *output, const char *path, io_access access, ffl_error *error)
{
    *output = (io_output){.path = path, .file = -1, .sink = -1, .error = error};
    output->seekable = access == IO_SEEKABLE;
    if (ffl_io_is_among(path, "- /dev/stdout")) {
        output->path = "standard output";
        return open_device(output, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), access);
    }
    if (!*path)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the path to write to is empty");
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return fail(output, errno);
    if (exists && !S_ISREG(old.st_mode))
        return open_device(output, open(path, O_WRONLY | O_CLOEXEC), access);
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return fail(output, errno);

    output->target = follow_links(path);
    char *folder = output->target ? ffl_io_folder(output->target) : NULL;
    if (!folder)
        return fail(output, errno);
    ffl_status status = create_in(output, folder);
    free(folder);
    if (status == FFL_OK && exists)
        (void)fchmod(output->file, old.st_mode & 0777); /* some file systems have no modes */
    return status;
}

ffl_status ffl_io_spool_open(io_output *spool, ffl_error *error)
{
    *spool = (io_output){.path = "a temporary file in TMPDIR", .file = -1, .sink = -1, .error = error};
    IO_TRY(create_in(spool, spool_folder()));
    if (spool->temporary)
        unlink(spool->temporary);
    free(spool->temporary);
    spool->temporary = NULL;
    return FFL_OK;
}

ffl_status ffl_io_output_expect(io_output *output, uint64_t bytes)
{
    struct statvfs disk;
    if (!output->target || fstatvfs(output->file, &disk) != 0 || disk.f_blocks == 0)
        return FFL_OK;
    uint64_t room = (uint64_t)disk.f_bfree * disk.f_frsize;
    if (bytes <= room)
        return FFL_OK;
    return IO_FAIL(output->error, FFL_ERROR_IO,
                   "cannot write %s: no space on its disk: it needs %llu kB and %llu kB are free",
                   output->path, (unsigned long long)(bytes + 999) / 1000,
                   (unsigned long long)room / 1000);
}

/* A negative offset appends. */
static ffl_status write_all(io_output *output, int file, int64_t offset, const char *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t count = offset < 0 ? write(file, data + done, bytes - done)
                                   : pwrite(file, data + done, bytes - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return fail(output, errno);
        done += count < 0 ? 0 : (size_t)count;
    }
    return FFL_OK;
}

ffl_status ffl_io_output_write(io_output *output, const void *data, size_t bytes)
{
    int64_t offset = output->seekable ? (int64_t)output->position : -1;
    output->position += bytes;
    return write_all(output, output->file, offset, data, bytes);
}

ffl_status ffl_io_output_write_at(io_output *output, uint64_t offset, const void *data, size_t bytes)
{
    return write_all(output, output->file, (int64_t)offset, data, bytes);
}

static ffl_status copy_all(io_output *output, int to, int from)
{
    char buffer[COPY_BYTES];
    for (off_t offset = 0;;) {
        ssize_t count = pread(from, buffer, sizeof buffer, offset);
        if (count <= 0)
            return count == 0 ? FFL_OK : fail(output, errno);
        IO_TRY(write_all(output, to, -1, buffer, (size_t)count));
        offset += count;
    }
}

ffl_status ffl_io_output_copy(io_output *stream, const io_output *spool)
{
    stream->position += spool->position;
    return copy_all(stream, stream->file, spool->file);
}

static ffl_status drain_spool(io_output *output)
{
    if (output->temporary) { /* another library may have put a new file at that name */
        close(output->file);
        output->file = open(output->temporary, O_RDONLY | O_CLOEXEC);
    }
    return copy_all(output, output->sink, output->file);
}

/* Does everything that can still fail for want of space. */
static ffl_status finish(io_output *output)
{
    if (output->sink >= 0)
        IO_TRY(drain_spool(output));
    if (output->target && !output->temporary) {
        char *folder = ffl_io_folder(output->target);
        ffl_status status = folder ? take_name(output, folder) : fail(output, errno);
        free(folder);
        IO_TRY(status);
    }
    int closed = close(output->file);
    output->file = -1;
    return closed == 0 ? FFL_OK : fail(output, errno);
}

ffl_status ffl_io_output_commit(io_output *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        IO_TRY(finish(&outputs[i]));
    for (size_t i = 0; i < count; i++) {
        io_output *output = &outputs[i];
        if (!output->target || !output->temporary)
            continue;
        if (rename(output->temporary, output->target) != 0)
            return fail(output, errno);
        free(output->temporary);
        output->temporary = NULL;
    }
    return FFL_OK;
}

void ffl_io_output_close(io_output *output)
{
    if (output->file >= 0)
        close(output->file);
    if (output->sink >= 0)
        close(output->sink);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    *output = (io_output){.file = -1, .sink = -1};
}

ffl_status ffl_io_write_file(const char *path, const void *data, size_t bytes, ffl_error *error)
{
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, error);
    if (status == FFL_OK)
        status = ffl_io_output_write(&output, data, bytes);
    if (status == FFL_OK)
        status = ffl_io_output_commit(&output, 1);
    ffl_io_output_close(&output);
    return status;
}

ffl_status ffl_io_write_new_file(const char *path, const void *data, size_t bytes, ffl_error *error)
{
    struct stat old;
    if (lstat(path, &old) == 0)
        return FFL_OK;
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, error);
    if (status == FFL_OK)
        status = ffl_io_output_write(&output, data, bytes);
    if (status == FFL_OK)
        status = finish(&output);
    /* A link never replaces a file. Renaming is for file systems that have no links. */
    if (status == FFL_OK && output.target && output.temporary &&
        link(output.temporary, output.target) != 0 && errno != EEXIST &&
        rename(output.temporary, output.target) != 0)
        status = fail(&output, errno);
    ffl_io_output_close(&output);
    return status;
}
