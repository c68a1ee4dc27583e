/* The generated textures: one layer of an array for each material, wave and leaf. */
#ifndef VIEWER_RENDER_PATTERNS_H
#define VIEWER_RENDER_PATTERNS_H

#include "render/gl.h"

/* The layers that C code names; shaders/frame.glsl has them all. */
enum { PATTERN_SOIL = 3, PATTERN_ROCK = 6, PATTERN_LEAVES = 10, PATTERN_NEEDLES, PATTERN_FROND };

/* Leaves the array bound to its unit. `texels` is a power of two. */
GLuint patterns_make(shader_kit *kit, int texels, bool anisotropic);

#endif
