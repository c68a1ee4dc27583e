/* The generated textures: one layer of an array for each material, wave and leaf. */
#ifndef VIEWER_RENDER_PATTERNS_H
#define VIEWER_RENDER_PATTERNS_H

#include "render/gl.h"

/* Leaves the array bound to its unit. `texels` is a power of two. */
GLuint patterns_make(shader_kit *kit, int texels, bool anisotropic);

#endif
