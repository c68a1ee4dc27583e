/* Finds a place worth looking from, on any world. */
#ifndef VIEWER_VIEWPOINT_H
#define VIEWER_VIEWPOINT_H

#include "camera.h"

typedef enum viewpoint {
    VIEWPOINT_AIR,
    VIEWPOINT_SUMMIT,
    VIEWPOINT_BEACH,
    VIEWPOINT_RIVER,
    VIEWPOINT_ORBIT
} viewpoint;

extern const char *const viewpoint_names[]; /* ends with NULL */

/* Searches `region`, favouring views across the light from `to_sun`. Fails if there is no such place.
 */
bool viewpoint_find(camera *c, viewpoint kind, const ffl_world *world, const ffl_area *region,
                    const float to_sun[3], ffl_error *error);

#endif
