/* Ground that is steeper than its rock can stand slides away. What is left are even faces, which rise
 * from the valleys and meet in sharp crests. */
#ifndef FFL_EROSION_SLIDES_H
#define FFL_EROSION_SLIDES_H

#include "erosion/terrain.h"

#define FFL_NEVER_SLIDES 1e9f

/* Lowers a plane until no sample falls by more than `falls` metres in a cell, as far as `metres`
 * from the foot of each face. The fall of the outermost samples must be FFL_NEVER_SLIDES. */
ffl_status ffl_slide(ffl_job *job, ffl_terrain *t, float *heights, const float *falls, float metres);

enum { FFL_SLIDE_RUN = 16 };

typedef struct ffl_slide_kernels {
    /* One step, for FFL_SLIDE_RUN samples of a row. Returns whether any was lowered. */
    bool (*slide)(const float *from, const float *falls, int width, float *to);
} ffl_slide_kernels;

FFL_DECLARE_KERNELS(ffl_slide_kernels, ffl_slide);

#endif
