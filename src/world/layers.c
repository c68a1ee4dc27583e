/* The table of layers, and the writers of those that need no surface rules. */
#include "world/surface/layers.h"
#include "world/layer_kernels.h"
#include "world/nodes/heightmap.h"
#include "world/runoff.h"
#include "world/tile.h"
#include "world/wear.h"

#include <string.h>

static ffl_status copy_field(ffl_job *job, ffl_tile *tile, unsigned needed, const float *const *field,
                             void *out, size_t row_stride)
{
    FFL_TRY(ffl_tile_need(job, tile, needed));
    for (int j = 0; j < tile->window.height; j++)
        memcpy((char *)out + j * row_stride, *field + j * tile->stride,
               (size_t)tile->window.width * sizeof(float));
    return FFL_OK;
}

static ffl_status from_gradients(ffl_job *job, ffl_tile *tile, ffl_gradient_layer *convert, void *out,
                                 size_t row_stride)
{
    FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_GRADIENT));
    for (int j = 0; j < tile->window.height; j++)
        convert(tile->gradient_x + j * tile->stride, tile->gradient_z + j * tile->stride,
                tile->window.width, (char *)out + j * row_stride);
    return FFL_OK;
}

static ffl_status write_height(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return copy_field(job, tile, FFL_FIELD_HEIGHT, &tile->height, out, row_stride);
}

static ffl_status write_water(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    FFL_TRY(copy_field(job, tile, FFL_FIELD_WATER, &tile->water, out, row_stride));
    return ffl_add_runoff(job, tile, FFL_LAYER_WATER, out, row_stride);
}

static ffl_status write_flow(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    FFL_TRY(copy_field(job, tile, FFL_FIELD_FLOW, &tile->flow, out, row_stride));
    return ffl_add_runoff(job, tile, FFL_LAYER_FLOW, out, row_stride);
}

static ffl_status write_normal(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return from_gradients(job, tile, FFL_PICK_KERNELS(ffl_layer, job->context)->normals, out,
                          row_stride);
}

static ffl_status write_slope(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return from_gradients(job, tile, FFL_PICK_KERNELS(ffl_layer, job->context)->slopes, out,
                          row_stride);
}

static ffl_status write_hillshade(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return from_gradients(job, tile, FFL_PICK_KERNELS(ffl_layer, job->context)->hillshade, out,
                          row_stride);
}

#define FLOATS(channels) FFL_CHANNEL_F32, channels, 4 * (channels), 0
#define BYTES(channels) FFL_CHANNEL_U8, channels, channels, 0

static const struct {
    ffl_layer_info info;
    ffl_layer_writer *write;
} LAYERS[] = {
    [FFL_LAYER_HEIGHT] = {{"height", "Metres; under water, the bed", FLOATS(1)}, write_height},
    [FFL_LAYER_NORMAL] = {{"normal", "The unit vector away from the ground", FLOATS(3)}, write_normal},
    [FFL_LAYER_SLOPE] = {{"slope", "Degrees from level", FLOATS(1)}, write_slope},
    [FFL_LAYER_HILLSHADE] = {{"hillshade", "Light from the north-west", BYTES(1)}, write_hillshade},
    [FFL_LAYER_COLOUR] = {{"colour", "The unlit ground", BYTES(4)}, ffl_write_colour},
    [FFL_LAYER_RELIEF] = {{"relief", "A shaded colour map with water", BYTES(4)}, ffl_write_relief},
    [FFL_LAYER_WATER] = {{"water", "Metres of sea, lake or river", FLOATS(1)}, write_water},
    [FFL_LAYER_FLOW] = {{"flow", "Square metres of catchment", FLOATS(1)}, write_flow},
    [FFL_LAYER_NODATA] = {{"nodata", "Where a heightmap has voids", BYTES(1)}, ffl_write_nodata},
    [FFL_LAYER_BIOME] = {{"biome", "The number of the biome", BYTES(1)}, ffl_write_biome},
    [FFL_LAYER_SPLAT] = {{"splat", "Weights of eight materials", BYTES(8)}, ffl_write_splat},
    [FFL_LAYER_TEMPERATURE] = {{"temperature", "Degrees Celsius", FLOATS(1)}, ffl_write_temperature},
    [FFL_LAYER_MOISTURE] = {{"moisture", "From 0, desert, to 1", FLOATS(1)}, ffl_write_moisture},
    [FFL_LAYER_STRATA_SHIFT] = {{"strata_shift", "Metres that rock bands are moved", FLOATS(1)},
                                ffl_write_strata_shift},
    [FFL_LAYER_WEAR] = {{"wear", "Metres that carving cut away", FLOATS(1)}, ffl_write_wear},
    [FFL_LAYER_DEPOSIT] = {{"deposit", "Metres of scree and silt from carving", FLOATS(1)},
                           ffl_write_deposit},
};

const ffl_layer_info *ffl_layer_get_info(ffl_layer layer)
{
    return (size_t)layer < sizeof LAYERS / sizeof *LAYERS ? &LAYERS[layer].info : NULL;
}

ffl_layer_writer *ffl_layer_writer_of(ffl_layer layer)
{
    return LAYERS[layer].write;
}
