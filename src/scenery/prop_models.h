/* Generated meshes of trees, bushes, ferns and stones, one unit in size with their foot at the origin.
 */
#ifndef SCENERY_PROP_MODELS_H
#define SCENERY_PROP_MODELS_H

#include <farfell/surface.h>

/* Model MODELS_PER_KIND * kind + variant is of that ffl_prop_kind. The shaders count the same way. */
enum {
    PROP_KINDS = FFL_PROP_ROCK + 1,
    MODELS_PER_KIND = 2,
    MODEL_COUNT = PROP_KINDS * MODELS_PER_KIND
};
/* The first model of each kind of undergrowth. A shrub is a bush, and the others come after the props.
 */
enum {
    MODEL_SHRUB = FFL_PROP_BUSH * MODELS_PER_KIND,
    MODEL_FERN = MODEL_COUNT,
    MODEL_STONE = MODEL_FERN + MODELS_PER_KIND,
    MODELS_WITH_UNDERGROWTH = MODEL_STONE + MODELS_PER_KIND
};
enum { MAX_MODEL_VERTICES = 4096 };
/* The layers of patterns.glsl that the models wear. */
enum { PATTERN_SOIL = 3, PATTERN_ROCK = 6, PATTERN_LEAVES = 10, PATTERN_NEEDLES, PATTERN_FROND };

typedef struct prop_vertex {
    float position[3], normal[3];
    float uv[2], pattern, openness; /* openness is 0 deep in a crown and 1 outside it */
} prop_vertex;

/* Writes a list of triangles, and returns the number of vertices. */
int prop_model_build(int model, prop_vertex vertices[MAX_MODEL_VERTICES]);

#endif
