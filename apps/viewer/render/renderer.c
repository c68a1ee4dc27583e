#include "render/renderer.h"

#include "failure.h"
#include "render/patterns.h"

#include <stdio.h>
#include <string.h>

enum { JITTER_CYCLE = 16, MOVING_HISTORY = 8 };

/* The near plane, in metres and as a share of the altitude: the depth buffer is too coarse for a fixed
 * one to serve both a walker and a view from the air. */
static const double NEAREST = 0.25, NEAR_PER_ALTITUDE = 0.03, FARTHEST = 4e6;

void renderer_create(renderer *r, shader_kit *kit, const quality *q, bool software)
{
    snprintf(kit->defines, sizeof kit->defines, "#define CASCADES %d\n#define EFFECTS %d\n",
             q->cascades, q->effects);
    *r = (renderer){.quality = q, .software = software};
    r->frame_buffer = gl_uniform_buffer(BLOCK_FRAME);
    r->pass_buffer = gl_uniform_buffer(BLOCK_PASS);
    gl_set_uniforms(r->frame_buffer, &r->frame, sizeof r->frame);
    gl_set_uniforms(r->pass_buffer, &(pass_uniforms){0}, sizeof(pass_uniforms));
    glGenVertexArrays(1, &r->no_attributes);
    r->light = q->effects ? gl_program(kit, "light", "") : 0;
    r->accumulate = q->effects ? gl_program(kit, "accumulate", "") : 0;
    r->compose = gl_program(kit, "compose", "");
    r->unlit = gl_program(kit, "unlit", "");
    r->present = gl_program(kit, "present", "");
    r->axes = gl_program(kit, "axes", "");
    r->patterns = patterns_make(kit, q->material_texels, !software);
    if (!q->effects)
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    daylight_create(&r->sky, kit);
    shadows_create(&r->shadows, q->cascades, q->shadow_texels);
}

static void destroy_targets(renderer *r)
{
    target *targets[] = {&r->surface, &r->lit, &r->composed, &r->history[0], &r->history[1]};
    for (size_t i = 0; i < sizeof targets / sizeof(target *); i++)
        gl_target_destroy(targets[i]);
    glDeleteTextures(3, (GLuint[]){r->surface_normal, r->surface_depths, r->depth});
    r->surface_normal = r->surface_depths = r->depth = 0;
}

void renderer_destroy(renderer *r)
{
    const GLuint programs[] = {r->light, r->compose, r->unlit, r->accumulate, r->present, r->axes};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        glDeleteProgram(programs[i]);
    destroy_targets(r);
    shadows_destroy(&r->shadows);
    daylight_destroy(&r->sky);
    glDeleteTextures(1, &r->patterns);
    glDeleteBuffers(2, (GLuint[]){r->frame_buffer, r->pass_buffer});
    glDeleteVertexArrays(1, &r->no_attributes);
    *r = (renderer){0};
}

void renderer_forget(renderer *r)
{
    r->history_length = r->frame_count = 0;
    r->shadows.cascades[0].radius = 0;
}

static bool resize(renderer *r, int width, int height, ffl_error *error)
{
    destroy_targets(r);
    r->history_length = 0;
    r->composed =
        gl_target(UNIT_PICTURE, r->quality->effects ? GL_RGBA16F : GL_RGBA8, width, height, GL_LINEAR);
    if (r->quality->effects) {
        r->lit = gl_target(UNIT_LIT_SCENE, GL_RGBA16F, width, height, GL_NEAREST);
        for (int i = 0; i < 2; i++)
            r->history[i] = gl_target(UNIT_HISTORY, GL_RGBA16F, width, height, GL_LINEAR);
    }
    r->depth = gl_texture(UNIT_SURFACE_DEPTHS, GL_DEPTH_COMPONENT24, width, height, 0, GL_NEAREST);
    r->surface_depths = gl_texture(UNIT_SURFACE_DEPTHS, GL_RG32F, width, height, 0, GL_NEAREST);
    r->surface_normal = gl_texture(UNIT_SURFACE_NORMAL, GL_RGB10_A2, width, height, 0, GL_NEAREST);
    r->surface = gl_target(UNIT_SURFACE_COLOUR, GL_RGBA8, width, height, GL_NEAREST);
    gl_attach(GL_COLOR_ATTACHMENT1, r->surface_normal);
    gl_attach(GL_COLOR_ATTACHMENT2, r->surface_depths);
    gl_attach(GL_DEPTH_ATTACHMENT, r->depth);
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2});
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, "the graphics driver cannot draw %d x %d pixels; try a smaller resolution",
                    width, height);
    return true;
}

static float halton(unsigned index, unsigned base)
{
    float sum = 0, weight = 1;
    for (; index > 0; index /= base) {
        weight /= (float)base;
        sum += weight * (float)(index % base);
    }
    return sum;
}

/* Sets the rays, and the matrix from metres about the eye to clip space. `jitter` is in pixels. */
static void look(frame_uniforms *frame, const camera *eye, const settings *shown, const float jitter[2],
                 mat4 to_screen)
{
    double right[3], up[3], forward[3];
    camera_axes(eye, right, up, forward);
    double half_y = tan(shown->field_of_view * RADIANS_PER_DEGREE / 2);
    double half_x = half_y * frame->screen_size[0] / frame->screen_size[1];
    double near = fmax(NEAREST, eye->altitude * NEAR_PER_ALTITUDE);
    double shift_x = 2 * jitter[0] / frame->screen_size[0],
           shift_y = 2 * jitter[1] / frame->screen_size[1];
    glm_mat4_zero(to_screen);
    for (int k = 0; k < 3; k++) {
        to_screen[k][0] = (float)(right[k] / half_x - forward[k] * shift_x);
        to_screen[k][1] = (float)(up[k] / half_y - forward[k] * shift_y);
        to_screen[k][2] = (float)(forward[k] * (FARTHEST + near) / (FARTHEST - near));
        to_screen[k][3] = (float)forward[k];
        frame->ray_right[k] = (float)(right[k] * half_x);
        frame->ray_up[k] = (float)(up[k] * half_y);
        frame->ray_forward[k] =
            (float)(forward[k] + right[k] * half_x * shift_x + up[k] * half_y * shift_y);
    }
    to_screen[3][2] = (float)(-2 * FARTHEST * near / (FARTHEST - near));
    frame->pixel_angle = (float)(2 * half_y / frame->screen_size[1]);
}

static void describe_camera(renderer *r, const scene *s)
{
    frame_uniforms *frame = &r->frame;
    const double *eye = s->eye->position;
    vec3 moved;
    for (int k = 0; k < 3; k++)
        moved[k] = (float)(eye[k] - r->last_eye[k]);
    glm_translate_to(r->last_screen, moved, frame->to_last_screen);
    memcpy(r->last_eye, eye, sizeof r->last_eye);

    float jitter[2] = {0, 0};
    look(frame, s->eye, s->settings, jitter, r->last_screen);
    if (r->quality->effects) {
        unsigned index = 1 + (s->still ? r->frame_count : r->frame_count % JITTER_CYCLE);
        jitter[0] = halton(index, 5) - 0.5f;
        jitter[1] = halton(index, 3) - 0.5f;
        frame->noise_phase = halton(r->frame_count, 2);
    }
    look(frame, s->eye, s->settings, jitter, frame->to_screen);
    frame->eye_height = (float)eye[1];
    for (int i = 0; i < 2; i++) {
        frame->near_anchor[i] = (float)remainder(eye[2 * i], NEAR_PERIOD);
        frame->far_anchor[i] = (float)remainder(eye[2 * i], FAR_PERIOD);
    }
}

/* After the camera. On a steady curve the whole train moves as its locomotive does. */
static void describe_train(renderer *r, const scene *s)
{
    frame_uniforms *frame = &r->frame;
    memcpy(frame->lamps, s->lamps, sizeof frame->lamps);
    glm_vec4_zero(frame->headlight_aim);
    if (!s->train->state)
        return;
    ffl_pose pose = leading_pose(s->train);
    mat4 placement, to_model;
    pose_matrix(&pose, s->eye->position, placement);
    glm_mat4_inv(placement, to_model);
    glm_mat4_mul(r->last_train, to_model, frame->to_last_screen_aboard);
    glm_mat4_mul(r->last_screen, placement, r->last_train);
    glm_mat4_mulv(placement, (vec4){VEHICLE_LENGTH / 2, HEADLIGHT_HEIGHT, 0, 1}, frame->headlight);
    glm_vec4_copy(placement[0], frame->headlight_aim);
}

static void describe_scene(renderer *r, const scene *s)
{
    frame_uniforms *frame = &r->frame;
    const quality *q = r->quality;
    bool endless = s->world->extent.width == 0;
    frame->screen_size[0] = (float)r->surface.width;
    frame->screen_size[1] = (float)r->surface.height;
    frame->seconds = (float)fmod(s->seconds, TIME_PERIOD);
    frame->cloud_cover = (float)s->settings->clouds;
    frame->reach = (float)fmax(s->reach, 1);
    frame->sea_level = (float)s->world->sea_level;
    frame->open_sea = endless ? s->world->low < s->world->sea_level : s->is_sea_girt;
    frame->tree_metres = (float)s->tree_reach;
    frame->tree_mesh_metres = q->tree_mesh_metres;
    frame->grass_metres = q->grass_metres;
    /* Anti-aliasing lets textures be sharper, which makes up for software's lack of anisotropy. */
    frame->lod_bias = !q->effects ? 0 : r->software ? -1.25f : -0.5f;
    describe_camera(r, s);
    describe_train(r, s);
}

static void draw_pass(renderer *r, const scene *s, const pass *p)
{
    gl_set_uniforms(r->pass_buffer, &p->uniforms, sizeof p->uniforms);
    glEnable(GL_DEPTH_TEST);
    s->draw(s->user, p);
}

/* Cascade i is redrawn on every 2^i-th frame, and never two wide ones on the same frame. A train's
 * shadow must keep up with it, so then the second is drawn as often as the first. */
static bool is_due(const renderer *r, const scene *s, int index)
{
    if (index == 1 && s->train->state)
        return true;
    unsigned period = r->shadows.count == 1 ? 8 : 1u << index;
    return r->frame_count % period == period / 2;
}

static void draw_shadows(renderer *r, const scene *s, bool all)
{
    for (int i = 0; i < r->shadows.count; i++) {
        if (!all && (s->still || !is_due(r, s, i)))
            continue;
        pass casting;
        shadows_begin(&r->shadows, i, s->eye, r->frame.to_sun, s->settings->distance, &casting);
        draw_pass(r, s, &casting);
    }
    shadows_describe(&r->shadows, s->eye->position, &r->frame);
    gl_set_uniforms(r->frame_buffer, &r->frame, sizeof r->frame);
}

pass renderer_camera_pass(const camera *eye, const settings *shown, int width, int height)
{
    pass seeing = {0};
    frame_uniforms frame = {.screen_size = {(float)width, (float)height}};
    look(&frame, eye, shown, (const float[]){0, 0}, seeing.uniforms.to_clip);
    memcpy(seeing.eye, eye->position, sizeof seeing.eye);
    glm_frustum_planes(seeing.uniforms.to_clip, seeing.planes);
    /* Single precision cannot find a far plane so much farther than the near one. */
    glm_vec4_zero(seeing.planes[GLM_FAR]);
    return seeing;
}

static void draw_surfaces(renderer *r, const scene *s)
{
    pass seeing = renderer_camera_pass(s->eye, s->settings, s->width, s->height);
    glm_mat4_copy(r->frame.to_screen, seeing.uniforms.to_clip);
    glBindFramebuffer(GL_FRAMEBUFFER, r->surface.framebuffer);
    glViewport(0, 0, r->surface.width, r->surface.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_pass(r, s, &seeing);
}

static void accumulate(renderer *r, bool still)
{
    const target *before = &r->history[r->frame_count % 2],
                 *after = &r->history[1 - r->frame_count % 2];
    if (!still && r->history_length >= MOVING_HISTORY)
        r->history_length = MOVING_HISTORY - 1;
    r->history_length++;
    gl_bind(UNIT_HISTORY, GL_TEXTURE_2D, before->texture);
    glUseProgram(r->accumulate);
    glUniform1f(glGetUniformLocation(r->accumulate, "new_share"), 1.0f / (float)r->history_length);
    glUniform1i(glGetUniformLocation(r->accumulate, "still"), still);
    gl_fill(after, r->accumulate);
    gl_bind(UNIT_PICTURE, GL_TEXTURE_2D, after->texture);
}

bool renderer_draw(renderer *r, const scene *s, const target *output, ffl_error *error)
{
    const settings *shown = s->settings;
    if ((s->width != r->surface.width || s->height != r->surface.height) &&
        !resize(r, s->width, s->height, error))
        return false;
    /* The panel draws with the first unit. */
    gl_bind(UNIT_PATTERNS, GL_TEXTURE_2D_ARRAY, r->patterns);
    describe_scene(r, s);
    bool sun_moved = daylight_update(&r->sky, shown->hour, shown->haze, &r->frame, r->frame_buffer);
    gl_set_uniforms(r->frame_buffer, &r->frame, sizeof r->frame);

    bool unlit = shown->show[SHOW_LEVELS] || shown->layer != NO_LAYER;
    if (!unlit)
        draw_shadows(r, s, sun_moved || r->shadows.cascades[0].radius == 0);
    draw_surfaces(r, s);
    if (!unlit && r->light)
        gl_fill(&r->lit, r->light);
    gl_fill(&r->composed, unlit ? r->unlit : r->compose);
    gl_bind(UNIT_PICTURE, GL_TEXTURE_2D, r->composed.texture);
    if (r->accumulate)
        accumulate(r, s->still);
    gl_fill(output, r->present);
    if (shown->show[SHOW_AXES]) {
        glUseProgram(r->axes);
        glBindVertexArray(r->no_attributes);
        glDrawArrays(GL_TRIANGLES, 0, 18);
    }
    r->frame_count++;
    return true;
}
