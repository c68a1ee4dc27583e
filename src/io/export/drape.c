#include "io/export/drape.h"

#include "io/write/drape.h"

#include <math.h>
#include <string.h>

enum { MOST_TEXELS = 2048 };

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
    int32_t side = tile->window.width;
    size_t count = (size_t)side * (size_t)side;
    for (size_t i = 0; i < count; i++)
        memcpy(tile->relief + 3 * i, tile->colours + 4 * i, 3);
    IO_TRY(ffl_io_drape_over(tile->job->drape, &area, side, side, tile->relief, tile->error));
    for (size_t i = 0; i < count; i++)
        memcpy(tile->colours + 4 * i, tile->relief + 3 * i, 3);
    return FFL_OK;
}

/* Between two squares of RGB, by straight lines. This shows where the picture ends. */
static void enlarge(const uint8_t *from, int32_t small, uint8_t *to, int32_t large)
{
    double step = (double)small / large;
    for (int32_t j = 0; j < large; j++) {
        double v = fmin(fmax((j + 0.5) * step - 0.5, 0), small - 1), down = v - floor(v);
        const uint8_t *upper = from + 3 * (size_t)small * (size_t)v,
                      *lower = upper + (down > 0 ? 3 * small : 0);
        for (int32_t i = 0; i < large; i++) {
            double u = (i + 0.5) * step - 0.5;
            u = u < 0 ? 0 : u > small - 1 ? small - 1 : u;
            int32_t column = (int32_t)u, next = u > column ? 3 : 0;
            for (int32_t k = 3 * column; k < 3 * column + 3; k++) {
                double top = upper[k] + (u - column) * (upper[k + next] - upper[k]),
                       bottom = lower[k] + (u - column) * (lower[k + next] - lower[k]);
                *to++ = (uint8_t)(top + down * (bottom - top) + 0.5);
            }
        }
    }
}

/* Every level has the same gain, so that each is twice as fine as the one above it. */
ffl_status ffl_io_drape_piece(const io_piece *piece, uint8_t **pixels, int32_t *side)
{
    const io_tile *tile = piece->tile;
    ffl_area area = area_of_texels(tile, piece->west, piece->north, piece->texels, piece->level);
    *side =
        (int32_t)fmax(piece->texels, fmin(ceil(piece->texels * tile->job->drape_gain), MOST_TEXELS));
    *pixels = malloc(3 * (size_t)*side * (size_t)*side);
    if (!*pixels)
        return IO_FAIL_MEMORY(tile->error);
    enlarge(piece->colours, piece->texels, *pixels, *side);
    return ffl_io_drape_over(tile->job->drape, &area, *side, *side, *pixels, tile->error);
}
