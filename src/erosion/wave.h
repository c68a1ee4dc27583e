/* A sine that gives the same bits everywhere. */
#ifndef FFL_EROSION_WAVE_H
#define FFL_EROSION_WAVE_H

#include "base/scalar.h"

#include <math.h>

/* Close to sin(2 pi turns). Its slope is at most 8. */
static inline float ffl_wave(double turns)
{
    const float t = 2 * (float)(turns - (double)ffl_floor(turns)) - 1;
    return -4 * t * (1 - fabsf(t));
}

#endif
