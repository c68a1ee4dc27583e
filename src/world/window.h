/* What the ways to choose a window share. */
#ifndef FFL_WORLD_WINDOW_H
#define FFL_WORLD_WINDOW_H

#include "world/world.h"

/* Gives the defaults to spacings that are 0, and on an endless world to sizes that are 0. */
ffl_status ffl_complete_window(const ffl_world *world, const ffl_window *given, ffl_window *window,
                               ffl_error *error);

/* What to look for: one of FFL_VIEW_ON_..., in a square of this many metres. */
typedef struct ffl_view_choice {
    int on;
    double size;
} ffl_view_choice;

/* The middle of the best such square that an endless world would have with no features. */
ffl_status ffl_find_natural_view(ffl_job *job, const ffl_world *world, ffl_view_choice view, double *x,
                                 double *z);

#endif
