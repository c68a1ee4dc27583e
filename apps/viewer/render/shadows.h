/* Cascaded shadow maps. Each remembers where it was drawn, so the wide ones need not be drawn on every
 * frame. */
#ifndef VIEWER_RENDER_SHADOWS_H
#define VIEWER_RENDER_SHADOWS_H

#include "camera.h"
#include "render/gl.h"
#include "render/uniforms.h"

typedef struct cascade {
    double centre[3];
    double axes[3][3]; /* across, up, and towards the sun */
    double radius;
} cascade;

typedef struct shadows {
    GLuint maps, framebuffer;
    int count, texels;
    cascade cascades[MAX_CASCADES];
} shadows;

void shadows_create(shadows *s, int count, int texels);
void shadows_destroy(shadows *s);

/* Aims a cascade at what the camera sees within `reach`, and binds and clears its map. */
void shadows_begin(shadows *s, int index, const camera *eye, const float to_sun[3], double reach,
                   pass *casting);

/* Sets the matrices that look up the maps from a camera at `eye`. */
void shadows_describe(const shadows *s, const double eye[3], frame_uniforms *frame);

#endif
