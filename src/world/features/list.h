/* A world's features, in the order in which they are built. Samples cost only the features near them.
 */
#ifndef FFL_WORLD_FEATURES_LIST_H
#define FFL_WORLD_FEATURES_LIST_H

#include "world/features/feature.h"
#include "world/waterworks/waterworks.h"

/* The state of an op that builds features on the natural ground. */
typedef struct ffl_built_ground {
    const ffl_features *list;
    const ffl_feature *reader; /* only those that it reads; or NULL, for all */
    int phases;                /* how many of them are built */
} ffl_built_ground;

struct ffl_features {
    ffl_feature *members; /* those of the recipe's list, and then those that sections add */
    size_t listed, count, capacity;
    ffl_area_index index;
    ffl_waterworks waterworks;
    char *path;
    const ffl_op *natural;
    ffl_built_ground all;
    ffl_op ground; /* gives the finished heights */
};

/* ---- Compiling: gather.c. The list starts zeroed, must stay where it is, and is always freed. */

/* Adds a feature of the recipe, whose op is complete. */
ffl_status ffl_features_list(ffl_features *list, const ffl_recipe *recipe, ffl_node node, ffl_op *op,
                             ffl_error *error);

/* Once the world has its root and natural ground: builds the features, and adds those of the
 * root's sections. On failure, `section` is the parameter of the root that is to blame, or -1. */
ffl_status ffl_features_gather(ffl_features *list, const ffl_world *world, int *section,
                               ffl_error *error);
void ffl_features_free(ffl_context *context, ffl_features *list);

/* ---- Sampling: list.c */

extern const ffl_node_type ffl_built_ground_type;

/* Whether `feature` is part of the ground that `reader` reads. */
bool ffl_feature_is_read(const ffl_feature *feature, const ffl_feature *reader);

/* How far outside its area a feature may act, at this spacing. */
double ffl_features_reach(double spacing);

/* The numbers of the members that may act on these samples. */
ffl_status ffl_features_near(ffl_job *job, const ffl_features *list, const ffl_domain *domain,
                             ffl_found *near);

/* Builds the features on these heights, up to the `last` phase. */
ffl_status ffl_features_shape(ffl_job *job, const ffl_features *list, ffl_phase last,
                              const ffl_domain *domain, float *heights);

/* The marks are in scratch memory. */
ffl_status ffl_features_mark(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             ffl_marks *marks);
ffl_status ffl_features_draw(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             void *pixels, size_t row_stride);

/* The first feature that has a sight, or NULL. */
const ffl_feature *ffl_features_first_sight(const ffl_features *list);

/* ---- Masks: mask.c */

/* A feature's mask, over the part of a window that it can reach. */
typedef struct ffl_mask {
    ffl_window part; /* may be empty */
    size_t first;    /* the index in the window of the part's first sample */
    float *shares;   /* packed, in scratch memory */
} ffl_mask;

ffl_status ffl_feature_mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            ffl_mask *mask);

/* Covers plane `which` of some marks with the feature's mask. */
ffl_status ffl_feature_cover(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                             float *const *planes, int count, int which);

#endif
