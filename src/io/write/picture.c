/* ffl_write_picture. */
#include "io/write/image.h"

#include <stdlib.h>
#include <string.h>

typedef struct picture {
    io_image image;
    const uint8_t *rows;
} picture;

static ffl_status all_rows(io_image *image, const uint8_t **rows, int32_t *count)
{
    *rows = ((picture *)image)->rows;
    *count = image->height;
    return FFL_OK;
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
    uint8_t *without_alpha = is_opaque(pixels, count) ? malloc(3 * count) : NULL;
    for (size_t i = 0; without_alpha && i < count; i++)
        memcpy(without_alpha + 3 * i, pixels + 4 * i, 3);
    int32_t channels = without_alpha ? 3 : 4;
    picture whole = {
        {context, width, height, channels, IO_U8, (size_t)width * (size_t)channels, .next = all_rows},
        without_alpha ? without_alpha : pixels};
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, error);
    if (status == FFL_OK)
        status = ffl_io_write_png(&whole.image, &output);
    if (status == FFL_OK)
        status = ffl_io_output_commit(&output, 1);
    ffl_io_output_close(&output);
    free(without_alpha);
    return status;
}
