/* Writes OpenEXR: 32-bit floats in red, green and blue. One channel goes in all three, since engines
 * such as Godot want RGB. Blocks are compressed here, so that threads can share the work. */
#include "io/write/image.h"

#include <libdeflate.h>
#include <openexr.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 16, CHANNELS = 3, ZIP_LEVEL = 1 };
_Static_assert(IO_BAND_MULTIPLE % BLOCK_ROWS == 0, "a block must not span two bands");

typedef struct block {
    uint8_t *data; /* NULL if memory ran out */
    size_t bytes;
} block;

typedef struct exr_writer {
    const io_image *image;
    io_output *output;
    ffl_status output_status;
    const uint8_t *rows;
    size_t row_count;
    block *blocks;
} exr_writer;

static int64_t write_bytes(exr_const_context_t file, void *user, const void *data, uint64_t bytes,
                           uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)file;
    (void)report;
    exr_writer *writer = user;
    if (writer->output_status == FFL_OK)
        writer->output_status = ffl_io_output_write_at(writer->output, offset, data, bytes);
    return writer->output_status == FFL_OK ? (int64_t)bytes : -1;
}

static void stay_quiet(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file;
    (void)code;
    (void)message;
}

static ffl_status check(const exr_writer *writer, exr_result_t result)
{
    if (result == EXR_ERR_SUCCESS || writer->output_status != FFL_OK)
        return writer->output_status;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return IO_FAIL_MEMORY(writer->output->error);
    return IO_FAIL(writer->output->error, FFL_ERROR_IO, "cannot write %s: %s", writer->output->path,
                   exr_get_default_error_message(result));
}

/* Each row holds its channels one after another, in the order of their names: B, G, R. */
static void lay_out(const io_image *image, const uint8_t *rows, size_t count, uint8_t *out)
{
    size_t stride = (size_t)image->channels * sizeof(float);
    for (size_t row = 0; row < count; row++)
        for (int channel = CHANNELS; channel-- > 0;) {
            const uint8_t *in =
                rows + row * image->row_bytes + (size_t)(channel % image->channels) * sizeof(float);
            for (size_t i = 0; i < (size_t)image->width; i++, out += sizeof(float))
                memcpy(out, in + i * stride, sizeof(float));
        }
}

/* The format's own step before deflate: even bytes, then odd ones, each less the one before. */
static void predict(const uint8_t *plain, size_t bytes, uint8_t *out)
{
    size_t half = bytes / 2;
    out[0] = plain[0];
    out[half] = (uint8_t)(plain[1] - plain[bytes - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        out[i] = (uint8_t)(plain[2 * i] - plain[2 * i - 2] + 128);
        out[half + i] = (uint8_t)(plain[2 * i + 1] - plain[2 * i - 1] + 128);
    }
}

static void encode_block(void *user, size_t index)
{
    const exr_writer *writer = user;
    const io_image *image = writer->image;
    size_t left = writer->row_count - index * BLOCK_ROWS, count = left < BLOCK_ROWS ? left : BLOCK_ROWS;
    size_t bytes = count * (size_t)image->width * CHANNELS * sizeof(float);
    const uint8_t *rows = writer->rows + index * BLOCK_ROWS * image->row_bytes;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(ZIP_LEVEL);
    uint8_t *data = calloc(bytes, 1), *predicted = malloc(bytes);
    if (compressor && data && predicted) {
        lay_out(image, rows, count, data);
        predict(data, bytes, predicted);
        size_t packed = libdeflate_zlib_compress(compressor, predicted, bytes, data, bytes - 1);
        if (!packed) /* a block that does not shrink is stored as it is */
            lay_out(image, rows, count, data);
        writer->blocks[index] = (block){data, packed ? packed : bytes};
        data = NULL;
    }
    free(data);
    free(predicted);
    libdeflate_free_compressor(compressor);
}

static ffl_status write_band(exr_writer *writer, exr_context_t file, int32_t first_row)
{
    size_t count = (writer->row_count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    writer->blocks = calloc(count, sizeof *writer->blocks);
    if (!writer->blocks)
        return IO_FAIL_MEMORY(writer->output->error);
    ffl_context_run(writer->image->context, count, encode_block, writer);
    ffl_status status = FFL_OK;
    for (size_t i = 0; i < count; i++) {
        const block *done = &writer->blocks[i];
        int row = first_row + (int)i * BLOCK_ROWS;
        if (status == FFL_OK)
            status = done->data ? check(writer,
                                        exr_write_scanline_chunk(file, 0, row, done->data, done->bytes))
                                : IO_FAIL_MEMORY(writer->output->error);
        free(done->data);
    }
    free(writer->blocks);
    return status;
}

static ffl_status write_part(exr_writer *writer, exr_context_t file, io_image *image)
{
    static const char *const names[CHANNELS] = {"B", "G", "R"};
    int part;
    IO_TRY(check(writer, exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part)));
    IO_TRY(check(writer, exr_initialize_required_attr_simple(file, part, image->width, image->height,
                                                             EXR_COMPRESSION_ZIP)));
    for (int i = 0; i < CHANNELS; i++)
        IO_TRY(check(writer, exr_add_channel(file, part, names[i], EXR_PIXEL_FLOAT,
                                             EXR_PERCEPTUALLY_LINEAR, 1, 1)));
    IO_TRY(check(writer, exr_write_header(file)));
    for (int32_t row = 0, count; row < image->height; row += count) {
        IO_TRY(image->next(image, &writer->rows, &count));
        writer->row_count = (size_t)count;
        IO_TRY(write_band(writer, file, row));
    }
    return FFL_OK;
}

ffl_status ffl_io_write_exr(io_image *image, io_output *output)
{
    exr_writer writer = {.image = image, .output = output};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &writer;
    setup.write_fn = write_bytes;
    setup.error_handler_fn = stay_quiet;
    /* After a failure the library deletes the file of this name, so the name must be no file's. */
    exr_context_t file = NULL;
    IO_TRY(check(&writer, exr_start_write(&file, "/dev/null/exr", EXR_WRITE_FILE_DIRECTLY, &setup)));
    ffl_status status = write_part(&writer, file, image);
    exr_result_t finished = exr_finish(&file);
    return status == FFL_OK ? check(&writer, finished) : status;
}
