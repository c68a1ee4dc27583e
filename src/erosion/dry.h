/* Room for landforms that come after the rivers and lakes, and must not touch them. */
#ifndef FFL_EROSION_DRY_H
#define FFL_EROSION_DRY_H

#include "erosion/terrain.h"

/* Metres from each sample to the nearest outlet, lake or river bank. Needs the catchments and lakes. */
void ffl_distance_from_water(const ffl_terrain *t, float *distance);

#endif
