/* A window is cut into blocks that are meshed apart. That gives threads, keeps the work in the cache,
 * and bounds the memory in use by the size of a block. */
#ifndef FFL_MESH_ADAPTIVE_BLOCK_H
#define FFL_MESH_ADAPTIVE_BLOCK_H

#include "farfell/adaptive.h"
#include "mesh/adaptive/steps.h"

/* Cells on a block's side, at most, unless there is a budget. Tiles meshed by different releases meet
 * only if this stays. */
enum { FFL_BLOCK_CELLS = 256 };

/* A vertex's place in its block. A lower vertex is the copy, in a skirt or floor, of the one above. */
enum {
    FFL_KEY_BITS = 12,
    FFL_KEY_MASK = (1 << FFL_KEY_BITS) - 1,
    FFL_KEY_LOWER = 1 << 2 * FFL_KEY_BITS
};

static inline uint32_t ffl_key(int x, int y, bool lower)
{
    return (uint32_t)(x | y << FFL_KEY_BITS | lower * FFL_KEY_LOWER);
}

static inline ffl_point ffl_key_point(uint32_t key)
{
    return (ffl_point){(int16_t)(key & FFL_KEY_MASK), (int16_t)(key >> FFL_KEY_BITS & FFL_KEY_MASK)};
}

typedef struct ffl_block_vertex {
    uint32_t key;
    float height; /* of the ground, for a lower vertex too */
} ffl_block_vertex;

/* A finished block. It owns its vertices, but for those on a side that it shares with a block to the
 * east or south, which it borrows. Its indices count its own vertices and then the borrowed ones. */
typedef struct ffl_block {
    ffl_block_vertex *vertices; /* by rising key; the start of the block's one allocation */
    uint32_t *borrowed;         /* keys, until linking makes them indices in the whole mesh */
    void *indices;              /* clockwise from above; uint16_t, unless `wide` */
    uint32_t vertex_count, borrowed_count, triangle_count;
    bool wide;
    double error;
    float low, high;
    uint64_t first_vertex, first_triangle;
} ffl_block;

struct ffl_adaptive {
    ffl_context *context;
    const ffl_world *world;
    ffl_window window;
    ffl_adaptive_options options;
    int columns, rows; /* of blocks */
    ffl_block *blocks;
    float lowest; /* of the surface */
    ffl_adaptive_info info;
};

static inline size_t ffl_block_count(const ffl_adaptive *mesh)
{
    return (size_t)mesh->columns * (size_t)mesh->rows;
}

/* Sets the number of blocks, for at most `cells` on a side. Blocks differ in size by at most a cell. */
void ffl_cut_blocks(ffl_adaptive *mesh, int cells);

/* The samples of one block, with its column and row counted from the window's first. */
ffl_window ffl_block_extent(const ffl_adaptive *mesh, size_t block);

typedef struct ffl_pass {
    ffl_adaptive *mesh;
    double bound;
    const float *heights;    /* of the whole window, or NULL to sample the world */
    int32_t added_faces;     /* if not 0, the most that refinement may add to a block */
    bool keeps_unfinished;   /* otherwise, a block that needs more is given up, and has no `vertices` */
    bool keeps_sides;        /* otherwise, they are split where blocks have too many slivers */
    uint64_t most_triangles; /* if not 0, a mesh with more is given up */
    size_t progress;         /* what each block adds to the job's */
    const ffl_fillings *fillings; /* by size; ffl_make_blocks sets them */
} ffl_pass;

ffl_status ffl_make_block(ffl_job *job, const ffl_pass *p, size_t i, const ffl_side *sides,
                          ffl_slivers *slivers);

/* Makes the blocks of a mesh that has none, and sets `triangle_count` and `error` in its info. A mesh
 * that is given up has a count of `most_triangles`. After a failure the blocks must still be freed. */
ffl_status ffl_make_blocks(ffl_job *job, ffl_pass pass);
void ffl_free_blocks(ffl_adaptive *mesh);

/* Cuts and makes the blocks, with about the least error that `max_triangles` allows. */
ffl_status ffl_meet_budget(ffl_job *job, ffl_adaptive *mesh);

/* Stores a finished patch, with its walls and floor, and uses up the patch. `list` is room for a point
 * for each sample. */
ffl_status ffl_pack_block(ffl_patch *patch, const ffl_cover *cover, const ffl_pins *pins,
                          const ffl_adaptive_options *options, ffl_point *list, ffl_block *block);

/* The height of the lower copy of a vertex at `height`. `lowest` is that of the whole surface. */
float ffl_lower_height(const ffl_adaptive_options *options, float lowest, float height);

#endif
