/* Reads one channel of an OpenEXR file's first part: scan lines or tiles, of halves, floats or
 * integers. */
#include "io/os/os.h"
#include "io/path.h"
#include "io/read/grid.h"

#include <math.h>
#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STRIP_SAMPLES = 1 << 28 };

typedef struct exr_reader {
    exr_context_t file;
    int descriptor;
    uint64_t bytes;
    char complaint[200]; /* the library's first */
    bool is_tiled;
    int channel, first_row;
    int32_t chunk_width, chunk_height;
    float *strip; /* one row of chunks */
    int64_t strip_row;
} exr_reader;

static int64_t read_bytes(exr_const_context_t file, void *user, void *data, uint64_t bytes,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)file;
    (void)report;
    return ffl_os_read_at(((exr_reader *)user)->descriptor, offset, data, bytes);
}

static int64_t measure(exr_const_context_t file, void *user)
{
    (void)file;
    return (int64_t)((exr_reader *)user)->bytes;
}

static void keep_complaint(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)code;
    void *user = NULL;
    exr_reader *reader = file && exr_get_user_data(file, &user) == EXR_ERR_SUCCESS ? user : NULL;
    if (reader && !*reader->complaint)
        snprintf(reader->complaint, sizeof reader->complaint, "%s", message);
}

static ffl_status check(const exr_reader *reader, exr_result_t result, ffl_error *error)
{
    if (result == EXR_ERR_SUCCESS)
        return FFL_OK;
    /* The library gives most failed allocations the code for damage. */
    if (result == EXR_ERR_OUT_OF_MEMORY || errno == ENOMEM ||
        strcmp(reader->complaint, exr_get_default_error_message(EXR_ERR_OUT_OF_MEMORY)) == 0)
        return IO_FAIL_MEMORY(error);
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "OpenEXR cannot unpack its compression here; save it with ZIP or PIZ");
    return IO_FAIL(error, FFL_ERROR_FORMAT, "the EXR is damaged or cut short: %s",
                   *reader->complaint ? reader->complaint : exr_get_default_error_message(result));
}

static float half_to_float(uint16_t half)
{
    uint32_t bits = (uint32_t)(half & 0x7fff) << 13;
    float value;
    memcpy(&value, &bits, sizeof value);
    value = (half & 0x7c00) == 0x7c00 ? NAN : value * 0x1p112f;
    return half & 0x8000 ? -value : value;
}

/* Each row of a chunk holds its channels one after another. The library's own unpackers cannot all
 * skip channels, so this takes their place. */
static exr_result_t unpack(exr_decode_pipeline_t *chunk)
{
    const io_grid *grid = chunk->decoding_user_data;
    const exr_reader *reader = grid->state;
    const exr_coding_channel_info_t *wanted = &chunk->channels[reader->channel];
    size_t row_bytes = 0, start = 0;
    for (int i = 0; i < chunk->channel_count; i++) {
        start = i == reader->channel ? row_bytes : start;
        row_bytes += (size_t)chunk->channels[i].width * (size_t)chunk->channels[i].bytes_per_element;
    }
    if (row_bytes * (size_t)wanted->height > chunk->chunk.unpacked_size ||
        wanted->height > reader->chunk_height ||
        wanted->width > grid->width - ((float *)(void *)wanted->decode_to_ptr - reader->strip))
        return EXR_ERR_CORRUPT_CHUNK;
    for (size_t j = 0; j < (size_t)wanted->height; j++) {
        const uint8_t *in = (const uint8_t *)chunk->unpacked_buffer + j * row_bytes + start;
        float *out = (float *)(void *)wanted->decode_to_ptr + j * (size_t)grid->width;
        for (int32_t i = 0; i < wanted->width; i++, in += wanted->bytes_per_element) {
            uint32_t bits = 0;
            memcpy(&bits, in, wanted->data_type == EXR_PIXEL_HALF ? 2 : 4);
            if (wanted->data_type == EXR_PIXEL_FLOAT)
                memcpy(&out[i], &bits, sizeof bits);
            else
                out[i] =
                    wanted->data_type == EXR_PIXEL_HALF ? half_to_float((uint16_t)bits) : (float)bits;
        }
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(io_grid *grid, int across, int down)
{
    exr_reader *reader = grid->state;
    exr_chunk_info_t place;
    exr_decode_pipeline_t chunk = {0};
    exr_result_t result =
        reader->is_tiled
            ? exr_read_tile_chunk_info(reader->file, 0, across, down, 0, 0, &place)
            : exr_read_scanline_chunk_info(reader->file, 0,
                                           reader->first_row + down * reader->chunk_height, &place);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_initialize(reader->file, 0, &place, &chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(reader->file, 0, &chunk);
    if (result == EXR_ERR_SUCCESS) {
        chunk.channels[reader->channel].decode_to_ptr =
            (uint8_t *)(reader->strip + (size_t)across * (size_t)reader->chunk_width);
        chunk.decoding_user_data = grid;
        chunk.unpack_and_convert_fn = unpack;
        result = exr_decoding_run(reader->file, 0, &chunk);
    }
    exr_decoding_destroy(reader->file, &chunk);
    return result;
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    exr_reader *reader = grid->state;
    errno = 0;
    for (int64_t row = part->row; row < part->row + part->height; row++, values += grid->width) {
        int64_t down = row / reader->chunk_height;
        for (int across = 0;
             down != reader->strip_row && across * (int64_t)reader->chunk_width < grid->width; across++)
            IO_TRY(check(reader, decode_chunk(grid, across, (int)down), error));
        reader->strip_row = down;
        memcpy(values, reader->strip + row % reader->chunk_height * grid->width,
               (size_t)grid->width * sizeof *values);
    }
    return FFL_OK;
}

static void close_reader(void *state)
{
    exr_reader *reader = state;
    if (reader->file)
        exr_finish(&reader->file);
    free(reader->strip);
    free(reader);
}

/* By the last part of its name, as in "layer.R". Returns -1 if there is none. */
static int find_channel(const exr_attr_chlist_t *channels, const char *names)
{
    for (int i = 0; i < channels->num_channels; i++) {
        const char *name = channels->entries[i].name.str, *dot = strrchr(name, '.');
        if (ffl_io_is_among(dot ? dot + 1 : name, names))
            return i;
    }
    return -1;
}

static ffl_status choose_channel(const io_input *input, exr_reader *reader, io_grid *grid,
                                 ffl_error *error)
{
    static const char *const colours[] = {"r red", "g green", "b blue", "a alpha"};
    const exr_attr_chlist_t *channels;
    IO_TRY(check(reader, exr_get_channels(reader->file, 0, &channels), error));
    IO_TRY(ffl_io_pick_channel(input, input->packed ? 1 : channels->num_channels,
                               find_channel(channels, colours[3]) >= 0, &reader->channel, error));
    int named = reader->channel < 4
                    ? find_channel(channels, colours[input->wants_alpha ? 3 : reader->channel])
                    : -1;
    if (named < 0 && !input->channel)
        named = find_channel(channels, "y z v height");
    reader->channel = named >= 0 ? named : reader->channel;
    for (int i = 0; i < channels->num_channels; i++)
        if (channels->entries[i].x_sampling != 1 || channels->entries[i].y_sampling != 1)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "its channels are subsampled; save it as plain RGB or grey");
    const exr_attr_chlist_entry_t *chosen = &channels->entries[reader->channel];
    snprintf(grid->format, sizeof grid->format, "OpenEXR, %s",
             chosen->pixel_type == EXR_PIXEL_HALF    ? "16-bit float"
             : chosen->pixel_type == EXR_PIXEL_FLOAT ? "32-bit float"
                                                     : "32-bit integer");
    return FFL_OK;
}

static ffl_status find_chunks(exr_reader *reader, io_grid *grid, ffl_error *error)
{
    exr_storage_t storage;
    exr_attr_box2i_t box;
    IO_TRY(check(reader, exr_get_storage(reader->file, 0, &storage), error));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "it is a deep EXR, with many values a pixel; save it flat");
    IO_TRY(check(reader, exr_get_data_window(reader->file, 0, &box), error));
    IO_TRY(ffl_io_grid_size(grid, 1.0 + box.max.x - box.min.x, 1.0 + box.max.y - box.min.y, error));
    reader->first_row = box.min.y;
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    reader->chunk_width = grid->width;
    IO_TRY(check(reader,
                 reader->is_tiled ? exr_get_tile_sizes(reader->file, 0, 0, 0, &reader->chunk_width,
                                                       &reader->chunk_height)
                                  : exr_get_scanlines_per_chunk(reader->file, 0, &reader->chunk_height),
                 error));
    if (reader->chunk_width < 1 || reader->chunk_height < 1 ||
        (int64_t)reader->chunk_height * grid->width > MAX_STRIP_SAMPLES)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its tiles are over the limit on size; save it as scan lines");
    reader->strip = calloc((size_t)reader->chunk_height * (size_t)grid->width, sizeof(float));
    return reader->strip ? FFL_OK : IO_FAIL_MEMORY(error);
}

ffl_status ffl_io_open_exr(const io_input *input, io_grid *grid, ffl_error *error)
{
    exr_reader *reader = grid->state = malloc(sizeof *reader);
    if (!reader)
        return IO_FAIL_MEMORY(error);
    *reader = (exr_reader){.descriptor = input->file, .bytes = input->bytes, .strip_row = -1};
    grid->close = close_reader;
    grid->read = read_values;
    grid->in_order = true;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = reader;
    setup.read_fn = read_bytes;
    setup.size_fn = measure;
    setup.error_handler_fn = keep_complaint;
    errno = 0;
    IO_TRY(check(reader, exr_start_read(&reader->file, input->path, &setup), error));
    IO_TRY(choose_channel(input, reader, grid, error));
    return find_chunks(reader, grid, error);
}
