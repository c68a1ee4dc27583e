/* Programs, textures and targets. */
#ifndef VIEWER_RENDER_GL_H
#define VIEWER_RENDER_GL_H

#include <farfell/context.h>

/* The renderer keeps to what OpenGL 3.3 and WebGL 2 share. */
#ifdef __wasm__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

/* Each sampler of the shaders always reads the same unit. */
typedef enum texture_unit {
    UNIT_PATTERNS,
    UNIT_SKY_TABLE,
    UNIT_SURFACE_COLOUR,
    UNIT_SURFACE_NORMAL,
    UNIT_SURFACE_DEPTHS,
    UNIT_SHADOW_MAPS,
    UNIT_LIT_SCENE,
    UNIT_PICTURE,
    UNIT_HISTORY,
    UNIT_SHAPE_MAP,
    UNIT_COVER_MAP,
    UNIT_PARENT_SHAPE_MAP,
    UNIT_PARENT_COVER_MAP,
    UNIT_STRATA,
    UNIT_USER_TEXTURE,
    UNIT_IMPOSTORS,
    UNIT_DRAPE,
    UNIT_COUNT
} texture_unit;

typedef enum uniform_block { BLOCK_FRAME, BLOCK_PASS, BLOCK_PALETTE, BLOCK_COUNT } uniform_block;

/* Collects the first failure among many programs, so that each need not be checked. */
typedef struct shader_kit {
    char defines[128]; /* for every program */
    ffl_error *error;
    bool failed;
} shader_kit;

/* Compiles shaders/NAME.glsl twice, with VERTEX and with FRAGMENT defined. A line `#include "other"`
 * stands for shaders/other.glsl. */
GLuint gl_program(shader_kit *kit, const char *name, const char *defines);

void gl_bind(texture_unit unit, GLenum kind, GLuint texture);

/* Makes an empty texture with clamped edges and leaves it bound. `layers` is 0 for a plain one. */
GLuint gl_texture(texture_unit unit, GLenum format, int width, int height, int layers, GLenum filter);

/* Gives the bound texture mipmaps, and makes it repeat. */
void gl_finish_tiling(GLenum kind, bool anisotropic);

/* A texture that can be drawn into. */
typedef struct target {
    GLuint framebuffer, texture;
    int width, height;
} target;

target gl_target(texture_unit unit, GLenum format, int width, int height, GLenum filter);
void gl_target_destroy(target *t);

/* Adds a plain texture to the bound framebuffer. */
void gl_attach(GLenum attachment, GLuint texture);

/* Runs a program that starts with screen.glsl over the whole target. */
void gl_fill(const target *t, GLuint program);

/* Makes a buffer for a uniform block, and binds it there. */
GLuint gl_uniform_buffer(uniform_block block);
void gl_set_uniforms(GLuint buffer, const void *data, size_t bytes);

/* Points an attribute of the bound vertex array at floats, or at whole numbers, in the bound buffer. */
void gl_float_attribute(GLuint location, int count, size_t stride, size_t offset, bool per_instance);
void gl_whole_attribute(GLuint location, int count, GLenum type, size_t stride, size_t offset);

#endif
