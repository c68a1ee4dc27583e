/* The textures of one chunk, made on a worker. They are finer than its mesh, which is what keeps
 * ridges, shores and rivers crisp with few triangles. */
#ifndef SCENERY_CHUNK_MAPS_H
#define SCENERY_CHUNK_MAPS_H

#include <farfell/stream.h>

/* Two layers of splat weights, then the colour with the ground's hollowness in alpha. The last is of
 * running water: its current to the east and south about 128, where 127 more is the pace of a fall of
 * 45 degrees; and how near such water is, from 255 in it to 0 at STREAM_MARGIN_M. */
enum { COLOUR_LAYER = 2, STREAM_LAYER, COVER_LAYERS };
enum { STREAM_MARGIN_M = 4 };

typedef struct chunk_maps {
    int side;
    size_t bytes; /* of the one block that holds all the arrays, from `shape` on */
    /* The normal's x and z, the depth of water (below 0 on land), and the height over the chunk's low.
     */
    float (*shape)[4];
    uint8_t (*cover)[4];
    float *strata_shifts; /* one for each vertex */
    bool has_grass, has_stream;
} chunk_maps;

/* The texels to a cell that are worth making for a streamed chunk, up to `wanted`. */
int chunk_maps_detail(const ffl_world *world, const ffl_chunk *chunk, int wanted);

/* `detail` is the texels to a cell. `layer` gives the colour, and is usually FFL_LAYER_COLOUR. */
ffl_status chunk_maps_make(chunk_maps *maps, const ffl_world *world, const ffl_chunk *chunk, int detail,
                           int layer, const ffl_monitor *monitor, ffl_error *error);
void chunk_maps_free(chunk_maps *maps);

/* Points the arrays into a block from malloc, such as a copy of their own. It may be NULL. */
void chunk_maps_move(chunk_maps *maps, void *block);

#endif
