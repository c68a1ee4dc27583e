/* A ride needs a railway that fits. What is added for it is no edit, and is not saved. */
#ifndef VIEWER_LENDING_H
#define VIEWER_LENDING_H

#include <farfell/world.h>

bool has_railway(const ffl_recipe *recipe);

/* Adds a railway to a recipe that has none, and makes its world. On a map that is too small for its
 * curves they are tightened: `fitted_radius` then gets their radius, and otherwise 0. */
ffl_status lend_railway(ffl_recipe *recipe, ffl_world **world, double *fitted_radius, ffl_error *error);

#endif
