/* Measures of land that share no code with the library. */
#ifndef TESTS_EROSION_SURVEY_H
#define TESTS_EROSION_SURVEY_H

#include "support/support.h"

/* Height plus water, added in float as a user would. */
float *sample_surface(const ffl_world *world, ffl_window window);

/* The samples from which no path that never climbs reaches the border, or a sample of -INFINITY.
 * Reports the first. */
int count_trapped(const float *surface, int width, int height);

/* The same for the wet samples alone, on land that may have dry sinks. With no `water`, all count. */
int count_trapped_water(const float *surface, const float *water, int width, int height);

/* A window of this shape centred on (x, z). */
ffl_window window_around(double x, double z, int side, double spacing);

/* A sample of `search` that `layer` finds over `least`, on land, chosen by the dice. */
bool find_place(const ffl_world *world, ffl_window search, ffl_layer layer, float least, uint64_t *dice,
                double at[2]);

#endif
