/* The preview: each tile leaves a thumbnail beside its record, and the last shard joins them. A
 * pyramid's tiles are not in rows and columns, so its preview is a small hillshade of their ground. */
#include "io/export/folder.h"
#include "io/read/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PREVIEW_SIDE = 1024, HILLSHADE_SIDE = 512, PAPER = 240 };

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
                sums[k] += tile->outside && tile->outside[j * tile->window.width + i]
                               ? PAPER
                               : tile->relief[4 * (j * tile->window.width + i) + k];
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
        job->folder, ffl_io_tile_file(IO_THUMBNAIL_FILE,
                                      ffl_io_tile_name(job, row * job->options.columns + column).text)
                         .text);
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

static ffl_status write_hillshade(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    const io_footprint *ground = &job->footprint;
    ffl_area area = ffl_io_footprint_area(ground);
    ffl_window window = ground->samples;
    for (int64_t side = ground->width > ground->height ? ground->width : ground->height;
         side > HILLSHADE_SIDE; side /= 2) {
        window.spacing_x *= 2;
        window.spacing_z *= 2;
    }
    window.column = llround(area.west / window.spacing_x);
    window.row = llround(area.north / window.spacing_z);
    window.width = (int32_t)((area.east - area.west) / window.spacing_x) + 1;
    window.height = (int32_t)((area.south - area.north) / window.spacing_z) + 1;
    size_t count = (size_t)window.width * (size_t)window.height;
    uint8_t *shades = malloc(2 * count);
    if (!shades)
        return IO_FAIL_MEMORY(files->error);
    ffl_status status = ffl_world_sample(job->world, &window,
                                         &(ffl_target){.layer = FFL_LAYER_HILLSHADE, .data = shades}, 1,
                                         monitor, files->error);
    if (status == FFL_OK)
        status = ffl_io_footprint_mark(ground, &window, shades + count, monitor, files->error);
    for (size_t i = 0; status == FFL_OK && i < count; i++)
        shades[i] = shades[count + i] ? PAPER : shades[i];
    if (status == FFL_OK)
        status = ffl_io_batch_add_image(
            files, "preview.png",
            ffl_io_whole_image(job->context, shades, window.width, window.height, 1, IO_U8),
            ffl_io_write_png);
    free(shades);
    return status;
}

ffl_status ffl_io_write_preview(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    if (job->pyramid)
        return write_hillshade(job, monitor, files);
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
