/* What other features ask of a `peak`. */
#ifndef FFL_WORLD_FEATURES_PEAK_H
#define FFL_WORLD_FEATURES_PEAK_H

#include "world/features/feature.h"

/* The circle round its highest point, which is a mere point unless it is a volcano's. NULL if the
 * feature is no peak. */
const ffl_footprint *ffl_peak_summit(const ffl_feature *feature);

/* The same, but of a volcano the whole crater. */
const ffl_footprint *ffl_peak_top(const ffl_feature *feature);

#endif
