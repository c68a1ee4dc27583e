/* A world's features, in the order in which they are built. Samples cost only the features near them.
 */
#ifndef FFL_WORLD_FEATURES_LIST_H
#define FFL_WORLD_FEATURES_LIST_H

#include "world/features/feature.h"
#include "world/features/index.h"

struct ffl_features {
    ffl_feature *members;
    size_t count, capacity;
    ffl_area_index index;
    const ffl_op *natural;
    ffl_op ground; /* gives the finished heights; its state is the list */
};

/* Fills a zeroed list, which must then stay where it is, from the root's sections in their order. On
 * failure, `section` is the parameter of the root that is to blame, or -1. Free the list either way. */
ffl_status ffl_features_gather(ffl_features *list, const ffl_world *world, int *section,
                               ffl_error *error);
void ffl_features_free(ffl_context *context, ffl_features *list);

/* The marks are in scratch memory. */
ffl_status ffl_features_mark(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             ffl_marks *marks);
ffl_status ffl_features_draw(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             void *pixels, size_t row_stride);

/* The first feature that has a sight, or NULL. */
const ffl_feature *ffl_features_first_sight(const ffl_features *list);

#endif
