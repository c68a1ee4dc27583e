#include "render/patterns.h"

#include <stdio.h>

/* Functions of src/scenery/patterns.glsl, each with its full height as a share of its period. */
static const struct {
    const char *function;
    float relief;
} layers[] = {{"grass", 0.016f}, {"forest", 0.03f}, {"scrub", 0.05f},  {"soil", 0.025f},
              {"sand", 0.02f},   {"scree", 0.035f}, {"rock", 0.085f},  {"snow", 0.035f},
              {"canopy", 0.03f}, {"waves", 0.09f},  {"leaves", 1e-6f}, {"needles", 1e-6f},
              {"frond", 1e-6f},  {"noises", 0}};

GLuint patterns_make(shader_kit *kit, int texels, bool anisotropic)
{
    const int count = sizeof layers / sizeof *layers;
    GLuint array = gl_texture(UNIT_PATTERNS, GL_RGBA8, texels, texels, count, GL_LINEAR);
    GLuint slopes = gl_program(kit, "slopes", "");
    target heights = gl_target(UNIT_PICTURE, GL_RGBA32F, texels, texels, GL_NEAREST);
    target layer = {.width = texels, .height = texels};
    glGenFramebuffers(1, &layer.framebuffer);
    for (int i = 0; i < count && !kit->failed; i++) {
        char define[48];
        snprintf(define, sizeof define, "#define PATTERN %s\n", layers[i].function);
        GLuint program = gl_program(kit, "pattern", define);
        gl_fill(&heights, program);
        glDeleteProgram(program);

        glBindFramebuffer(GL_FRAMEBUFFER, layer.framebuffer);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0, i);
        glUseProgram(slopes);
        glUniform1f(glGetUniformLocation(slopes, "relief"), layers[i].relief);
        gl_fill(&layer, slopes);
    }
    gl_target_destroy(&layer);
    gl_target_destroy(&heights);
    glDeleteProgram(slopes);
    gl_bind(UNIT_PATTERNS, GL_TEXTURE_2D_ARRAY, array);
    gl_finish_tiling(GL_TEXTURE_2D_ARRAY, anisotropic);
    return array;
}
