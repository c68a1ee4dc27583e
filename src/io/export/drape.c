#include "io/export/drape.h"

#include <math.h>

enum { MOST_TEXELS = 2048 };

/* `own` is a square of `own_side` colours of `channels` bytes, and is stretched to `side`. The result
 * has as many channels, and may take its place if the sides are equal. */
static ffl_status lay_over(const io_tile *tile, const ffl_area *area, const uint8_t *own,
                           size_t own_side, size_t channels, uint8_t *out, size_t side)
{
    uint8_t *picture = malloc(4 * side * side);
    if (!picture)
        return IO_FAIL_MEMORY(tile->error);
    ffl_status status =
        ffl_drape_sample(tile->job->drape, area, (int32_t)side, (int32_t)side, picture, tile->error);
    for (size_t j = 0; status == FFL_OK && j < side; j++)
        for (size_t i = 0; i < side; i++, out += channels) {
            const uint8_t *over = picture + 4 * (j * side + i);
            const uint8_t *under =
                over[3] == UINT8_MAX
                    ? over
                    : own + channels * (j * own_side / side * own_side + i * own_side / side);
            for (size_t k = 0; k < 3; k++)
                out[k] =
                    (uint8_t)((over[k] * over[3] + under[k] * (UINT8_MAX - over[3]) + UINT8_MAX / 2) /
                              UINT8_MAX);
        }
    free(picture);
    return status;
}

/* To the outer edges of the texels on a square of a tile's cells. */
static ffl_area area_of_texels(const io_tile *tile, int32_t west, int32_t north, int32_t texels,
                               int32_t level)
{
    const io_export *job = tile->job;
    double x = tile->window.spacing_x, z = tile->window.spacing_z, half = ldexp(0.5, level),
           width = ldexp(texels, level);
    double left = job->origin_x + ((double)tile->column * job->step + west - half) * x,
           top = job->origin_z + ((double)tile->row * job->step + north - half) * z;
    return (ffl_area){left, top, left + width * x, top + width * z};
}

ffl_status ffl_io_drape_colours(io_tile *tile)
{
    ffl_area area = area_of_texels(tile, 0, 0, tile->window.width, 0);
    size_t side = (size_t)tile->window.width;
    return lay_over(tile, &area, tile->colours, side, 4, tile->colours, side);
}

/* Every level has the same gain, so that each is twice as fine as the one above it. */
ffl_status ffl_io_drape_piece(const io_piece *piece, uint8_t **pixels, int32_t *side)
{
    const io_tile *tile = piece->tile;
    ffl_area area = area_of_texels(tile, piece->west, piece->north, piece->texels, piece->level);
    *side =
        (int32_t)fmax(piece->texels, fmin(ceil(piece->texels * tile->job->drape_gain), MOST_TEXELS));
    *pixels = malloc(3 * (size_t)*side * (size_t)*side);
    return *pixels
               ? lay_over(tile, &area, piece->colours, (size_t)piece->texels, 3, *pixels, (size_t)*side)
               : IO_FAIL_MEMORY(tile->error);
}
