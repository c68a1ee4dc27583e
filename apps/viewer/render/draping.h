/* The picture that --drape lays on the ground, as one texture. */
#ifndef VIEWER_RENDER_DRAPING_H
#define VIEWER_RENDER_DRAPING_H

#include "request/request.h"

typedef struct draping {
    uint8_t *pixels; /* 4 bytes each, multiplied by their alpha; from malloc, or NULL for no picture */
    int32_t width, height;
    ffl_area area;
} draping;

/* Leaves it empty if the request names no picture. */
bool draping_load(draping *d, const cli_request *request, const ffl_recipe *recipe,
                  const ffl_world *world, ffl_error *error);

#endif
