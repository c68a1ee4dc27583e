/* JPEG, for photographs. */
#include "io/write/image.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>

enum { QUALITY = 92, BUFFER_BYTES = 1 << 14 };

typedef struct jpeg_writer {
    struct jpeg_compress_struct coder; /* first, so that it leads here */
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr sink;
    jmp_buf escape;
    io_output *output;
    ffl_status status;
    JOCTET buffer[BUFFER_BYTES];
} jpeg_writer;

static void give_up(j_common_ptr coder)
{
    jpeg_writer *writer = (jpeg_writer *)coder;
    char words[JMSG_LENGTH_MAX];
    coder->err->format_message(coder, words);
    writer->status =
        coder->err->msg_code == JERR_OUT_OF_MEMORY
            ? IO_FAIL_MEMORY(writer->output->error)
            : IO_FAIL(writer->output->error, FFL_ERROR_LIMIT, "cannot make a JPEG: %s", words);
    longjmp(writer->escape, 1);
}

static void start_buffer(j_compress_ptr coder)
{
    coder->dest->next_output_byte = ((jpeg_writer *)coder)->buffer;
    coder->dest->free_in_buffer = BUFFER_BYTES;
}

static void write_buffer(jpeg_writer *writer, size_t bytes)
{
    if (writer->status == FFL_OK)
        writer->status = ffl_io_output_write(writer->output, writer->buffer, bytes);
    start_buffer(&writer->coder);
}

static boolean write_full_buffer(j_compress_ptr coder)
{
    write_buffer((jpeg_writer *)coder, BUFFER_BYTES);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr coder)
{
    write_buffer((jpeg_writer *)coder, BUFFER_BYTES - coder->dest->free_in_buffer);
}

static ffl_status encode(jpeg_writer *writer, io_image *image)
{
    struct jpeg_compress_struct *coder = &writer->coder;
    jpeg_create_compress(coder);
    coder->dest = &writer->sink;
    coder->image_width = (JDIMENSION)image->width;
    coder->image_height = (JDIMENSION)image->height;
    coder->input_components = 3;
    coder->in_color_space = JCS_RGB;
    jpeg_set_defaults(coder);
    jpeg_set_quality(coder, QUALITY, TRUE);
    /* Colour keeps its full resolution, for the thin lines of a map. */
    coder->comp_info[0].h_samp_factor = coder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(coder, TRUE);
    for (int32_t row = 0, count; row < image->height; row += count) {
        const uint8_t *rows;
        IO_TRY(image->next(image, &rows, &count));
        for (size_t j = 0; j < (size_t)count; j++)
            jpeg_write_scanlines(coder, (JSAMPROW[]){(JSAMPROW)(rows + j * image->row_bytes)}, 1);
        IO_TRY(writer->status);
    }
    jpeg_finish_compress(coder);
    return writer->status;
}

static ffl_status encode_or_escape(jpeg_writer *writer, io_image *image)
{
    if (setjmp(writer->escape))
        return writer->status;
    return encode(writer, image);
}

ffl_status ffl_io_write_jpeg(io_image *image, io_output *output)
{
    jpeg_writer writer = {.sink = {.init_destination = start_buffer,
                                   .empty_output_buffer = write_full_buffer,
                                   .term_destination = write_last_buffer},
                          .output = output};
    writer.coder.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = give_up;
    ffl_status status = encode_or_escape(&writer, image);
    jpeg_destroy_compress(&writer.coder);
    return status;
}
