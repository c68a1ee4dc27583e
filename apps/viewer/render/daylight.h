/* The sun and the clear sky at an hour of the day. */
#ifndef VIEWER_RENDER_DAYLIGHT_H
#define VIEWER_RENDER_DAYLIGHT_H

#include "render/gl.h"
#include "render/uniforms.h"

typedef struct sky {
    GLuint program;
    target table;
    double hour, haze; /* that the table was drawn for */
} sky;

void daylight_create(sky *d, shader_kit *kit);
void daylight_destroy(sky *d);

/* The unit vector towards the sun. */
void daylight_sun(double hour, float to_sun[3]);

/* If the hour or the haze is new: redraws the table, sets the sun, the sky's light and the exposure in
 * `frame`, and returns true. */
bool daylight_update(sky *d, double hour, double haze, frame_uniforms *frame, GLuint frame_buffer);

#endif
