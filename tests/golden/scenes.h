/* What the golden hashes cover. To add to it, add a row in scenes.c and build the target renew_golden.
 */
#ifndef TESTS_GOLDEN_SCENES_H
#define TESTS_GOLDEN_SCENES_H

#include "support/support.h"

typedef struct scene {
    const char *name;
    const char *nodes; /* as for new_recipe; callbacks and heightmaps are given data */
    uint64_t (*hash)(const ffl_world *world, const struct scene *scene);
    double spacing;
    int variant; /* the layer, or whatever else `hash` takes */
} scene;

/* The last has no name. */
extern const scene SCENES[];

ffl_world *scene_world(ffl_context *context, const scene *s);

#endif
