#include "screenshot.h"

#include <stdlib.h>
#include <string.h>

static bool write_target(app *a, const target *from, const char *path, ffl_error *error)
{
    size_t row_bytes = (size_t)from->width * 4;
    uint8_t *pixels = malloc(row_bytes * (size_t)from->height);
    if (!pixels)
        return FAIL(error, "out of memory");
    glBindFramebuffer(GL_FRAMEBUFFER, from->framebuffer);
    for (int row = 0; row < from->height; row++)
        glReadPixels(0, from->height - 1 - row, from->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels + row_bytes * (size_t)row);
    bool written =
        glGetError() == GL_OUT_OF_MEMORY
            ? FAIL(error, "the graphics driver ran out of memory; try a smaller resolution")
            : ffl_write_picture(a->context, path, pixels, from->width, from->height, error) == FFL_OK;
    free(pixels);
    return written;
}

bool screenshot_take(app *a, const char *path, int width, int height, ffl_error *error)
{
    if (!app_stream(a, width, height, 0, WAIT_FOR_ALL, error))
        return false;
    target output = gl_target(UNIT_PICTURE, GL_RGBA8, width, height, GL_NEAREST);
    int frames = a->stage.quality->effects ? a->request->view.samples : 1;
    bool drawn = true;
    renderer_forget(&a->stage.renderer);
    for (int frame = 0; drawn && frame < frames; frame++)
        drawn = stage_draw(&a->stage, &a->camera, &a->settings, a->clock, true, &output, error);
    bool written = drawn && write_target(a, &output, path, error);
    gl_target_destroy(&output);
    return written;
}
