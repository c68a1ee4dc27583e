#include "io/export/folder.h"
#include "io/path.h"

#include <stdlib.h>
#include <string.h>

/* Beside the original, so that the paths in it still hold. */
static ffl_status set_aside(io_batch *batch, const char *name, const char *path)
{
    const char *last = ffl_io_file_name(name);
    int folders = (int)(last - name);
    for (int copy = 1;; copy++) {
        io_name other = copy == 1 ? ffl_io_name("%.*ssaved_%s", folders, name, last)
                                  : ffl_io_name("%.*ssaved%d_%s", folders, name, copy, last);
        if (ffl_os_rename_if_free(path, ffl_io_join(batch->folder, other.text).text)) {
            batch->saved = batch->saved ? batch->saved : json_object();
            return json_object_set_new(batch->saved, name, json_string(other.text)) == 0
                       ? FFL_OK
                       : IO_FAIL_MEMORY(batch->error);
        }
        if (errno == ENOENT) /* another shard has just done so */
            return FFL_OK;
        if (errno != EEXIST)
            return IO_FAIL(batch->error, IO_STATUS_OF(errno), "cannot move %s out of the way: %s", path,
                           strerror(errno));
    }
}

/* Sets whether the new file, of checksum `crc`, is to be committed. */
static ffl_status make_way(io_batch *batch, const char *name, const char *path, uint32_t crc,
                           bool *is_needed)
{
    bool is_taken = ffl_os_name_is_taken(path);
    uint32_t found;
    bool is_read = is_taken && ffl_io_checksum_file(path, &found);
    *is_needed = !is_read || found != crc;
    bool is_ours = strncmp(name, IO_RECORDS "/", sizeof IO_RECORDS) == 0 ||
                   (is_read && ffl_io_is_listed(batch->replaceable, name, found));
    return is_taken && *is_needed && !is_ours ? set_aside(batch, name, path) : FFL_OK;
}

ffl_status ffl_io_batch_add(io_batch *batch, const char *name, io_file_writer *write, void *user)
{
    if (batch->count == IO_BATCH_FILES)
        IO_TRY(ffl_io_batch_commit(batch));
    io_path path = ffl_io_join(batch->folder, name);
    io_output *output = &batch->outputs[batch->count++];
    uint32_t crc;
    bool is_needed;
    IO_TRY(ffl_io_output_open(output, path.text, IO_OVER_LINK, batch->error));
    IO_TRY(write(user, output));
    IO_TRY(ffl_io_output_checksum(output, &crc));
    batch->checksums = batch->checksums ? batch->checksums : json_object();
    if (json_object_set_new(batch->checksums, name, json_integer(crc)) != 0)
        return IO_FAIL_MEMORY(batch->error);
    IO_TRY(make_way(batch, name, path.text, crc, &is_needed));
    if (!is_needed)
        ffl_io_output_close(&batch->outputs[--batch->count]);
    return FFL_OK;
}

typedef struct block {
    const void *bytes;
    size_t length;
} block;

static ffl_status write_block(void *user, io_output *output)
{
    const block *own = user;
    return own->length ? ffl_io_output_write(output, own->bytes, own->length) : FFL_OK;
}

ffl_status ffl_io_batch_add_bytes(io_batch *batch, const char *name, const void *bytes, size_t length)
{
    return ffl_io_batch_add(batch, name, write_block, &(block){bytes, length});
}

ffl_status ffl_io_batch_add_text(io_batch *batch, const char *name, const char *text)
{
    return ffl_io_batch_add_bytes(batch, name, text, strlen(text));
}

ffl_status ffl_io_batch_add_json(io_batch *batch, const char *name, json_t *json)
{
    char *text = ffl_io_json_text(json, JSON_COMPACT);
    ffl_status status = text ? ffl_io_batch_add_text(batch, name, text) : IO_FAIL_MEMORY(batch->error);
    free(text);
    json_decref(json);
    return status;
}

typedef struct picture {
    io_whole_image whole;
    io_image_writer *write;
} picture;

static ffl_status write_picture(void *user, io_output *output)
{
    picture *own = user;
    return own->write(&own->whole.image, output);
}

ffl_status ffl_io_batch_add_image(io_batch *batch, const char *name, io_whole_image image,
                                  io_image_writer *write)
{
    return ffl_io_batch_add(batch, name, write_picture, &(picture){image, write});
}

static void close_outputs(io_batch *batch)
{
    while (batch->count)
        ffl_io_output_close(&batch->outputs[--batch->count]);
}

ffl_status ffl_io_batch_commit(io_batch *batch)
{
    ffl_status status = ffl_io_output_commit(batch->outputs, batch->count);
    close_outputs(batch);
    return status;
}

void ffl_io_batch_close(io_batch *batch)
{
    close_outputs(batch);
    json_decref(batch->checksums);
    json_decref(batch->saved);
}

void ffl_io_note_saved(const ffl_listener *listener, json_t *saved)
{
    for (void *at = json_object_iter(saved); at; at = json_object_iter_next(saved, at))
        ffl_io_note(listener, "%s differed from what this export writes, so it is kept as %s",
                    json_object_iter_key(at), json_string_value(json_object_iter_value(at)));
}
