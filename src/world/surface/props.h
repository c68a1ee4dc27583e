/* Finding props, for ffl_world_scatter and for the relief map. */
#ifndef FFL_WORLD_SURFACE_PROPS_H
#define FFL_WORLD_SURFACE_PROPS_H

#include "world/surface/rules.h"

typedef void ffl_props_visitor(void *user, const ffl_prop *props, size_t count);

/* Calls `visit` on this thread with each run of props, in a fixed order. `area` is valid, and has a
 * spacing. Without `ranked`, its share is ignored and props have no rank. */
ffl_status ffl_find_props(ffl_job *job, const ffl_world *world, const ffl_scatter *area, bool ranked,
                          ffl_props_visitor *visit, void *user);

#endif
