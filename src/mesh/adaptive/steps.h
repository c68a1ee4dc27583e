/* The steps that take one block from its samples to a mesh, in order. */
#ifndef FFL_MESH_ADAPTIVE_STEPS_H
#define FFL_MESH_ADAPTIVE_STEPS_H

#include "mesh/adaptive/cover.h"
#include "mesh/adaptive/fillings.h"

/* Vertices that are chosen before the inside of a block is looked at, and never change. */
typedef struct ffl_pins {
    ffl_point *points;
    int32_t count;
} ffl_pins;

/* How to simplify one side of a block. They come in fours: north, east, south and west. */
typedef struct ffl_side {
    double share;          /* of the bound that it may use; below 1 */
    const uint8_t *splits; /* NULL, or a byte for each sample: not 0 where there must be a vertex */
} ffl_side;

enum { FFL_MOST_WISHES = 60 };

typedef struct ffl_slivers {
    int32_t count, out_of, wish_count;
    ffl_point wishes[FFL_MOST_WISHES]; /* splits that would get rid of some */
} ffl_slivers;

/* Chooses the vertices on the block's border and on the rims of holes, the corners among them if they
 * are covered. Those on a side depend on nothing that the block beyond it does not also see. */
ffl_status ffl_choose_pins(const ffl_patch *patch, const ffl_cover *cover, const ffl_side *sides,
                           ffl_pins *pins);

/* Starts the patch again as a triangulation of the pins, without the faces in holes. */
ffl_status ffl_span_pins(ffl_patch *patch, const ffl_cover *cover, const ffl_pins *pins);

/* Adds vertices until every face fits, or there are `most_faces`. */
ffl_status ffl_refine(ffl_patch *patch);

/* Removes each vertex that the bound can do without. `list` is room for a point for each sample. */
ffl_status ffl_thin(ffl_patch *patch, const ffl_fillings *fillings, ffl_point *list);

/* The same for some samples of a patch that has been thinned. */
ffl_status ffl_remove_vertices(ffl_patch *patch, const ffl_point *list, int32_t count);

/* Moves vertices and flips edges at random, within the bound, and removes what that sets free. */
ffl_status ffl_shake(ffl_patch *patch, ffl_point *list);

/* Gets rid of the slivers that it can, and reports the others. */
ffl_status ffl_mend(ffl_patch *patch, ffl_slivers *slivers);

#endif
