/* A feature is a thing with a place that is built on the natural ground. It shapes heights, marks
 * materials and clearings, and draws on the relief map. This is what a type of feature is made of. */
#ifndef FFL_WORLD_FEATURES_FEATURE_H
#define FFL_WORLD_FEATURES_FEATURE_H

#include "world/node.h"

/* A feature may act this far outside its area: so many of the window's wider spacing, and then so many
 * metres. That is room for a symbol on the map, and for the soft edge of a mark. */
#define FFL_FEATURE_REACH_SAMPLES 8.0
#define FFL_MARKS_REACH_M 4.0

/* Metres from each sample to the edge of bare stone, and of the land that is kept clear; negative
 * within them. Each stops growing at ffl_marks_far. Packed, and both NULL if all is that far. */
typedef struct ffl_marks {
    float *past_stone, *past_clearing;
} ffl_marks;

double ffl_marks_far(const ffl_window *window);

/* Makes the planes in scratch memory, unless an earlier feature has. */
ffl_status ffl_marks_need(ffl_job *job, const ffl_window *window, ffl_marks *marks);

typedef struct ffl_feature {
    const struct ffl_feature_type *type;
    const void *state; /* the type's own; it lasts as long as the world */
    ffl_area area;
    uint64_t key;     /* a hash of all that its results depend on */
    double low, high; /* bounds on the heights that it writes */
} ffl_feature;

/* Each is optional. The first three are called for the features near the samples, in the list's order,
 * and must treat a sample by its own position alone, so that windows agree to the bit. */
typedef struct ffl_feature_type {
    /* Changes the ground under it, which is packed and already shaped by the features before it. Writes
     * nothing past the last sample. Points come a few at a time, and close together. */
    ffl_status (*shape)(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights);
    /* Calls ffl_marks_need if it has anything to mark, and lowers the distances. */
    ffl_status (*mark)(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks);
    /* Over the relief layer. */
    ffl_status (*draw)(ffl_job *job, const ffl_feature *feature, const ffl_window *window, void *pixels,
                       size_t row_stride);
    /* A place for the default window to show. */
    ffl_status (*find_sight)(ffl_job *job, const ffl_feature *feature, double *x, double *z);
} ffl_feature_type;

/* For a section's `add_features`: puts a copy of the feature at the end of the list. */
ffl_status ffl_features_add(ffl_features *list, const ffl_feature *feature, ffl_error *error);

/* The ground with the features added so far, for its `key`, `low` and `high`. */
const ffl_op *ffl_features_ground(const ffl_features *list);

#endif
