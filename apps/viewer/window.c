#include "window.h"

#include "failure.h"

#include <epoxy/gl.h>
#include <string.h>

static bool create(window *w, int width, int height, bool visible)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    Uint32 flags = visible ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN;
    w->handle = SDL_CreateWindow("Farfell", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                 height, flags | SDL_WINDOW_OPENGL);
    w->context = w->handle ? SDL_GL_CreateContext(w->handle) : NULL;
    return w->context != NULL;
}

/* Spares SDL from trying Wayland, whose library prints its own complaints. */
static bool may_have_display(void)
{
#if defined(__linux__)
    return SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") || SDL_getenv("SDL_VIDEODRIVER");
#else
    return true;
#endif
}

/* With no display, SDL falls back to a driver whose windows nobody can see. */
static bool has_no_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return !driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
}

bool window_open(window *w, int width, int height, bool visible, ffl_error *error)
{
    *w = (window){0};
    /* A screenshot has no event loop to hear of a signal. In the viewer, SDL_QUIT then means a signal,
     * which cannot wait for an answer as a closed window can. */
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, visible ? "0" : "1");
    SDL_SetHint("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    bool made = may_have_display() && create(w, width, height, visible);
    if (!made && !visible) {
        window_close(w);
        SDL_SetHintWithPriority("SDL_VIDEODRIVER", "offscreen", SDL_HINT_OVERRIDE);
        made = create(w, width, height, visible);
    }
    if (visible && has_no_display())
        return FAIL(error, "there is no display to open a window on; --screenshot FILE needs none");
    if (!made)
        return FAIL(error,
                    "OpenGL 3.3 is not available (%s); install your graphics driver, or Mesa "
                    "(libgl1-mesa-dri and libegl1) to draw in software",
                    SDL_GetError());

    const char *name = (const char *)glGetString(GL_RENDERER);
    w->software = name && (strstr(name, "llvmpipe") || strstr(name, "softpipe") ||
                           strstr(name, "SwiftShader") || strstr(name, "Software"));
    if (visible)
        SDL_GL_SetSwapInterval(1);
    return true;
}

void window_close(window *w)
{
    if (w->context)
        SDL_GL_DeleteContext(w->context);
    if (w->handle)
        SDL_DestroyWindow(w->handle);
    SDL_Quit();
    *w = (window){0};
}
