/* The one writer of files. Data goes to a file with no name, which takes the target's place when it is
 * whole, so not even a killed process leaves a half-written file or a temporary. */
#ifndef FFL_IO_OUTPUT_H
#define FFL_IO_OUTPUT_H

#include "io/os/os.h"
#include "io/report.h"

/* What a format's writer needs. For a pipe or device, all but a stream are spooled until whole. */
typedef enum io_access {
    IO_STREAM,
    IO_SEEKABLE,
    IO_NAMED /* another library writes to `temporary`, or if that is NULL to `descriptor_path` */
} io_access;

typedef struct io_output {
    const char *path;         /* as the user gave it, for messages */
    char *target;             /* the file to replace, with links followed; NULL for a pipe or device */
    char *temporary;          /* while the data has a name of its own */
    char descriptor_path[32]; /* reaches the data while it has none */
    int file;                 /* where writes go */
    int sink;                 /* the pipe or device that `file` is a spool for, or -1 */
    bool seekable;
    uint64_t position; /* where the next write goes; may be set if the output is seekable */
    ffl_error *error;
} io_output;

/* Close the output whether or not this succeeds. */
ffl_status ffl_io_output_open(io_output *output, const char *path, io_access access, ffl_error *error);

/* Fails at once if the disk cannot hold this much. */
ffl_status ffl_io_output_expect(io_output *output, uint64_t bytes);

ffl_status ffl_io_output_write(io_output *output, const void *data, size_t bytes);
ffl_status ffl_io_output_write_at(io_output *output, uint64_t offset, const void *data, size_t bytes);

/* Appends all that was written to a spool, to an output that was opened as a stream. */
ffl_status ffl_io_output_copy(io_output *stream, const io_output *spool);

/* Puts files that belong together in place, none before all are whole. */
ffl_status ffl_io_output_commit(io_output *outputs, size_t count);

/* Discards whatever was not committed. */
void ffl_io_output_close(io_output *output);

/* Open, write, commit and close. */
ffl_status ffl_io_write_file(const char *path, const void *data, size_t bytes, ffl_error *error);

/* The same, but a file that is there already stays, even one that another process has just made. */
ffl_status ffl_io_write_new_file(const char *path, const void *data, size_t bytes, ffl_error *error);

/* A private file in TMPDIR that vanishes when it is closed. Write to it as to any output. */
ffl_status ffl_io_spool_open(io_output *spool, ffl_error *error);

#endif
