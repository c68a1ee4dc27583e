/* An earthwork's banks, shores or flanks give way to what the earlier ones have made exact: a pad, the
 * basin of a lake, or a summit. */
#ifndef FFL_WORLD_FEATURES_SPARE_H
#define FFL_WORLD_FEATURES_SPARE_H

#include "world/features/list.h"

/* Leaves in `near` the earlier features that this one must spare. */
void ffl_keep_spared(const ffl_features *list, const ffl_feature *feature, ffl_found *near);

/* The share of its work that the feature does at a sample, `past` metres from its own exact part: none
 * on what it spares, and all where that is well farther. */
double ffl_done_share(const ffl_features *list, const ffl_feature *feature, const ffl_found *spared,
                      const ffl_samples *s, double past);

/* Calls the feature's `shape`, and spares what it must among the `earlier` features. */
ffl_status ffl_shape_sparing(ffl_job *job, const ffl_features *list, const ffl_feature *feature,
                             const ffl_found *earlier, const ffl_domain *domain, float *heights);

#endif
