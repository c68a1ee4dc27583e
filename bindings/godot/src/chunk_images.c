#include "chunk_images.h"

#include "scenery/chunk_maps.h"

#include <math.h>

/* Of Godot's Image.Format. */
enum { FORMAT_RGBA8 = 5, FORMAT_RGBAF = 11, FORMAT_RGBAH = 15 };

static variant of_image(int width, int height, int format, variant bytes)
{
    variant image = of_class("Image");
    drop(
        CALL(&image, "set_data", of_int(width), of_int(height), of_bool(false), of_int(format), bytes));
    return image;
}

/* The level of the nearest water within a cell of the texel, so that it is known at every corner of a
 * cell that has any; or NaN. */
static float level_near(const chunk_maps *maps, int column, int row, int detail)
{
    float level = NAN;
    int least = 8 * detail * detail;
    for (int j = row - detail; j <= row + detail; j++)
        for (int i = column - detail; i <= column + detail; i++) {
            if (i < 0 || j < 0 || i >= maps->side || j >= maps->side)
                continue;
            const float *shape = maps->shape[j * maps->side + i];
            int span = (i - column) * (i - column) + (j - row) * (j - row);
            if (shape[2] > 0 && span < least)
                least = span, level = shape[2] + shape[3];
        }
    return level;
}

/* For each vertex its height, its parent's, the shift of the strata and the water's level. */
static void put_vertices(variant *made, const ffl_chunk *chunk, const chunk_maps *maps, int detail)
{
    int side = chunk->window.width + 2;
    float(*texels)[4], low = chunk->low, high = chunk->high;
    variant bytes =
        of_packed(TYPE(PACKED_BYTE_ARRAY), (size_t)chunk->vertex_count * sizeof *texels, &texels);
    bool has_water = false;
    for (int v = 0; texels && v < chunk->vertex_count; v++) {
        float height = chunk->positions[3 * v + 1];
        float level =
            chunk->low + level_near(maps, (v % side - 1) * detail, (v / side - 1) * detail, detail);
        has_water |= !isnan(level);
        texels[v][0] = height;
        texels[v][1] = chunk->parent_heights[v];
        texels[v][2] = maps->strata_shifts[v];
        texels[v][3] = isnan(level) ? height : level;
        low = fminf(low, fminf(height, level));
        high = fmaxf(high, level);
    }
    put(made, "vertices", of_image(side, side, FORMAT_RGBAF, bytes));
    put(made, "low", of_float(low));
    put(made, "high", of_float(high));
    put(made, "has_water", of_bool(has_water));
}

ffl_status chunk_images_make(const ffl_world *world, const ffl_chunk *chunk, int detail, variant *made,
                             const ffl_monitor *monitor, ffl_error *error)
{
    chunk_maps maps;
    ffl_status status = chunk_maps_make(&maps, world, chunk, detail, FFL_LAYER_COLOUR, monitor, error);
    if (status == FFL_OK) {
        size_t texels = (size_t)maps.side * (size_t)maps.side;
        variant shape = of_image(maps.side, maps.side, FORMAT_RGBAF,
                                 of_bytes(maps.shape, texels * sizeof *maps.shape));
        drop(CALL(&shape, "convert", of_int(FORMAT_RGBAH)));
        *made = of_empty(TYPE(DICTIONARY));
        put(made, "shape", shape);
        put(made, "cover",
            of_image(maps.side, (COLOUR_LAYER + 1) * maps.side, FORMAT_RGBA8,
                     of_bytes(maps.cover, (COLOUR_LAYER + 1) * texels * sizeof *maps.cover)));
        put_vertices(made, chunk, &maps, detail);
        put(made, "has_grass", of_bool(maps.has_grass));
        put(made, "x", of_float(chunk->x));
        put(made, "z", of_float(chunk->z));
        put(made, "size_x", of_float(chunk->size_x));
        put(made, "size_z", of_float(chunk->size_z));
    }
    chunk_maps_free(&maps);
    return status;
}
