/* A star is an inner vertex with the faces round it. Every change after refinement replaces a star, or
 * part of one, by faces that keep the bound and are no slivers. */
#ifndef FFL_MESH_ADAPTIVE_STAR_H
#define FFL_MESH_ADAPTIVE_STAR_H

#include "mesh/adaptive/patch.h"

/* Larger stars are left alone: they are rare, and seldom can be removed. */
enum { FFL_STAR_MOST = 8 };

typedef struct ffl_star {
    ffl_point centre;
    int count;
    ffl_point rim[FFL_STAR_MOST + 1]; /* the first is repeated at the end */
    int32_t spoke[FFL_STAR_MOST];     /* the edge from the centre to each vertex of the rim */
} ffl_star;

/* False if `centre` is no vertex, is on the outline, or has too many faces. */
static inline bool ffl_star_gather(const ffl_patch *patch, ffl_point centre, ffl_star *star)
{
    int32_t first = patch->leaving[ffl_patch_index(patch, centre)], edge = first;
    for (int count = 0; count < FFL_STAR_MOST && edge != FFL_NO_EDGE; count++) {
        int32_t along_rim = ffl_edge_next(edge);
        star->spoke[count] = edge;
        star->rim[count] = ffl_patch_origin(patch, along_rim);
        edge = ffl_patch_twin(patch, ffl_edge_before(edge));
        if (edge == first) {
            star->centre = centre;
            star->count = count + 1;
            star->rim[count + 1] = star->rim[0];
            return true;
        }
    }
    return false;
}

/* Each of these makes its change and returns true, or changes nothing. */

/* Moves the centre to another sample. */
bool ffl_star_move(ffl_patch *patch, ffl_star *star, ffl_point to);

/* Flips one spoke, after which the star is out of date. */
bool ffl_star_flip(ffl_patch *patch, const ffl_star *star, int spoke);

#endif
