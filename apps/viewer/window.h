/* An SDL window with an OpenGL 3.3 context. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include <SDL.h>
#include <farfell/context.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool software; /* OpenGL runs on the processor */
} window;

/* A window that is not `visible` needs no display. */
bool window_open(window *w, int width, int height, bool visible, ffl_error *error);
void window_close(window *w);

#endif
