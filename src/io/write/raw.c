/* Formats that hold their rows as they are. */
#include "io/write/image.h"

#include <stdio.h>

ffl_status ffl_io_write_raw(io_image *image, io_output *output)
{
    for (int32_t row = 0, count; row < image->height; row += count) {
        const uint8_t *rows;
        IO_TRY(image->next(image, &rows, &count));
        IO_TRY(ffl_io_output_write(output, rows, (size_t)count * image->row_bytes));
    }
    return FFL_OK;
}

ffl_status ffl_io_write_pgm(io_image *image, io_output *output)
{
    char header[64];
    int length = snprintf(header, sizeof header, "P5\n%d %d\n%d\n", (int)image->width,
                          (int)image->height, (int)ffl_io_sample_white(image->sample));
    IO_TRY(ffl_io_output_write(output, header, (size_t)length));
    return ffl_io_write_raw(image, output);
}
