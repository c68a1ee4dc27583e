/* The one way from a gradient to a normal, so that layers and meshes agree. For kernel files. */
#ifndef FFL_WORLD_NORMAL_H
#define FFL_WORLD_NORMAL_H

#include "base/wide.h"

typedef struct direction {
    vf east, up, south;
} direction;

FFL_INLINE direction normal_of(vf gradient_x, vf gradient_z)
{
    vf up = 1.0f / vf_sqrt(gradient_x * gradient_x + gradient_z * gradient_z + 1.0f);
    return FFL_LITERAL(direction){0.0f - gradient_x * up, up, 0.0f - gradient_z * up};
}

#endif
