/* The inner loops of adaptive meshing. */
#ifndef FFL_MESH_ADAPTIVE_KERNELS_H
#define FFL_MESH_ADAPTIVE_KERNELS_H

#include "base/simd.h"
#include "mesh/adaptive/patch.h"

/* Work on single triangles and vertices is mostly waiting for branches that cannot be predicted. So it
 * is done on many at once, in steps that have none. */
enum { FFL_BATCH = 256 };

/* Points are as ffl_point_bits gives them. */
typedef struct ffl_triangles {
    uint32_t corner[3][FFL_BATCH];
    float error[FFL_BATCH]; /* these two make a verdict */
    uint32_t worst[FFL_BATCH];
} ffl_triangles;

typedef struct ffl_adaptive_kernels {
    ffl_verdict (*judge)(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c);
    /* Gives verdicts that may leave out a triangle's north or west side, if that runs along a row or a
     * column: the triangle beyond has those samples too. With `glances`, a tall triangle that does not
     * fit may have a sample that is farther than its `worst`. */
    void (*judge_many)(const ffl_patch *patch, ffl_triangles *triangles, int count, bool glances);
    /* Lists the samples that `leaving` marks as vertices, row by row, and returns their count. `list`
     * has room for every sample. */
    int32_t (*list_vertices)(const ffl_patch *patch, ffl_point *list);
    /* Puts the faces that are slivers in the queue, and returns their count. */
    int32_t (*list_slivers)(const ffl_patch *patch);
} ffl_adaptive_kernels;

FFL_DECLARE_KERNELS(ffl_adaptive_kernels, ffl_adaptive);

/* The largest distance from a triangle to a sample under it, in doubles, and where that is. With
 * `inner_only`, the block's border is left out: it was settled before, and takes no more vertices. */
double ffl_exact_error(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c, bool inner_only,
                       ffl_point *worst);

#endif
