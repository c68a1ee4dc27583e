/* One chunk's vertices, made from a world. */
#ifndef FFL_CHUNKS_CHUNK_H
#define FFL_CHUNKS_CHUNK_H

#include "base/scalar.h"
#include "farfell/stream.h"

enum {
    FFL_MIN_CELLS = 4,
    FFL_MAX_CELLS = 252, /* with the skirt, the most that 16-bit indices reach */
    FFL_MAX_LEVELS = 24
};

/* What all chunks of a stream have in common. */
typedef struct ffl_chunk_shape {
    int32_t cells, levels;
    double spacing_x, spacing_z;
    bool colours;
} ffl_chunk_shape;

/* A square of the quadtree, counted in squares of its level. */
typedef struct ffl_chunk_key {
    int64_t x, z;
    int32_t level;
} ffl_chunk_key;

/* A chunk and its arrays, in one block from ffl_alloc. */
typedef struct ffl_block {
    ffl_chunk chunk;
    float error;    /* an estimate of how far finer levels lie from this one, in metres */
    bool empty;     /* wholly beyond a heightmap: it has no vertices, and the caller never sees it */
    bool announced; /* the caller has been told that it arrived */
    bool dropped;   /* it has left its tree */
    struct ffl_block *next;
} ffl_block;

/* Vertices on a side, with the skirt. */
static inline int ffl_chunk_side(const ffl_chunk_shape *shape)
{
    return shape->cells + 3;
}

static inline ffl_area ffl_chunk_area(const ffl_chunk_shape *shape, ffl_chunk_key key)
{
    double scale = (double)((int64_t)1 << key.level);
    double spacing_x = shape->spacing_x * scale, spacing_z = shape->spacing_z * scale;
    return (ffl_area){(double)(key.x * shape->cells) * spacing_x,
                      (double)(key.z * shape->cells) * spacing_z,
                      (double)((key.x + 1) * shape->cells) * spacing_x,
                      (double)((key.z + 1) * shape->cells) * spacing_z};
}

static inline bool ffl_areas_overlap(const ffl_area *a, const ffl_area *b)
{
    return a->west < b->east && b->west < a->east && a->north < b->south && b->north < a->south;
}

/* Where the world has ground. */
ffl_area ffl_chunk_bounds(const ffl_world *world);

size_t ffl_chunk_bytes(const ffl_chunk_shape *shape);

bool ffl_chunk_is_empty(const ffl_world *world, const ffl_chunk_shape *shape, ffl_chunk_key key);

/* Starts a block afresh, with only its place. Filling then needs room for the arrays. */
void ffl_chunk_place(const ffl_chunk_shape *shape, ffl_chunk_key key, ffl_block *block);
ffl_status ffl_chunk_fill(const ffl_world *world, const ffl_chunk_shape *shape,
                          const ffl_monitor *monitor, ffl_block *block, ffl_error *error);

/* Mends the pointers in the bytes of a block that was filled elsewhere. */
void ffl_chunk_adopt_copy(const ffl_chunk_shape *shape, ffl_chunk_key key, ffl_block *block);

ffl_status ffl_chunk_build(ffl_context *context, const ffl_world *world, const ffl_chunk_shape *shape,
                           ffl_chunk_key key, const ffl_monitor *monitor, ffl_block **block,
                           ffl_error *error);

#endif
