/* The last few metres of the search for a viewpoint: a place to stand among the props. */
#ifndef VIEWER_FOOTING_H
#define VIEWER_FOOTING_H

#include "camera.h"

/* Puts the camera at eye level on dry ground nearby, outside every prop. It favours places from which
 * nothing close in front rises above `skyline`, as rise over run. A thicket with no gap leaves the
 * camera just over its top. */
bool footing_find(camera *c, const ffl_world *world, double skyline, ffl_error *error);

/* Lifts the camera, if need be, to `clearance` over the ground and over the props around it. */
bool footing_rise(camera *c, const ffl_world *world, double clearance, ffl_error *error);

/* The height of the ground, or of the water over it, at the finest detail that the viewer shows. */
bool surface_height(const ffl_world *world, double x, double z, double *height, ffl_error *error);

#endif
