/* Colour by height, and relief as that colour under hillshade and water. */
#include "world/surface/layers.h"

#include "base/scalar.h"

ffl_status ffl_write_colour(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    static const float LOW[3] = {96, 140, 72}, HIGH[3] = {214, 200, 180};
    FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_HEIGHT));
    const ffl_world_info *info = &tile->world->info;
    float sea = (float)info->sea_level, top = ffl_maxf((float)info->high, sea + 1);
    for (int j = 0; j < tile->window.height; j++)
        for (int i = 0; i < tile->window.width; i++) {
            uint8_t *pixel = (uint8_t *)out + j * row_stride + 4 * (size_t)i;
            float t = ffl_ramp(sea, top, tile->height[j * tile->stride + i]);
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)ffl_lerp(LOW[c], HIGH[c], t);
            pixel[3] = 255;
        }
    return FFL_OK;
}

ffl_status ffl_write_relief(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    static const float SHALLOW[3] = {70, 140, 180}, DEEP[3] = {25, 60, 115};
    uint8_t *shade = FFL_SCRATCH(job, uint8_t, FFL_TILE_MOST * FFL_TILE_MOST);
    if (!shade)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_WATER));
    FFL_TRY(ffl_write_colour(job, tile, out, row_stride));
    FFL_TRY(ffl_layer_writer_of(FFL_LAYER_HILLSHADE)(job, tile, shade, FFL_TILE_MOST));
    for (int j = 0; j < tile->window.height; j++)
        for (int i = 0; i < tile->window.width; i++) {
            uint8_t *pixel = (uint8_t *)out + j * row_stride + 4 * (size_t)i;
            float depth = tile->water[j * tile->stride + i];
            float light = 0.25f + (float)shade[j * FFL_TILE_MOST + i] / 240;
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)(depth > 0 ? ffl_lerp(SHALLOW[c], DEEP[c], depth / (depth + 30))
                                               : ffl_minf(255, (float)pixel[c] * light));
        }
    return FFL_OK;
}
