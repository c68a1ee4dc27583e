/* Draws a scene: shadow maps, the solid things' surfaces, then light, water, sky and anti-aliasing. */
#ifndef VIEWER_RENDER_RENDERER_H
#define VIEWER_RENDER_RENDERER_H

#include "render/daylight.h"
#include "render/shadows.h"
#include "render/stock.h"
#include "settings.h"

typedef struct scene {
    const camera *eye;
    const settings *settings;
    const ffl_world_info *world;
    bool is_sea_girt;  /* a heightmap whose whole edge is under the sea */
    double reach;      /* where the ground ends */
    int width, height; /* to draw at, before stretching to the output */
    double tree_reach; /* and where its single trees do */
    double seconds;    /* for waves and clouds */
    const shown_train *train;
    float lamps[MAX_LAMPS][4]; /* as in the frame's uniforms */
    /* Nothing at all has changed since the last frame, so frames are averaged without limit. */
    bool still;
    /* Draws everything solid. Its shaders end with write_surface(), unless the pass is casting. */
    void (*draw)(void *user, const pass *p);
    void *user;
} scene;

typedef struct renderer {
    const quality *quality;
    bool software;
    GLuint light, compose, unlit, accumulate, present, axes;
    GLuint patterns, frame_buffer, pass_buffer, no_attributes;
    sky sky;
    shadows shadows;

    target surface; /* also holds the three textures below */
    GLuint surface_normal, surface_depths, depth;
    target lit, composed, history[2];

    frame_uniforms frame;
    mat4 last_screen; /* without jitter */
    double last_eye[3];
    mat4 last_train; /* from the leading locomotive to the last screen */
    unsigned frame_count, history_length;
} renderer;

/* Sets the defines of `kit`, for the programs of the solid things. */
void renderer_create(renderer *r, shader_kit *kit, const quality *q, bool software);
void renderer_destroy(renderer *r);

/* What the camera sees, for culling. */
pass renderer_camera_pass(const camera *eye, const settings *shown, int width, int height);

/* Makes the next frame owe nothing to earlier ones. */
void renderer_forget(renderer *r);

/* Draws into `output`, whose framebuffer is 0 for the window. Fails if the size is too large. */
bool renderer_draw(renderer *r, const scene *s, const target *output, ffl_error *error);

#endif
