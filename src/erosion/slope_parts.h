/* What kind of ground a sample of a slope is, from 0 to 1. For kernel files. */
#ifndef FFL_EROSION_SLOPE_PARTS_H
#define FFL_EROSION_SLOPE_PARTS_H

#include "erosion/slopes.h"
#include "erosion/stencil.h"
#include "erosion/stream_power.h"

FFL_INLINE vf rock_share(vf strain)
{
    return vf_clamp(2.5f * (strain - 0.85f), 0, 1);
}

/* Ice leaves a low steepness where it has run over the ground. */
FFL_INLINE vf scoured_at(const ffl_slopes *p, int i)
{
    if (!p->steepness)
        return vf_all(0);
    return vf_ramp(0.3f, 0.7f, vf_load(p->ice + i)) * vf_ramp(0.5f, 0.13f, vf_load(p->steepness + i));
}

#endif
