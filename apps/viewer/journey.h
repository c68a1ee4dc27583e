/* The ride within the viewer: boarding, leaving, and keeping the train on the world being edited. */
#ifndef VIEWER_JOURNEY_H
#define VIEWER_JOURNEY_H

#include "app.h"

/* Starts the train that the command line asks for, and waits for its track. */
bool journey_open(app *a, ffl_error *error);
void journey_close(app *a);

/* Boards the train that is in sight or else a new one nearby, or steps off. */
void journey_toggle(app *a);
void journey_step_off(app *a);

/* Moves the train, and the camera if that is aboard. */
void journey_run(app *a, const steering *steer, double seconds);

/* Puts a camera that is aboard straight in its place over the ground now loaded. */
void journey_settle_camera(app *a);

#endif
