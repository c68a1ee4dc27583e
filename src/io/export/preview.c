/* The preview: each tile leaves a thumbnail beside its record, and the last shard joins them. */
#include "io/export/folder.h"
#include "io/read/picture.h"

#include <stdlib.h>
#include <string.h>

enum { PREVIEW_SIDE = 1024 };

static int32_t thumbnail_side(const io_export *job)
{
    const ffl_export_options *options = &job->options;
    int32_t side = PREVIEW_SIDE / (options->columns > options->rows ? options->columns : options->rows);
    return side < 1 ? 1 : side < job->step ? side : job->step;
}

static void average(const io_tile *tile, int32_t side, int32_t x, int32_t y, uint8_t *pixel)
{
    int32_t step = tile->job->step;
    int32_t west = x * step / side, east = (x + 1) * step / side;
    int32_t north = y * step / side, south = (y + 1) * step / side;
    double sums[3] = {0}, count = (double)(east - west) * (south - north);
    for (int32_t j = north; j < south; j++)
        for (int32_t i = west; i < east; i++)
            for (int k = 0; k < 3; k++)
                sums[k] += tile->relief[4 * (j * tile->window.width + i) + k];
    for (int k = 0; k < 3; k++)
        pixel[k] = (uint8_t)(sums[k] / count);
}

ffl_status ffl_io_write_thumbnail(io_tile *tile)
{
    int32_t side = thumbnail_side(tile->job);
    uint8_t *pixels = malloc(3 * (size_t)side * (size_t)side);
    if (!pixels)
        return IO_FAIL_MEMORY(tile->error);
    for (int32_t i = 0; i < side * side; i++)
        average(tile, side, i % side, i / side, pixels + 3 * i);
    ffl_status status =
        ffl_io_save_image(tile, IO_THUMBNAIL_FILE, pixels, side, 3, IO_U8, ffl_io_write_png);
    free(pixels);
    return status;
}

static ffl_status paste(const io_export *job, int32_t column, int32_t row, uint8_t *preview,
                        ffl_error *error)
{
    io_path path = ffl_io_join(
        job->folder, ffl_io_tile_file(IO_THUMBNAIL_FILE, ffl_io_tile_name(job, column, row).text).text);
    int32_t side = thumbnail_side(job), width, height;
    uint8_t *pixels;
    IO_TRY(ffl_io_read_picture(path.text, &pixels, &width, &height, error));
    bool fits = width == side && height == side;
    for (int32_t i = 0; fits && i < side * side; i++)
        memcpy(preview +
                   3 * (side * ((row * side + i / side) * job->options.columns + column) + i % side),
               pixels + 4 * i, 3);
    free(pixels);
    return fits ? FFL_OK
                : IO_FAIL(error, FFL_ERROR_FORMAT, "%s is damaged; export again without `shard`",
                          path.text);
}

ffl_status ffl_io_write_preview(const io_export *job, io_batch *files)
{
    ffl_error *error = files->error;
    int32_t side = thumbnail_side(job), columns = job->options.columns, rows = job->options.rows;
    uint8_t *preview = calloc((size_t)(columns * side) * (size_t)(rows * side), 3);
    ffl_status status = preview ? FFL_OK : IO_FAIL_MEMORY(error);
    for (int32_t i = 0; status == FFL_OK && i < columns * rows; i++)
        status = paste(job, i % columns, i / columns, preview, error);
    if (status == FFL_OK)
        status = ffl_io_batch_add_image(
            files, "preview.png",
            ffl_io_whole_image(job->context, preview, columns * side, rows * side, 3, IO_U8),
            ffl_io_write_png);
    free(preview);
    return status;
}
