/* Keys and the mouse. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include "app.h"

typedef struct key_help {
    const char *keys, *action;
} key_help;

extern const key_help key_list[], train_key_list[]; /* each ends with NULL keys */

typedef struct input {
    bool looking; /* a button went down outside the panel and is still held */
    bool interrupted;
    /* Keys that went down for a shortcut or the panel. They never steer, even once Ctrl is up. */
    bool taken[SDL_NUM_SCANCODES];
} input;

/* Handles the waiting events, and gives this frame's steering. */
steering input_gather(input *in, app *a, double seconds);

#endif
