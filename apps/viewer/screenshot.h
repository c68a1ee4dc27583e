/* Pictures of the stage, as PNG files. */
#ifndef VIEWER_SCREENSHOT_H
#define VIEWER_SCREENSHOT_H

#include "app.h"

/* Waits for full detail, draws off screen and writes the picture. */
bool screenshot_take(app *a, const char *path, int width, int height, ffl_error *error);

#endif
