/* What an earthwork learns of the ground under its place. */
#ifndef FFL_WORLD_FEATURES_SURVEY_H
#define FFL_WORLD_FEATURES_SURVEY_H

#include "world/features/feature.h"

typedef struct ffl_survey {
    double mean; /* over the place */
    double top;  /* the highest of the circle that was asked about */
} ffl_survey;

/* For a feature that reads the ground of its place. `circle` is a ring within it, or NULL. The result
 * is kept under the feature's key, and is the same for any window. */
ffl_status ffl_feature_survey(ffl_job *job, const ffl_feature *feature, const ffl_footprint *circle,
                              ffl_survey *survey);

/* In place of that: the same with no circle, but wet ground counts as `freeboard` over its water. The
 * feature's key must hold the sea's level. */
ffl_status ffl_feature_survey_surface(ffl_job *job, const ffl_features *list,
                                      const ffl_feature *feature, float freeboard, ffl_survey *survey);

#endif
