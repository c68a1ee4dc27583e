#include "io/write/drape.h"

#include "io/inputs.h"
#include "io/write/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 8192 /* what phones and browsers take */, BAND_ROWS = 256 };

static void blend(const uint8_t *picture, size_t count, uint8_t *texels)
{
    for (size_t i = 0; i < count; i++, picture += 4, texels += 3)
        for (int k = 0, alpha = picture[3]; k < 3; k++)
            texels[k] = (uint8_t)((picture[k] * alpha + texels[k] * (255 - alpha) + 127) / 255);
}

ffl_status ffl_io_drape_over(ffl_drape *drape, const ffl_area *area, int32_t width, int32_t height,
                             uint8_t *texels, ffl_error *error)
{
    size_t count = (size_t)width * (size_t)height;
    uint8_t *picture = malloc(4 * count);
    ffl_status status =
        picture ? ffl_drape_sample(drape, area, width, height, picture, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        blend(picture, count, texels);
    free(picture);
    return status;
}

typedef struct texture {
    io_image image; /* first, so that it leads here */
    ffl_drape *drape;
    const ffl_world *world;
    ffl_window ground; /* no finer than the texels */
    ffl_area area;
    const ffl_monitor *monitor;
    ffl_error *error;
    int32_t next_row;
    uint8_t *picture, *texels;
} texture;

static double texel_metres(const texture *t, int axis)
{
    return axis ? (t->area.south - t->area.north) / t->image.height
                : (t->area.east - t->area.west) / t->image.width;
}

/* Fills the band's texels with the ground's own colour. */
static ffl_status paint_ground(const texture *t, const ffl_area *band, int32_t rows)
{
    ffl_window w = t->ground;
    w.column = (int64_t)floor(band->west / w.spacing_x);
    w.row = (int64_t)floor(band->north / w.spacing_z);
    w.width = (int32_t)((int64_t)floor(band->east / w.spacing_x) - w.column + 2);
    w.height = (int32_t)((int64_t)floor(band->south / w.spacing_z) - w.row + 2);
    size_t stride = 4 * (size_t)w.width;
    uint8_t *colours = malloc(stride * (size_t)w.height), *to = t->texels;
    ffl_target target = {.layer = FFL_LAYER_COLOUR, .data = colours};
    ffl_status status =
        colours ? ffl_world_sample(t->world, &w, &target, 1, NULL, t->error) : IO_FAIL_MEMORY(t->error);
    for (int32_t j = 0; status == FFL_OK && j < rows; j++) {
        double z = (band->north + (j + 0.5) * texel_metres(t, 1)) / w.spacing_z - (double)w.row;
        for (int32_t i = 0; i < t->image.width; i++) {
            double x = (band->west + (i + 0.5) * texel_metres(t, 0)) / w.spacing_x - (double)w.column;
            const uint8_t *at = colours + (size_t)z * stride + 4 * (size_t)x;
            double east = x - (double)(size_t)x, south = z - (double)(size_t)z;
            for (size_t k = 0; k < 3; k++, at++)
                *to++ = (uint8_t)((at[0] + (at[4] - at[0]) * east) * (1 - south) +
                                  (at[stride] + (at[stride + 4] - at[stride]) * east) * south + 0.5);
        }
    }
    free(colours);
    return status;
}

static ffl_status next_band(io_image *image, const uint8_t **rows, int32_t *count)
{
    texture *t = (texture *)image;
    *rows = t->texels;
    *count = image->height - t->next_row < BAND_ROWS ? image->height - t->next_row : BAND_ROWS;
    ffl_area band = t->area;
    band.north = t->area.north + t->next_row * texel_metres(t, 1);
    t->next_row += *count;
    band.south = t->area.north + t->next_row * texel_metres(t, 1);
    IO_TRY(ffl_drape_sample(t->drape, &band, image->width, *count, t->picture, t->error));
    size_t texels = (size_t)image->width * (size_t)*count, covered = 0;
    while (covered < texels && t->picture[4 * covered + 3] == UINT8_MAX)
        covered++;
    if (covered < texels)
        IO_TRY(paint_ground(t, &band, *count));
    blend(t->picture, texels, t->texels);
    return ffl_io_poll(t->monitor, (double)t->next_row / image->height, t->error);
}

ffl_status ffl_io_write_drape(ffl_drape *drape, const ffl_world *world, const ffl_window *window,
                              const ffl_monitor *monitor, io_output *output)
{
    double across = window->width * window->spacing_x, down = window->height * window->spacing_z;
    double west = ((double)window->column - 0.5) * window->spacing_x,
           north = ((double)window->row - 0.5) * window->spacing_z;
    double pixel = ffl_drape_get_spacing(drape);
    int32_t width = (int32_t)fmin(fmax(round(across / pixel), window->width), MAX_SIDE),
            height = (int32_t)fmin(fmax(round(down / pixel), window->height), MAX_SIDE);
    texture t = {{NULL, width, height, 3, IO_U8, 3 * (size_t)width, .next = next_band},
                 drape,
                 world,
                 {.spacing_x = fmax(window->spacing_x, across / MAX_SIDE),
                  .spacing_z = fmax(window->spacing_z, down / MAX_SIDE)},
                 {west, north, west + across, north + down},
                 monitor,
                 output->error,
                 .picture = calloc((size_t)width * BAND_ROWS, 4 + 3)};
    if (!t.picture)
        return IO_FAIL_MEMORY(output->error);
    t.texels = t.picture + 4 * (size_t)width * BAND_ROWS;
    ffl_status status = ffl_io_write_jpeg(&t.image, output);
    free(t.picture);
    return status;
}

ffl_status ffl_io_check_drape(const ffl_drape *drape, const char *path, ffl_error *error)
{
    struct io_known_input file;
    for (size_t i = 0; drape && (file.path = ffl_drape_input_at(drape, i)); i++)
        if (ffl_os_path_facts(file.path, &file.facts))
            IO_TRY(ffl_io_check_output(&(io_inputs){&file, 1, 1}, path, error));
    return FFL_OK;
}
