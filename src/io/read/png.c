/* Reads PNG of every kind. Samples are data, so gamma and colour profiles are ignored. */
#include "io/os/os.h"
#include "io/read/grid.h"
#include "io/read/picture.h"
#include "io/read/png_whole.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEFLATE_RATIO = 1032, MAX_WHOLE_BYTES = 1 << 30, CHUNK_HEAD = 8 };

typedef struct png_reader {
    png_structp png;
    png_infop info;
    int file;
    uint64_t offset, bytes;
    ffl_error *error; /* of the call in progress */
    ffl_status status;
    bool is_interlaced;
    size_t row_bytes;
    uint8_t *rows;          /* one, or all if they are interlaced */
    uint8_t *whole;         /* all, if ffl_io_read_whole_png could make them */
    bool is_stored_plainly; /* in whole bytes, with no palette or interlacing */
    int channels, channel;
    io_sample sample;
    bool watches_colour;
} png_reader;

static void on_error(png_structp png, const char *message)
{
    png_reader *reader = png_get_error_ptr(png);
    if (reader->status == FFL_OK) /* libpng and zlib have only their words to tell the two apart */
        reader->status = strstr(message, "memory") ? IO_FAIL_MEMORY(reader->error)
                                                   : IO_FAIL(reader->error, FFL_ERROR_FORMAT,
                                                             "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, uint8_t *data, size_t bytes)
{
    png_reader *reader = png_get_io_ptr(png);
    reader->status = ffl_io_read_at(reader->file, reader->offset, data, bytes, reader->error);
    reader->offset += bytes;
    if (reader->status != FFL_OK)
        png_longjmp(png, 1);
}

/* libpng leaves by longjmp, so all its calls are made in steps that run through here. */
static ffl_status guarded(png_reader *reader, void (*step)(png_reader *))
{
    if (reader->status == FFL_OK) {
        if (!setjmp(png_jmpbuf(reader->png)))
#ifdef __wasm__ /* see apps/studio/command/include/setjmp.h */
            call_until_jump((void (*)(void *))step, reader);
#else
            step(reader);
#endif
    }
    return reader->status;
}

static void read_header(png_reader *reader)
{
    png_set_read_fn(reader->png, reader, on_read);
    png_set_user_limits(reader->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_compression_buffer_size(reader->png, 1 << 16);
    png_read_info(reader->png, reader->info);
}

static void keep_stored_values(png_reader *reader)
{
    if (png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE)
        png_set_palette_to_rgb(reader->png);
    png_set_packing(reader->png);
    reader->is_interlaced = png_set_interlace_handling(reader->png) > 1;
    png_read_update_info(reader->png, reader->info);
}

static void ask_for_rgba(png_reader *reader)
{
    png_set_expand(reader->png);
    png_set_scale_16(reader->png);
    png_set_gray_to_rgb(reader->png);
    png_set_add_alpha(reader->png, UINT8_MAX, PNG_FILLER_AFTER);
    reader->is_interlaced = png_set_interlace_handling(reader->png) > 1;
    png_read_update_info(reader->png, reader->info);
}

static void read_row(png_reader *reader)
{
    png_read_row(reader->png, reader->rows, NULL);
}

static void read_all_rows(png_reader *reader)
{
    for (int pass = 0; pass < (reader->is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        for (size_t row = 0; row < png_get_image_height(reader->png, reader->info); row++)
            png_read_row(reader->png, reader->rows + row * reader->row_bytes, NULL);
}

static void read_end(png_reader *reader)
{
    png_read_end(reader->png, NULL);
}

static ffl_status begin(png_reader *reader, io_grid *grid)
{
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning);
    reader->info = reader->png ? png_create_info_struct(reader->png) : NULL;
    if (!reader->info)
        return IO_FAIL_MEMORY(reader->error);
    IO_TRY(guarded(reader, read_header));
    IO_TRY(ffl_io_grid_size(grid, png_get_image_width(reader->png, reader->info),
                            png_get_image_height(reader->png, reader->info), reader->error));
    if (png_get_rowbytes(reader->png, reader->info) * (uint64_t)grid->height >
        reader->bytes * MAX_DEFLATE_RATIO)
        return IO_FAIL(reader->error, FFL_ERROR_FORMAT,
                       "the file is cut short: %llu bytes cannot hold %d x %d pixels",
                       (unsigned long long)reader->bytes, (int)grid->width, (int)grid->height);
    return FFL_OK;
}

static ffl_status make_room(png_reader *reader, size_t rows)
{
    reader->row_bytes = png_get_rowbytes(reader->png, reader->info);
    if (rows * reader->row_bytes > MAX_WHOLE_BYTES)
        return IO_FAIL(reader->error, FFL_ERROR_LIMIT,
                       "its pixels must be read all at once, and are over the limit of 1 GiB%s",
                       reader->is_interlaced ? "; save it without interlacing" : "");
    reader->rows = calloc(rows, reader->row_bytes);
    return reader->rows ? FFL_OK : IO_FAIL_MEMORY(reader->error);
}

static bool has_colour(const uint8_t *row, size_t count, size_t stride, size_t bytes)
{
    for (const uint8_t *pixel = row; pixel < row + count * stride; pixel += stride)
        if (pixel[0] != pixel[bytes] || pixel[0] != pixel[2 * bytes])
            return true;
    return false;
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    png_reader *reader = grid->state;
    size_t width = (size_t)grid->width, stride = reader->row_bytes / width,
           bytes = stride / (size_t)reader->channels;
    bool hides_clear = reader->channels % 2 == 0 && reader->channel < reader->channels - 1 &&
                       (reader->sample == IO_TERRAIN_RGB || grid->has_transform);
    reader->error = error;
    if (reader->is_interlaced && part->row == 0)
        IO_TRY(guarded(reader, read_all_rows));
    if (reader->is_stored_plainly && part->row == 0)
        reader->whole = ffl_io_read_whole_png(
            &(io_png_pixels){reader->file, reader->offset - CHUNK_HEAD, reader->bytes, stride,
                             reader->row_bytes, (size_t)grid->height});
    for (int64_t j = part->row; j < part->row + part->height; j++, values += width) {
        if (!reader->is_interlaced && !reader->whole)
            IO_TRY(guarded(reader, read_row));
        const uint8_t *row =
            reader->whole ? reader->whole + (size_t)j * (reader->row_bytes + 1) + 1
                          : reader->rows + (reader->is_interlaced ? (size_t)j * reader->row_bytes : 0);
        ffl_io_decode(reader->sample, row + (size_t)reader->channel * bytes, stride, width, values);
        for (size_t i = 0; hides_clear && i < width; i++) {
            const uint8_t *alpha = row + (i + 1) * stride - bytes;
            values[i] = alpha[0] || alpha[bytes - 1] ? values[i] : NAN;
        }
        if (reader->watches_colour && !grid->saw_colour)
            grid->saw_colour = has_colour(row, width, stride, bytes);
    }
    return part->row + part->height == grid->height && !reader->whole ? guarded(reader, read_end)
                                                                      : FFL_OK;
}

static void close_reader(void *state)
{
    png_reader *reader = state;
    png_destroy_read_struct(&reader->png, &reader->info, NULL);
    free(reader->rows);
    free(reader->whole);
    free(reader);
}

ffl_status ffl_io_open_png(const io_input *input, io_grid *grid, ffl_error *error)
{
    static const char *const kinds[] = {"grey", "", "RGB", "palette", "grey and alpha", "", "RGBA"};
    png_reader *reader = grid->state = malloc(sizeof *reader);
    if (!reader)
        return IO_FAIL_MEMORY(error);
    *reader = (png_reader){.file = input->file, .bytes = input->bytes, .error = error};
    grid->close = close_reader;
    IO_TRY(begin(reader, grid));
    int kind = png_get_color_type(reader->png, reader->info),
        depth = png_get_bit_depth(reader->png, reader->info);
    snprintf(grid->format, sizeof grid->format, "PNG, %d-bit %s", depth, kinds[kind]);
    png_color_16p clear;
    grid->has_clear_value =
        kind == PNG_COLOR_TYPE_GRAY && png_get_tRNS(reader->png, reader->info, NULL, NULL, &clear);
    grid->nodata = grid->has_clear_value ? clear->gray : 0;
    IO_TRY(guarded(reader, keep_stored_values));
    reader->is_stored_plainly = depth >= 8 && kind != PNG_COLOR_TYPE_PALETTE && !reader->is_interlaced;
    reader->channels = png_get_channels(reader->png, reader->info);
    IO_TRY(ffl_io_pick_channel(input, depth == 16 && input->packed ? 1 : reader->channels,
                               reader->channels % 2 == 0, &reader->channel, error));
    reader->sample = input->packed ? IO_TERRAIN_RGB : depth == 16 ? IO_U16BE : IO_U8;
    reader->watches_colour = reader->channels >= 3 && !input->packed && !input->channel;
    grid->white = grid->max_unsigned = kind == PNG_COLOR_TYPE_PALETTE ? UINT8_MAX : (1 << depth) - 1;
    grid->is_whole = grid->in_order = true;
    grid->read = read_values;
    return make_room(reader, reader->is_interlaced ? (size_t)grid->height : 1);
}

static ffl_status read_picture(png_reader *reader, io_grid *size)
{
    os_facts facts;
    if (reader->file < 0 || !ffl_os_file_facts(reader->file, &facts))
        return IO_FAIL(reader->error, FFL_ERROR_IO, "%s", strerror(errno));
    reader->bytes = facts.bytes;
    IO_TRY(begin(reader, size));
    IO_TRY(guarded(reader, ask_for_rgba));
    IO_TRY(make_room(reader, (size_t)size->height));
    IO_TRY(guarded(reader, read_all_rows));
    return guarded(reader, read_end);
}

ffl_status ffl_io_read_picture(const char *path, uint8_t **pixels, int32_t *width, int32_t *height,
                               ffl_error *error)
{
    IO_NEED(path, error);
    IO_NEED(pixels, error);
    IO_NEED(width, error);
    IO_NEED(height, error);
    io_grid size = {0};
    png_reader reader = {.file = ffl_os_open(path), .error = error};
    ffl_status status = read_picture(&reader, &size);
    ffl_os_close(reader.file);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    *pixels = status == FFL_OK ? reader.rows : NULL;
    *width = size.width;
    *height = size.height;
    if (status != FFL_OK) {
        free(reader.rows);
        ffl_io_locate(error, "%s", path);
    }
    return status;
}
