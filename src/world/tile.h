/* A window is worked in tiles small enough for the processor's cache. A tile holds the fields that
 * layers and meshes are made from, each computed when first asked for. */
#ifndef FFL_WORLD_TILE_H
#define FFL_WORLD_TILE_H

#include "world/world.h"

/* No tile is wider or higher than this, unless it is asked for heights alone. */
enum { FFL_TILE_MOST = 160 };

enum {
    FFL_FIELD_HEIGHT = 1,
    FFL_FIELD_GRADIENT = 2,
    FFL_FIELD_WATER = 4,
    FFL_FIELD_FLOW = 8,
    FFL_FIELD_STREAMS = 16,
};

typedef struct ffl_tile {
    const ffl_world *world;
    ffl_window window;
    int first_column, first_row; /* within the window that it is part of */

    /* Each points at the first sample, has rows `stride` apart, and has room for a vector to run over
     * the end of a row. All but the gradients also hold a rim of one sample around the tile. */
    ptrdiff_t stride;
    const float *height;
    const float *gradient_x, *gradient_z; /* metres of rise a metre east, and south */
    const float *water;                   /* depth of sea or fresh water */
    const float *flow, *streams;          /* see ffl_water_planes */

    void *surface; /* whatever the surface layers share; NULL until one of them sets it */
} ffl_tile;

/* Makes sure that the tile has these fields. They live in scratch memory. */
ffl_status ffl_tile_need(ffl_job *job, ffl_tile *tile, unsigned fields);

/* Calls `visit` for each tile of the window, in parallel. With `tall` set, tiles may be much higher.
 * If the job has no measure of progress yet, the tiles become it. */
typedef ffl_status ffl_tile_visitor(ffl_job *job, ffl_tile *tile, const void *user);
ffl_status ffl_each_tile(ffl_job *job, const ffl_world *world, const ffl_window *window, bool tall,
                         ffl_tile_visitor *visit, const void *user);

/* Writes one layer of a tile, with rows `row_stride` bytes apart and nothing outside them. */
typedef ffl_status ffl_layer_writer(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride);
ffl_layer_writer *ffl_layer_writer_of(ffl_layer layer);

#endif
