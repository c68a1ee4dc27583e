/* The quadtree of one world's chunks: which squares exist, which are wanted, and which are shown.
 *
 * The shown squares (the leaves) tile the ground, and two that touch, even at a corner, differ by at
 * most one level. Every corner has a morph that all leaves of one level there share. Where two levels
 * meet, the finer has morph 1 and the coarser 0, so both show the same surface. A square splits only
 * when its four corners are at 0, into children at 1; children merge only when all their corners are
 * at 1. So neither step moves the surface, and neither can break the rule on levels. */
#ifndef FFL_CHUNKS_TREE_H
#define FFL_CHUNKS_TREE_H

#include "chunks/chunk.h"

#include <stdatomic.h>

/* A chunk in the making. It lives on its builder's stack, or in a docket. */
typedef struct ffl_order {
    struct ffl_quad *quad; /* NULL once cancelled */
    atomic_bool cancelled;
} ffl_order;

/* Children and corners count north-west, north-east, south-west, south-east. */
typedef struct ffl_quad {
    uint32_t wanted, divided; /* the selection that last wanted it, and that last wanted its children */
    uint32_t moved_step;      /* the morph step to which `moved_corners` belongs */
    uint8_t moved_corners;
    bool shown; /* a leaf, or above one */
    bool split; /* its children are shown */
    bool stale; /* `block` is of an earlier world */
    float morph[4];
    float low, high, error; /* copied from the block, so that selection stays within the quads */
    bool empty;
    bool in_view;
    bool described; /* its chunk has its present morph and parent, and need not be touched */
    ffl_chunk_key key;
    ffl_area area;
    ffl_block *block;
    ffl_block *built; /* left by a builder, to become `block` */
    ffl_order *order;
    struct ffl_quad *parent, *children[4];
    struct ffl_quad *around[9]; /* 3 x 3 of the same level, itself in the middle; NULL where none */
    struct ffl_quad *next;      /* among the roots, or the spare quads */
    struct ffl_quad *same_hash;
} ffl_quad;

/* What a stream's trees share. */
typedef struct ffl_forest {
    ffl_chunk_shape shape;
    ffl_quad *quads, *spare;
    size_t quad_capacity, quads_touched;
    ffl_block *dropped; /* blocks that have left their trees */
    uint32_t step;
} ffl_forest;

enum { FFL_ROOT_BUCKETS = 2048 };

typedef struct ffl_tree {
    ffl_forest *forest;
    const ffl_world *world; /* for new chunks; NULL if the tree is not in use */
    ffl_quad *roots;
    ffl_quad *buckets[FFL_ROOT_BUCKETS];
    uint32_t selection; /* counts up from 2, so that a new quad was not wanted last time either */
} ffl_tree;

static inline bool ffl_quad_is_leaf(const ffl_quad *quad)
{
    return quad && quad->shown && !quad->split;
}

/* The square of the level distance from (x, z) to the nearest point of the area. */
static inline double ffl_area_distance2(const ffl_area *area, double x, double z)
{
    double dx = x - ffl_clampd(x, area->west, area->east);
    double dz = z - ffl_clampd(z, area->north, area->south);
    return dx * dx + dz * dz;
}

ffl_quad *ffl_tree_find_root(const ffl_tree *tree, int64_t x, int64_t z);

/* Each makes what does not exist yet, and fails only when the forest has no quads left. */
ffl_quad *ffl_tree_add_root(ffl_tree *tree, int64_t x, int64_t z);
bool ffl_tree_add_children(ffl_tree *tree, ffl_quad *quad);

/* Stops the quad's builder, and drops what one has left. */
void ffl_quad_cancel(ffl_forest *forest, ffl_quad *quad);

/* Makes `built` the quad's block. */
void ffl_quad_adopt(ffl_forest *forest, ffl_quad *quad);

/* Reads the quads in order. The caller's frame has pushed them out of the processor's caches, and one
 * sweep brings them back much faster than the tree's pointers would, one miss at a time. */
void ffl_forest_warm(const ffl_forest *forest);

void ffl_forest_drop(ffl_forest *forest, ffl_block *block);
void ffl_tree_remove_children(ffl_tree *tree, ffl_quad *quad);

/* Removes the roots that are neither wanted nor split. */
void ffl_tree_prune_roots(ffl_tree *tree);
void ffl_tree_clear(ffl_tree *tree);

/* Parents before their children. */
void ffl_tree_visit(ffl_tree *tree, void (*visit)(void *user, ffl_quad *quad), void *user);

#endif
