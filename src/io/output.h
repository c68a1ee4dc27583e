/* The one writer of files. Data goes to a file with no name, which is flushed to the disk and then
 * takes the target's place. So after a kill or a power cut the target is the old file or the new one.
 */
#ifndef FFL_IO_OUTPUT_H
#define FFL_IO_OUTPUT_H

#include "io/os/os.h"
#include "io/report.h"

/* What a format's writer needs. For a pipe or device, all but a stream are spooled until whole. */
typedef enum io_access {
    IO_STREAM,
    IO_SEEKABLE,
    IO_NAMED,    /* another library writes to `temporary`, or if that is NULL to `descriptor_path` */
    IO_OVER_LINK /* a stream that replaces a link itself, where the others replace what it points to */
} io_access;

typedef struct io_output {
    const char *path; /* as the user gave it, for messages */
    char *own_path;
    char *target;                         /* the file to replace; NULL for a pipe or device */
    char *folder;                         /* that holds the target */
    char *temporary;                      /* while the data has a name of its own */
    char descriptor_path[OS_ALIAS_BYTES]; /* reaches the data while it has none */
    int file;                             /* where writes go */
    int sink;                             /* the pipe or device that `file` is a spool for, or -1 */
    io_access access;
    bool is_prepared;
    uint64_t position; /* where the next write goes; may be set if the output is seekable */
    uint64_t unflushed_bytes;
    ffl_error *error;
} io_output;

/* Close the output whether or not this succeeds. It keeps a copy of `path`. */
ffl_status ffl_io_output_open(io_output *output, const char *path, io_access access, ffl_error *error);

/* Fails at once if the disk cannot hold this much. */
ffl_status ffl_io_output_expect(io_output *output, uint64_t bytes);

ffl_status ffl_io_output_write(io_output *output, const void *data, size_t bytes);
ffl_status ffl_io_output_write_at(io_output *output, uint64_t offset, const void *data, size_t bytes);

/* Appends all that was written to a spool, to an output that was opened as a stream. */
ffl_status ffl_io_output_copy(io_output *stream, const io_output *spool);

/* The CRC-32 of what was written to an output that is a file. */
ffl_status ffl_io_output_checksum(io_output *output, uint32_t *crc);

/* Does the part of a commit that needs room on the disk, and leaves the targets as they are. */
ffl_status ffl_io_output_prepare(io_output *outputs, size_t count);

/* Puts files that belong together in place, in order and none before all are whole, and returns when
 * they are on the disk. One call for several files waits less than a call for each. */
ffl_status ffl_io_output_commit(io_output *outputs, size_t count);

/* In place of a commit: removes the target, for good. */
ffl_status ffl_io_output_remove(io_output *output);

/* Discards whatever was not committed. */
void ffl_io_output_close(io_output *output);

/* Open, write, commit and close. */
ffl_status ffl_io_write_file(const char *path, const void *data, size_t bytes, ffl_error *error);

/* The same, but a file that is there already stays, even one that another process has just made. */
ffl_status ffl_io_write_new_file(const char *path, const void *data, size_t bytes, ffl_error *error);

/* A private file in TMPDIR that vanishes when it is closed. Write to it as to any output. */
ffl_status ffl_io_spool_open(io_output *spool, ffl_error *error);

/* The CRC-32 of an ordinary file. False if there is none that can be read. */
bool ffl_io_checksum_file(const char *path, uint32_t *crc);

#endif
