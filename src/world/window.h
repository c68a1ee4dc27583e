/* What the ways to choose a window share. */
#ifndef FFL_WORLD_WINDOW_H
#define FFL_WORLD_WINDOW_H

#include "world/world.h"

/* Gives the defaults to spacings that are 0, and on an endless world to sizes that are 0. */
ffl_status ffl_complete_window(const ffl_world *world, const ffl_window *given, ffl_window *window,
                               ffl_error *error);

/* The middle of the default window that an endless world would have with no features. */
ffl_status ffl_find_natural_view(ffl_job *job, const ffl_world *world, double *x, double *z);

#endif
