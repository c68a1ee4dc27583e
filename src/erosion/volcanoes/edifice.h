/* The shape of one volcano. */
#ifndef FFL_EROSION_VOLCANOES_EDIFICE_H
#define FFL_EROSION_VOLCANOES_EDIFICE_H

#include "erosion/volcanoes/strokes.h"

/* What a volcano makes of one sample. Hollows come apart from the ground, since the solver needs land
 * that drains until it is ready for them. */
typedef struct ffl_edifice {
    float ground;
    float flows;  /* the part of that which is lava, and may run on over other ground */
    float slope;  /* of the flank, before its ravines */
    float out;    /* from the vent, in radii */
    float wear;   /* see ffl_building */
    float porous; /* the share of the rain that it soaks up */
    float basin;  /* the depth of a caldera's lake */
    float crater; /* the depth of a dry crater */
    float lava;   /* from 0 to 1, and over a half where no plants have yet taken hold */
} ffl_edifice;

/* `box` counts from the terrain's first sample. Sets `out` to scratch memory, packed over it. */
ffl_status ffl_shape_volcano(ffl_job *job, const ffl_terrain *t, const ffl_volcano *v,
                             const ffl_history *history, ffl_box box, ffl_edifice **out);

#endif
