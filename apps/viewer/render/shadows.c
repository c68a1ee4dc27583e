#include "render/shadows.h"

/* Radii in metres. The finest grows with altitude, as nothing near is in sight from the air. */
static const double FINEST_RADIUS = 32, WIDEST_RADIUS = 12000, LONE_RADIUS = 3000;
/* How far ahead of the camera a cascade's centre lies, and half its depth, in radii. */
static const double LEAD = 0.75, HALF_DEPTH = 2;

void shadows_create(shadows *s, int count, int texels)
{
    *s = (shadows){.count = count, .texels = texels};
    s->maps = gl_texture(UNIT_SHADOW_MAPS, GL_DEPTH_COMPONENT32F, texels, texels, count, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &s->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
}

void shadows_destroy(shadows *s)
{
    glDeleteFramebuffers(1, &s->framebuffer);
    glDeleteTextures(1, &s->maps);
}

static double radius_of(const shadows *s, int index, double altitude, double reach)
{
    /* In steps, so that the texels do not crawl as the camera climbs. */
    double finest = exp2(ceil(2 * log2(fmax(FINEST_RADIUS, 1.5 * altitude))) / 2);
    double widest = fmin(s->count == 1 ? LONE_RADIUS : WIDEST_RADIUS, reach * 0.6);
    widest = fmax(widest, finest * (s->count == 1 ? 3 : 8));
    return s->count == 1 ? widest : finest * pow(widest / finest, (double)index / (s->count - 1));
}

static void aim(cascade *c, const camera *eye, const float to_sun[3], int texels)
{
    camera sun = {.heading = atan2f(to_sun[0], -to_sun[2]) / RADIANS_PER_DEGREE + 180,
                  .pitch = -asinf(to_sun[1]) / RADIANS_PER_DEGREE};
    double right[3], up[3], forward[3];
    camera_axes(&sun, c->axes[0], c->axes[1], c->axes[2]);
    camera_axes(eye, right, up, forward);
    for (int k = 0; k < 3; k++) {
        c->axes[2][k] = -c->axes[2][k];
        c->centre[k] = eye->position[k] + forward[k] * c->radius * LEAD;
    }
    /* Moving only by whole texels keeps the shadows' edges still. */
    double texel = 2 * c->radius / texels;
    for (int axis = 0; axis < 2; axis++) {
        const double *along = c->axes[axis];
        double at = along[0] * c->centre[0] + along[1] * c->centre[1] + along[2] * c->centre[2];
        for (int k = 0; k < 3; k++)
            c->centre[k] -= along[k] * remainder(at, texel);
    }
}

/* From metres about the eye to clip space. */
static void to_clip(const cascade *c, const double eye[3], mat4 matrix)
{
    glm_mat4_identity(matrix);
    for (int axis = 0; axis < 3; axis++) {
        double scale = axis < 2 ? 1 / c->radius : -1 / (c->radius * HALF_DEPTH), offset = 0;
        for (int k = 0; k < 3; k++) {
            matrix[k][axis] = (float)(c->axes[axis][k] * scale);
            offset += c->axes[axis][k] * (eye[k] - c->centre[k]);
        }
        matrix[3][axis] = (float)(offset * scale);
    }
}

void shadows_begin(shadows *s, int index, const camera *eye, const float to_sun[3], double reach,
                   pass *casting)
{
    cascade *c = &s->cascades[index];
    c->radius = radius_of(s, index, eye->altitude, reach);
    aim(c, eye, to_sun, s->texels);
    *casting = (pass){.uniforms = {.to_light = {to_sun[0], to_sun[1], to_sun[2]}, .casting = 1},
                      .eye = {eye->position[0], eye->position[1], eye->position[2]},
                      .texel_metres = (float)(2 * c->radius / s->texels)};
    to_clip(c, eye->position, casting->uniforms.to_clip);
    glm_frustum_planes(casting->uniforms.to_clip, casting->planes);

    glBindFramebuffer(GL_FRAMEBUFFER, s->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, s->maps, 0, index);
    glViewport(0, 0, s->texels, s->texels);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void shadows_describe(const shadows *s, const double eye[3], frame_uniforms *frame)
{
    mat4 to_texture = {{0.5f, 0, 0, 0}, {0, 0.5f, 0, 0}, {0, 0, 0.5f, 0}, {0.5f, 0.5f, 0.5f, 1}};
    for (int i = 0; i < s->count; i++) {
        mat4 clip;
        to_clip(&s->cascades[i], eye, clip);
        glm_mat4_mul(to_texture, clip, frame->to_shadow[i]);
        frame->shadow_texel_metres[i] = (float)(2 * s->cascades[i].radius / s->texels);
    }
}
