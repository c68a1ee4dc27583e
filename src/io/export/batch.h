/* How an export's files reach its folder, a few at a time, without ever costing anyone their work. A
 * file that is already right is left alone. One that differs is first given a name of its own. */
#ifndef FFL_IO_EXPORT_BATCH_H
#define FFL_IO_EXPORT_BATCH_H

#include "io/json.h"
#include "io/write/image.h"

enum { IO_BATCH_FILES = 12 };

/* Set the first two fields, and close it in the end. */
typedef struct io_batch {
    const char *folder;
    ffl_error *error;
    const json_t *replaceable; /* the checksums, by name, of files that an earlier release wrote */
    json_t *checksums;         /* of all that has been added, by name */
    json_t *saved;             /* the new name of each file that was in the way, by its old name */
    io_output outputs[IO_BATCH_FILES];
    size_t count;
} io_batch;

typedef ffl_status io_file_writer(void *user, io_output *output);

ffl_status ffl_io_batch_add(io_batch *batch, const char *name, io_file_writer *write, void *user);
ffl_status ffl_io_batch_add_bytes(io_batch *batch, const char *name, const void *bytes, size_t length);
ffl_status ffl_io_batch_add_text(io_batch *batch, const char *name, const char *text);

/* Takes over `json`, which is NULL if there was no memory for it. */
ffl_status ffl_io_batch_add_json(io_batch *batch, const char *name, json_t *json);

typedef ffl_status io_image_writer(io_image *image, io_output *output);
ffl_status ffl_io_batch_add_image(io_batch *batch, const char *name, io_whole_image image,
                                  io_image_writer *write);

/* Puts what is still waiting in place, in the order that it was added. */
ffl_status ffl_io_batch_commit(io_batch *batch);
void ffl_io_batch_close(io_batch *batch);

/* Tells of each file in `saved`, which may be NULL. */
void ffl_io_note_saved(const ffl_listener *listener, json_t *saved);

#endif
