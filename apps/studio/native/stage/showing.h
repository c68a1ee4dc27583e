/* What the worker that draws has on the screen. */
#ifndef STUDIO_STAGE_SHOWING_H
#define STUDIO_STAGE_SHOWING_H

#include "glue.h"
#include "ride.h"

typedef struct showing {
    stage stage;
    settings settings;
    camera camera;
    ride ride;
    double clock;
} showing;

extern showing on_show;

/* The status for one of the viewer's functions, which was given js.error. */
static inline ffl_status status_of(bool succeeded)
{
    return succeeded ? FFL_OK : (ffl_status)js.error.status;
}

/* As much of a world's key as a number of JavaScript holds. */
static inline double short_key(uint64_t key)
{
    return (double)(key >> 11);
}

void give_camera(const camera *c);

#endif
