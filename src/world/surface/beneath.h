/* A cover, such as sand or lava, belongs to the node that makes it, and shows through the nodes above.
 */
#ifndef FFL_WORLD_SURFACE_BENEATH_H
#define FFL_WORLD_SURFACE_BENEATH_H

#include "world/node.h"

/* Sets `cover` to what the nodes of root's own program lay, packed in scratch memory, or leaves it
 * NULL. */
typedef ffl_status ffl_cover_finder(ffl_job *job, const ffl_op *root, const ffl_domain *domain,
                                    float **cover);

typedef struct ffl_cover {
    bool (*is_laid_by)(const ffl_op *op);
    ffl_cover_finder *find;
} ffl_cover;

/* The first node that lays it, also under those that resample their source in place or move it; or
 * NULL. */
const ffl_op *ffl_cover_source(const ffl_op *root, const ffl_cover *kind);

/* The most that any of those lays, in scratch memory; NULL if there is none. */
ffl_status ffl_find_cover(ffl_job *job, const ffl_op *root, const ffl_domain *domain,
                          const ffl_cover *kind, float **cover);

/* Adds `own`, the cover of a node of root's program that has no ready inputs, wherever that node shows.
 */
ffl_status ffl_add_cover(ffl_job *job, const ffl_op *root, const ffl_op *op, const ffl_domain *domain,
                         float *own, float **cover);

#endif
