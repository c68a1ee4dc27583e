/* Chooses the squares that a view wants: the worst error on screen is refined first, until the error
 * is small enough or a limit is met. The order of choice is also the order of building. */
#ifndef FFL_CHUNKS_SELECT_H
#define FFL_CHUNKS_SELECT_H

#include "chunks/tree.h"

typedef struct ffl_candidate {
    float pixels;
    ffl_quad *quad;
} ffl_candidate;

typedef struct ffl_selection {
    size_t max_chunks;
    double share; /* of the view's triangles to use */
    /* May be NULL. Stands in for chunks that are not built yet, so that all levels can be asked for at
     * once rather than one a frame. */
    const ffl_tree *guide;
    ffl_candidate *heap; /* working memory, for `max_chunks` */

    ffl_quad **wanted; /* room for `max_chunks`; the most urgent first */
    size_t count;
    double reach; /* within which every wanted root is loaded */
    bool whole;   /* all of them are */
} ffl_selection;

void ffl_select(ffl_tree *tree, const ffl_view *view, ffl_selection *selection);

#endif
