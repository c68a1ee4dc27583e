/* What the waterworks ask of a `lake` feature. */
#ifndef FFL_WORLD_FEATURES_LAKE_H
#define FFL_WORLD_FEATURES_LAKE_H

#include "world/features/feature.h"

/* The ground holds the water by a rim this wide. */
#define FFL_RIM_WIDTH_M 5.0f

bool ffl_is_ordered_lake(const ffl_feature *feature);
bool ffl_lake_has_outflow(const ffl_feature *lake);
/* Whether two lakes were given one level, and so are one water wherever they meet. */
bool ffl_lakes_are_one(const ffl_feature *a, const ffl_feature *b);
ffl_status ffl_lake_level(ffl_job *job, const ffl_feature *lake, float *level);

/* Metres past its shore, negative in it and infinite outside its area. In scratch memory. */
ffl_status ffl_lake_shore(ffl_job *job, const ffl_feature *lake, const ffl_domain *domain,
                          float **past);

/* Raises the ground just outside the shore, where it would not hold the water. */
ffl_status ffl_lake_mend_rim(ffl_job *job, const ffl_feature *lake, const ffl_domain *domain,
                             float *heights);

#endif
