/* The uniform blocks of shaders/frame.glsl, and what a pass tells the things that it draws. */
#ifndef VIEWER_RENDER_UNIFORMS_H
#define VIEWER_RENDER_UNIFORMS_H

#include <cglm/cglm.h>

enum { MAX_CASCADES = 4, MAX_LAMPS = 20 };

#define NEAR_PERIOD 1024.0
#define FAR_PERIOD 131072.0
#define TIME_PERIOD 4096.0

typedef struct frame_uniforms {
    mat4 to_screen, to_last_screen, to_shadow[MAX_CASCADES];
    float shadow_texel_metres[MAX_CASCADES];
    float ray_right[3], eye_height;
    float ray_up[3], pixel_angle;
    float ray_forward[3], seconds;
    float to_sun[3], exposure;
    float sun_light[3], haze;
    float sky_above[3], cloud_cover;
    float sky_sunward[3], reach;
    float sky_away[3], sea_level;
    float near_anchor[2], far_anchor[2];
    float screen_size[2], noise_phase, open_sea;
    float tree_metres, tree_mesh_metres, grass_metres, lod_bias;
    mat4 to_last_screen_aboard;
    float headlight[4], headlight_aim[4];
    float lamps[MAX_LAMPS][4];
} frame_uniforms;

typedef struct pass_uniforms {
    mat4 to_clip;
    float to_light[3], casting;
} pass_uniforms;

/* One drawing of the solid things: for the camera, or into a shadow map. */
typedef struct pass {
    pass_uniforms uniforms;
    vec4 planes[6];
    double eye[3];
    float texel_metres; /* of the shadow map; 0 for the camera */
} pass;

/* Whether any of a box, in world coordinates, may show. What is nearer than the near plane counts, as
 * it may cast a shadow. */
static inline bool pass_sees(const pass *p, const double low[3], const double high[3])
{
    for (int i = 0; i < 6; i++) {
        double farthest = p->planes[i][3];
        for (int k = 0; k < 3; k++)
            farthest += p->planes[i][k] * ((p->planes[i][k] > 0 ? high[k] : low[k]) - p->eye[k]);
        if (farthest < 0 && i != GLM_NEAR)
            return false;
    }
    return true;
}

static inline double pass_distance(const pass *p, const double low[3], const double high[3])
{
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        double gap = fmax(0, fmax(low[k] - p->eye[k], p->eye[k] - high[k]));
        sum += gap * gap;
    }
    return sqrt(sum);
}

#endif
