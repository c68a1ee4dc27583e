/* Images that are all in memory, and ffl_write_picture. */
#include "io/write/image.h"
#include "io/write/raster_files.h"

#include <stdlib.h>
#include <string.h>

static ffl_status all_rows(io_image *image, const uint8_t **rows, int32_t *count)
{
    *rows = ((io_whole_image *)image)->rows;
    *count = image->height;
    return FFL_OK;
}

io_whole_image ffl_io_whole_image(ffl_context *context, const void *rows, int32_t width, int32_t height,
                                  int32_t channels, io_sample sample)
{
    size_t row_bytes = (size_t)width * (size_t)channels * ffl_io_sample_bytes(sample);
    return (io_whole_image){{context, width, height, channels, sample, row_bytes, .next = all_rows},
                            rows};
}

static bool is_opaque(const uint8_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pixels[4 * i + 3] != UINT8_MAX)
            return false;
    return true;
}

ffl_status ffl_write_picture(ffl_context *context, const char *path, const uint8_t *pixels,
                             int32_t width, int32_t height, ffl_error *error)
{
    IO_NEED(context, error);
    IO_NEED(path, error);
    IO_NEED(pixels, error);
    if (width < 1 || height < 1 || width > FFL_MAX_SIDE || height > FFL_MAX_SIDE)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "a picture cannot be %d x %d", (int)width,
                       (int)height);
    size_t count = (size_t)width * (size_t)height;
    int32_t channels = is_opaque(pixels, count) ? 3 : 4;
    uint8_t *without_alpha = channels == 3 ? malloc(3 * count) : NULL;
    if (channels == 3 && !without_alpha)
        return IO_FAIL_MEMORY(error);
    for (size_t i = 0; without_alpha && i < count; i++)
        memcpy(without_alpha + 3 * i, pixels + 4 * i, 3);
    io_whole_image whole = ffl_io_whole_image(context, without_alpha ? without_alpha : pixels, width,
                                              height, channels, IO_U8);
    io_raster_files files = {0};
    ffl_status status = ffl_io_raster_open(&files, path, IO_STREAM, 1, false, &(io_inputs){0}, error);
    if (status == FFL_OK)
        status = ffl_io_write_png(&whole.image, &files.parts[0]);
    if (status == FFL_OK)
        status = ffl_io_raster_commit(&files, NULL);
    ffl_io_raster_close(&files);
    free(without_alpha);
    return status;
}
