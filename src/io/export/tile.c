/* One tile of an export: its layers, and then each of its files. */
#include "io/export/drape.h"
#include "io/export/masks.h"
#include "io/export/rails.h"
#include "io/export/shores.h"

#include <string.h>

/* Fills a square of samples from the part of it that has them, as a heightmap repeats its edge. */
static void repeat_edges(uint8_t *layer, size_t bytes, const ffl_window *whole, const ffl_window *part)
{
    size_t side = (size_t)whole->width, row_bytes = side * bytes;
    size_t west = (size_t)(part->column - whole->column), east = west + (size_t)part->width - 1;
    size_t north = (size_t)(part->row - whole->row), south = north + (size_t)part->height - 1;
    for (uint8_t *row = layer + north * row_bytes; row <= layer + south * row_bytes; row += row_bytes) {
        for (size_t i = 0; i < west; i++)
            memcpy(row + i * bytes, row + west * bytes, bytes);
        for (size_t i = east + 1; i < side; i++)
            memcpy(row + i * bytes, row + east * bytes, bytes);
    }
    for (size_t j = 0; j < side; j++)
        if (j < north || j > south)
            memcpy(layer + j * row_bytes, layer + (j < north ? north : south) * row_bytes, row_bytes);
}

/* A tileset has no use for what lies past its ground. */
static ffl_status sample_layers(io_tile *tile, ffl_target *targets, size_t count)
{
    const io_export *job = tile->job;
    const ffl_window *whole = &tile->window;
    ffl_window part = tile->outside ? ffl_io_footprint_clip(&job->footprint, whole) : *whole;
    if (!part.width || !part.height)
        part = (ffl_window){whole->column, whole->row, 1, 1, whole->spacing_x, whole->spacing_z};
    size_t skipped = (size_t)((part.row - whole->row) * whole->width + part.column - whole->column);
    for (size_t i = 0; i < count; i++)
        targets[i].data = (uint8_t *)targets[i].data +
                          skipped * (size_t)ffl_layer_get_info((ffl_layer)targets[i].layer)->bytes;
    IO_TRY(ffl_world_sample(job->world, &part, targets, count, tile->monitor, tile->error));
    for (size_t i = 0; i < count; i++) {
        size_t bytes = (size_t)ffl_layer_get_info((ffl_layer)targets[i].layer)->bytes;
        repeat_edges((uint8_t *)targets[i].data - skipped * bytes, bytes, whole, &part);
    }
    return tile->outside ? ffl_io_footprint_mark(&job->footprint, whole, tile->outside, tile->monitor,
                                                 tile->error)
                         : FFL_OK;
}

static ffl_status sample_tile(io_tile *tile, void **memory)
{
    const io_target *target = tile->job->target;
    bool has_masks = tile->job->has_masks;
    const struct {
        ffl_layer layer;
        bool is_wanted;
        float **floats;
        uint8_t **bytes;
    } layers[] = {{FFL_LAYER_HEIGHT, true, &tile->heights, NULL},
                  {FFL_LAYER_NORMAL, target->has_normals, &tile->normals, NULL},
                  {FFL_LAYER_WATER, has_masks || target->usual_levels, &tile->water, NULL},
                  {FFL_LAYER_FLOW, has_masks, &tile->flow, NULL},
                  {FFL_LAYER_WEAR, has_masks, &tile->wear, NULL},
                  {FFL_LAYER_DEPOSIT, has_masks, &tile->deposit, NULL},
                  {FFL_LAYER_COLOUR, true, NULL, &tile->colours},
                  {FFL_LAYER_SPLAT, target->has_splat, NULL, &tile->splat},
                  {FFL_LAYER_RELIEF, true, NULL, &tile->relief}};
    size_t side = (size_t)tile->window.width, bytes = target->is_tileset, count = 0;
    for (size_t i = 0; i < IO_COUNT(layers); i++)
        bytes += layers[i].is_wanted ? (size_t)ffl_layer_get_info(layers[i].layer)->bytes : 0;
    uint8_t *next = *memory = *memory ? *memory : malloc(side * side * bytes);
    if (!next)
        return IO_FAIL_MEMORY(tile->error);
    ffl_target targets[IO_COUNT(layers)];
    for (size_t i = 0; i < IO_COUNT(layers); i++) {
        if (!layers[i].is_wanted)
            continue;
        if (layers[i].floats)
            *layers[i].floats = (void *)next;
        else
            *layers[i].bytes = next;
        size_t row_bytes = side * (size_t)ffl_layer_get_info(layers[i].layer)->bytes;
        targets[count++] = (ffl_target){(int32_t)layers[i].layer, 0, next, row_bytes};
        next += side * row_bytes;
    }
    tile->outside = target->is_tileset ? next : NULL;
    return sample_layers(tile, targets, count);
}

static ffl_status write_files(io_tile *tile, void **memory)
{
    const io_export *job = tile->job;
    IO_TRY(sample_tile(tile, memory));
    IO_TRY(ffl_io_write_thumbnail(tile));
    if (job->drape && !job->target->usual_levels)
        IO_TRY(ffl_io_drape_colours(tile));
    IO_TRY(job->target->write_tile(tile));
    if (job->has_masks) {
        IO_TRY(ffl_io_write_masks(tile));
        IO_TRY(ffl_io_write_shores(tile));
    }
    IO_TRY(ffl_io_write_rivers(tile));
    if (job->has_railway)
        IO_TRY(ffl_io_write_rails(tile));
    IO_TRY(ffl_io_write_roads(tile));
    return job->options.props > 0 ? ffl_io_write_props(tile) : FFL_OK;
}

ffl_status ffl_io_make_tile(io_tile *tile, void **memory)
{
    const io_export *job = tile->job;
    tile->column = tile->index % job->options.columns;
    tile->row = tile->index / job->options.columns;
    tile->window = job->first_tile;
    tile->window.column += (int64_t)tile->column * job->step;
    tile->window.row += (int64_t)tile->row * job->step;
    IO_TRY(job->pyramid ? job->target->write_tile(tile) : write_files(tile, memory));
    return ffl_io_write_record(&tile->files, ffl_io_tile_name(job, tile->index).text, job->key,
                               tile->clipped, tile->pieces);
}
