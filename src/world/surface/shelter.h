/* Where blown snow comes to rest: in the gullies that run down a slope, and in the lee of ridges. */
#ifndef FFL_WORLD_SURFACE_SHELTER_H
#define FFL_WORLD_SURFACE_SHELTER_H

#include "world/surface/site.h"

/* How many samples are read on each side of the window. */
enum { FFL_SHELTER_RIM = 3 };

/* Sets the site's shelter. `heights` are the packed samples of the coarse window with that rim. */
ffl_status ffl_find_shelter(ffl_job *job, ffl_site *site, const ffl_window *coarse,
                            const float *heights);

#endif
