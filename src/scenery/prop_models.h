/* Generated meshes of trees, bushes and boulders, one unit in size with their foot at the origin. */
#ifndef SCENERY_PROP_MODELS_H
#define SCENERY_PROP_MODELS_H

#include <farfell/surface.h>

/* Model MODELS_PER_KIND * kind + variant is of that ffl_prop_kind. The shaders count the same way. */
enum {
    PROP_KINDS = FFL_PROP_ROCK + 1,
    MODELS_PER_KIND = 2,
    MODEL_COUNT = PROP_KINDS * MODELS_PER_KIND
};
enum { MAX_MODEL_VERTICES = 4096 };
/* The layers of patterns.glsl that the models wear. */
enum { PATTERN_SOIL = 3, PATTERN_ROCK = 6, PATTERN_LEAVES = 10, PATTERN_NEEDLES };

typedef struct prop_vertex {
    float position[3], normal[3];
    float uv[2], pattern, openness; /* openness is 0 deep in a crown and 1 outside it */
} prop_vertex;

/* Writes a list of triangles, and returns the number of vertices. */
int prop_model_build(int model, prop_vertex vertices[MAX_MODEL_VERTICES]);

#endif
