/* The inner loops of adaptive meshing. */
#ifndef FFL_MESH_ADAPTIVE_KERNELS_H
#define FFL_MESH_ADAPTIVE_KERNELS_H

#include "base/simd.h"
#include "mesh/adaptive/star.h"

typedef struct ffl_adaptive_kernels {
    ffl_verdict (*judge)(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c);
    /* Gives each of these faces the verdict that `judge` would. */
    void (*judge_faces)(const ffl_patch *patch, const int32_t *faces, int32_t count);

    /* A cap is a triangle of a star's rim that lies over its centre, passes within the bound of it, and
     * is no sliver. Bit 8 * s + i is set if shape s of FFL_CAP_SHAPES, from rim vertex i, is one. */
    uint64_t (*find_caps)(const ffl_patch *patch, const ffl_star *star);
} ffl_adaptive_kernels;

FFL_DECLARE_KERNELS(ffl_adaptive_kernels, ffl_adaptive);

/* For each size of rim, its triangles up to rotation, fattest first: the steps from one corner to the
 * other two. A zero ends the list. */
extern const uint8_t FFL_CAP_SHAPES[FFL_STAR_MOST + 1][8][2];

/* The largest distance from a triangle to a sample under it, in doubles, and where that is. With
 * `inner_only`, the block's border is left out: it was settled before, and takes no more vertices. */
double ffl_exact_error(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c, bool inner_only,
                       ffl_point *worst);

#endif
