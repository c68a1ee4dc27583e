/* Which way water runs and how fast, from the slope of its surface. */
#ifndef SCENERY_CURRENTS_H
#define SCENERY_CURRENTS_H

#include <farfell/world.h>

/* Writes the STREAM_LAYER of chunk_maps.h for all of the window but its outermost samples, and returns
 * whether any water runs. `water` may be NULL for none. */
bool currents_find(const ffl_window *window, const float *heights, const float *water,
                   uint8_t (*texels)[4]);

#endif
