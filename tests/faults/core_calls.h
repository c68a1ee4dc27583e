/* The core's calls that allocate or report progress, each on a small job. */
#ifndef TESTS_FAULTS_CORE_CALLS_H
#define TESTS_FAULTS_CORE_CALLS_H

#include "support/support.h"

typedef struct attempt {
    const ffl_world *world;
    ffl_window window;
    const ffl_monitor *monitor;
    ffl_error *error;
    uint64_t hash; /* of what the call gave */
} attempt;

typedef struct core_call {
    const char *name;
    const char *nodes;    /* as for new_recipe; a heightmap must be the first, and is given a raster */
    double spacing, cell; /* of the window, and of that raster */
    ffl_status (*run)(attempt *a);
} core_call;

/* The last has no name. */
extern const core_call CORE_CALLS[];

#endif
